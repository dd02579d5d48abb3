"""Forming groups, choosing their lists, and measuring and explaining the result."""

from engine.groups import metrics
from engine.groups.aggregation import Round, aggregate
from engine.groups.analysis import (
    GROUPS_A_LEVEL,
    Curve,
    RoundsResult,
    by_cohesion,
    by_k,
    frontier,
    play_rounds,
)
from engine.groups.ballots import Ballot, ballot, is_sheet
from engine.groups.comparison import (
    Advice,
    Disagreement,
    Step,
    advise,
    find_disagreement,
    guarantee,
    next_step,
)
from engine.groups.explanation import Explanation, explain
from engine.groups.forming import form_group, form_groups
from engine.groups.metrics import MEASURES, THRESHOLD
from engine.groups.recommendation import Recommendation, decide, recommend, usual_length
from engine.groups.strategies import MAIN_STRATEGIES, STRATEGIES, top
from engine.groups.tastes import cohesiveness
from engine.groups.votes import Vote, vote
from engine.text.groups import Barred

__all__ = [
    "GROUPS_A_LEVEL",
    "MAIN_STRATEGIES",
    "MEASURES",
    "STRATEGIES",
    "THRESHOLD",
    "Advice",
    "Ballot",
    "Barred",
    "Curve",
    "Disagreement",
    "Explanation",
    "Recommendation",
    "Round",
    "RoundsResult",
    "Step",
    "Vote",
    "advise",
    "aggregate",
    "ballot",
    "by_cohesion",
    "by_k",
    "cohesiveness",
    "decide",
    "explain",
    "find_disagreement",
    "form_group",
    "form_groups",
    "frontier",
    "guarantee",
    "is_sheet",
    "metrics",
    "next_step",
    "play_rounds",
    "recommend",
    "top",
    "usual_length",
    "vote",
]
