"""Following communities from one snapshot to the next."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from engine.network.links import OUTSIDE
from engine.text.grammar import listed

if TYPE_CHECKING:
    from engine.network.snapshot import Snapshot

_SAME, _MOST, _CHANGE = 0.15, 0.5, 1.4


class Event(NamedTuple):
    """What happened to `community` between snapshots `step` - 1 and `step`.

    `kind` is birth, growth, shrinking, merge, split or death. `others` are the communities that
    merged into it or split from it, and `size` is how many items were involved.
    """

    step: int
    kind: str
    community: int
    others: tuple[int, ...]
    size: int
    sentence: str


def carry_ids(before: np.ndarray, labels: np.ndarray, sizes: np.ndarray, unused: int) -> np.ndarray:
    """A lasting id for each label, given each node's id `before` and those ids' `sizes` then.

    The largest overlaps are matched first, if they make up a fair part of both sides. The labels
    left over get ids from `unused` on, the largest first.

    >>> carry_ids(np.array([1, 1, 1, OUTSIDE]), np.array([0, 1, 1, 0]), np.array([0, 3]), 2)
    array([2, 1])
    """
    now = np.bincount(labels)
    ids, taken = np.full(len(now), OUTSIDE), set()
    for old, label, shared in _overlaps(before, labels).tolist():
        alike = old != OUTSIDE and shared >= _SAME * np.sqrt(sizes[old] * now[label])
        if alike and ids[label] == OUTSIDE and old not in taken:
            ids[label] = old
            taken.add(old)
    new = np.flatnonzero(ids == OUTSIDE)
    ids[new[np.argsort(-now[new], kind="stable")]] = unused + np.arange(len(new))
    return ids


def flows(snapshots: Sequence["Snapshot"]) -> pd.DataFrame:
    """How many `items` went from `source`, in snapshot `step` - 1, to `target` in `step`."""
    rows = [np.empty((0, 4), dtype=int)]
    for step in range(1, len(snapshots)):
        old, new = snapshots[step - 1], snapshots[step]
        items = np.union1d(old.items, new.items)
        moved = _overlaps(old.community_of(items), new.community_of(items))
        rows.append(np.column_stack([np.full(len(moved), step), moved]))
    return pd.DataFrame(np.concatenate(rows), columns=["step", "source", "target", "items"])


def events(
    snapshots: Sequence["Snapshot"], moves: pd.DataFrame, names: Mapping[int, str], noun: str
) -> list[Event]:
    """What happened to the communities that are large enough to notice, the largest first."""
    found = []
    table = moves.to_numpy()
    for step in range(1, len(snapshots)):
        old, new = snapshots[step - 1].sizes, snapshots[step].sizes
        inside = table[(table[:, 0] == step) & (table[:, 1:3] != OUTSIDE).all(axis=1), 1:]
        for kind, community, others, size in _changes(old, new, inside):
            name = f"“{names[community]}”"
            parts = listed([f"“{names[other]}”" for other in others], len(others))
            several = len(others) > 1
            then, now = old.get(community, 0), new.get(community, 0)
            sentence = {
                "birth": f"{name} appears, with {now} {noun}s.",
                "growth": f"{name} grows from {then} to {now} {noun}s.",
                "shrinking": f"{name} shrinks from {then} to {now} {noun}s.",
                "merge": f"{parts} {'merge' if several else 'merges'} into {name}.",
                "split": f"{parts} {'split' if several else 'splits'} off from {name}.",
                "death": f"{name}, which had {then} {noun}s, dissolves.",
            }[kind]
            found.append(Event(step, kind, community, others, size, sentence))
    return sorted(found, key=lambda event: (event.step, -event.size))


def _changes(
    old: dict[int, int], new: dict[int, int], moved: np.ndarray
) -> Iterator[tuple[str, int, tuple[int, ...], int]]:
    """A community merges if most of it ends in one other, and splits off if most came from one."""
    notable = max(3, 0.015 * max(sum(old.values()), sum(new.values())))
    merged: dict[int, list[int]] = {}
    split: dict[int, list[int]] = {}
    for source, target, count in moved.tolist():
        if source not in new and count > _MOST * old[source] and old[source] >= notable:
            merged.setdefault(target, []).append(source)
        if target not in old and count > _MOST * new[target] and new[target] >= notable:
            split.setdefault(source, []).append(target)
    told = set()
    for kind, parts, sizes in ("merge", merged, new), ("split", split, old):
        for community, others in parts.items():
            told |= {community, *others}
            yield kind, community, tuple(others), sizes[community]
    for community in sorted((old.keys() | new.keys()) - told):
        then, now = old.get(community, 0), new.get(community, 0)
        if abs(now - then) >= notable and max(then, now) >= _CHANGE * min(then, now):
            gain, loss = "growth" if then else "birth", "shrinking" if now else "death"
            yield gain if now > then else loss, community, (), abs(now - then)


def _overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rows of a value of `first`, a value of `second` and how often they meet, commonest first."""
    width = np.int64(second.max(initial=0) + 2)
    keys, counts = np.unique((first + 1) * width + second + 1, return_counts=True)
    table = np.column_stack([keys // width - 1, keys % width - 1, counts])
    return table[np.argsort(-counts, kind="stable")]
