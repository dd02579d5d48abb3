"""Every built-in strategy. Importing a module registers its strategies, in menu order."""

from engine.groups.strategies.base import STRATEGIES, Past, top

# isort: off
from engine.groups.strategies import scoring, optimising, voting, balancing, remembering

__all__ = [
    "STRATEGIES",
    "Past",
    "balancing",
    "optimising",
    "remembering",
    "scoring",
    "top",
    "voting",
]
