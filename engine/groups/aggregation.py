"""Running any strategy on any array of scores."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import InputError
from engine.groups.metrics import THRESHOLD, top_k_share
from engine.groups.strategies.base import STRATEGIES, Past, favourites
from engine.methods import Method, Parameter

_THRESHOLD = Parameter("Threshold", "A share of the member's best score.", 0, 1, default=THRESHOLD)


def aggregate(
    scores: ArrayLike,
    strategy: str = "average",
    k: int = 10,
    *,
    weights: ArrayLike | None = None,
    threshold: float = THRESHOLD,
    earlier: Iterable[Sequence[int] | np.ndarray] = (),
    **parameters: Any,
) -> np.ndarray:
    """The column positions of a group's list, best first, from members × items scores.

    `earlier` holds the columns listed in each past round, which are not listed again. An item
    with a missing score comes after every fully scored one, and one with no score is never listed.
    Scores are shifted up if any is negative.

    >>> aggregate([[5, 3, 1], [1, 3, 4]], "least-misery", k=2).tolist()
    [1, 0]
    """
    method = STRATEGIES[strategy]
    check_options(k, threshold)
    if "past" in parameters:
        raise InputError("past is worked out from the earlier rounds, and cannot be set.")
    table, missing = _filled(scores)
    say = member_weights(weights, len(table))
    past, free = _remember(table, earlier)
    tiers = [free]
    if missing.any():
        tiers = [free & ~missing.any(axis=0), free & missing.any(axis=0) & ~missing.all(axis=0)]
    if "anonymous" in method.traits:
        # One order for the members, so that not even rounding can depend on the order given.
        rows = zip(table, say, past.awarded.T, strict=True)
        keys = [(row.tobytes(), weight, got.tobytes()) for row, weight, got in rows]
        order = sorted(range(len(table)), key=keys.__getitem__)
        table, say, past = table[order], say[order], Past(*(part[:, order] for part in past))
    shared = {"weights": say, "threshold": threshold, "past": past}
    options = {name: shared[name] for name in shared if name in method.arguments} | parameters
    chosen = np.empty(0, dtype=np.intp)
    for tier in tiers:
        columns = np.flatnonzero(tier)
        if wanted := min(k - len(chosen), len(columns)):
            part = table if tier.all() else table.take(columns, axis=1)
            chosen = np.concatenate([chosen, columns[_run(method, part, wanted, options)]])
    return chosen


def check_options(k: int, threshold: float) -> None:
    """Refuse a list length or a threshold that makes no sense."""
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be a whole number of at least 1, not {k!r}.")
    _THRESHOLD.check("threshold", threshold)


def member_weights(weights: ArrayLike | None, size: int) -> np.ndarray:
    """Each member's say, scaled to average 1."""
    if weights is None:
        return np.ones(size)
    say = _numbers(weights, "Weights")
    if say.shape != (size,):
        raise InputError(f"Give one weight for each of the {size} members, not {say.size}.")
    if not (np.isfinite(say).all() and say.min() >= 0 and say.max() > 0):
        raise InputError("Weights must be zero or more, and at least one must be above zero.")
    return np.ones(size) if say.min() == say.max() else say / np.sort(say).mean()


def _numbers(values: ArrayLike, what: str) -> np.ndarray:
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
    lowest = table.min(initial=0)
    return (table - lowest if lowest else table), missing


def _remember(
    table: np.ndarray, earlier: Iterable[Sequence[int] | np.ndarray]
) -> tuple[Past, np.ndarray]:
    """What each round gave each member, against what was left by then, and what is left now."""
    free = np.ones(table.shape[1], dtype=bool)
    rounds = [np.unique(listed) for listed in earlier if len(listed)]
    if not all(r.dtype.kind in "iu" and 0 <= r[0] <= r[-1] < len(free) for r in rounds):
        raise InputError(f"Earlier rounds must list columns from 0 to {len(free) - 1}.")
    # Whatever the rounds took, each member's best of what was left is among these.
    wished = favourites(table, sum(map(len, rounds))) if rounds else np.empty(0, dtype=int)
    awarded, satisfied = [], []
    for columns in rounds:
        pool = np.union1d(columns, wished[free[wished]])
        awarded.append(table[:, columns].sum(axis=1))
        satisfied.append(top_k_share(table[:, pool], np.searchsorted(pool, columns)))
        free[columns] = False
    return Past(*(np.reshape(part, (-1, len(table))) for part in (awarded, satisfied))), free


def _run(
    method: Method[np.ndarray], table: np.ndarray, k: int, options: dict[str, Any]
) -> np.ndarray:
    """Call a strategy, which may be a user's, on scores that it cannot spoil for the next."""
    scores = table.view()
    scores.flags.writeable = False
    chosen = np.asarray(method(scores, k, **options))
    if chosen.ndim == 1 and chosen.dtype.kind in "iu" and len(chosen):
        chosen = chosen[:k]
        if len(set(chosen)) == len(chosen) and 0 <= chosen.min() <= chosen.max() < table.shape[1]:
            return chosen
    raise InputError(f"{method.key} must return column positions, each at most once.")
