"""Means with 95% intervals, and comparisons that say when they cannot tell."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import as_list
from engine.errors import InputError

_ROUNDING = 1e-6
"""Models work in single precision, so a smaller difference is no difference."""
_GROUP = ["size", "cohesion", "group"]


class Estimate(NamedTuple):
    """A mean with its 95% interval.

    Attributes
    ----------
    mean, low, high : float
        With too few values to tell, the interval's ends are NaN.
    runs : int
        How many values it rests on.

    Examples
    --------
    >>> Estimate(2.0, 1.0, 3.0, 9).sign, Estimate(1.0, -1.0, 3.0, 9).sign
    (1, 0)
    """

    mean: float
    low: float
    high: float
    runs: int

    @property
    def sign(self) -> int:
        """1 if the whole interval is above zero, -1 if it is below, and otherwise 0."""
        return int(self.low > 1e-9) - int(self.high < -1e-9)

    @property
    def tied(self) -> bool:
        """Whether this is a difference that was nothing at all, in every run."""
        return self.low == self.high == 0

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from an estimate that was made on other groups."""
        mean = self.mean - other.mean
        margin = float(np.hypot(self.high - self.mean, other.high - other.mean))
        return Estimate(mean, mean - margin, mean + margin, self.runs + other.runs)


_NOTHING_KNOWN = Estimate(np.nan, np.nan, np.nan, 0)


def estimate(values: np.ndarray, members: Sequence[Sequence[str]] | None = None) -> Estimate:
    """The mean of the values that are not NaN, with Student's 95% interval.

    With each value's `members`, the values of one group count as one, as over several splits.
    Groups that share members are not independent either, so n groups count as n·Σm / Σm², where
    each person is in m of them. More groups drawn from the same few people then prove nothing more.

    >>> np.round(estimate(np.array([1.0, 2.0, 3.0])), 2)
    array([ 2.  , -0.48,  4.48,  3.  ])
    """
    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        return _NOTHING_KNOWN
    clusters, worth = np.arange(len(known)), float(len(known))
    if members is not None:
        groups: dict[tuple[str, ...], int] = {}
        clusters = np.array(
            [groups.setdefault(tuple(members[i]), len(groups)) for i in known.tolist()]
        )
        times = np.array([*Counter(chain.from_iterable(groups)).values()])
        worth = len(groups) * times.sum() / (times @ times)
    mean = float(values[known].mean())
    variance = _variance(values[known] - mean, clusters) * (clusters.max() + 1) / worth
    return _interval(mean, variance, worth, len(known))


def _over_members(values: np.ndarray, people: np.ndarray, groups: np.ndarray) -> Estimate:
    """The mean of one value for each seat, where seats share people and share groups.

    The variance is clustered both ways (Cameron, Gelbach and Miller, 2011), and is never taken to
    be less than it is one way.
    """
    known = ~np.isnan(values)
    if not known.any():
        return _NOTHING_KNOWN
    mean = float(values[known].mean())
    people, groups = (pd.factorize(ids[known])[0] for ids in (people, groups))
    both = pd.factorize(people * len(groups) + groups)[0]
    by_person, by_group, by_both = (
        _variance(values[known] - mean, clusters) for clusters in (people, groups, both)
    )
    variance = max(by_person + by_group - by_both, by_person, by_group)
    return _interval(mean, variance, min(people.max(), groups.max()) + 1, int(known.sum()))


def _variance(residuals: np.ndarray, clusters: np.ndarray) -> float:
    """Of a mean, where values in one cluster may go together."""
    sums = np.bincount(clusters, residuals)
    return float(sums @ sums) / len(residuals) ** 2 * len(sums) / max(len(sums) - 1, 1)


def _interval(mean: float, variance: float, independent: float, runs: int) -> Estimate:
    from scipy.special import stdtrit

    margin = float(stdtrit(independent - 1, 0.975)) * variance**0.5 if independent >= 2 else np.nan
    return Estimate(mean, mean - margin, mean + margin, runs)


def mean_of(runs: pd.DataFrame, values: np.ndarray | pd.Series) -> Estimate:
    """The estimate from one value for each of these rows: of members, groups, folds or pairs."""
    return _estimator(runs)(np.asarray(values, dtype=float))


def ratio_of(runs: pd.DataFrame, top: np.ndarray, bottom: np.ndarray) -> Estimate:
    """Σ top / Σ bottom over these rows, with its interval by the delta method."""
    if not (whole := float(np.nansum(bottom))):
        return _NOTHING_KNOWN
    ratio = float(np.nansum(top)) / whole
    return mean_of(runs, ratio + (top - ratio * bottom) / np.nanmean(bottom))


def _estimator(runs: pd.DataFrame) -> Callable[[np.ndarray], Estimate]:
    if "member" in runs and "group" in runs:
        groups = runs.groupby([name for name in _GROUP if name in runs], sort=False).ngroup()
        people = pd.factorize(runs["member"])[0]
        return partial(_over_members, people=people, groups=groups.to_numpy())
    return partial(estimate, members=runs["members"].tolist() if "members" in runs else None)


def summarise(
    runs: pd.DataFrame, by: str | Sequence[str], measures: str | Sequence[str]
) -> pd.DataFrame:
    """Give the mean of each measure, with a 95% interval that allows for shared members.

    Parameters
    ----------
    runs : pandas.DataFrame
        As `evaluate` or `evaluate_ratings` gives. Several splits are pooled.
    by : str or list of str
        The columns whose values are kept apart, such as "strategy".
    measures : str or list of str
        The columns to average.

    Returns
    -------
    pandas.DataFrame
        The columns of `by`, then measure, mean, low, high and the number of runs.

    Raises
    ------
    InputError
        If a column is unknown.

    Examples
    --------
    >>> runs = pd.DataFrame({"strategy": "average", "ndcg": [0.1, 0.2, 0.3]})
    >>> summarise(runs, "strategy", "ndcg").round(2)
      strategy measure  mean   low  high  runs
    0  average    ndcg   0.2 -0.05  0.45     3
    """
    columns, measures = as_list(by), as_list(measures)
    _check_columns(runs, [*columns, *measures])
    rows = []
    for key, part in runs.groupby(columns, sort=False):
        estimated = _estimator(part)
        for measure, values in zip(measures, part[measures].to_numpy(float).T, strict=True):
            rows.append((*key, measure, *estimated(values)))
    return pd.DataFrame(rows, columns=[*columns, "measure", *Estimate._fields])


def difference(
    runs: pd.DataFrame, measure: str, column: str, first: object, second: object
) -> Estimate:
    """Say how much higher a measure is under one method than under another, run by run.

    The runs are paired in order, which is right for methods, list lengths and kept shares: both
    sides met the same groups or folds. That is far sharper than asking if two intervals overlap.

    Parameters
    ----------
    runs : pandas.DataFrame
        As `evaluate` or `evaluate_ratings` gives.
    measure : str
        The column to compare, such as "ndcg".
    column : str
        The column that tells the two apart, such as "strategy".
    first, second
        Its two values.

    Returns
    -------
    Estimate
        Of first less second. Its `sign` is 0 where the interval holds zero.

    Raises
    ------
    InputError
        If a column is unknown, or the two were not tested on the same runs.

    Examples
    --------
    >>> runs = pd.DataFrame({"rule": list("aaabbb"), "ndcg": [0.2, 0.5, 0.9, 0.1, 0.41, 0.79]})
    >>> difference(runs, "ndcg", "rule", "a", "b").sign
    1
    """
    _check_columns(runs, [measure, column])
    ours, theirs = (runs[runs[column] == name] for name in (first, second))
    if len(ours) != len(theirs) or (len(runs) and not len(ours)):
        raise InputError(f"{first!r} and {second!r} were not tested on the same runs.")
    gaps = ours[measure].to_numpy(float) - theirs[measure].to_numpy(float)
    return mean_of(ours, np.where(np.abs(gaps) < _ROUNDING, 0, gaps))


def _check_columns(runs: pd.DataFrame, names: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in runs]:
        raise InputError(f"The runs have no column {unknown[0]!r}. They have: {', '.join(runs)}.")
