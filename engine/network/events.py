"""Which of the changes between snapshots are told: those that recur in halves of the users."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import progress
from engine.network import tracking
from engine.network.audiences import DateRange, change_of_audience
from engine.network.links import OUTSIDE
from engine.network.partitions import Partition
from engine.network.records import Records
from engine.network.snapshot import Snapshot
from engine.network.tracking import Change
from engine.network.windows import period_edges
from engine.text import timeline as text

FIRM = 0.5
"""A community that comes back less than this has dissolved (Hennig 2007)."""
_RECURS = 2 / 3
"""The share of the halves in which a change must show, to be told."""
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


def best_matches(snapshot: Snapshot, part: Partition) -> dict[int, tuple[float, int]]:
    """By community: the Jaccard index with its best match in `part`, and that match's size.

    The index counts only the items that both graphs have.
    """
    theirs = part.labels_at_positions(snapshot.item_positions)
    ours, theirs = snapshot.community[theirs != OUTSIDE], theirs[theirs != OUTSIDE]
    community, label, shared = tracking.overlaps(ours, theirs).T
    jaccard = shared / (np.bincount(ours)[community] + np.bincount(theirs)[label] - shared)
    sizes = np.bincount(part.labels)[label]
    best = {int(community[n]): (float(jaccard[n]), int(sizes[n])) for n in np.argsort(jaccard)}
    return dict.fromkeys(snapshot.sizes, (0.0, 0)) | best


def recurring_events(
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
    apart = snapshots[step if parting else step - 1]
    main = change.community if change.community in apart.sizes else change.others[0]
    near, edges = _surroundings(snapshots, step)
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


def _surroundings(snapshots: Sequence[Snapshot], step: int) -> tuple[list[int], np.ndarray]:
    """The steps at which a half may show a change, and the edges of the periods that may hold it.

    Memory makes a snapshot lag behind the ratings, and a half, with fewer of them, lag more.
    """
    windows = [snapshot.window for snapshot in snapshots]
    starts, ends = np.array([window[:2] for window in windows], dtype="M8[ms]").T
    length = ends[step] - starts[step]
    near = (abs(np.arange(len(windows)) - step) <= 1) | (abs(ends - ends[step]) <= length)
    edges = period_edges(windows)
    since, until = min(starts[step] - 2 * length, starts[step - 1]), ends[step] + length
    return np.flatnonzero(near).tolist(), edges[(edges >= since) & (edges <= until)]


def _regroups(run: list[Partition], parts: tuple[np.ndarray, np.ndarray], parting: bool) -> bool:
    """Whether two sets of items go from together to apart in a run of partitions, or the reverse.

    They are together by the cosine of their counts in each community, which must move by a half.
    """
    together = []
    for partition in run:
        first, second = (
            np.bincount(
                partition.labels_at_positions(part) + 1, minlength=len(partition.labels) + 1
            )[1:]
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
    jaccard, size = best_matches(large, large_part)[change.community]
    if jaccard < FIRM:
        return False
    if change.community in small.sizes:
        jaccard, smaller = best_matches(small, small_part)[change.community]
        return jaccard >= FIRM and size >= _RESIZED * smaller
    members = large.member_positions(change.community)
    most_in_one = [
        np.bincount(part.labels_at_positions(members) + 1)[1:].max(initial=0)
        for part in (small_part, large_part)
    ]
    return bool(most_in_one[0] <= most_in_one[1] / 2)
