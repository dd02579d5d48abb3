"""Counting interactions: two items interact when one user rates both alike at the same time."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.network.links import Links, entry_rows, scramble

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
    "close": "The same fifth of the scale",
    "any": "Any rating",
}
_UNITS = {"second": "s", "minute": "m", "hour": "h", "day": "D", "week": "W", "month": "M"}

MOST_ITEMS = 5_000
MOST_RATINGS = 1_000_000
MOST_PAIRS = 60_000_000
MOST_LINKS = 400_000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Interactions:
    """One window's pairs of items, each with its rank among the links of its keener end."""

    pairs: np.ndarray
    strengths: np.ndarray
    counts: np.ndarray
    ranks: np.ndarray
    items: np.ndarray
    """The items that were considered; `popularity` is how many ratings each had."""
    popularity: np.ndarray
    rated: int
    shortlisted: bool
    """Whether only the most rated items were considered."""
    sampled: float
    """The share of users whose ratings were counted."""

    def strongest(self, links: int) -> Links:
        """The graph in which each item keeps this many links; 0 keeps all."""
        keep = self.ranks < (links or np.inf)
        return Links.between(self.pairs[keep], self.strengths[keep], self.counts[keep])


def interactions(
    data: Dataset, cells: np.ndarray, same_time: str, same_rating: str, minimum: int, links: int
) -> Interactions:
    """The pairs with `minimum` interactions among the ratings at `cells`, `links` for each item.

    A pair's strength is its count over the geometric mean of its two items' numbers of ratings.
    """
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
    present = sparse.csr_array((np.ones(len(cells), np.float32), (nodes, sitting)), shape=shape)
    pairs, strengths, counts, ranks = _ranked_pairs(present, items, minimum, links)
    rated, shortlisted = int(np.count_nonzero(popularity)), len(eligible) > len(items)
    return Interactions(
        pairs, strengths, counts, ranks, items, popularity[items], rated, shortlisted, sampled
    )


def _sample(data: Dataset, cells: np.ndarray, share: float) -> np.ndarray:
    """The ratings of a share of the users, who are the same ones in every window."""
    return cells[(scramble(np.arange(len(data.users))) < share)[data.rows[cells]]]


def _sittings(data: Dataset, cells: np.ndarray, same_time: str, same_rating: str) -> np.ndarray:
    """Number the ratings so that those of one user, time and value share a number."""
    keys = []
    if data.times is not None and same_time in _UNITS:
        shift = np.timedelta64(3 if same_time == "week" else 0, "D")  # weeks begin on Monday
        keys.append((data.times[cells] + shift).astype(f"M8[{_UNITS[same_time]}]").view(np.int64))
    if same_rating != "any":
        values = data.matrix.data[cells]
        fifths = np.minimum((values - data.scale.low) / data.scale.span * 5 + 1e-4, 4).astype(int)
        keys.append(values if same_rating == "equal" else fifths)
    sitting = data.rows[cells].astype(np.int64)
    for key in keys:
        found, codes = np.unique(key, return_inverse=True)
        sitting = sitting * len(found) + codes
    return np.unique(sitting, return_inverse=True)[1]


def _ranked_pairs(
    present: sparse.csr_array, items: np.ndarray, minimum: int, links: int
) -> tuple[np.ndarray, ...]:
    """Pairs, strengths, counts and ranks from items × sittings, a block of items at a time."""
    size = len(items)
    scale = 1 / np.sqrt(np.maximum(np.diff(present.indptr), 1))
    transposed, step = present.T.tocsr(), _CELLS_AT_ONCE // max(size, 1)
    found, total = [np.empty((4, 0), dtype=np.int64)], 0
    for first in range(0, size, step):
        block = present[first : first + step] @ transposed
        often = np.flatnonzero(block.data >= minimum)
        rows, others = entry_rows(block)[often] + first, block.indices[often]
        apart = rows != others
        rows, others, counts = rows[apart], others[apart], block.data[often[apart]]
        # Ties go by a scramble of the pair, since going by position would turn low ids into hubs.
        luck = scramble(items[rows] * 2**31 + items[others])
        order = np.argsort(rows - 0.5 * counts * scale[rows] * scale[others] + 1e-7 * luck)
        ranks = np.arange(len(rows)) - np.searchsorted(rows, np.arange(size))[rows]
        best = np.flatnonzero(ranks < (links or size))
        kept = order[best]
        found.append(np.array([rows[kept], others[kept], counts[kept], ranks[best]], np.int64))
        if (total := total + len(kept)) > 2 * MOST_LINKS:
            raise InputError(
                f"These settings give a snapshot over {MOST_LINKS:,} links. "
                "Keep fewer links per item, or raise the minimum."
            )
    rows, others, counts, ranks = np.concatenate(found, axis=1)
    low, high = np.minimum(rows, others), np.maximum(rows, others)
    order = np.argsort((low * size + high) * size + ranks)
    once = order[np.diff((low * size + high)[order], prepend=-1) > 0]
    low, high, counts = low[once], high[once], counts[once]
    pairs = items[np.column_stack([low, high])].astype(np.int32)
    return pairs, counts * scale[low] * scale[high], counts, ranks[once]
