"""The strategies' speed: beside grouprec, on 85,000 candidates, and on the Compare page."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np

import engine
from benchmarks.harness import Row, timed
from benchmarks.repaint import CHARTS, bare_page, dashboard, press, watched
from engine.data.generate import generate_ratings
from engine.groups import STRATEGIES, Ballot, aggregate, ballot, decide
from engine.predictors import Model
from tests.support.browser import chromium
from tests.support.grouprec_parity import PAIRS

K = 10
_PRESSES = 7
_SLIDE, _PUSH = "ArrowRight", "Enter"
_CONTROLS = [
    ("members", "List length", _SLIDE),
    ("members", "Cohesiveness", _SLIDE),
    ("members", "Another group", _PUSH),
    ("members", "Use ", _PUSH),
    ("trade-off", "List length", _SLIDE),
    ("trade-off", "Another group", _PUSH),
    ("rounds", "Rounds", _SLIDE),
    ("rounds", "Another group", _PUSH),
    ("measures", "List length", _SLIDE),
]
"""A tab of the Compare page, a control on it, and the key that works it."""


def _ballot(model: Model, size: int) -> Ballot:
    return ballot(model, engine.form_group(model.data, size), include_rated=True)


def beside_grouprec(scores: np.ndarray) -> Iterator[Row]:
    """The strategies that both have, in total, and the one where we do worst."""
    from grouprec import aggregators

    names = {pair.ours: pair.theirs for pair in reversed(PAIRS.values())}
    ours = np.array([timed(partial(aggregate, scores, key, K)) for key in names])
    theirs = np.array(
        [timed(partial(aggregators.get(name).aggregate, scores, K)) for name in names.values()]
    )
    closest = np.argmin(theirs / ours)
    note = f"lowest ratio: {list(names)[closest]}, {theirs[closest] / ours[closest]:.1f}"
    work = f"{len(names)} strategies, {len(scores)} members"
    yield Row(work, "films", ours.sum(), "grouprec", theirs.sum(), 2, note=note)


def at_scale(films: Model) -> Iterator[Row]:
    """About nine times the candidates should cost no more than nine times the time."""
    large = engine.fit(generate_ratings(1_000_000, 3_000, 85_000))
    for size in 5, 20:
        choices = _ballot(large, size), _ballot(films, size)
        many, few = (
            {key: timed(partial(decide, choice, key, K), 3) for key in STRATEGIES}
            for choice in choices
        )
        slowest = max(many, key=many.__getitem__)
        counts = [len(choice.candidate_positions) for choice in choices]
        yield Row(
            f"Every strategy, {size} members",
            f"generated, {counts[0]:,} candidates",
            sum(many.values()),
            f"films, {counts[1]:,} candidates",
            sum(few.values()),
            counts[1] / counts[0],
            note=f"slowest: {slowest}, {many[slowest] * 1000:.0f} ms",
        )


def beside_a_bare_page() -> Iterator[Row]:
    """Compare's controls. The two pages take turns, so that a busy spell slows both."""
    bare_controls = {_SLIDE: "List length", _PUSH: "Again"}
    with chromium() as browser, bare_page() as bare, dashboard() as server:
        for tab, label, key in _CONTROLS:
            page = watched(browser, f"{server.url}/compare?compare_tab={tab}&seed=1")
            charts = page.locator(CHARTS).count()
            beside = watched(browser, f"{bare.url}/?charts={charts}")
            turns = [
                (press(page, label, key), press(beside, bare_controls[key], key))
                for _ in range(_PRESSES)
            ]
            ours, theirs = map(median, zip(*turns, strict=True))
            work = f"Compare, {tab}: {label.strip().lower()}"
            yield Row(work, "films", ours, f"bare page, charts: {charts}", theirs, 1 / 1.4)
            page.close()
            beside.close()


def votes() -> Iterator[Row]:
    """The largest vote that the page takes, told in full, beside one of four people."""
    rng = np.random.default_rng(0)
    large, small = (rng.integers(1, 6, shape) for shape in ((200, 50), (4, 5)))
    ours, usual = (timed(partial(_tell, sheet)) for sheet in (large, small))
    yield Row("A vote of 200 on 50 options", "generated", ours, "4 on 5 options", usual)


def _tell(sheet: np.ndarray) -> str:
    return str(engine.vote(sheet))


def all_at_once() -> Iterator[Row]:
    """From a control to the repaint, on all 9,724 films. Every press computes new lists."""
    with chromium() as browser, dashboard() as server:
        paths = "/compare?compare_all=1&size=20&rated=1", "/compare"
        pages = [watched(browser, server.url + path) for path in paths]
        for label, key in ("List length", "ArrowRight"), ("Another group", "Enter"):
            turns = [[press(page, label, key) for page in pages] for _ in range(_PRESSES)]
            ours, usual = map(median, zip(*turns, strict=True))
            work = f"Compare, every strategy and 20 members: {label.lower()}"
            yield Row(work, "films", ours, "5 strategies and 5 members", usual)


def run() -> Iterator[Row]:
    """Timings only; `benchmarks.fairness` has the quality."""
    films = engine.fit(engine.load("films"))
    for size in 5, 20:
        yield from beside_grouprec(_ballot(films, size).scores)
    yield from at_scale(films)
    yield from votes()
    yield from beside_a_bare_page()
    yield from all_at_once()
