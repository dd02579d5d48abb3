"""Splits, accuracy and experiment grids."""

from engine.evaluation.ranking import personal_ranking
from engine.evaluation.ratings import accuracy
from engine.evaluation.splits import HeldOut, Split, chronological, holdout, k_fold, thin

__all__ = [
    "HeldOut",
    "Split",
    "accuracy",
    "chronological",
    "holdout",
    "k_fold",
    "personal_ranking",
    "thin",
]
