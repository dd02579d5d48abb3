"""A grid of groups and strategies beside grouprec's, and the page beside others' experiments.

With TASTEMATES_BASELINE naming a checkout of another version, the presets are timed against it too.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row, data_sets, source, timed
from benchmarks.repaint import dashboard
from engine.data import Dataset
from engine.evaluation import holdout
from engine.evaluation.ranking import ranking
from tests.support.browser import ROOT
from tests.support.protocol import connection, session

STRATEGIES = {"average": "AVG", "least-misery": "LMS", "borda": "BDC", "gfar": "GFAR"}
GROUPS = 100
_TURNS = 20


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
        ours = partial(engine.evaluate, data, "match", list(STRATEGIES), groups=GROUPS)
        runs = ours().query("strategy == 'average'")
        seconds = timed(ours, 3)
        work = f"Fit, and evaluate {GROUPS} groups under {len(STRATEGIES)} strategies"
        for refit, peer in (True, "grouprec.evaluate"), (False, "the same, made to fit once"):
            theirs, ndcg = _peer(data, runs["members"].tolist(), refit)
            note = f"nDCG@10 {runs['ndcg'].mean():.3f} against {ndcg:.3f}"
            yield Row(work, name, seconds, peer, theirs, None if refit else 2, note=note)


def _cpu_seconds(checkout: Path, data: str, work: str) -> float:
    """Of one call, in a fresh process that has imported everything and loaded the data."""
    program = (
        "import sys, time, networkx, sklearn.metrics, sklearn.svm, engine\n"
        "from engine.evaluation import studies\n"
        "data = engine.load(sys.argv[1])\n"
        f"started = time.process_time(); {work}; print(time.process_time() - started)"
    )
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-c", program, data]
    return float(subprocess.check_output(command, cwd=checkout, env=environment))


def beside_baseline() -> Iterator[Row]:
    """What the page waits for first, and the two slowest presets."""
    if not (baseline := os.environ.get("TASTEMATES_BASELINE")):
        return
    first_look = "studies.brief.run(data, strategies=studies.brief.QUICK)"
    works = [("First result on Experiments", first_look, "studies.study(data)", 1)]
    for preset in "table-4", "sparsity":
        call = f"studies.study(data, {preset!r})"
        works.append((f"The {preset} preset", call, call, 5))
    for name in "films", "ml-1m-half", "lastfm-2k":
        if found := source(name):
            for work, ours, theirs, target in works:
                seconds = (
                    _cpu_seconds(ROOT, found, ours),
                    _cpu_seconds(Path(baseline), found, theirs),
                )
                yield Row(work, name, seconds[0], "the baseline", seconds[1], target, note="CPU")


def on_the_page() -> Iterator[Row]:
    """The first view with empty caches, and the Group page while two long experiments run."""
    with dashboard() as server, session(server.url) as visitor:

        def answer() -> float:
            return median(visitor.slide("List length", 5 + turn % 10) for turn in range(_TURNS))

        with connection(server.url) as other:
            first = other.open("experiments")
        group = visitor.open()
        yield Row("Open Experiments, nothing cached", "films", first, "open Group, cached", group)

        answer()
        idle = answer()
        with (
            session(server.url, "study=table-4&split=1", "experiments") as one,
            session(server.url, "study=table-4&split=2", "experiments") as another,
        ):
            busy = answer()
            for waiting in one, another:
                waiting.poll()
                if not waiting.polling:
                    raise RuntimeError("The experiments ended before the measurement did.")
        work = "Group page's answer beside two long experiments"
        yield Row(work, "films", busy, "with none running", idle)


def run() -> Iterator[Row]:
    """Every row."""
    yield from beside_grouprec()
    yield from beside_baseline()
    yield from on_the_page()
