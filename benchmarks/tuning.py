"""Fits each ranking predictor's `Link` to hidden ratings, and sets it beside the one shipped.

Only the film sample and MovieLens 100K are used, on other splits than `ranking` tests with.
"""

from collections.abc import Iterator
from typing import cast

import numpy as np
from scipy.optimize import minimize

import engine
from benchmarks.harness import Row, data_sets
from engine.evaluation.splits import Split, holdout
from engine.predictors.ranking_model import Link, RankingModel, positive_part

SEEDS = 1, 2


def run() -> Iterator[Row]:
    """The ratio is 1 where the shipped link is the most likely one."""
    sets = data_sets("films", "ml-100k")
    splits = [holdout(data, 0.2, seed) for _, data in sets for seed in SEEDS]
    for predictor in "match", "als":
        models = [cast(RankingModel, engine.fit(split.train, predictor)) for split in splits]
        cells = np.concatenate([_cells(*both) for both in zip(models, splits, strict=True)], axis=1)
        shipped = models[0].link
        best = minimize(_log_loss, shipped, (cells,), bounds=[(1e-4, None), (0, None), (0, 1)])
        found = Link(*best.x.round(2).tolist())
        work, names = f"Log loss of the link, {predictor}", ", ".join(name for name, _ in sets)
        yield Row(work, names, _log_loss(shipped, cells), str(found), best.fun, unit="nats")


def _cells(model: RankingModel, split: Split) -> np.ndarray:
    """Evidence, its user's strongest, hit and sampling weight, for a sample of the unrated cells.

    Nearly all cells have little evidence and no hit, so few of those are drawn.
    """
    people = model.data.people(model.data.users)
    weights = model.weights(people)
    evidence, rated = model.evidence(people, weights), weights.tocoo().coords
    evidence[rated] = 0
    top = np.maximum(evidence.max(axis=1, keepdims=True), 1e-6)
    evidence = positive_part(evidence, top)
    drawn_with = np.clip(2 * (evidence / top) ** 2, 0.01, 1)
    drawn_with[rated] = 0
    cells = np.nonzero(np.random.default_rng(0).random(evidence.shape) < drawn_with)
    hits = split.test.liked.toarray()[cells]
    return np.array([evidence[cells], top[cells[0], 0], hits, 1 / drawn_with[cells]], float)


def _log_loss(link: Link | np.ndarray, cells: np.ndarray) -> float:
    """The negative log-likelihood for each hit."""
    evidence, top, hits, weights = cells
    chances = Link(*link).chance(evidence, top).clip(1e-7)
    return float(-np.log(np.where(hits, chances, 1 - chances)) @ weights / (hits @ weights))
