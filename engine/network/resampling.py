"""Telling structure from chance, by finding the communities again in other versions of the data.

Random halves of the users show what recurs, and shuffled ratings show what chance alone gives.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from engine import progress
from engine.network.events import Event, best_matches, recurring_events
from engine.network.links import OUTSIDE, Links
from engine.network.partitions import Partition
from engine.network.quality import adjusted_rand, modularity
from engine.network.records import Records
from engine.network.snapshot import Snapshot
from engine.network.windows import period_edges
from engine.text import timeline as text

SPLITS = 3
"""How often the users are halved. Each split costs about as much as the timeline itself."""
FEWEST_PEOPLE = 20
"""With fewer in the typical snapshot, a half is a handful of people and can confirm nothing."""
_CLEAR_AGREEMENT, _SOME_AGREEMENT = 0.45, 0.15
"""Planted communities agree by over 0.8, and uniform noise by under 0.05. These lie between."""


@dataclass(frozen=True, eq=False, repr=False)
class Reliability:
    """How far a timeline can be believed. The lists have an entry for each snapshot.

    Attributes
    ----------
    verdict : str
        "thin" if too few people are behind the typical snapshot, "noise" if its communities are
        no more than chance gives, and otherwise "loose" or "clear".
    agreement : list of float or None
        The adjusted Rand index between the communities of two halves of the users, averaged over
        the splits: 0 is chance and 1 is the same communities.
    baseline : list of float or None
        The modularity found after the ratings are shuffled within their period.
    firmness : list of dict
        By community: how much of it comes back in a half of the users, from 0 to 1. That is the
        Jaccard index with its best match there, averaged over the halves.
    events : list of Event
        The changes that recur, in order of time. Thin or noisy data has none.

    References
    ----------
    Hennig (2007), "Cluster-wise assessment of cluster stability".
    """

    verdict: str
    agreement: list[float | None]
    baseline: list[float | None]
    firmness: list[dict[int, float]]
    events: list[Event]

    def __repr__(self) -> str:
        agreement = typical(self.agreement) or 0
        return (
            f"<Reliability: {self.verdict}, agreement {agreement:.2f}, {len(self.events)} events>"
        )


class Resamples(NamedTuple):
    """Each window's graph again. `halves` has the two sides of each split in turn."""

    halves: list[list[Links]]
    shuffled: list[Links]


def resample(snapshots: Sequence[Snapshot]) -> Resamples:
    """Link every window again by the same rule, from each half of the users and from a shuffle."""
    options, windows = snapshots[0].options, [snapshot.window for snapshot in snapshots]
    records, edges = Records.of(snapshots[0].data), period_edges(windows)
    graphs: list[list[Links]] = []
    for run in range(2 * SPLITS + 1):
        version = records.half(*divmod(run, 2)) if run < 2 * SPLITS else records.shuffled(edges)
        graphs.append([])
        for step, window in enumerate(windows):
            done = (run + step / len(windows)) / (2 * SPLITS + 1)
            progress.report(done, "Linking the items again, from halves of the people")
            graphs[-1].append(options.link(version, window, edges).links)
    return Resamples(graphs[:-1], graphs[-1])


def assess(
    snapshots: Sequence[Snapshot], names: Mapping[int, str], resamples: Resamples
) -> Reliability:
    """Run the snapshots' detector on the `resamples`, and compare what it finds."""
    versions, runs = [*resamples.halves, resamples.shuffled], list[list[Partition]]()
    for graphs in versions:
        found: list[Partition] = []
        for links in graphs:
            done = (len(runs) + len(found) / len(graphs)) / len(versions)
            progress.report(done, "Checking which communities come back")
            found.append(snapshots[0].options.detect(links, found[-1] if found else None))
        runs.append(found)
    *halves, shuffled = runs
    by_step = list(zip(*halves, strict=True))
    agreement = [_agreement(parts) for parts in by_step]
    baseline = [modularity(part.links.edges, part.labels) for part in shuffled]
    firmness = [_firmness(*pair) for pair in zip(snapshots, by_step, strict=True)]
    verdict = _verdict(snapshots, agreement, baseline)
    events = recurring_events(snapshots, names, halves) if verdict in ("loose", "clear") else []
    return Reliability(verdict, agreement, baseline, firmness, events)


def typical(values: Sequence[float | None]) -> float | None:
    """The median of the values that are known."""
    known = [value for value in values if value is not None]
    return median(known) if known else None


def is_thin(snapshots: Sequence[Snapshot]) -> bool:
    """Whether too few people are behind the typical snapshot that has links."""
    people = [s.people + s.earlier_people for s in snapshots if len(s.edges)]
    return (typical(people) or 0) < FEWEST_PEOPLE


def verdict_in_words(snapshots: Sequence[Snapshot], verdict: str | None) -> str:
    """A `Reliability.verdict` as a sentence. With None, only what is known without resampling."""
    linked = [snapshot for snapshot in snapshots if snapshot.sizes]
    return text.verdict(
        "thin" if is_thin(snapshots) else verdict or "unchecked",
        round(typical([len(snapshot.sizes) for snapshot in linked]) or 0),
        round(typical([snapshot.people + snapshot.earlier_people for snapshot in linked]) or 0),
        snapshots[0].data.noun,
        dynamic=len(linked) > 1,
    )


def _verdict(
    snapshots: Sequence[Snapshot], agreement: list[float | None], baseline: list[float | None]
) -> str:
    if is_thin(snapshots):
        return "thin"
    agreed = typical(agreement) or 0
    if agreed >= _CLEAR_AGREEMENT:
        return "clear"
    real = typical([snapshot.modularity for snapshot in snapshots]) or 0
    return "loose" if agreed >= _SOME_AGREEMENT and real > (typical(baseline) or 0) else "noise"


def _agreement(parts: Sequence[Partition]) -> float | None:
    scores = []
    for one, other in zip(parts[::2], parts[1::2], strict=True):
        theirs = other.labels_at_positions(one.links.items)
        shared = theirs != OUTSIDE
        if shared.sum() > 1:
            scores.append(adjusted_rand(one.labels[shared], theirs[shared]))
    return float(np.mean(scores)) if scores else None


def _firmness(snapshot: Snapshot, parts: Sequence[Partition]) -> dict[int, float]:
    matches = [best_matches(snapshot, part) for part in parts]
    return {c: sum(match[c][0] for match in matches) / len(parts) for c in snapshot.sizes}
