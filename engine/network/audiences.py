"""Questions put to the ratings themselves: did two audiences part or meet, and what rose or fell?

People, not ratings, are what is resampled, since one person's ratings are not independent.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.network.links import scramble
from engine.network.records import Records
from engine.network.snapshot import Snapshot

_BLOCKS, _RESAMPLES = 400, 400
"""People are dealt into blocks, which are drawn with replacement: the cost is then fixed."""
_TAIL = 0.01
"""The share of the resamples that may disagree, or lie beyond either end of a date range."""
_TIMES_APART, _LEAST_SEPARATION = 2, 0.02
"""Audiences have parted if their separation at least doubles, from no less than this."""
_TREND_FACTOR = 1.2
"""A share must change by this factor to be called a rise or a fall."""


class DateRange(NamedTuple):
    """From `start` up to `end`."""

    start: pd.Timestamp
    end: pd.Timestamp


def change_of_audience(
    records: Records, edges: np.ndarray, parts: tuple[np.ndarray, np.ndarray], parting: bool
) -> DateRange | None:
    """When the audiences of two sets of item positions parted, or else met; None if they did not.

    Their *separation* in a period is the share by which one person's pairs of choices among them
    cross from one set to the other less often than chance would have it. It is 0 for one audience
    and 1 for two with nobody in common. The change is at the edge between periods where
    separation steps furthest. Only the ratings from the first of the `edges` to the last count.
    """
    if len(edges) < 3:
        return None
    crossed, by_chance = (_draws() @ totals for totals in _crossings(records, edges, parts))
    before, after = _sums_either_side(by_chance)
    crossed_before, crossed_after = _sums_either_side(crossed)
    known = (before > 0) & (after > 0)
    before, after = np.where(known, before, 1), np.where(known, after, 1)
    earlier, later = 1 - crossed_before / before, 1 - crossed_after / after
    together, apart = (earlier, later) if parting else (later, earlier)
    step_size = known * (apart - together) * np.sqrt(before * after / (before + after))
    edge = step_size.mean(axis=0).argmax()
    holds = apart[:, edge] >= _TIMES_APART * np.maximum(together[:, edge], _LEAST_SEPARATION)
    if np.mean(holds & known[:, edge]) < 1 - _TAIL:
        return None
    first, last = np.quantile(step_size.argmax(axis=1), [_TAIL, 1 - _TAIL], method="nearest")
    # A change within a period can put the step at either of its edges.
    return DateRange(pd.Timestamp(edges[first]), pd.Timestamp(edges[last + 2]))


def trends(before: Snapshot, after: Snapshot) -> pd.DataFrame:
    """Each community's share of the ratings in two windows, where that surely changed."""
    records, communities = Records.of(before.data), list(after.sizes | before.sizes)
    # Both windows are measured on the same items: those that the community has in either.
    members = [
        np.union1d(before.member_positions(c), after.member_positions(c)) for c in communities
    ]
    columns = np.repeat(np.arange(len(members)), [len(items) for items in members])
    cells = np.concatenate([np.empty(0, dtype=int), *members]), columns
    items = len(before.data.items)
    belongs = sparse.csr_array((np.ones(len(columns)), cells), (items, len(members)))
    shares, resampled = [], []
    for snapshot in before, after:
        recent = records.during(snapshot.window)
        cells = _blocks(records)[recent.users], recent.items
        ratings = sparse.coo_array((np.ones(len(recent.items)), cells), (_BLOCKS, items))
        inside, overall = (ratings @ belongs).toarray(), ratings.sum(axis=1)
        shares.append(inside.sum(axis=0) / max(overall.sum(), 1))
        resampled.append(_draws() @ inside / np.maximum(_draws() @ overall, 1)[:, None])
    then, now = resampled
    rose, fell = ((a > _TREND_FACTOR * b).mean(axis=0) for a, b in ((now, then), (then, now)))
    index = pd.Index(communities, name="community", dtype=int)
    table = pd.DataFrame({"before": shares[0], "after": shares[1]}, index=index)
    table = table[np.maximum(rose, fell) >= 1 - _TAIL]
    return table.iloc[np.argsort(table["before"] - table["after"], kind="stable")]


def _crossings(
    records: Records, edges: np.ndarray, parts: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Blocks × periods: the choices that are paired across the two sets, and those by chance."""
    side = np.full(len(records.data.items), -1, dtype=np.int8)
    side[parts[0]], side[parts[1]] = 0, 1
    chosen = records.only(side[records.items] >= 0)
    count, periods = len(edges) - 1, chosen.periods(edges).astype(np.int64) - 1
    inside = (periods >= 0) & (periods < count)
    keys = chosen.users[inside].astype(np.int64) * count + periods[inside]
    baskets, basket, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    seconds = np.bincount(basket, side[chosen.items[inside]])
    baskets, sizes, seconds = (values[sizes > 1] for values in (baskets, sizes, seconds))
    users, period = np.divmod(baskets, count)
    share = np.bincount(period, seconds)[period] / np.bincount(period, sizes)[period]
    crossed = 2 * seconds * (sizes - seconds) / (sizes - 1)
    by_chance = 2 * share * (1 - share) * sizes
    blocks, shape = _blocks(records)[users], (_BLOCKS, count)
    return _tally(blocks, period, crossed, shape), _tally(blocks, period, by_chance, shape)


def _blocks(records: Records) -> np.ndarray:
    return (scramble(records.user_hashes) * _BLOCKS).astype(np.int32)


@cache
def _draws() -> np.ndarray:
    """Resamples × blocks: how often each block is drawn."""
    return np.random.default_rng(0).poisson(1, (_RESAMPLES, _BLOCKS)).astype(float)


def _tally(
    rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    return np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).reshape(shape)


def _sums_either_side(by_period: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each edge between two periods, the sums before it and after it."""
    return by_period.cumsum(axis=1)[:, :-1], by_period[:, ::-1].cumsum(axis=1)[:, -2::-1]
