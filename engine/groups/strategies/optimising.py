"""Strategies that choose the whole list at once, for the very measure that it is judged by."""

import numpy as np

from engine.groups.metrics import own_top, relative, unhappy
from engine.groups.strategies.base import STRATEGIES, top
from engine.groups.strategies.search import balance, best_of, improve, reach, shortlist

FAMILY = "Optimise the whole list"
_TRAITS = ("anonymous", "shortlist")
_BEAM = 4
_DROPS = 5
_TRIES = 3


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
    summary="Searches for the list that leaves its worst-off member as satisfied as possible.",
    formula=r"\max_L\ \min_u s_u(L)",
    source="Tastemates",
    family=FAMILY,
    traits=_TRAITS,
)
def fairest(scores: np.ndarray, k: int) -> np.ndarray:
    """Never worse for the worst-off member than the average's list or least misery's."""
    shares = relative(scores)
    if k == 1:
        return top(worst_off(shares), 1)
    everyone = np.ones((1, len(shares)))
    weights, _ = balance(shares.take(shortlist(shares, k), axis=1), k, everyone)
    lists = [top(scores.sum(axis=0), k), top(scores.min(axis=0), k), lift(shares, k, weights[0])]
    return by_mean(scores, lists[best_of(shares, lists, worst_off)])


@STRATEGIES.register(
    "fewest-unhappy",
    label="Fewest unhappy",
    summary="Searches for the list with fewest members under the threshold, then the best mean.",
    formula=r"\min_L\ \sum_u [\,s_u(L) < \theta\,], \quad\text{then}\quad \max_L\ \bar s(L)",
    source="Tastemates",
    family=FAMILY,
    traits=_TRAITS,
)
def fewest_unhappy(scores: np.ndarray, k: int, *, threshold: float) -> np.ndarray:
    """Looks for the largest party that one list can satisfy, leaving out one member at a time.

    Never worse on its own measure than the average's list.
    """

    def goal(satisfied: np.ndarray) -> np.ndarray:
        return satisfied.mean(axis=0) - 2 * unhappy(satisfied, threshold).sum(axis=0)

    shares = relative(scores)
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
