"""Following communities from one snapshot to the next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.network.links import OUTSIDE
from engine.network.snapshot import Snapshot

_SAME = 0.15
"""A community lives on in one that shares this much of their sizes' geometric mean. Set by eye."""
MOST = 0.5
"""More than this share of a community must go to, or come from, one other to merge or split."""
_MINGLED = 0.3
"""The cosine at which two communities' items count as mingled. It is low, as tests follow."""
_RESIZED = 1.4
"""The factor by which a community must grow or shrink for that to be told. Set by eye."""
_NOTABLE_ITEMS, _NOTABLE_SHARE = 3, 0.015
"""A change of fewer items, or of a smaller share of the network, is too small to see."""


class Change(NamedTuple):
    """A difference between the snapshots `step` - 1 and `step`, which may be only chance."""

    step: int
    kind: str
    community: int
    others: tuple[int, ...]
    size: int


def carry_ids(
    before: np.ndarray, labels: np.ndarray, founders: np.ndarray, sizes: np.ndarray, unused: int
) -> np.ndarray:
    """A lasting id for each label, given each node's id `before` and those ids' `sizes` then.

    The largest overlaps are matched first, if they make up a fair part of both sides and include
    one of the `founders`: the nodes that have been in their community since it began. So every
    community has an item that it can be named after for life. The labels left over get ids from
    `unused` on, the largest first.

    >>> before, labels = np.array([1, 1, 1, OUTSIDE]), np.array([0, 1, 1, 0])
    >>> carry_ids(before, labels, before == 1, np.array([0, 3]), 2)
    array([2, 1])
    """
    now = np.bincount(labels)
    founded = set(zip(before[founders].tolist(), labels[founders].tolist(), strict=True))
    ids, taken = np.full(len(now), OUTSIDE), set()
    for old, label, shared in overlaps(before, labels).tolist():
        alike = (old, label) in founded and shared >= _SAME * np.sqrt(sizes[old] * now[label])
        if alike and ids[label] == OUTSIDE and old not in taken:
            ids[label] = old
            taken.add(old)
    new = np.flatnonzero(ids == OUTSIDE)
    ids[new[np.argsort(-now[new], kind="stable")]] = unused + np.arange(len(new))
    return ids


def flows(snapshots: Sequence[Snapshot]) -> pd.DataFrame:
    """How many `items` went from `source`, in snapshot `step` - 1, to `target` in `step`."""
    rows = [np.empty((0, 4), dtype=int)]
    for step in range(1, len(snapshots)):
        moved = _moves(snapshots[step - 1], snapshots[step])
        rows.append(np.column_stack([np.full(len(moved), step), moved]))
    return pd.DataFrame(np.concatenate(rows), columns=["step", "source", "target", "items"])


def changes(snapshots: Sequence[Snapshot]) -> Iterator[Change]:
    """Every merge, split, birth, death, growth and shrinking that is large enough to see."""
    for step in range(1, len(snapshots)):
        old, new = snapshots[step - 1].sizes, snapshots[step].sizes
        moved = _moves(snapshots[step - 1], snapshots[step])
        moved = moved[(moved != OUTSIDE).all(axis=1)]
        notable = max(_NOTABLE_ITEMS, _NOTABLE_SHARE * max(sum(old.values()), sum(new.values())))
        explained = set()
        # A split is a merge with time reversed.
        for kind, apart, together, rows in (
            ("merge", old, new, moved),
            ("split", new, old, moved[:, [1, 0, 2]]),
        ):
            parts_only = {c: size for c, size in apart.items() if size >= notable}
            wholes = _wholes(rows, parts_only)
            for whole, parts in wholes.items():
                if parts != [whole]:
                    explained |= {whole, *parts}
                    others = tuple(part for part in parts if part != whole)
                    # One part alone, under a new id, has only carried on.
                    if whole in apart or len(others) > 1:
                        yield Change(step, kind, whole, others, together[whole])
            for one, other in _mingled(rows, parts_only):
                if not any({one, other} <= {whole, *parts} for whole, parts in wholes.items()):
                    yield Change(step, kind, one, (other,), apart[one] + apart[other])
        for community in sorted((old.keys() | new.keys()) - explained):
            then, now = old.get(community, 0), new.get(community, 0)
            if abs(now - then) >= notable and max(then, now) >= _RESIZED * min(then, now):
                yield Change(step, _resizing(then, now), community, (), abs(now - then))


def _wholes(rows: np.ndarray, sizes: dict[int, int]) -> dict[int, list[int]]:
    """From rows of a part, a whole and their shared items: the parts mostly in each whole."""
    wholes: dict[int, list[int]] = {}
    for part, whole, shared in rows.tolist():
        if part in sizes and shared > MOST * sizes[part]:
            wholes.setdefault(whole, []).append(part)
    return wholes


def _mingled(rows: np.ndarray, sizes: dict[int, int]) -> list[tuple[int, int]]:
    """From the same rows: the pairs of parts whose items are spread alike over the wholes.

    Modularity cuts a very large community in two anywhere. So when it really splits or merges,
    the number of communities may stay the same while their items are sorted afresh.
    """
    parts = pd.Index(list(sizes), dtype=int)
    rows = rows[np.isin(rows[:, 0], parts)]
    spread = np.zeros((len(parts), rows[:, 1].max(initial=0) + 1))
    spread[parts.get_indexer(rows[:, 0]), rows[:, 1]] = rows[:, 2]
    spread /= np.maximum(np.linalg.norm(spread, axis=1, keepdims=True), 1)
    pairs = np.argwhere(np.triu(spread @ spread.T, 1) >= _MINGLED)
    return [(int(parts[one]), int(parts[other])) for one, other in pairs]


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rows of a value of `first`, a value of `second` and how often they meet, commonest first."""
    width = np.int64(second.max(initial=0) + 2)
    keys, counts = np.unique((first + 1) * width + second + 1, return_counts=True)
    table = np.column_stack([keys // width - 1, keys % width - 1, counts])
    return table[np.argsort(-counts, kind="stable")]


def _moves(old: Snapshot, new: Snapshot) -> np.ndarray:
    items = np.union1d(old.item_positions, new.item_positions)
    return overlaps(old.community_at_positions(items), new.community_at_positions(items))


def _resizing(then: int, now: int) -> str:
    if not then:
        return "birth"
    if not now:
        return "death"
    return "growth" if now > then else "shrinking"
