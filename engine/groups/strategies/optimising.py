"""Strategies that choose the whole list at once, for the very measure that it is judged by."""

from typing import Annotated

import numpy as np

from engine.groups.metrics import Measure, own_top, unhappy
from engine.groups.strategies.base import STRATEGIES, top
from engine.groups.strategies.bounds import prove_unhappy, prove_worst_off
from engine.groups.strategies.search import balance, best_of, improve, reach, shortlist
from engine.methods import Parameter, Trait

FAMILY = "Optimise the whole list"
_TRAITS = (Trait.ANONYMOUS, Trait.SHORTLIST)
_PROVEN_ON = "Its gains are proven on votes, not on predictions."
_CAVEAT = (
    "is proven to help on votes, not on predictions, because it trusts their errors too. "
    "To be sure of its gains, put the list to a vote."
)

# The breadth of `fewest_unhappy`'s search. How these were chosen was not recorded; the fairness
# benchmark compares the result with the exact optimum.
_BEAM = 4
"""How many of the most promising parties are shrunk further."""
_DROPS = 5
"""How many of a party's members are each tried as the one to leave out."""
_TRIES = 3
"""For how many parties of one size a list is searched."""


def worst_off(satisfied: np.ndarray) -> np.ndarray:
    """The lowest satisfaction; the mean settles ties."""
    return satisfied.min(axis=0) + 1e-9 * satisfied.sum(axis=0)


def lift(shares: np.ndarray, k: int, weights: np.ndarray) -> np.ndarray:
    """A list with a high minimum, from the weights that `balance` found."""
    weights = 0.9 * weights + 0.1 / len(shares)

    def guide(satisfied: np.ndarray) -> np.ndarray:
        return satisfied.min(axis=0) + 0.5 * np.einsum("u,u...->...", weights, satisfied)

    return improve(shares, top(weights @ shares, k), weights, guide, worst_off)


def by_mean(scores: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The order within a list that was chosen as a set."""
    columns = np.sort(columns)
    return columns[top(scores[:, columns].sum(axis=0), len(columns))]


@STRATEGIES.register(
    "fairest",
    label="Fairest",
    summary=f"Searches for the list that does most for its worst-off member. {_PROVEN_ON}",
    formula=r"\max_L\ \min_u s_u(L)",
    source="Tastemates",
    family=FAMILY,
    traits=_TRAITS,
    bound=prove_worst_off,
    caveat=_CAVEAT,
)
def fairest(
    scores: np.ndarray,
    k: int,
    *,
    measure: Measure,
    enough: Annotated[
        float,
        Parameter("Enough for anyone", "Once all have this satisfaction, the mean decides.", 0, 1),
    ] = 1.0,
) -> np.ndarray:
    """The list with the highest satisfaction for its worst-off member.

    It is never worse for that member than the average's list or least misery's. Lowering `enough`
    moves along the frontier from this list to the one with the highest mean satisfaction.
    """

    def goal(satisfied: np.ndarray) -> np.ndarray:
        return np.minimum(satisfied.min(axis=0), enough) + 1e-9 * satisfied.sum(axis=0)

    def mean_above_enough(satisfied: np.ndarray) -> np.ndarray:
        return satisfied.mean(axis=0) - 100 * np.maximum(enough - satisfied.min(axis=0), 0)

    shares = measure.worth(scores, k)
    if k == 1:
        return top(goal(shares), 1)
    pool = shortlist(shares, k)
    near = shares.take(pool, axis=1)
    (weights,), (ceiling,) = balance(near, k, np.ones((1, len(shares))))
    lists = [top(scores.sum(axis=0), k), top(scores.min(axis=0), k), top(shares.sum(axis=0), k)]
    if enough <= ceiling:
        lists.append(pool[reach(near, k, weights, np.full(len(near), enough), mean_above_enough)])
    if shares[:, lists].mean(axis=2).min(axis=0).max() < enough:
        lists.append(lift(shares, k, weights))
    return by_mean(scores, lists[best_of(shares, lists, goal)])


@STRATEGIES.register(
    "fewest-unhappy",
    label="Fewest unhappy",
    summary=f"Searches for the list with the fewest members under the threshold. {_PROVEN_ON}",
    formula=r"\min_L\ \sum_u [\,s_u(L) < \theta\,], \quad\text{then}\quad \max_L\ \bar s(L)",
    source="Tastemates",
    family=FAMILY,
    traits=_TRAITS,
    bound=prove_unhappy,
    caveat=_CAVEAT,
)
def fewest_unhappy(scores: np.ndarray, k: int, *, measure: Measure, threshold: float) -> np.ndarray:
    """The list with the fewest members under the threshold, and then the best mean.

    It looks for the largest party that one list can satisfy, leaving out one member at a time,
    and is never worse on its own measure than the average's list.
    """

    def goal(satisfied: np.ndarray) -> np.ndarray:
        return satisfied.mean(axis=0) - 2 * unhappy(satisfied, threshold).sum(axis=0)

    shares = measure.worth(scores, k)
    if k == 1:
        return top(goal(shares), 1)
    pool = shortlist(shares, k)
    near = shares.take(pool, axis=1)
    lists = [top(scores.sum(axis=0), k), top(shares.sum(axis=0), k)]

    def happy() -> int:
        best = lists[best_of(shares, lists, goal)]
        return int((~unhappy(shares[:, best].mean(axis=1), threshold)).sum())

    parties = ~unhappy(own_top(near, k).mean(axis=1), threshold)[None]
    if not (parties & unhappy(shares[:, lists[1]].mean(axis=1), threshold)).any():
        return by_mean(scores, lists[1])
    while len(parties) and parties[0].sum() >= max(happy(), 1):
        weights, ceilings = balance(near, k, parties)
        order = np.argsort(-ceilings, kind="stable")
        for row in order[~unhappy(ceilings[order], threshold)][:_TRIES]:
            party = parties[row]
            lists.append(pool[reach(near, k, weights[row], party * threshold, goal)])
            if happy() < party.sum():
                lists.append(pool[lift(near[party], k, weights[row, party])])
        parties = _one_fewer(parties[order[:_BEAM]], weights[order[:_BEAM]])
    return by_mean(scores, lists[best_of(shares, lists, goal)])


def _one_fewer(parties: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each party without one of the members who are hardest to serve."""
    members = np.arange(parties.shape[1])
    smaller = [
        party & (members != member)
        for party, hardness in zip(parties, weights, strict=True)
        for member in top(hardness, _DROPS)
        if party[member]
    ]
    return np.unique(smaller, axis=0)
