"""Running any strategy on any array of scores."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from engine.data.dataset import as_list
from engine.errors import InputError
from engine.groups.metrics import SHARE, TOLERANCE, Measure, as_measure, satisfaction
from engine.groups.strategies.base import STRATEGIES, Past, Strategy, favourites
from engine.methods import Method, Parameter, Trait

AnyStrategy = str | Method[np.ndarray] | Callable[..., ArrayLike]
Weights: TypeAlias = Mapping[Any, float] | Sequence[float] | np.ndarray | pd.Series | None

_THRESHOLD = Parameter("Threshold", "A member under this satisfaction is dissatisfied.", 0, 1)
_MOST_TIED = 100
"""A tie among more items than this is cut short, since each costs one more run of the strategy."""


@dataclass(frozen=True)
class Round:
    """One past round: what was picked, and how it served those who were there.

    Recorded at the time, it goes on saying who is owed when the members or the filters change.
    Someone who was not there counts as having done as well as the others did on average.

    Parameters
    ----------
    items : iterable of str
        The ids of what was picked. They are not offered again.
    satisfaction : mapping, optional
        Each member's satisfaction with the pick, from 0 to 1, by id. Without it, the round is
        judged by the scores as they are now.

    Raises
    ------
    InputError
        If a satisfaction is not from 0 to 1.

    Examples
    --------
    >>> Round(["Pizza"], {"Ann": 1.0, "Bo": 0.2}).losers
    ['Bo']
    """

    items: tuple[Any, ...]
    satisfaction: Mapping[Any, float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "items", tuple(as_list(self.items)))
        if self.satisfaction is None:
            return
        recorded = dict(self.satisfaction)
        for member, value in recorded.items():
            if not (isinstance(value, Real) and 0 <= float(value) <= 1):
                raise InputError(f"{member}'s satisfaction must be from 0 to 1, not {value!r}.")
        object.__setattr__(self, "satisfaction", recorded)

    @property
    def losers(self) -> list[Any]:
        """The members who got least from it; nobody if all got the same."""
        recorded = self.satisfaction or {}
        return [list(recorded)[row] for row in lowest(np.array(list(recorded.values())))]

    def __hash__(self) -> int:
        return hash((self.items, frozenset((self.satisfaction or {}).items())))


Rounds = Iterable[Round | Iterable[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """A strategy with all its options checked, ready to run on any scores of the same members."""

    strategy: Strategy
    k: int
    weights: np.ndarray
    measure: Measure
    threshold: float
    parameters: dict[str, Any]
    past: Past

    @classmethod
    def checked(
        cls,
        strategy: AnyStrategy,
        k: int,
        members: Sequence[Hashable],
        weights: Weights,
        measure: str | Measure,
        threshold: float | None,
        parameters: dict[str, Any],
    ) -> "Rule":
        """The rule for a first round, from a caller's arguments."""
        method = cast(Strategy, STRATEGIES.resolve(cast(Any, strategy)))
        measure = as_measure(measure)
        check_options(k, threshold)
        if "past" in parameters:
            raise InputError("past is worked out from the earlier rounds, and cannot be set.")
        method.check(parameters)
        threshold = measure.threshold if threshold is None else threshold
        nothing = np.empty((0, len(members)))
        weights = member_weights(weights, members)
        return cls(method, k, weights, measure, threshold, parameters, Past(nothing, nothing))

    @property
    def remembers(self) -> bool:
        """Whether the strategy looks at earlier rounds."""
        return "past" in self.strategy.arguments

    @property
    def weighted(self) -> bool:
        """Whether some members were given more say than others."""
        return bool(self.weights.min() < self.weights.max())

    def choose(self, scores: np.ndarray) -> np.ndarray:
        """The columns of the list, from scores that are finite and not negative."""
        order = self._member_order(scores)
        scores = scores.take(order, axis=0)
        scores.flags.writeable = False
        shared: dict[str, Any] = {"measure": self.measure, "threshold": self.threshold}
        shared["weights"] = self.weights.take(order)
        if self.remembers:
            shared["past"] = Past(self.past.awarded[:, order], self.past.satisfaction[:, order])
        options = {name: shared[name] for name in shared if name in self.strategy.arguments}
        k = min(self.k, scores.shape[1])
        chosen = np.asarray(self.strategy.implementation(scores, k, **options | self.parameters))
        if chosen.ndim == 1 and chosen.dtype.kind in "iu" and len(chosen):
            columns = chosen[:k].tolist()
            in_range = 0 <= min(columns) <= max(columns) < scores.shape[1]
            if in_range and len(set(columns)) == len(columns):
                return chosen[:k]
        raise InputError(f"{self.strategy.key} must return column positions, each at most once.")

    def _member_order(self, scores: np.ndarray) -> list[int]:
        """One order whatever the order given, so that not even rounding can depend on that."""
        members = list(range(len(scores)))
        if Trait.ANONYMOUS in self.strategy.traits:
            rows = map(np.ndarray.tobytes, scores)
            keys = list(zip(rows, self.weights.tolist(), self.past.awarded.T.tolist(), strict=True))
            members.sort(key=keys.__getitem__)
        return members

    def after(self, scores: np.ndarray, columns: np.ndarray) -> "Rule":
        """The rule for the next round, once these columns have been picked."""
        if not self.remembers:
            return self
        awarded = np.vstack([self.past.awarded, scores[:, columns].sum(axis=1)])
        satisfied = np.vstack([self.past.satisfaction, satisfaction(scores, columns)])
        return replace(self, past=Past(awarded, satisfied))

    def choose_in_order(self, scores: np.ndarray, order: np.ndarray) -> np.ndarray:
        """The list among the columns in `order`, where ties go to whichever comes first there."""
        return order[self.choose(scores.take(order, axis=1))]

    def tied_with(self, scores: np.ndarray, winner: int) -> list[int]:
        """The columns that only their place in the table kept from winning, after the winner.

        Ties go to the first column. So with the winner moved to the end, any other winner is level
        with it. This finds the ties of every strategy, without knowing how it ranks.
        """
        level = [winner]
        while len(level) < min(scores.shape[1], _MOST_TIED):
            order = np.r_[np.delete(np.arange(scores.shape[1]), level), level]
            following = int(self.choose_in_order(scores, order)[0])
            if following in level:
                break
            level.append(following)
        return level


def aggregate(
    scores: ArrayLike,
    strategy: AnyStrategy = "average",
    k: int = 10,
    *,
    weights: Weights = None,
    measure: str | Measure = "share",
    threshold: float | None = None,
    earlier: Rounds = (),
    **parameters: Any,
) -> np.ndarray:
    """Turn any members × items scores into one list of column positions, best first.

    Parameters
    ----------
    scores : array-like
        Members × items. If any is negative, all are shifted up to start at zero. An item with a
        missing score comes after every fully scored one, and one with no score is never listed.
    strategy : str or callable
        A key of `STRATEGIES`, or a function from scores and k to column positions.
    k : int
        The length of the list.
    weights : array-like, optional
        Each member's say.
    measure : {"share", "paper"}
        The definition of satisfaction, for the strategies that optimise it.
    threshold : float, optional
        The satisfaction under which a member is dissatisfied; by default the measure's own.
    earlier : iterable
        The columns listed in each past round, which are not listed again.
    **parameters
        The strategy's own; see ``help(engine.STRATEGIES[key])``.

    Returns
    -------
    numpy.ndarray
        At most k column positions. Ties go to the first column.

    Raises
    ------
    InputError
        If the scores are no table of numbers, or an option is unknown or out of range.

    Examples
    --------
    >>> aggregate([[5, 3, 1], [1, 3, 4]], "least-misery", k=2).tolist()
    [1, 0]
    """
    table, missing = _filled(scores)
    members, columns = range(len(table)), table.shape[1]
    rule = Rule.checked(strategy, k, members, weights, measure, threshold, parameters)
    rounds = as_rounds(earlier)
    picks = [np.unique(past.items) for past in rounds]
    if any(len(p) and (p.dtype.kind not in "iu" or p[0] < 0 or p[-1] >= columns) for p in picks):
        raise InputError(f"Earlier rounds must list columns from 0 to {columns - 1}.")
    picks = [picked.astype(np.intp) for picked in picks]
    rule = replace(rule, past=recall(table, members, rounds, picks))
    free = np.ones(columns, dtype=bool)
    for picked in picks:
        free[picked] = False
    tiers = [free]
    if missing.any():
        tiers = [free & ~missing.any(axis=0), free & missing.any(axis=0) & ~missing.all(axis=0)]
    chosen = np.empty(0, dtype=np.intp)
    for tier in tiers:
        if len(chosen) < k and tier.any():
            rest = replace(rule, k=k - len(chosen))
            if tier.all():
                return rest.choose(table)
            chosen = np.r_[chosen, rest.choose_in_order(table, np.flatnonzero(tier))]
    return chosen


def check_options(k: int, threshold: float | None) -> None:
    """Refuse a list length or a threshold that makes no sense."""
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be a whole number of at least 1, not {k!r}.")
    _THRESHOLD.check("threshold", threshold)


def member_weights(weights: Weights, members: Sequence[Hashable]) -> np.ndarray:
    """Each member's say, scaled to average 1, from weights in order or by id (1 if not given)."""
    size = len(members)
    if weights is None:
        return np.ones(size)
    if isinstance(weights, Mapping | pd.Series):
        given = {str(member): weight for member, weight in weights.items()}
        if strangers := sorted(given.keys() - set(map(str, members))):
            raise InputError(f"{strangers[0]!r} has a weight but is not in the group.")
        weights = [given.get(str(member), 1.0) for member in members]
    values = _numbers(weights, "Weights")
    if values.shape != (size,):
        raise InputError(f"Give one weight for each of the {size} members, not {values.size}.")
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise InputError("Weights must be zero or more, and at least one must be above zero.")
    return np.ones(size) if values.min() == values.max() else values / np.sort(values).mean()


def lowest(values: np.ndarray) -> np.ndarray:
    """The positions of the lowest value and of any level with it; none if all are level."""
    if not len(values) or np.ptp(values) <= TOLERANCE:
        return np.empty(0, dtype=np.intp)
    return np.flatnonzero(values <= values.min() + TOLERANCE)


def as_rounds(earlier: Rounds) -> tuple[Round, ...]:
    """Past rounds as `Round`s, whether they were given so or as lists of items."""
    given = as_list(earlier)
    return tuple(past if isinstance(past, Round) else Round(tuple(as_list(past))) for past in given)


def recall(
    scores: np.ndarray,
    members: Sequence[Hashable],
    rounds: Sequence[Round],
    picks: Sequence[np.ndarray],
) -> Past:
    """What each round gave each member. `picks` are the columns of `scores` that each one took.

    A round with no record is judged by these scores, against what was still left at the time.
    """
    awarded, satisfied = [], []
    if rounds:
        free = np.ones(scores.shape[1], dtype=bool)
        # Whatever the rounds took, each member's best of what was left is among these.
        wished = favourites(scores, 1 + sum(map(len, picks)))
    for past, columns in zip(rounds, picks, strict=True):
        pool = np.union1d(columns, wished[free[wished]])
        free[columns] = False
        if past.satisfaction is not None:
            recorded = np.array([past.satisfaction.get(member, np.nan) for member in members])
            if not np.isnan(recorded).all():
                satisfied.append(np.nan_to_num(recorded, nan=np.nanmean(recorded)))
                possible = SHARE.possible(scores[:, pool], max(len(columns), 1))
                awarded.append(satisfied[-1] * possible)
        elif len(columns):
            satisfied.append(satisfaction(scores[:, pool], np.searchsorted(pool, columns)))
            awarded.append(scores[:, columns].sum(axis=1))
    shape = -1, len(scores)
    return Past(np.reshape(awarded, shape), np.reshape(satisfied, shape))


def _numbers(values: Any, what: str) -> np.ndarray:
    try:
        return np.asarray(values, dtype=float, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{what} must be an array of numbers.") from None


def _filled(scores: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Scores that are finite and not negative, with the lowest for any missing, and where."""
    table = _numbers(scores, "Scores")
    if table.ndim != 2 or not len(table):
        raise InputError(f"Scores must be members × items, not of shape {table.shape}.")
    missing = ~np.isfinite(table)
    if missing.any():
        table = np.where(missing, 0 if missing.all() else table[~missing].min(), table)
    least = table.min(initial=0)
    return (table - least if least else table), missing
