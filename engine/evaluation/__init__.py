"""Splits, accuracy and experiment grids."""

from engine.evaluation.calibration import said_against_true
from engine.evaluation.grid import evaluate
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.parallel import running_on
from engine.evaluation.ranking import personal_ranking
from engine.evaluation.ratings import accuracy
from engine.evaluation.splits import HeldOut, Split, chronological, holdout, k_fold, thin
from engine.evaluation.studies import study
from engine.evaluation.validation import evaluate_ratings

__all__ = [
    "HeldOut",
    "Split",
    "accuracy",
    "chronological",
    "difference",
    "evaluate",
    "evaluate_ratings",
    "holdout",
    "k_fold",
    "personal_ranking",
    "running_on",
    "said_against_true",
    "study",
    "summarise",
    "thin",
]
