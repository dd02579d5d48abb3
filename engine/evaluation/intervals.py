"""Means with 95% intervals, and comparisons that say when they cannot tell."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import InputError

_ROUNDING = 1e-6
"""Models work in single precision, so a smaller difference is no difference."""


class Estimate(NamedTuple):
    """A mean over `runs` values. With too few to tell, the interval's ends are NaN."""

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


def estimate(values: np.ndarray, members: Sequence[Sequence[str]] | None = None) -> Estimate:
    """The mean of the values that are not NaN, with Student's 95% interval.

    Groups that share `members` are not independent, so n groups count as n·Σm / Σm², where each
    person is in m of them. More groups drawn from the same few people then prove nothing more.

    >>> np.round(estimate(np.array([1.0, 2.0, 3.0])), 2)
    array([ 2.  , -0.48,  4.48,  3.  ])
    """
    from scipy.special import stdtrit

    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        return Estimate(np.nan, np.nan, np.nan, 0)
    mean, worth = float(values[known].mean()), float(len(known))
    if members is not None:
        times = np.array(
            [*Counter(chain.from_iterable(members[i] for i in known.tolist())).values()]
        )
        worth *= times.sum() / (times @ times)
    if worth < 2:
        return Estimate(mean, np.nan, np.nan, len(known))
    margin = float(stdtrit(worth - 1, 0.975) * values[known].std(ddof=1) / worth**0.5)
    return Estimate(mean, mean - margin, mean + margin, len(known))


def summarise(runs: pd.DataFrame, by: str | Sequence[str], measures: Sequence[str]) -> pd.DataFrame:
    """A row for each value of `by` and each measure: its mean, low, high and number of runs."""
    columns = [by] if isinstance(by, str) else list(by)
    values = runs[list(measures)].to_numpy(float)
    members = runs["members"].to_numpy() if "members" in runs else None
    rows = []
    for key, part in runs[columns].reset_index(drop=True).groupby(columns, sort=False):
        sharing = None if members is None else members[part.index].tolist()
        for measure, column in zip(measures, values[part.index].T, strict=True):
            rows.append((*key, measure, *estimate(column, sharing)))
    return pd.DataFrame(rows, columns=[*columns, "measure", *Estimate._fields])


def difference(
    runs: pd.DataFrame, measure: str, column: str, first: object, second: object
) -> Estimate:
    """How much higher `measure` is where `column` is `first` than where it is `second`.

    The runs are paired in order, which is right for methods, list lengths and kept shares: both
    sides met the same groups or folds. That is far sharper than asking if two intervals overlap.
    """
    ours, theirs = (runs[runs[column] == name] for name in (first, second))
    if len(ours) != len(theirs):
        raise InputError(f"{first!r} and {second!r} were not tested on the same runs.")
    gaps = ours[measure].to_numpy(float) - theirs[measure].to_numpy(float)
    return mean_of(ours, np.where(np.abs(gaps) < _ROUNDING, 0, gaps))


def mean_of(runs: pd.DataFrame, values: np.ndarray | pd.Series) -> Estimate:
    """The estimate from one value for each of these runs."""
    members = runs["members"].tolist() if "members" in runs else None
    return estimate(np.asarray(values, dtype=float), members)
