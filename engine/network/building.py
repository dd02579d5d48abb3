"""From a data set to its timeline."""

from functools import cache
from typing import Any

from engine import progress
from engine.data.dataset import Dataset
from engine.errors import expect
from engine.network import defaults
from engine.network.corating import MOST_ITEMS, Interactions, Rule, interactions
from engine.network.detectors import DEFAULT_DETECTOR, DETECTORS
from engine.network.options import OPTIONS, RULE, Options
from engine.network.timelines import Timeline, follow
from engine.network.windows import History, Window, history
from engine.text.nouns import words


def timeline(
    data: Dataset,
    *,
    rule: str | None = None,
    window: float | None = None,
    step: float | None = None,
    minimum: int | None = None,
    same_time: str | None = None,
    same_rating: str | None = None,
    links: int | None = None,
    detector: str = DEFAULT_DETECTOR,
    static: bool = False,
    **parameters: Any,
) -> Timeline:
    """The item network and its communities, every `step` days, from the last `window` days.

    Options left as None are derived from the data; `OPTIONS` describes them. `static` makes one
    snapshot of everything, whatever the times. Other keywords go to the detector.
    """
    expect(data, Dataset, "engine.load")
    given = dict(zip(OPTIONS, (window, step, minimum, same_time, same_rating, links), strict=True))
    for name, value in given.items():
        OPTIONS[name].check(name, value)
    RULE.check("rule", rule)
    DETECTORS[detector].check(parameters)
    span = None if static else history(data)
    if span is None:
        window, step, windows = None, None, [Window()]
        same_time = same_time if static and data.times is not None else "window"
    else:
        window, step = span.lengths(window, step)
        windows = span.windows(window, step)
    kept = defaults.LINKS if links is None else links

    @cache
    def count(number: int, rule: Rule) -> Interactions:
        return interactions(data, windows[number].cells(data), rule, kept)

    progress.report(0, "Linking items")
    rules = defaults.candidate_rules(data, same_time, same_rating, minimum)
    chosen = defaults.first_that_links(rules, len(windows), count)
    found = []
    for number in range(len(windows)):
        progress.report(0.8 * number / len(windows), "Linking items")
        found.append(count(number, chosen))
    options = Options(
        window,
        step,
        chosen.minimum,
        chosen.same_time,
        chosen.same_rating,
        kept,
        detector,
        parameters,
    )
    snapshots = follow(data, list(zip(windows, found, strict=True)), options, done=0.8)
    notes = _notes(data, span, static, found)
    return Timeline(data, snapshots, options, _ranges(span, options), notes)


def _ranges(span: History | None, options: Options) -> dict[str, tuple[float, float]]:
    ranges = {"minimum": (1, max(10, 3 * options.minimum)), "links": (0, max(20, options.links))}
    if span is None or options.window is None or options.step is None:
        return {**ranges}
    return {
        "window": (min(span.days / 50, options.window), max(span.days, options.window)),
        "step": (min(span.days / 100, options.step), max(span.days / 2, options.step)),
        **ranges,
    }


def _notes(
    data: Dataset, span: History | None, static: bool, found: list[Interactions]
) -> list[str]:
    notes = []
    if span is None and not static:
        why = "has no times" if data.times is None else "has too few distinct times"
        notes.append(
            f"This data {why}, so there is one snapshot, of all its {words(data).records}."
        )
    if span is not None and span.left_out:
        notes.append(
            f"Left out for a missing or stray time: {span.left_out:,} of the {words(data).records}."
        )
    if not any(len(counted.links.items) for counted in found):
        notes.append(
            f"No two {data.noun}s were chosen together often enough to be linked. "
            "Lower the minimum, or loosen what counts as together."
        )
    if any(counted.shortlisted for counted in found):
        notes.append(f"A snapshot links a shortlist: its {MOST_ITEMS:,} most popular {data.noun}s.")
    if (share := min(counted.sampled for counted in found)) < 1:
        notes.append(f"Links are counted on a sample of the users, at least {share:.0%} of them.")
    return notes
