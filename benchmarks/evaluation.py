"""A grid of groups and strategies beside grouprec's, and a page beside others' experiments."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row, data_sets, timed
from benchmarks.repaint import dashboard, watched
from engine.data import Dataset
from engine.evaluation import holdout
from engine.evaluation.ranking import ranking
from tests.support.browser import chromium
from tests.support.protocol import session

STRATEGIES = {"average": "AVG", "least-misery": "LMS", "borda": "BDC", "gfar": "GFAR"}
GROUPS = 100
_TURNS = 60


def _peer(data: Dataset, groups: list[tuple[str, ...]], refit: bool) -> tuple[float, float]:
    """grouprec's seconds and its nDCG under average, on our split and our groups."""
    import grouprec
    from grouprec.backends import EASE

    train, test = holdout(data)
    ids = {"user": int, "item": int}
    hidden = data.ratings.iloc[test.cells].astype(ids)
    split = grouprec.split.Split(grouprec.Dataset(train.ratings.astype(ids)), hidden)
    parties = grouprec.Groups([np.array(group, dtype=int) for group in groups])
    started = perf_counter()
    base: Any = EASE()
    if not refit:  # its evaluate fits for every strategy, which a careful user can prevent
        base.fit(split.train)
        base.fit = lambda _: base
    for name in STRATEGIES.values():
        method = grouprec.GroupRecommender(base, grouprec.aggregators.get(name))
        grouprec.evaluate(method, split.train, parties, split, group_aggregations=("mean", "min"))
    seconds = perf_counter() - started
    rule, quality = grouprec.aggregators.get(STRATEGIES["average"]), []
    average = grouprec.GroupRecommender.from_fitted(base, rule, split.train)
    for group, party in zip(groups, parties, strict=True):  # judged as ours are
        rows = data.users.get_indexer(group)
        seen = train.observed[rows].indices
        listed = average.recommend(party, 10, exclude=data.items[seen].astype(int))
        liked = test.liked[rows].toarray()
        liked[:, seen] = False
        found = ranking(liked[:, data.positions(listed)], liked.sum(axis=1), 10)
        quality.append(pd.Series(found.ndcg).mean())
    return seconds, pd.Series(quality).mean()


def beside_grouprec() -> Iterator[Row]:
    """Our time includes splitting the data and drawing the groups, and theirs does not."""
    for name, data in data_sets("ml-100k", "ml-1m-half"):
        ours = partial(engine.evaluate, data, "match", STRATEGIES, groups=GROUPS)
        runs = ours().query("strategy == 'average'")
        seconds = timed(ours, 3)
        work = f"Fit, and evaluate {GROUPS} groups under {len(STRATEGIES)} strategies"
        for refit, peer in (True, "grouprec.evaluate"), (False, "the same, made to fit once"):
            theirs, ndcg = _peer(data, runs["members"].tolist(), refit)
            note = f"nDCG@10 {runs['ndcg'].mean():.3f} against {ndcg:.3f}"
            yield Row(work, name, seconds, peer, theirs, 5 if refit else None, note=note)


def on_the_page() -> Iterator[Row]:
    """The first view with empty caches, and the Group page while two long experiments run."""
    with chromium() as browser, dashboard() as server, session(server.url) as visitor:

        def answer() -> float:
            return median(visitor.push("Reshuffle") for _ in range(_TURNS))

        def opening(path: str) -> float:
            return timed(lambda: watched(browser, server.url + path).close(), 1)

        opening("/")
        first, group = opening("/experiments"), opening("/")
        yield Row("Open Experiments, nothing cached", "films", first, "open Group, cached", group)

        idle = answer()
        pages = [
            watched(browser, f"{server.url}/experiments?study=table-4&split={n}") for n in "12"
        ]
        busy = answer()
        if not all(page.get_by_test_id("stProgress").count() for page in pages):
            raise RuntimeError("The experiments ended before the measurement did.")
        work = "Group page's answer beside two long experiments"
        yield Row(work, "films", busy, "with none running", idle, 1 / 1.5)


def run() -> Iterator[Row]:
    """Every row."""
    yield from beside_grouprec()
    yield from on_the_page()
