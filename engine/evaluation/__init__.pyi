from . import over_time as over_time
from .calibration import said_against_true
from .grid import evaluate
from .intervals import Estimate, difference, summarise
from .parallel import running_on
from .ranking import personal_ranking
from .ratings import accuracy
from .splits import (
    HeldOut,
    Split,
    choice_folds,
    chronological,
    holdout,
    k_fold,
    thin,
)
from .studies import STUDIES, Brief, Claim, Outcome, study
from .studies.custom import report
from .validation import evaluate_ratings

__all__ = [
    "STUDIES",
    "Brief",
    "Claim",
    "Estimate",
    "HeldOut",
    "Outcome",
    "Split",
    "accuracy",
    "choice_folds",
    "chronological",
    "difference",
    "evaluate",
    "evaluate_ratings",
    "holdout",
    "k_fold",
    "personal_ranking",
    "report",
    "running_on",
    "said_against_true",
    "study",
    "summarise",
    "thin",
]
