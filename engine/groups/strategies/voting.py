"""Strategies that count votes or hand the choice to a member."""

from functools import reduce

import numpy as np

from engine.groups.metrics import own_top, relative, unhappy
from engine.groups.strategies.base import (
    ITEM_BY_ITEM,
    MASTHOFF,
    STRATEGIES,
    Tally,
    favourites,
    top,
    weighted_total,
)
from engine.methods import Trait

FAMILY = "Vote or take turns"
_DUELS_AT_ONCE = 500_000
"""Copeland holds this many votes between two chances for beaten items to drop out."""


def ranks(scores: np.ndarray) -> np.ndarray:
    """Twice the number of items that each member puts under an item, a tie counting half.

    `scipy.stats.rankdata` gives the same, but takes longer to import than a page takes to draw.

    >>> ranks(np.array([[5.0, 1.0, 5.0, 3.0]])).tolist()
    [[5, 0, 5, 2]]
    """
    doubled = np.empty(scores.shape, dtype=np.int32)
    for member, row in enumerate(scores):
        _, level, counts = np.unique(row, return_inverse=True, return_counts=True)
        doubled[member] = (2 * counts.cumsum() - counts - 1)[level]
    return doubled


def _approvals(scores: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    return weighted_total(~unhappy(relative(scores), threshold), weights)


def _borda_points(scores: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    return weighted_total(ranks(scores), weights) / 2


def _first_choices(scores: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    return weighted_total(scores == scores.max(axis=1, keepdims=True), weights)


@STRATEGIES.register(
    "approval",
    label="Approval vote",
    summary="Counts the members for whom an item reaches the threshold.",
    formula=r"\sum_u w_u\,[\,r_{ui} / r_u^{*} \ge \theta\,]",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
    tally=Tally("number of approvals", _approvals),
)
def approval(scores: np.ndarray, k: int, *, weights: np.ndarray, threshold: float) -> np.ndarray:
    """Equal votes go to the higher mean."""
    return top(_approvals(scores, weights, threshold), k, then=weighted_total(scores, weights))


@STRATEGIES.register(
    "borda",
    label="Borda count",
    summary="Everyone ranks the items and the ranks are added, so strong feelings count no extra.",
    formula=r"\sum_u w_u \operatorname{rank}_u(i)",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
    tally=Tally("Borda score", _borda_points),
)
def borda(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """Items that a member scores equally share their points."""
    return top(weighted_total(ranks(scores), weights), k)


@STRATEGIES.register(
    "copeland",
    label="Copeland rule",
    summary="Holds a majority vote between every two items, and counts wins less losses.",
    formula=r"\sum_j \operatorname{sign} \sum_u w_u \operatorname{sign}(r_{ui} - r_{uj})",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def copeland(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """Exact without holding all n² votes.

    A loss costs 2 points and a draw 1. The Borda leaders play everyone, which sets the most that
    a listed item can drop. The rest meet the strongest opponents first, and leave once past it.
    Items that every member ranks alike play as one.
    """
    ranked = ranks(scores)
    salt = np.random.default_rng(0).integers(1 << 62, size=len(scores))
    _, first, kind, copies = np.unique(
        salt @ ranked, return_index=True, return_inverse=True, return_counts=True
    )
    ranked = ranked.take(first, axis=1)
    seeding = np.argsort(-weighted_total(ranked, weights), kind="stable")
    blocs = [(np.float32(weight), ranked[weights == weight]) for weight in np.unique(weights)]
    dropped = np.zeros(len(first))

    def play(players: np.ndarray, limit: float) -> None:
        met = 0
        while len(players) and met < len(seeding):
            opponents = seeding[met : met + max(1, _DUELS_AT_ONCE // len(players))]
            margin = reduce(np.add, (say * _net_votes(b, opponents, players) for say, b in blocs))
            points = (margin > 1e-4).view(np.int8) + (margin > -1e-4).view(np.int8)
            dropped[players] += copies[opponents].astype(np.float32) @ points
            players = players[dropped[players] <= limit]
            met += len(opponents)

    play(seeding[:k], np.inf)
    play(seeding[k:], dropped[seeding[:k]].max())
    return top(-dropped[kind], k)


def _net_votes(ranked: np.ndarray, opponents: np.ndarray, players: np.ndarray) -> np.ndarray:
    """Opponents × players: how many more of these members prefer the opponent than the player."""
    votes = np.zeros((len(opponents), len(players)), dtype=np.min_scalar_type(-len(ranked) - 1))
    for row in ranked:
        theirs, ours = row[opponents, None], row[players]
        votes += (theirs > ours).view(np.int8)
        votes -= (theirs < ours).view(np.int8)
    return votes


@STRATEGIES.register(
    "plurality",
    label="Plurality vote",
    summary="Everyone votes for their favourite; the winner is listed and the vote is held again.",
    formula=r"\sum_u w_u\,[\,r_{ui} = \max_{j \notin L} r_{uj}\,]",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
    tally=Tally("number of first choices", _first_choices),
)
def plurality(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """Equal votes go to the higher mean. Only an item in someone's own top k can get a vote."""
    pool = np.flatnonzero((scores >= own_top(scores, k)[:, -1:]).any(axis=0))
    left = scores.take(pool, axis=1)
    totals = weighted_total(left, weights)
    chosen = []
    for _ in range(k):
        votes = weights @ (left == left.max(axis=1, keepdims=True))
        chosen.append(top(votes.round(9), 1, then=totals)[0])
        left[:, chosen[-1]] = -1
    return pool[chosen]


@STRATEGIES.register(
    "most-respected",
    label="Most respected",
    summary="One member decides: whoever has the most weight, or else the first.",
    formula=r"r_{vi}, \quad v = \arg\max_u w_u",
    source=MASTHOFF,
    family=FAMILY,
    traits=[Trait.NESTED],
)
def most_respected(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """That member's own list."""
    return top(scores[weights.argmax()], k)


@STRATEGIES.register(
    "take-turns",
    label="Take turns",
    summary="Members pick their favourite in turn; more weight means more turns.",
    formula=r"r_{vi}, \quad v = \arg\min_u \text{turns}_u / w_u",
    source=MASTHOFF,
    family=FAMILY,
    traits=[Trait.NESTED],
)
def take_turns(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """The first member starts."""
    wishes, weights = favourites(scores[weights > 0], k).tolist(), weights[weights > 0]
    turns = np.zeros(len(weights))
    chosen: list[int] = []
    for _ in range(k):
        member = (turns / weights).round(9).argmin()
        chosen.append(next(item for item in wishes[member] if item not in chosen))
        turns[member] += 1
    return np.array(chosen)
