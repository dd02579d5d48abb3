"""Forming groups, choosing their lists, and measuring and explaining the result."""

from engine.groups import metrics
from engine.groups.aggregation import aggregate
from engine.groups.ballots import Ballot, ballot
from engine.groups.comparison import Disagreement, advise, find_disagreement, guarantee
from engine.groups.curves import Curve, by_k
from engine.groups.explanation import Explanation, explain
from engine.groups.forming import form_group, form_groups
from engine.groups.metrics import THRESHOLD
from engine.groups.recommendation import Recommendation, decide, recommend
from engine.groups.rounds import play_rounds
from engine.groups.strategies import STRATEGIES, top
from engine.groups.tastes import cohesiveness
from engine.groups.tradeoff import frontier

__all__ = [
    "STRATEGIES",
    "THRESHOLD",
    "Ballot",
    "Curve",
    "Disagreement",
    "Explanation",
    "Recommendation",
    "advise",
    "aggregate",
    "ballot",
    "by_k",
    "cohesiveness",
    "decide",
    "explain",
    "find_disagreement",
    "form_group",
    "form_groups",
    "frontier",
    "guarantee",
    "metrics",
    "play_rounds",
    "recommend",
    "top",
]
