"""Strategies that give each item one group score."""

from typing import Annotated

import numpy as np

from engine.groups.metrics import relative, unhappy
from engine.groups.strategies.base import (
    ITEM_BY_ITEM,
    MASTHOFF,
    STRATEGIES,
    Merge,
    Tally,
    top,
    weighted_total,
)
from engine.methods import Parameter

FAMILY = "Combine the scores"


def _means(scores: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    return weighted_total(scores, weights) / len(scores)


def _minima(scores: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    return scores.min(axis=0)


def _maxima(scores: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    return scores.max(axis=0)


@STRATEGIES.register(
    "average",
    label="Average",
    summary="Picks what the group likes most on average, even if someone dislikes it.",
    formula=r"\sum_u w_u\, r_{ui}",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
    tally=Tally("average vote", _means, on_scale=True),
)
def average(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """The highest weighted means (Eq. 10 of the sparsity paper)."""
    return top(weighted_total(scores, weights), k)


@STRATEGIES.register(
    "least-misery",
    label="Least misery",
    summary="Judges each item by the member who likes it least, so it often skips favourites.",
    formula=r"\min_u r_{ui}",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
    merge=Merge.LOWEST,
    tally=Tally("lowest vote", _minima, on_scale=True),
)
def least_misery(scores: np.ndarray, k: int) -> np.ndarray:
    """The highest minima (Eq. 11 of the sparsity paper)."""
    return top(scores.min(axis=0), k)


@STRATEGIES.register(
    "most-pleasure",
    label="Most pleasure",
    summary="Judges each item by the member who likes it most.",
    formula=r"\max_u r_{ui}",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
    merge=Merge.HIGHEST,
    tally=Tally("highest vote", _maxima, on_scale=True),
)
def most_pleasure(scores: np.ndarray, k: int) -> np.ndarray:
    """The highest maxima."""
    return top(scores.max(axis=0), k)


@STRATEGIES.register(
    "multiplicative",
    label="Multiplicative",
    summary="Multiplies the scores, so one low score hurts more than in an average.",
    formula=r"\prod_u r_{ui}^{\,w_u}",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def multiplicative(scores: np.ndarray, k: int, *, weights: np.ndarray) -> np.ndarray:
    """Sums logarithms, which cannot underflow. Among products of zero, the fewest zeros win."""
    logarithms = np.log(np.maximum(scores, np.finfo(float).tiny))
    return top(weighted_total(logarithms, weights), k)


@STRATEGIES.register(
    "average-without-misery",
    label="Average without misery",
    summary="Averages the items that leave nobody under the threshold; the nearest misses follow.",
    formula=r"\sum_u w_u\, r_{ui} \quad\text{if}\quad \min_u r_{ui} / r_u^{*} \ge \theta",
    source=MASTHOFF,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def average_without_misery(
    scores: np.ndarray, k: int, *, weights: np.ndarray, threshold: float
) -> np.ndarray:
    """Items that pass, by their mean, and then the others, by how near they came."""
    lowest = relative(scores).min(axis=0)
    nearness = np.where(unhappy(lowest, threshold), lowest, threshold)
    return top(nearness, k, then=weighted_total(scores, weights))


@STRATEGIES.register(
    "consensus",
    label="Consensus",
    summary="Prefers items that are liked and that members agree about.",
    formula=r"\lambda\,\bar r_i + (1-\lambda)\bigl(1 - \operatorname{mean}_{u<v}"
    r"|r_{ui} - r_{vi}|\bigr)",
    source="Amer-Yahia et al., Group recommendation: semantics and efficiency, VLDB 2009",
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def consensus(
    scores: np.ndarray,
    k: int,
    *,
    weights: np.ndarray,
    balance: Annotated[
        float, Parameter("Weight on liking", "1 is the average; 0 counts only agreement.", 0, 1)
    ] = 0.8,
) -> np.ndarray:
    """Scores are put on 0..1. In sorted order, the pairwise differences are one weighted sum."""
    size = len(scores)
    signs = 2.0 * np.arange(size) - size + 1
    disagreement = weighted_total(np.sort(scores, axis=0), signs) / max(size * (size - 1) / 2, 1)
    liking = weighted_total(scores, weights) / size
    value = (balance * liking - (1 - balance) * disagreement) / (scores.max() or 1)
    return top(value.round(12), k, then=liking)
