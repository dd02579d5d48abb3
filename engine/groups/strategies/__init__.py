"""Every built-in strategy. Importing a module registers its strategies, in menu order."""

from engine.groups.strategies.base import STRATEGIES, Past, Strategy, top

# isort: off
from engine.groups.strategies import scoring, optimising, voting, balancing, remembering

MAIN_STRATEGIES = ("average", "everyone", "least-misery", "borda", "take-turns", "fairest")
"""One strategy of each well-known kind: those that a menu should show first."""

__all__ = [
    "MAIN_STRATEGIES",
    "STRATEGIES",
    "Past",
    "Strategy",
    "balancing",
    "optimising",
    "remembering",
    "scoring",
    "top",
    "voting",
]
