"""What is in a data set, in numbers."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset

_MOST_LEVELS = 21  # every whole rating from -10 to 10
_MOST_PERIODS = 100  # as many columns as a chart can show
_COUNT_STEPS = np.r_[1, 2, 3, np.outer(10.0 ** np.arange(12), [5, 10, 20]).ravel()]
_HOUR = np.timedelta64(1, "h")
_PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


@dataclass(frozen=True, eq=False)
class Profile:
    """`users` and `items` count those with an entry, and all other figures are about them.

    `sparsity` is the share of users × items that is empty, and `head` the fewest items that hold
    half of the entries. `distribution` counts entries by value, or for bare picks users by their
    number of picks. `by_popularity` counts the entries of each tenth of the items, from the most
    popular down. `activity` counts the entries of each `period`, by its start.
    """

    entries: int
    users: int
    items: int
    sparsity: float
    median_per_user: float
    median_per_item: float
    head: int
    distribution: pd.Series
    by_popularity: list[int]
    activity: pd.Series
    period: str


def profile(data: Dataset) -> Profile:
    """Measure a data set.

    >>> from engine import load
    >>> found = profile(load("classroom"))
    >>> found.entries, round(found.sparsity, 2)
    (57, 0.75)
    """
    entries = data.observed.nnz
    per_user = data.user_counts[data.user_counts > 0]
    per_item = np.sort(data.item_counts[data.item_counts > 0])[::-1]
    times = np.empty(0, "datetime64[ms]") if data.times is None else data.times
    activity, period = _activity(times[~np.isnat(times)])
    return Profile(
        entries=entries,
        users=len(per_user),
        items=len(per_item),
        sparsity=1 - entries / (len(per_user) * len(per_item)),
        median_per_user=float(np.median(per_user)),
        median_per_item=float(np.median(per_item)),
        head=int(np.searchsorted(per_item.cumsum(), entries / 2)) + 1,
        distribution=_distribution(data),
        by_popularity=[
            int(part.sum()) for part in np.array_split(per_item, min(10, len(per_item)))
        ],
        activity=activity,
        period=period,
    )


def _distribution(data: Dataset) -> pd.Series:
    if data.kind != "ratings":
        counts = data.observed.data if data.kind == "plays" else data.user_counts
        return _count_bands(counts[counts > 0])
    levels = pd.Series(data.observed.data).value_counts().sort_index()
    if len(levels) <= _MOST_LEVELS:
        return levels.set_axis([f"{level:g}" for level in levels.index])
    values = levels.index.to_numpy(float).clip(*data.scale)
    counts, edges = np.histogram(values, 10, data.scale, weights=levels)
    return pd.Series(counts, [f"{low:.3g} to {high:.3g}" for low, high in pairwise(edges)])


def _count_bands(values: np.ndarray) -> pd.Series:
    """1, 2, 3–4, 5–9, 10–19, 20–49 and so on."""
    counts = np.bincount(np.searchsorted(_COUNT_STEPS[:-1], values, "right"))
    bands = [
        f"{low:,.0f}" if high == low + 1 else f"{low:,.0f}–{high - 1:,.0f}"
        for low, high in pairwise(_COUNT_STEPS)
    ]
    return pd.Series(counts, ["under 1", *bands][: len(counts)]).iloc[counts.nonzero()[0][0] :]


def _activity(times: np.ndarray) -> tuple[pd.Series, str]:
    """In the finest period that gives a readable number of bars."""
    if not len(times):
        return pd.Series(dtype=int), ""
    first = times.min().astype("datetime64[h]")
    counts = np.bincount((times - first) // _HOUR)
    hours = counts.nonzero()[0]
    starts = pd.DatetimeIndex(first + hours * _HOUR)
    for period, code in _PERIODS.items():  # noqa: B007 (the last is the fallback)
        ends = starts[[0, -1]].to_period(code)
        if (ends[1] - ends[0]).n < _MOST_PERIODS:
            break
    totals = pd.Series(counts[hours]).groupby(starts.to_period(code)).sum()
    return totals.reindex(pd.period_range(*ends), fill_value=0).to_timestamp(), period
