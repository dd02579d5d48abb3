"""The registry of strategies, and the steps that they share.

A strategy is `f(scores, k)`: from members × items to k column positions, best first. Its scores
are finite and not negative, and k is at most the number of columns. It is also handed whichever
of these keyword-only arguments it declares:

    weights     each member's say, averaging 1
    measure     the definition of satisfaction in use
    threshold   the satisfaction under which a member is dissatisfied
    past        what each member got in earlier rounds
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.groups.metrics import Measure
from engine.methods import Method, Registry, Trait

ITEM_BY_ITEM = (Trait.ANONYMOUS, Trait.NESTED)
MASTHOFF = "Masthoff, Group modeling, UMUAI 2004"

# These two set only the speed of `greedy`, never its result.
_FEW_CELLS = 20_000
"""In a table no larger than this, ruling items out costs more than trying them all."""
_PROBES = 64
"""How many promising items are tried first, to set the gain that the rest must match."""

Gain = Callable[[np.ndarray, np.ndarray], np.ndarray]
Bound = Callable[[np.ndarray, np.ndarray, Measure, float], "Proof"]


class Merge(StrEnum):
    """Which rating a merged profile keeps, where several members rated one item."""

    MEAN = "mean"
    LOWEST = "lowest"
    HIGHEST = "highest"


class Proof(NamedTuple):
    """The most that any list could gain on a strategy's own aim, and the same in a sentence."""

    gap: float
    sentence: str


class Tally(NamedTuple):
    """The figure by which a strategy ranks single items, to be quoted as the reason for a winner.

    `figures` takes the scores, the weights and the threshold, and gives the figure for every item.
    It is `on_scale` if it is itself a score, and not a count.
    """

    name: str
    figures: Callable[[np.ndarray, np.ndarray, float], np.ndarray]
    on_scale: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Strategy(Method[np.ndarray]):
    """A registered strategy.

    Attributes
    ----------
    bound : callable, optional
        From the scores, a list, the measure and the threshold to a `Proof`.
    merge : Merge
        How `combine="profiles"` merges the members' ratings under this strategy.
    tally : Tally, optional
        The figure to quote as the reason for the winner of a vote.
    caveat : str
        Words to follow its label, in a note on any list that it makes from predictions.
    """

    bound: Bound | None = None
    merge: Merge = Merge.MEAN
    tally: Tally | None = None
    caveat: str = ""


STRATEGIES: Registry[np.ndarray] = Registry("strategy", method_type=Strategy)
"""The ways of turning every member's scores into one list, by key."""


class Past(NamedTuple):
    """Rounds × members: the total score that each got, and its share of the most they could."""

    awarded: np.ndarray
    satisfaction: np.ndarray


def top(values: np.ndarray, k: int, then: np.ndarray | None = None) -> np.ndarray:
    """Find the k highest values: the last step of most strategies.

    Parameters
    ----------
    values : numpy.ndarray
        One for each item.
    k : int
    then : numpy.ndarray, optional
        Ties go to the highest of these, and then to the first.

    Returns
    -------
    numpy.ndarray
        Their positions, from the highest down.

    Examples
    --------
    >>> top(np.array([1, 3, 2, 3]), 3).tolist()
    [1, 3, 2]
    """
    k = min(k, len(values))
    (near,) = (values >= np.partition(values, -k)[-k]).nonzero()
    keys = (-values[near],) if then is None else (-then[near], -values[near])
    return near[np.lexsort(keys)[:k]]


def favourites(scores: np.ndarray, k: int) -> np.ndarray:
    """Members × k: each member's own list."""
    return np.array([top(row, k) for row in scores])


def weighted_total(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Σ w·r by item. The last bits are dropped, so that rounding error does not break a tie."""
    total = np.einsum("u,ui->i", weights, scores)
    grain = math.ulp(np.abs(total).max()) * 2**16
    return np.rint(total / grain) * grain


def greedy(
    scores: np.ndarray, k: int, gain: Gain, ceiling: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Add the item with the highest `gain(awarded, columns of scores)`, k times.

    `awarded` is a column of each member's total so far. `ceiling(awarded)` is a cheap upper bound
    on every item's gain. It rules out most of a large catalogue without changing the result.
    """
    free = np.ones(scores.shape[1], dtype=bool)
    awarded = np.zeros((len(scores), 1))
    probes = top(ceiling(awarded), k + _PROBES)
    chosen = []
    for _ in range(k):
        hopeful = free
        if scores.size > _FEW_CELLS:
            reached = gain(awarded, scores.take(probes[free[probes]], axis=1)).max()
            hopeful = free & (ceiling(awarded) >= reached - 1e-9 * abs(reached))
        columns = np.flatnonzero(hopeful)
        best = columns[gain(awarded, scores.take(columns, axis=1)).argmax()]
        chosen.append(best)
        free[best] = False
        awarded = awarded + scores[:, [best]]
    return np.array(chosen)
