"""Where to draw: each community is a disc that never moves, and each item has a seat in one.

The margins and pulls in here were set by eye, on `films` and `music`.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.network import Snapshot
from engine.network.links import OUTSIDE

CANVAS = np.array([1600.0, 900.0])
_GRID = np.stack(np.meshgrid(np.linspace(-1, 1, 112), np.linspace(-1, 1, 63))).reshape(2, -1).T
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_SMOOTHING_ROUNDS = 12
_MOVE = 10
"""How many links an item that moves between two communities is worth, in drawing them close."""


class Layout(NamedTuple):
    """For each snapshot: nodes × 2 positions, and each community's x, y and radius."""

    positions: list[np.ndarray]
    discs: list[dict[int, tuple[float, float, float]]]


def layout(snapshots: Sequence[Snapshot]) -> Layout:
    """Place everything on the `CANVAS`. An item moves only when it changes community."""
    count = 1 + max(snapshot.community.max(initial=-1) for snapshot in snapshots)
    if not count:
        return Layout([np.empty((0, 2)) for _ in snapshots], [{} for _ in snapshots])
    sizes = np.array([np.bincount(s.community, minlength=count) for s in snapshots])
    radii = np.sqrt(sizes.max(axis=0)) + 0.5
    centres = _centres(sizes, radii, *_kin(snapshots, count))
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    zoom = min(0.94 * (CANVAS / (high - low)).min(), 60)
    stretch = np.minimum(0.94 * CANVAS / (high - low), 1.5 * zoom)
    centres = (centres - (low + high) / 2) * stretch / zoom + CANVAS / 2 / zoom
    numbers = np.arange(sizes.max())
    spiral = np.sqrt(numbers + 0.5) * np.exp(1j * _GOLDEN_ANGLE * numbers)
    found, seats = Layout([], []), np.empty(0, dtype=int)
    for step, snapshot in enumerate(snapshots):
        kept = np.full(len(snapshot.item_positions), -1)
        if step:
            before = snapshots[step - 1]
            stayed = before.community_at_positions(snapshot.item_positions) == snapshot.community
            kept[stayed] = seats[
                np.searchsorted(before.item_positions, snapshot.item_positions[stayed])
            ]
        homes = centres[snapshot.community] @ np.array([1, 1j])
        seats = _seat(snapshot, kept, homes, spiral)
        places = (homes + spiral[seats]) * zoom
        found.positions.append(np.column_stack([places.real, places.imag]))
        reach = np.zeros(count)
        np.maximum.at(reach, snapshot.community, np.abs(spiral[seats]) + 0.8)
        discs = (np.column_stack([centres, reach]) * zoom)[list(snapshot.sizes)].tolist()
        found.discs.append(dict(zip(snapshot.sizes, map(tuple, discs), strict=True)))
    return found


def _kin(snapshots: Sequence[Snapshot], count: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Communities × communities: the links between them, and the items that moved between them."""

    def tally(parts: list[np.ndarray]) -> sparse.csr_array:
        pairs = np.concatenate([np.empty((0, 2), dtype=int), *parts])
        pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs[:, 0] != OUTSIDE)]
        one_way = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=(count, count))
        return one_way + one_way.T

    moves = [
        np.c_[old.community_at_positions(new.item_positions), new.community]
        for old, new in pairwise(snapshots)
    ]
    return tally([snapshot.community[snapshot.edges] for snapshot in snapshots]), tally(moves)


def _centres(
    sizes: np.ndarray, radii: np.ndarray, linked: sparse.csr_array, moved: sparse.csr_array
) -> np.ndarray:
    """Largest first, put each disc near its kin, clear of all that live at the same time.

    One that splits from or merges into another goes right after it, while there is room beside it.
    """
    family = moved.max(axis=1).toarray() > sizes.max(axis=0) / 2
    follows = family & (radii > radii.max() / 2)
    rank = np.where(follows, np.maximum(radii, radii[moved.argmax(axis=1)]), radii)
    kin = linked + _MOVE * moved
    room = 1.12 * radii + 0.5
    area = np.pi * ((sizes > 0) @ room**2).max()
    half = np.sqrt(1.3 * area / CANVAS.prod()) * CANVAS / 2
    while True:
        x, y = (_GRID * half).T.astype(np.float32)
        walls = np.minimum(half[0] - np.abs(x), half[1] - np.abs(y))
        clearance = np.tile(walls.astype(np.float32), (len(sizes), 1))
        centres, placed = np.zeros((len(radii), 2)), np.zeros(len(radii), dtype=bool)
        for community in np.lexsort((-radii, -rank)):
            life = np.flatnonzero(sizes[:, community])
            during = clearance[life[0] : life[-1] + 1]
            free = np.flatnonzero(during.min(axis=0) >= room[community])
            if not len(free):
                break
            own = slice(*kin.indptr[community : community + 2])
            others = kin.indices[own]
            ties = kin.data[own] * placed[others]
            goal = ties @ centres[others] / (1.25 * ties.sum() + 1)
            best = free[np.argmin((x[free] - goal[0]) ** 2 + 2.5 * (y[free] - goal[1]) ** 2)]
            centres[community], placed[community] = (x[best], y[best]), True
            away = np.sqrt((x - x[best]) ** 2 + (y - y[best]) ** 2) - np.float32(room[community])
            np.minimum(during, away, out=during)
        if placed.all():
            return centres
        half = half * 1.1


def _seat(
    snapshot: Snapshot, seats: np.ndarray, homes: np.ndarray, spiral: np.ndarray
) -> np.ndarray:
    """Give the nodes whose seat is -1 the innermost free seats, each near its neighbours."""
    community, waiting = snapshot.community, seats < 0
    adjacency, sizes = snapshot.links.adjacency, np.bincount(community)
    degrees = np.diff(adjacency.indptr)
    offsets = np.where(waiting, np.exp(1j * _GOLDEN_ANGLE * snapshot.item_positions), spiral[seats])
    pull = adjacency @ homes / degrees - homes
    pull = 0.05 * np.sqrt(sizes[community]) * pull / (np.abs(pull) + 1)
    inside = snapshot.links.matrix(np.equal(*community[snapshot.edges].T))
    for _ in range(_SMOOTHING_ROUNDS):
        near = (offsets + inside @ offsets) / (degrees + 1) + pull
        middle = np.bincount(community, near.real) + 1j * np.bincount(community, near.imag)
        near -= middle[community] / sizes[community]
        spread = np.sqrt(np.bincount(community, np.abs(near) ** 2))[community] + 1e-9
        offsets = np.where(waiting, near * sizes[community] / np.sqrt(2) / spread, offsets)
    seats = seats.copy()
    for number in np.unique(community[waiting]):
        members = np.flatnonzero(community == number)
        new = members[waiting[members]]
        vacant = np.ones(len(spiral), dtype=bool)
        vacant[seats[members[~waiting[members]]]] = False
        free = np.flatnonzero(vacant)[: len(new)]
        places = spiral[free]
        for node in new[np.argsort(-snapshot.popularity[new], kind="stable")]:
            nearest = np.abs(places - offsets[node]).argmin()
            seats[node], places[nearest] = free[nearest], np.inf
    return seats
