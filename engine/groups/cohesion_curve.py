"""How satisfaction changes with how alike a group's members are."""

from contextlib import suppress
from typing import Any

import pandas as pd

from engine import progress
from engine.errors import InputError
from engine.groups.forming import form_groups
from engine.groups.recommendation import recommend
from engine.groups.tastes import cohesiveness
from engine.predictors.model import Model

LEVELS = 0.0, 0.3, 0.5, 0.7, 1.0
GROUPS_A_LEVEL = 8


def by_cohesion(model: Model, size: int, strategy: str, k: int, **options: Any) -> pd.DataFrame:
    """Mean cohesiveness, satisfaction and dissatisfaction of groups drawn at each level.

    The options are `recommend`'s. A group that has no candidates is left out.
    """
    rows = []
    for done, level in enumerate(LEVELS):
        progress.report(done / len(LEVELS), "Trying other groups")
        for group in form_groups(model.data, GROUPS_A_LEVEL, size, level):
            with suppress(InputError):
                result = recommend(model, group, strategy, k, **options)
                alike = cohesiveness(model.data, group)
                rows.append((level, alike, result.group_satisfaction, result.dissatisfaction))
    columns = ["level", "cohesiveness", "satisfaction", "dissatisfaction"]
    means = pd.DataFrame(rows, columns=columns, dtype=float).groupby("level").mean()
    return means.sort_values("cohesiveness")
