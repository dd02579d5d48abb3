"""Strategies for a group that meets again, which make it up to whoever lost out before."""

from typing import Annotated

import numpy as np

from engine.groups.strategies.balancing import proportional
from engine.groups.strategies.base import ITEM_BY_ITEM, STRATEGIES, Past
from engine.groups.strategies.scoring import average
from engine.methods import Parameter

FAMILY = "Remember earlier rounds"
STRATIGI = "Stratigi et al., Sequential group recommendations, JIIS 2022"


@STRATEGIES.register(
    "sdaa",
    label="Make up for last time (SDAA)",
    summary="Leans towards whoever did worst last round, the more so the more unequal it was.",
    formula=r"(1-\alpha)\,\bar r_i + \alpha\, r_{vi}, \quad \alpha = \max_u s_u - \min_u s_u,"
    r"\quad v = \arg\min_u s_u",
    source=STRATIGI,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def sdaa(scores: np.ndarray, k: int, *, weights: np.ndarray, past: Past) -> np.ndarray:
    """The first round is the average. Members who did equally badly share the lean."""
    if len(past.satisfaction):
        last = past.satisfaction[-1]
        lean, worst = np.ptp(last), last == last.min()
        weights = (1 - lean) * weights + lean * worst / worst.mean()
    return average(scores, k, weights=weights)


@STRATEGIES.register(
    "siaa",
    label="Weight by shortfall (SIAA)",
    summary="Gives each member more say the more they have missed out, overall and last round.",
    formula=r"\sum_u w_u \bigl((1-b)(1 - \bar s_u) + b\,(\max_v s_v - s_u)\bigr)\, r_{ui}",
    source=STRATIGI,
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def siaa(
    scores: np.ndarray,
    k: int,
    *,
    weights: np.ndarray,
    past: Past,
    recency: Annotated[
        float, Parameter("Weight on last round", "0 counts all rounds alike; 1 the last.", 0, 1)
    ] = 0.5,
) -> np.ndarray:
    """The average in the first round, and whenever nobody has missed out."""
    if len(past.satisfaction):
        overall, last = past.satisfaction.mean(axis=0), past.satisfaction[-1]
        owed = weights * ((1 - recency) * (1 - overall) + recency * (last.max() - last))
        weights = owed if owed.max() > 1e-9 else weights
    return average(scores, k, weights=weights)


@STRATEGIES.register(
    "ltp",
    label="Long-term shares (LTP)",
    summary="Keeps proportional shares, carrying each member's balance from round to round.",
    formula=r"\text{EP-FuzzDA with } a_u = \text{all awarded to } u \,/\, \text{earlier rounds}",
    source="Dokoupil and Peska, Long-term fairness in sequential group recommendations, 2026",
    family=FAMILY,
    traits=ITEM_BY_ITEM,
)
def ltp(scores: np.ndarray, k: int, *, weights: np.ndarray, past: Past) -> np.ndarray:
    """The first round is `ep_fuzz_da`."""
    return proportional(scores, k, weights, past.awarded.sum(axis=0), max(len(past.awarded), 1))
