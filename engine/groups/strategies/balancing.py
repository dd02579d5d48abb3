"""Strategies that build the list an item at a time, minding who has been served so far."""

from typing import Annotated

import numpy as np

from engine.groups.metrics import SHARE, own_top, relative
from engine.groups.strategies.base import (
    ITEM_BY_ITEM,
    STRATEGIES,
    favourites,
    greedy,
    top,
    weighted_total,
)
from engine.groups.strategies.voting import ranks
from engine.methods import Parameter, Trait

FAMILY = "Balance the list"
XIAO = "Xiao et al., Fairness-aware group recommendation with Pareto-efficiency, RecSys 2017"
Balance = Annotated[
    float, Parameter("Weight on the mean", "1 counts only the mean; 0 only fairness.", 0, 1)
]
_XPO_BY_MEAN = 200
"""How many items `xpo` looks at beyond the k best by mean. Its cost grows as the square of this."""


@STRATEGIES.register(
    "everyone",
    label="Something for everyone",
    summary="Adds whichever item is most likely to please a member who has nothing yet.",
    formula=r"\sum_u w_u\, p_{ui} \prod_{j \in L} (1 - p_{uj}), "
    r"\quad p_{ui} = c\, r_{ui} / r_u^{*}",
    source="Tastemates",
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def everyone(
    scores: np.ndarray,
    k: int,
    *,
    weights: np.ndarray,
    chance: Annotated[
        float,
        Parameter("Chance of a hit", "How likely a member's best item is to please them.", 0.01, 1),
    ] = 0.3,
) -> np.ndarray:
    """Greedily raises the expected number of members who find something that they like."""
    hit = chance * relative(scores)
    unserved = weights
    chosen: list[int] = []
    for _ in range(k):
        gains = weighted_total(hit, unserved if unserved.any() else weights)
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        unserved = unserved * (1 - hit[:, chosen[-1]])
    return np.array(chosen)


@STRATEGIES.register(
    "gfar",
    label="A favourite each (GFAR)",
    summary="Gives each member a good chance of one favourite, as early in the list as possible.",
    formula=r"\sum_u w_u\, p_{ui} \prod_{j \in L} (1 - p_{uj})",
    source="Kaya, Bridge and Tintarev, Ensuring fairness in group recommendations, RecSys 2020",
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def gfar(
    scores: np.ndarray,
    k: int,
    *,
    weights: np.ndarray,
    depth: Annotated[
        int, Parameter("Favourites", "How many of a member's best items count.", 2, 200)
    ] = 20,
) -> np.ndarray:
    """p is a member's Borda points among their favourites. When those run out, the mean decides."""
    liked = favourites(scores, depth)
    points = ranks(np.take_along_axis(scores, liked, axis=1))
    pool, places = np.unique(liked, return_inverse=True)
    chance = np.zeros((len(scores), len(pool)))
    np.put_along_axis(chance, places, points / np.maximum(points.sum(axis=1)[:, None], 1), axis=1)
    unserved, totals = weights[:, None], weighted_total(scores, weights)
    chosen = []
    for _ in range(k):
        gains = (chance * unserved).sum(axis=0)
        chosen.append(pool[gains.argmax()] if gains.any() else totals.argmax())
        totals[chosen[-1]] = -np.inf
        unserved = unserved * (1 - chance[:, [gains.argmax()]] * gains.any())
        chance[:, pool == chosen[-1]] = 0
    return np.array(chosen)


def proportional(
    scores: np.ndarray, k: int, weights: np.ndarray, before: np.ndarray, rounds: int = 1
) -> np.ndarray:
    """Count an item's scores only up to each member's due share of everything awarded."""
    due, totals = weights[:, None] / len(weights), scores.sum(axis=0)

    def gain(awarded: np.ndarray, block: np.ndarray) -> np.ndarray:
        held = (before[:, None] + awarded) / rounds
        owed = np.maximum(0, due * (held.sum() + block.sum(axis=0)) - held)
        return np.minimum(block, owed).sum(axis=0)

    return greedy(scores, k, gain, lambda _: totals)


@STRATEGIES.register(
    "ep-fuzz-da",
    label="Proportional shares (EP-FuzzDA)",
    summary="Shares out enjoyment like seats in a parliament, in proportion to each member's say.",
    formula=r"\sum_u \min\Bigl(r_{ui}, \max\bigl(0,\ w_u (T + \textstyle\sum_v r_{vi}) - a_u"
    r"\bigr)\Bigr)",
    source="Malecek and Peska, Fairness-preserving group recommendations, UMAP 2021",
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def ep_fuzz_da(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """Proportional shares within one list."""
    return proportional(scores, k, weights, np.zeros(len(scores)))


@STRATEGIES.register(
    "greedy-lm",
    label="Lift the worst-off (Greedy LM)",
    summary="Adds whichever item best serves both the mean and the member who is furthest behind.",
    formula=r"\lambda \operatorname{mean}_u U_u + (1-\lambda) \min_u U_u",
    source=XIAO,
    family=FAMILY,
    traits=[Trait.ANONYMOUS],
)
def greedy_lm(scores: np.ndarray, k: int, *, balance: Balance = 0.5) -> np.ndarray:
    """U is a member's total over the list, divided by that of their own top k."""
    utilities = SHARE.worth(scores, k) / k
    means = utilities.mean(axis=0)

    def gain(awarded: np.ndarray, block: np.ndarray) -> np.ndarray:
        after = awarded + block
        return balance * after.mean(axis=0) + (1 - balance) * after.min(axis=0)

    def ceiling(awarded: np.ndarray) -> np.ndarray:
        behind = awarded.min() + utilities[awarded.argmin()]
        return balance * (awarded.mean() + means) + (1 - balance) * behind

    return greedy(utilities, k, gain, ceiling)


@STRATEGIES.register(
    "greedy-variance",
    label="Even it out (Greedy variance)",
    summary="Adds whichever item best serves the mean while keeping members level.",
    formula=r"\lambda \operatorname{mean}_u U_u + (1-\lambda)(1 - \operatorname{var}_u U_u)",
    source=XIAO,
    family=FAMILY,
    traits=[Trait.ANONYMOUS],
)
def greedy_variance(scores: np.ndarray, k: int, *, balance: Balance = 0.8) -> np.ndarray:
    """U is as in `greedy_lm`."""
    utilities = SHARE.worth(scores, k) / k
    means = utilities.mean(axis=0)

    def gain(awarded: np.ndarray, block: np.ndarray) -> np.ndarray:
        after = awarded + block
        return balance * after.mean(axis=0) + (1 - balance) * (1 - after.var(axis=0))

    return greedy(utilities, k, gain, lambda got: balance * (got.mean() + means) + 1 - balance)


@STRATEGIES.register(
    "sp-greedy",
    label="Cover everyone (SPGreedy)",
    summary="First gives every member one item from their top tenth, then goes by the average.",
    formula=r"\sum_{u \text{ not yet served}} w_u\,[\,i \in \text{top}_u\,]",
    source="Serbos et al., Fairness in package-to-group recommendations, WWW 2017",
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def sp_greedy(
    scores: np.ndarray,
    k: int,
    *,
    weights: np.ndarray,
    liked: Annotated[
        float, Parameter("Share liked", "The top share of items that serves a member.", 0.001, 1)
    ] = 0.1,
) -> np.ndarray:
    """Equal cover goes to the higher mean."""
    count = max(1, round(liked * scores.shape[1]))
    likes = scores >= np.partition(scores, -count, axis=1)[:, [-count]]
    waiting, totals = weights.copy(), weighted_total(scores, weights)
    chosen: list[int] = []
    while len(chosen) < k and waiting.any():
        chosen.append(top(weighted_total(likes, waiting), 1, then=totals)[0])
        waiting[likes[:, chosen[-1]]] = 0
    totals[chosen] = -np.inf
    return np.r_[chosen, top(totals, k)][:k]


@STRATEGIES.register(
    "xpo",
    label="Hard to beat (XPO)",
    summary="Keeps items that few others beat for everyone, and favours those that do well "
    "whoever has most say.",
    formula=r"\Pr_{w \sim \text{simplex}} \bigl[\, i \in \text{top-}k \text{ by } "
    r"\textstyle\sum_u w_u r_{ui} \bigr]",
    source="Sacharidis, Top-N group recommendations with fairness, SAC 2019",
    family=FAMILY,
    traits=[Trait.ANONYMOUS, Trait.SHORTLIST],
)
def xpo(
    scores: np.ndarray,
    k: int,
    *,
    draws: Annotated[
        int, Parameter("Random weightings", "How many sets of weights are tried.", 10, 5000)
    ] = 200,
) -> np.ndarray:
    """Works on everyone's own top k and the best by mean, which hold whatever dominates them."""
    totals = scores.sum(axis=0)
    pool = np.union1d(favourites(scores, k), top(totals, k + _XPO_BY_MEAN))
    no_worse = np.ones((len(pool), len(pool)), dtype=bool)
    for row in scores.take(pool, axis=1):
        no_worse &= row[:, None] >= row
    levels = (no_worse & ~no_worse.T).sum(axis=0)
    pool = pool[levels <= np.partition(levels, k - 1)[k - 1]]
    weightings = np.random.default_rng(0).dirichlet(np.ones(len(scores)), draws)
    values = (weightings @ (scores[:, pool] / (scores.max() or 1))).round(12)
    return pool[top((values >= own_top(values, k)[:, -1:]).sum(axis=0), k, then=totals[pool])]
