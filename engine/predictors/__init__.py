"""Predictors: each scores every item for any rating history."""

from engine.predictors.agreement import mean_correlation
from engine.predictors.model import PREDICTORS, Contributions, Model, Scores, fit, with_choices
from engine.predictors.score_table import ScoreTable

# isort: off
# Importing a predictor registers it, so this is the order of the menus.
from engine.predictors import match, stars, popular, als, sparse_cf, pearson, community  # noqa: F401

# isort: on

__all__ = [
    "PREDICTORS",
    "Contributions",
    "Model",
    "ScoreTable",
    "Scores",
    "fit",
    "mean_correlation",
    "with_choices",
]
