"""Timelines beside NetworkX's Louvain, LabelRankT beside a fresh start, and what sampling costs."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

import networkx as nx
import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import engine
from benchmarks.harness import Row, data_sets, timed
from engine.data import Dataset
from engine.data.generate import generate_music, generate_ratings
from engine.evaluation.ratings import accuracy
from engine.evaluation.splits import k_fold, thin
from engine.network import DEFAULT_DETECTOR, DETECTORS, OPTIONS, corating
from engine.network.links import OUTSIDE, Links
from engine.network.partitions import partition
from engine.network.windows import Window
from engine.predictors import community

_LOUVAIN = "NetworkX Louvain on each snapshot"
_VARIANTS: list[tuple[str, dict[str, float]]] = [
    ("static-community", {"outside": 0}),
    ("static-community", {}),
    ("temporal-community", {"outside": 0, "memory": 0, "all_time": 0}),
    ("temporal-community", {"memory": 0, "all_time": 0}),
    ("temporal-community", {"all_time": 0}),
    ("temporal-community", {}),
]


def run() -> Iterator[Row]:
    """Speed first, then the quality figures of docs/methods/network.md, then scale."""
    sets = dict(data_sets("films", "ml-100k", "ml-1m-half"))
    for name, data in sets.items():
        yield from _beside_louvain(name, data)
    yield from _incremental(sets["films"])
    for name, data in sets.items():
        yield _quality(name, data)
    if "ml-100k" in sets:
        yield _quality("ml-100k, a tenth of it", thin(sets["ml-100k"], 0.1))
        yield from _settings(sets["ml-100k"])
    yield _planted()
    for name in "films", "ml-100k":
        if name in sets:
            yield from _validation(name, sets[name])
    if "ml-1m-half" in sets:
        yield _sampling("ml-1m-half, forced", sets["ml-1m-half"], 75_000)
        yield from _correlation_limits(sets["ml-1m-half"])
    yield from _scale()


def _beside_louvain(name: str, data: Dataset) -> Iterator[Row]:
    built = engine.timeline(data)
    graphs = [snapshot.graph for snapshot in built]

    def louvain() -> list[list[set[str]]]:
        return [nx.community.louvain_communities(graph, seed=0) for graph in graphs]

    reached = np.median(list(map(nx.community.modularity, graphs, louvain())))
    note = f"median modularity {np.median([s.modularity for s in built]):.2f} to {reached:.2f}"
    ours, theirs = timed(partial(built.redetected, DEFAULT_DETECTOR)), timed(louvain, 3)
    yield Row("Communities over a default timeline", name, ours, _LOUVAIN, theirs, 2, note=note)
    whole, note = timed(partial(engine.timeline, data), 3), "Louvain is given finished graphs"
    yield Row("The same, and building the graphs", name, whole, _LOUVAIN, theirs, note=note)


def _incremental(data: Dataset) -> Iterator[Row]:
    links = engine.timeline(data, static=True)[0].links
    kept = np.random.default_rng(0).random(len(links.edges)) > 0.01
    later = Links.between(links.items[links.edges[kept]], links.weights[kept], links.counts[kept])
    for key in "labelrankt", DEFAULT_DETECTOR:
        ours = timed(partial(partition, later, key, partition(links, key)), 15)
        afresh = timed(partial(partition, later, key), 15)
        work = f"{DETECTORS[key].label}: 1% of the links change"
        yield Row(work, "films, all time", ours, "starting afresh", afresh)


def _quality(name: str, data: Dataset, **options: Any) -> Row:
    table = engine.timeline(data, **options).table()
    usual = table.median(numeric_only=True)
    note = (
        f"snapshots: {len(table)}; median {usual['items']:.0f} items, "
        f"{usual['communities']:.0f} communities, coverage {usual['coverage']:.0%}; "
        f"largest community {table['largest'][table['items'] >= 100].max():.0%}"
    )
    work = ", ".join(["Median modularity", *(f"{k}={v}" for k, v in options.items())])
    return Row(
        work, name, usual["modularity"], "rewired", usual["baseline"], None, "Q", False, note
    )


def _settings(data: Dataset) -> Iterator[Row]:
    """How far the temporal paper's 0.7982 depends on the detector and on thinning."""
    quality = partial(_quality, "ml-100k", data)
    yield from (quality(detector=key) for key in DETECTORS if key != DEFAULT_DETECTOR)
    yield quality(static=True)
    yield from (quality(links=links) for links in (2, 1))
    yield quality(same_time="second", links=0)


def _planted() -> Row:
    music = generate_music()
    ours, plain = (
        [
            normalized_mutual_info_score(
                music.scene_at(s.start + (s.end - s.start) / 2)[s.items], s.community
            )
            for s in engine.timeline(music.data, detector=key)
            if s.start and s.end
        ]
        for key in (DEFAULT_DETECTOR, "labelrankt")
    )
    work, note = "Planted communities, worst snapshot", f"median {np.median(ours):.2f}"
    return Row(work, "music", min(ours), "LabelRankT alone", min(plain), None, "NMI", False, note)


def _validation(name: str, data: Dataset) -> Iterator[Row]:
    """A tenth of the first fold's training ratings, on which the defaults were chosen."""
    train, test = next(k_fold(next(k_fold(data)).train, seed=1))
    plain = accuracy(engine.fit(train, "item-cf"), test)["rmse"]
    for key, parameters in _VARIANTS:
        found = accuracy(engine.fit(train, key, **parameters), test)
        work = ", ".join(
            [f"Validation error of {key}", *(f"{k}={v}" for k, v in parameters.items())]
        )
        note = f"{found['rmse']:.4f} to {plain:.4f}; coverage {found['coverage']:.0%}"
        yield Row(work, name, found["rmse"], "item-cf", plain, unit="RMSE", note=note)


def _sampling(name: str, data: Dataset, most: int, step: float | None = None) -> Row:
    """The snapshot with the most ratings, from a sample of its users and from all of them."""
    with patch.object(corating, "MOST_RATINGS", most):
        sampled = engine.timeline(data, step=step, window=step)
    same = {option: getattr(sampled.options, option) for option in OPTIONS}
    with patch.multiple(corating, MOST_RATINGS=np.inf, MOST_PAIRS=np.inf):
        whole = engine.timeline(data, **same)
    ours, theirs = max(zip(sampled, whole, strict=True), key=lambda pair: pair[1].popularity.sum())
    truth = theirs.community_of(ours.items)
    alike = normalized_mutual_info_score(truth[truth != OUTSIDE], ours.community[truth != OUTSIDE])
    rated = data.observed.indices[Window(ours.start, ours.end).cells(data)]
    note = (
        f"modularity {ours.modularity:.2f} to {theirs.modularity:.2f}, NMI {alike:.2f}; the items "
        f"hold {np.isin(rated, ours.items).mean():.0%} of the ratings. {' '.join(sampled.notes)}"
    )
    work, sizes = "Busiest snapshot, from a sample", (len(ours.items), len(theirs.items))
    return Row(work, name, sizes[0], "from all users", sizes[1], None, "items", False, note)


def _correlation_limits(data: Dataset) -> Iterator[Row]:
    """The predictors' limits, forced down until they bite on real ratings."""
    train, test = next(k_fold(data))

    def error() -> float:
        return accuracy(engine.fit(train, "temporal-community"), test)["rmse"]

    whole = error()
    for limit, most in ("MOST_ITEMS", 500), ("MOST_USERS", 500):
        with patch.object(community, limit, most):
            limited = error()
        work = f"Error of temporal-community, {limit}={most}"
        yield Row(work, "ml-1m-half", limited, "no limit", whole, unit="RMSE")


def _scale() -> Iterator[Row]:
    """Both sets have a user who rated 10,000 items in a day."""
    small = generate_ratings(3_200_000, 20_000, 30_000)
    large = generate_ratings(32_000_000, 200_000, 85_000)
    (seconds, memory), (fewer, less) = _cost(large), _cost(small)
    name, beside = "generated, 32M", "ten times that of 3.2M"
    yield Row("A default timeline", name, seconds, beside, 10 * fewer, 1)
    yield Row("Its peak memory, over the data's", name, memory, beside, 10 * less, 1, "MiB")
    yield _sampling(name, large, corating.MOST_RATINGS, step=730.5)


def _cost(data: Dataset) -> tuple[float, float]:
    seconds = timed(partial(engine.timeline, data), 1)
    tracemalloc.start()
    engine.timeline(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20
