"""Counting interactions: two items interact when one user rates both alike at the same time."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.network.links import Links, hashed, scramble

SAME_TIME = {
    "second": "The same second",
    "minute": "The same minute",
    "hour": "The same hour",
    "day": "The same day",
    "week": "The same week",
    "month": "The same month",
    "window": "Any time in the window",
}
SAME_RATING = {
    "equal": "The same rating",
    "close": "A similar rating",
    "any": "Any rating",
}
_UNITS = {"second": "s", "minute": "m", "hour": "h", "day": "D", "week": "W", "month": "M"}

MOST_ITEMS = 5_000
MOST_RATINGS = 1_000_000
MOST_PAIRS = 60_000_000
MOST_LINKS = 400_000
_CELLS_AT_ONCE = 2_000_000


class Rule(NamedTuple):
    """What counts as an interaction, and how many make a link."""

    same_time: str
    same_rating: str
    minimum: int


class Interactions(NamedTuple):
    """One window's graph, how many ratings each node had, and how many items were rated."""

    links: Links
    popularity: np.ndarray
    rated: int
    shortlisted: bool = False
    """Whether only the most rated items were considered."""
    sampled: float = 1.0
    """The share of users whose ratings were counted."""


def interactions(data: Dataset, cells: np.ndarray, rule: Rule, links: int) -> Interactions:
    """The graph of the ratings at `cells`. Each item keeps its `links` strongest; 0 keeps all.

    A link's strength is its count over the geometric mean of its two items' numbers of ratings.
    """
    same_time, same_rating, minimum = rule
    columns = data.observed.indices[cells]
    popularity = np.bincount(columns, minlength=len(data.items))
    eligible = np.flatnonzero(popularity >= minimum)
    items = np.sort(eligible[np.argsort(-popularity[eligible], kind="stable")[:MOST_ITEMS]])
    numbers = np.full(len(data.items), -1, dtype=np.int32)
    numbers[items] = np.arange(len(items))
    cells, sampled = cells[numbers[columns] >= 0], 1.0
    if len(cells) > MOST_RATINGS:
        sampled = MOST_RATINGS / len(cells)
        cells = _sample(data, cells, sampled)
    while True:
        sitting = _sittings(data, cells, same_time, same_rating)
        work = np.square(np.bincount(sitting)).sum()
        if work <= MOST_PAIRS:
            break
        sampled *= 0.9 * max(MOST_PAIRS / work, 0.5)
        cells = _sample(data, cells, sampled)
    nodes = numbers[data.observed.indices[cells]]
    shape = len(items), sitting.max(initial=0) + 1
    present = sparse.csr_array((np.ones(len(cells), np.int32), (nodes, sitting)), shape=shape)
    graph = _strongest(present, items, hashed(data.items[items]), minimum, links)
    rated, shortlisted = int(np.count_nonzero(popularity)), len(eligible) > len(items)
    return Interactions(graph, popularity[graph.items], rated, shortlisted, sampled)


def _sample(data: Dataset, cells: np.ndarray, share: float) -> np.ndarray:
    """The ratings of a share of the users, who are the same ones in every window."""
    return cells[(scramble(hashed(data.users)) < share)[data.rows[cells]]]


def _sittings(data: Dataset, cells: np.ndarray, same_time: str, same_rating: str) -> np.ndarray:
    """Number the ratings so that those of one user, time and value share a number."""
    keys = []
    if data.times is not None and same_time in _UNITS:
        shift = np.timedelta64(3 if same_time == "week" else 0, "D")  # weeks begin on Monday
        keys.append((data.times[cells] + shift).astype(f"M8[{_UNITS[same_time]}]").view(np.int64))
    if same_rating != "any":
        values = data.observed.data[cells]
        keys.append(values if same_rating == "equal" else _bands(data, values))
    sitting = data.rows[cells].astype(np.int64)
    for key in keys:
        found, codes = np.unique(key, return_inverse=True)
        sitting = sitting * len(found) + codes
    return np.unique(sitting, return_inverse=True)[1]


def _bands(data: Dataset, values: np.ndarray) -> np.ndarray:
    """Fifths of the rating scale, or doublings of a play count.

    The ratings derived from plays will not do here: they are fitted to the future too.
    """
    if data.kind != "ratings":
        return np.frexp(values)[1]
    return np.minimum((values - data.scale.low) / data.scale.span * 5 + 1e-4, 4).astype(int)


def _strongest(
    present: sparse.csr_array, items: np.ndarray, hashes: np.ndarray, minimum: int, links: int
) -> Links:
    """The links from items × sittings, counted a block of items at a time."""
    size = len(items)
    scale = 1 / np.sqrt(np.maximum(np.diff(present.indptr), 1))
    transposed, step = present.T.tocsr(), _CELLS_AT_ONCE // max(size, 1)
    found, total = [np.empty((3, 0), dtype=np.int64)], 0
    for first in range(0, size, step):
        block = present[first : first + step] @ transposed
        own = np.repeat(
            np.arange(first, first + block.shape[0], dtype=np.int32), np.diff(block.indptr)
        )
        often = np.flatnonzero((block.data >= minimum) & (block.indices != own))
        rows, others, counts = own[often], block.indices[often], block.data[often]
        kept = np.arange(len(often))
        if links:
            strength = counts * scale[rows] * scale[others]
            kept = _contenders(rows, strength, links)
            # Ties go by a scramble of the pair. Going by position would turn low ids into hubs.
            luck = scramble(hashes[rows[kept]] ^ hashes[others[kept]])
            kept = kept[np.argsort(rows[kept] - 0.5 * strength[kept] + 1e-7 * luck)]
            kept = kept[np.arange(len(kept)) - np.searchsorted(rows[kept], rows[kept]) < links]
        found.append(np.array([rows[kept], others[kept], counts[kept]]))
        if (total := total + len(kept)) > 2 * MOST_LINKS:
            raise InputError(
                f"These settings give a snapshot over {MOST_LINKS:,} links. "
                "Keep fewer links per item, or raise the minimum."
            )
    rows, others, counts = np.concatenate(found, axis=1)
    keys = np.minimum(rows, others) * size + np.maximum(rows, others)
    keys, once = np.unique(keys, return_index=True)
    ends = np.column_stack(np.divmod(keys, size))
    return Links.between(items[ends], counts[once] * scale[ends].prod(axis=1), counts[once])


def _contenders(rows: np.ndarray, strength: np.ndarray, links: int) -> np.ndarray:
    """The entries that could be among their row's strongest, so that few need sorting.

    Cut a row into `links` parts: what is weaker than the best of every part cannot be.
    """
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    sizes = np.diff(starts, append=len(rows))
    parts = starts[:, None] + sizes[:, None] * np.arange(links) // links
    least = np.maximum.reduceat(strength, parts.ravel()).reshape(-1, links).min(axis=1)
    return np.flatnonzero(strength >= np.repeat(least, sizes) - 1e-6)
