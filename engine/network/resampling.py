"""Telling structure from chance, by finding the communities again in other versions of the data.

Random halves of the users show what recurs, and shuffled ratings show what chance alone gives.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import progress
from engine.network import tracking
from engine.network.audiences import DateRange, change_of_audience
from engine.network.links import OUTSIDE, Links
from engine.network.partitions import Partition
from engine.network.quality import adjusted_rand, modularity
from engine.network.records import Records
from engine.network.snapshot import Snapshot
from engine.network.tracking import Change
from engine.network.windows import period_edges
from engine.text import timeline as text

SPLITS = 3
"""How often the users are halved. Each split costs about as much as the timeline itself."""
FEWEST_PEOPLE = 20
"""With fewer in the typical snapshot, a half is a handful of people and can confirm nothing."""
FIRM = 0.5
"""A community that comes back less than this has dissolved (Hennig 2007)."""
_RECURS = 2 / 3
"""The share of the halves in which a change must show, to be told."""
_CLEAR_AGREEMENT, _SOME_AGREEMENT = 0.45, 0.15
"""Planted communities agree by over 0.8, and uniform noise by under 0.05. These lie between."""
_RESIZED = 1.2
"""The factor by which a half, being noisier, must repeat a growth or a shrinking."""


class Event(NamedTuple):
    """A change in the communities that recurs when the users are resampled.

    Attributes
    ----------
    step : int
        The first snapshot that shows it.
    kind : str
        "merge", "split", "birth", "death", "growth" or "shrinking".
    community : int
        The community that it happened to.
    others : tuple of int
        The communities that merged into it, or split from it.
    size : int
        How many items were involved.
    sentence : str
        The same in words.
    start, end : pandas.Timestamp
        When it happened. A merge or split is dated from the ratings, and can be earlier than the
        snapshot that first shows it. Any other change spans that window and the one before.
    recurrence : float
        The share of the random halves of the users that show it too.
    """

    step: int
    kind: str
    community: int
    others: tuple[int, ...]
    size: int
    sentence: str
    start: pd.Timestamp
    end: pd.Timestamp
    recurrence: float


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
    events = _events(snapshots, names, halves) if verdict in ("loose", "clear") else []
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


def _labels(part: Partition, items: np.ndarray) -> np.ndarray:
    return part.links.look_up(part.labels, items)


def _agreement(parts: Sequence[Partition]) -> float | None:
    scores = []
    for one, other in zip(parts[::2], parts[1::2], strict=True):
        theirs = _labels(other, one.links.items)
        shared = theirs != OUTSIDE
        if shared.sum() > 1:
            scores.append(adjusted_rand(one.labels[shared], theirs[shared]))
    return float(np.mean(scores)) if scores else None


def _matches(snapshot: Snapshot, part: Partition) -> dict[int, tuple[float, int]]:
    """By community: the Jaccard index with its best match in `part`, and that match's size.

    The index counts only the items that both graphs have.
    """
    theirs = _labels(part, snapshot.item_positions)
    ours, theirs = snapshot.community[theirs != OUTSIDE], theirs[theirs != OUTSIDE]
    community, label, shared = tracking.overlaps(ours, theirs).T
    jaccard = shared / (np.bincount(ours)[community] + np.bincount(theirs)[label] - shared)
    sizes = np.bincount(part.labels)[label]
    best = {int(community[n]): (float(jaccard[n]), int(sizes[n])) for n in np.argsort(jaccard)}
    return dict.fromkeys(snapshot.sizes, (0.0, 0)) | best


def _firmness(snapshot: Snapshot, parts: Sequence[Partition]) -> dict[int, float]:
    matches = [_matches(snapshot, part) for part in parts]
    return {c: sum(match[c][0] for match in matches) / len(parts) for c in snapshot.sizes}


def _events(
    snapshots: Sequence[Snapshot], names: Mapping[int, str], halves: list[list[Partition]]
) -> list[Event]:
    """The changes that recur. A merge or split must show in the ratings too, which date it."""
    records, events = Records.of(snapshots[0].data), []
    told: list[tuple[str, np.ndarray, DateRange]] = []
    for change in tracking.changes(snapshots):
        progress.report(1, "Checking which changes come back")
        old, new = snapshots[change.step - 1], snapshots[change.step]
        if change.others:
            found = _confirmed_parts(change, snapshots, halves, records, told)
            if found is None:
                continue
            change, dates, recurrence = found
        else:
            recurrence = float(np.mean([_resizes(change, old, new, half) for half in halves]))
            dates = DateRange(old.start, new.end)
        if recurrence >= _RECURS:
            sentence = _sentence(change, old, new, names)
            events.append(Event(*change, sentence, *dates, recurrence))
    return sorted(events, key=lambda event: (event.step, -event.size))


def _sentence(change: Change, old: Snapshot, new: Snapshot, names: Mapping[int, str]) -> str:
    community, others = change.community, [names[other] for other in change.others]
    apart, together = (new, old) if change.kind == "split" else (old, new)
    homes = (together.community_at_positions(apart.member_positions(c)) for c in change.others)
    if any(np.mean(home == community) <= tracking.MOST for home in homes):
        return text.audiences(change.kind, [names[community], *others])
    sizes = old.sizes.get(community, 0), new.sizes.get(community, 0)
    gone = int(np.sum(new.community_at_positions(old.member_positions(community)) == OUTSIDE))
    return text.event(change.kind, names[community], others, sizes, gone, new.data.noun)


def _confirmed_parts(
    change: Change,
    snapshots: Sequence[Snapshot],
    halves: list[list[Partition]],
    records: Records,
    told: list[tuple[str, np.ndarray, DateRange]],
) -> tuple[Change, DateRange, float] | None:
    """A merge or split with only the parts that hold, its dates and its recurrence.

    `told` gathers what has held so far: a map that wavers shows one change more than once.
    """
    step, parting = change.step, change.kind == "split"
    apart, new = snapshots[step if parting else step - 1], snapshots[step]
    main = change.community if change.community in apart.sizes else change.others[0]
    assert new.start is not None and new.end is not None
    length = new.end - new.start
    # Memory makes a snapshot lag behind the ratings, and a half, with fewer of them, lag more.
    near = [
        n for n, s in enumerate(snapshots) if abs(n - step) <= 1 or abs(s.end - new.end) <= length
    ]
    edges = period_edges([snapshot.window for snapshot in snapshots])
    since, until = min(new.start - 2 * length, snapshots[step - 1].start), new.end + length
    edges = edges[(edges >= since) & (edges <= until)]
    held = {}
    for other in change.others:
        parts = apart.member_positions(main), apart.member_positions(other)
        if other == main:
            continue
        recurrence = np.mean(
            [_regroups([half[n] for n in near], parts, parting) for half in halves]
        )
        dates = (
            change_of_audience(records, edges, parts, parting) if recurrence >= _RECURS else None
        )
        if dates is None:
            continue
        items = np.union1d(*parts)
        if not any(
            kind == change.kind and np.isin(items, earlier).mean() > 0.5 and dates.start < when.end
            for kind, earlier, when in told
        ):
            held[other] = dates, float(recurrence), items
    if not held:
        return None
    told += [(change.kind, items, dates) for dates, _, items in held.values()]
    ranges, recurrences, _ = zip(*held.values(), strict=True)
    dates = DateRange(min(r.start for r in ranges), max(r.end for r in ranges))
    others = tuple(other for other in change.others if other in held or other == main)
    return change._replace(others=others), dates, min(recurrences)


def _regroups(run: list[Partition], parts: tuple[np.ndarray, np.ndarray], parting: bool) -> bool:
    """Whether two sets of items go from together to apart in a run of partitions, or the reverse.

    They are together by the cosine of their counts in each community, which must move by a half.
    """
    together = []
    for partition in run:
        first, second = (
            np.bincount(_labels(partition, part) + 1, minlength=len(partition.labels) + 1)[1:]
            for part in parts
        )
        if first.any() and second.any():
            together.append(first @ second / np.sqrt((first @ first) * (second @ second)))
    series = np.array(together[::-1] if parting else together)
    return bool((series - np.minimum.accumulate(series) >= 0.5).any())


def _resizes(change: Change, old: Snapshot, new: Snapshot, half: list[Partition]) -> bool:
    """Whether a half has the same community, and shows it begin, end, grow or shrink too."""
    sides = [(old, half[change.step - 1]), (new, half[change.step])]
    (small, small_part), (large, large_part) = (
        sides if change.kind in ("birth", "growth") else sides[::-1]
    )
    jaccard, size = _matches(large, large_part)[change.community]
    if jaccard < FIRM:
        return False
    if change.community in small.sizes:
        jaccard, smaller = _matches(small, small_part)[change.community]
        return jaccard >= FIRM and size >= _RESIZED * smaller
    members = large.member_positions(change.community)
    most_in_one = [
        np.bincount(_labels(part, members) + 1)[1:].max(initial=0)
        for part in (small_part, large_part)
    ]
    return bool(most_in_one[0] <= most_in_one[1] / 2)
