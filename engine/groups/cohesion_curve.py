from engine.groups.analysis import GROUPS_A_LEVEL, by_cohesion  # noqa: F401
