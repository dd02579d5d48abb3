"""Whether the communities are really there, how fast they are found, and what scale costs."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from sklearn.metrics import adjusted_rand_score

import engine
from benchmarks.harness import Row, data_sets, timed
from engine.data import Dataset
from engine.data.generate import generate_ratings
from engine.network import DEFAULT_DETECTOR, DETECTORS, Timeline, resampling
from tests.support.audiences import SHAPES, audiences

_AIMS = {"films": (0.28, 0.70), "ml-100k": (0.48, 0.78), "ml-1m-half": (0.65, 0.80)}
"""The least agreement between halves, and the least modularity."""
_SPLITS, _SEEDS = 3, range(1_000, 1_003)
_LOUVAIN = "NetworkX Louvain on each snapshot"


def run() -> Iterator[Row]:
    """The figures of docs/methods/network.md first, then speed and scale."""
    sets = data_sets(*_AIMS)
    for name, data in sets:
        yield from quality(name, data)
    yield from planted()
    for name, data in sets:
        yield from beside_louvain(name, data)
    yield from scale()


def quality(name: str, data: Dataset) -> Iterator[Row]:
    """Agreement and modularity by both rules, and the agreement of the other detectors."""
    least_agreement, least_modularity = _AIMS[name]
    taste, paper = (_halves(data, rule=rule) for rule in ("taste", "paper"))
    ours, work = _agreement(taste), "Agreement between halves of the users"
    yield Row(work, name, ours, "the aim", least_agreement, 1, "ARI", False)
    yield Row(work, name, ours, "the paper's rule", _agreement(paper), None, "ARI", False)
    for key in sorted(DETECTORS.keys() - {DEFAULT_DETECTOR}):
        theirs = _agreement([[half.redetected(key) for half in pair] for pair in taste])
        yield Row(work, name, ours, key, theirs, None, "ARI", False)
    for rule in "taste", "paper":
        timeline = engine.timeline(data, rule=rule)
        usual = timeline.table().median(numeric_only=True)
        note = f"{usual['communities']:.0f} communities, {len(timeline.events)} events"
        work, found = f"Modularity, rule={rule}", usual["modularity"]
        yield Row(work, name, found, "shuffled ratings", usual["baseline"], None, "Q", False, note)
        if rule == "taste":
            yield Row(work, name, found, "the aim", least_modularity, 1, "Q", False)


def _halves(data: Dataset, **options: Any) -> list[list[Timeline]]:
    """For each split of the users, a timeline from each half, on the whole data's lengths."""
    whole = engine.timeline(data, **options).options
    options |= {"window": whole.window, "step": whole.step}
    sides = (np.random.default_rng(n).permutation(len(data.users)) % 2 for n in range(_SPLITS))
    return [
        [engine.timeline(data.subset(side[data.rows] == half), **options) for half in (0, 1)]
        for side in sides
    ]


def _agreement(pairs: list[list[Timeline]]) -> float:
    """The median over the snapshots that both halves have, averaged over the splits."""
    medians = []
    for one, other in pairs:
        theirs, scores = {snapshot.end: snapshot.communities for snapshot in other}, []
        for snapshot in one:
            a, b = snapshot.communities, theirs.get(snapshot.end, {})
            if len(shared := a.keys() & b.keys()) > 1:
                scores.append(adjusted_rand_score([a[i] for i in shared], [b[i] for i in shared]))
        medians.append(resampling.typical(scores) or 0)
    return float(np.mean(medians))


def planted() -> Iterator[Row]:
    """Default timelines of generated data in several shapes, with and without a change."""
    for change in "", "merge", "split":
        right = []
        for shape in SHAPES.values():
            for seed in _SEEDS:
                data, moment = audiences(shape, seed, change)
                told = [event for event in engine.timeline(data).events if event.others]
                dated = [e.kind == change and e.start <= moment < e.end for e in told]
                right.append(dated == ([True] if change else []))
        work = (
            f"A planted {change} told once, and dated" if change else "No merge or split invented"
        )
        yield Row(work, "generated", sum(right), "all", len(right), 0.9, "timelines", False)


def beside_louvain(name: str, data: Dataset) -> Iterator[Row]:
    """Both are given finished graphs."""
    built = engine.timeline(data)
    graphs = [snapshot.graph for snapshot in built]

    def louvain() -> list[list[set[str]]]:
        return [nx.community.louvain_communities(graph, seed=0) for graph in graphs]

    reached = np.median(list(map(nx.community.modularity, graphs, louvain())))
    note = f"median modularity {np.median([s.modularity for s in built]):.2f} to {reached:.2f}"
    ours, theirs = timed(partial(built.redetected, DEFAULT_DETECTOR)), timed(louvain, 3)
    yield Row("Communities over a default timeline", name, ours, _LOUVAIN, theirs, 2, note=note)


def scale() -> Iterator[Row]:
    """A timeline with its resampling. Both sets have a user who rated 10,000 items in a day."""
    fewer, less = _cost(generate_ratings(3_200_000, 20_000, 30_000))
    seconds, memory = _cost(generate_ratings(32_000_000, 200_000, 85_000))
    name, beside = "generated, 32M", "ten times that of 3.2M"
    yield Row("A default timeline, resampled", name, seconds, beside, 10 * fewer, 1)
    yield Row("Its peak memory, over the data's", name, memory, beside, 10 * less, 1, "MiB")


def _cost(data: Dataset) -> tuple[float, float]:
    tracemalloc.start()
    seconds = timed(lambda: engine.timeline(data).reliability, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20
