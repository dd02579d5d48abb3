"""What is in a data set, and which features it cannot support."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset

_MOST_LEVELS = 21
_MOST_PERIODS = 100
_TAIL_POINTS = 120
_ENOUGH_EACH = 5
_COUNT_STEPS = np.r_[1, 2, 3, np.outer(10.0 ** np.arange(12), [5, 10, 20]).ravel()]
_HOUR = np.timedelta64(1, "h")
_PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


@dataclass(frozen=True, eq=False)
class Profile:
    """`sparsity` is the share of users × items that is empty. `head` is the fewest items that
    hold half of the entries. `unsupported` maps a feature to why this data cannot support it.

    `distribution` counts entries by value, or for bare picks users by their number of picks.
    `tail` has rank, item and entries at evenly spread ranks. `activity` counts the entries of each
    `period`, by its start.
    """

    entries: int
    users: int
    items: int
    sparsity: float
    median_per_user: float
    median_per_item: float
    head: int
    distribution: pd.Series
    tail: pd.DataFrame
    activity: pd.Series
    period: str
    unsupported: dict[str, str]


def profile(data: Dataset) -> Profile:
    """Measure a data set.

    >>> from engine import load
    >>> found = profile(load("classroom"))
    >>> found.entries, round(found.sparsity, 2)
    (57, 0.75)
    """
    entries, users, items = data.observed.nnz, len(data.users), len(data.items)
    by_fame = data.most_rated()
    counts = data.item_counts[by_fame]
    ranks = np.unique(
        np.r_[np.geomspace(1, items, _TAIL_POINTS), np.linspace(1, items, _TAIL_POINTS)].round()
    )
    shown = ranks.astype(int) - 1
    times = (
        np.empty(0, "datetime64[ms]") if data.times is None else data.times[~np.isnat(data.times)]
    )
    activity, period = _activity(times)
    return Profile(
        entries=entries,
        users=users,
        items=items,
        sparsity=1 - entries / (users * items),
        median_per_user=float(np.median(data.user_counts)),
        median_per_item=float(np.median(counts)),
        head=int(np.searchsorted(counts.cumsum(), entries / 2)) + 1,
        distribution=_distribution(data),
        tail=pd.DataFrame(
            {"rank": shown + 1, "item": data.labels[by_fame[shown]], "entries": counts[shown]}
        ),
        activity=activity,
        period=period,
        unsupported=_unsupported(data, times),
    )


def _distribution(data: Dataset) -> pd.Series:
    if data.kind != "ratings":
        return _count_bands(data.observed.data if data.kind == "plays" else data.user_counts)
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


def _unsupported(data: Dataset, times: np.ndarray) -> dict[str, str]:
    details, noun = data.details, data.noun
    has_titles = (details["title"] != "").any()
    has_genres, has_years = details["genres"].map(len).any(), details["year"].notna().any()
    why_static = "All its entries have one time" if len(times) else "It has no times"
    checks = {
        "Forming groups": (len(data.users) < 2, "It has one user. Add guests to make a group."),
        "Learning who is alike": (
            data.item_counts.max() < 2,
            f"No two people share any {noun}, so there is no shared taste to learn from.",
        ),
        "Change over time": (
            not len(times) or times.min() == times.max(),
            f"{why_static}, so the Timeline shows one static network.",
        ),
        "Titles": (
            not has_titles and data.items.str.fullmatch(r"[\dA-Z_-]*\d[\dA-Z_-]*").all(),
            f"Its {noun}s have only ids, so guests cannot search or import by title.",
        ),
        "Genre filters": (
            not has_genres,
            f"It has no genres or tags, so tastes are described by favourite {noun}s.",
        ),
        "Year filters": (not has_years, f"It has no year for any {noun}."),
        "Similarity from details": (
            not (has_titles or has_genres or has_years),
            f"It has no {noun} details, so the sparsity paper's method uses co-rating alone.",
        ),
        "Accuracy against real ratings": (
            data.kind != "ratings",
            f"It has {'counts' if data.kind == 'plays' else 'only picks'}, from which ratings of "
            f"{data.scale} are derived. Ranking measures still hold.",
        ),
        "Reliable held-out tests": (
            np.median(data.user_counts) < _ENOUGH_EACH,
            f"Most people have fewer than {_ENOUGH_EACH} entries, which leaves few to hide.",
        ),
    }
    return {feature: why for feature, (lacks, why) in checks.items() if lacks}
