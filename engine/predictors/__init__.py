"""Predictors: each scores every item for any rating history."""

from engine.predictors.agreement import sameness
from engine.predictors.model import PREDICTORS, Model, Scores, fit

# isort: off
# Importing a predictor registers it, so this is the order of the menus.
from engine.predictors import match, stars, popular, als, sparse_cf, pearson, community  # noqa: F401

# isort: on

__all__ = ["PREDICTORS", "Model", "Scores", "fit", "sameness"]
