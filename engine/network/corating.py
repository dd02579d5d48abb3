"""The temporal paper's rule: two items interact when one user rates both alike at the same time."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.network.evidence import Linked, Margins
from engine.network.links import Links, hashed, scramble
from engine.network.records import Records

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

LINKS = 3
"""With more, LabelRank floods some windows of `films` with one label."""
MOST_ITEMS, MOST_RATINGS, MOST_PAIRS = 5_000, 1_000_000, 60_000_000
"""What one window counts in about a second. Past these it takes a shortlist and a sample."""
MOST_LINKS = 400_000
"""A snapshot with more is refused: it is one dense ball, and takes long to find that out."""
_CELLS_AT_ONCE = 2_000_000
"""Counts held at once. Each has several arrays beside it, and the whole stays under 200 MB."""
_ENOUGH_ITEMS = 150
"""A derived criterion must link this many items, which is about what fills the picture."""
_MOST_LEVELS = 21
"""A scale with more distinct ratings, as of 0–10 in halves, has few that are exactly equal."""


class Criterion(NamedTuple):
    """What counts as an interaction, and how many make a link."""

    same_time: str
    same_rating: str
    minimum: int


def candidate_criteria(
    data: Dataset, same_time: str | None, same_rating: str | None, minimum: int | None
) -> list[Criterion]:
    """The criteria that agree with what was given, from the strictest to the loosest."""
    alike = same_rating or "any"
    if same_rating is None and data.kind == "ratings":
        levels = len(np.unique(data.observed.data[:100_000]))
        alike = "equal" if levels <= _MOST_LEVELS else "close"
    times = [same_time] if same_time else ["day", "week", "window"]
    minimums = [minimum] if minimum else [3, 2]
    usual = [Criterion(*parts) for parts in product(times, [alike], minimums)]
    last_resorts = [
        Criterion(times[-1], alike, minimum or 1),
        Criterion(times[-1], same_rating or "any", minimum or 1),
    ]
    return list(dict.fromkeys(usual + last_resorts))


def first_that_links(
    criteria: list[Criterion], probe: Callable[[Criterion], list[Linked]]
) -> Criterion:
    """The first under which the typical window of a `probe` links enough items, or half of them.

    Failing that, the one that comes closest.
    """
    reached = {}
    for criterion in criteria:
        shares = [
            len(found.links.items) / min(_ENOUGH_ITEMS, found.rated / 2)
            for found in probe(criterion)
            if found.rated
        ]
        reached[criterion] = float(np.median(shares or [0]))
        if reached[criterion] >= 1:
            break
    return max(reached, key=reached.__getitem__)


def link_by_corating(records: Records, criterion: Criterion, links: int) -> Linked:
    """The graph of one window's ratings. Each item keeps its `links` strongest; 0 keeps all.

    A link's strength is its count over the geometric mean of its two items' numbers of ratings.
    """
    data, people = records.data, int(np.count_nonzero(np.bincount(records.users)))
    popularity = np.bincount(records.items, minlength=len(data.items))
    eligible = np.flatnonzero(popularity >= criterion.minimum)
    items = np.sort(eligible[np.argsort(-popularity[eligible], kind="stable")[:MOST_ITEMS]])
    numbers = np.full(len(data.items), -1, dtype=np.int32)
    numbers[items] = np.arange(len(items))
    records, sampled = records.only(numbers[records.items] >= 0), 1.0
    if len(records.items) > MOST_RATINGS:
        sampled = MOST_RATINGS / len(records.items)
        records = _sample(records, sampled)
    while True:
        sessions = _sessions(records, criterion)
        sizes = np.bincount(sessions)
        pairs = int(np.square(sizes).sum())
        if pairs <= MOST_PAIRS:
            break
        sampled *= 0.9 * max(MOST_PAIRS / pairs, 0.5)
        records = _sample(records, sampled)
    nodes, shape = numbers[records.items], (len(items), max(len(sizes), 1))
    present = sparse.csr_array((np.ones(len(nodes), np.int32), (nodes, sessions)), shape=shape)
    graph = _strongest(present, items, hashed(data.items[items]), criterion.minimum, links)
    return Linked(
        graph,
        popularity[graph.items],
        rated=int(np.count_nonzero(popularity)),
        people=people,
        earlier_people=0,
        margins=Margins(np.bincount(sizes), items, np.diff(present.indptr)),
        shortlisted=len(eligible) > len(items),
        sampled=sampled,
        pairs=pairs,
    )


def _sample(records: Records, share: float) -> Records:
    """The ratings of a share of the users, who are the same ones in every window."""
    return records.only((scramble(records.user_hashes) < share)[records.users])


def _sessions(records: Records, criterion: Criterion) -> np.ndarray:
    """Number the ratings so that those of one user, time and value share a number."""
    same_time, same_rating, _ = criterion
    keys = []
    if records.times is not None and same_time in _UNITS:
        shift = np.timedelta64(3 if same_time == "week" else 0, "D")  # weeks begin on Monday
        keys.append((records.times + shift).astype(f"M8[{_UNITS[same_time]}]").view(np.int64))
    if same_rating != "any":
        keys.append(records.values if same_rating == "equal" else _bands(records))
    sessions = records.users.astype(np.int64)
    for key in keys:
        found, codes = np.unique(key, return_inverse=True)
        sessions = sessions * len(found) + codes
    return np.unique(sessions, return_inverse=True)[1]


def _bands(records: Records) -> np.ndarray:
    """Fifths of the rating scale, or doublings of a play count."""
    data, values = records.data, records.values
    if data.kind != "ratings":
        return np.frexp(values)[1]
    return np.minimum((values - data.scale.low) / data.scale.span * 5 + 1e-4, 4).astype(int)


def _strongest(
    present: sparse.csr_array, items: np.ndarray, hashes: np.ndarray, minimum: int, links: int
) -> Links:
    """The links from items × sessions, counted a block of items at a time."""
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
            tie_breaks = scramble(hashes[rows[kept]] ^ hashes[others[kept]])
            kept = kept[np.argsort(rows[kept] - 0.5 * strength[kept] + 1e-7 * tie_breaks)]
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
