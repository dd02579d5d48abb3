"""The most accurate rating predictor: a small regression for each person, on item features."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy import sparse

from engine._sparse import (
    flat_positions,
    look_up,
    randomized_svd,
    repeat_rows,
    row_means,
    with_data,
)
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors.model import PREDICTORS, Model, Scores, mean_rating, stack
from engine.progress import report

# These were tuned for rating error. The data that they were tuned on was not recorded, so the
# errors measured on MovieLens 100K and the film sample may flatter them.
_USER_SHRINKAGE = 25
"""A user's bias is estimated as if they had this many more ratings that show none."""
_USER_DAMPING, _COUNT_SMOOTHING = 0.4, 5
_OPINION_SHRINKAGE, _AUDIENCE_SHRINKAGE = 240, 10
"""An item's features shrink as if it had this many more ratings that say nothing."""
_FEATURE_WEIGHTS = {"opinions": 1, "audience": 1.4, "bias": 0.35, "popularity": 0.2, "one": 0.55}
"""A larger weight lets a person's regression lean more on that kind of feature."""

_ITEM_CAUTION = 2
"""Item biases shrink twice as far as their variance alone asks, since the features explain a part
of it. That gives the lower error on the film sample and MovieLens 100K."""
_BIAS_ROUNDS = 4


@PREDICTORS.register(
    "stars",
    label="Predicted rating",
    summary="The rating each person would give if they tried the item, however obscure it is.",
    formula=r"\hat r_{ui} = \mu + b_i + f_i^\top (F_u^\top F_u + \lambda I)^{-1} F_u^\top "
    r"(r_u - \mu - b)",
    source="After Paterek 2007",
    family="Rating prediction",
)
class Stars(Model):
    """An item's features say how it is rated, who rates it, and how good and how known it is.

    An item that the person rated goes by their rating.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        factors: Annotated[
            int, Parameter("Taste dimensions", "Learnt features of each of two kinds.", 1, 128)
        ] = 32,
        regularization: Annotated[
            float, Parameter("Caution", "Higher stays closer to each item's average.", 0.01, 100)
        ] = 1.5,
    ) -> None:
        super().__init__(data)
        mean, counts = mean_rating(data), data.item_counts
        centred = with_data(data.matrix, data.matrix.data - np.float32(mean))
        item_bias, residuals = _item_biases(centred)
        report(0.1, "Learning how items are rated")
        opinions = _item_features(data, residuals, factors, _OPINION_SHRINKAGE)
        report(0.55, "Learning who rates what")
        audience = _item_features(data, np.ones(1, np.float32), factors, _AUDIENCE_SHRINKAGE)
        popularity = np.log1p(counts)
        features = {
            "opinions": opinions,
            "audience": audience,
            "bias": item_bias / (centred.data.std() if centred.data.any() else 1),
            "popularity": popularity - popularity @ counts / max(centred.nnz, 1),
            "one": np.ones(len(counts)),
        }
        weighted = [_FEATURE_WEIGHTS[kind] * values for kind, values in features.items()]
        self._features = np.column_stack(weighted).astype(np.float32)
        self._baseline = mean + item_bias.astype(float)
        self._regularization = regularization

    def score(self, people: Sequence[Person]) -> Scores:
        values = self._baseline + (self._features @ self._tastes(people).T).T
        np.clip(values, *self.data.scale, out=values)
        rated = stack(people, len(self.data.items))
        fallback = (np.diff(rated.indptr) == 0)[:, None] | (self.data.item_counts == 0)
        cells = flat_positions(rated)
        values.put(cells, rated.data)
        fallback.put(cells, False)
        return Scores(values, fallback)

    def _score_cells(self, people: Sequence[Person], rows: np.ndarray, items: np.ndarray) -> Scores:
        shifts = np.einsum("ij,ij->i", self._features[items], self._tastes(people)[rows])
        values = np.clip(self._baseline[items] + shifts, *self.data.scale)
        rated = stack(people, len(self.data.items))
        ratings, is_rated = look_up(rated, rows, items)
        fallback = (np.diff(rated.indptr)[rows] == 0) | (self.data.item_counts[items] == 0)
        return Scores(np.where(is_rated, ratings, values), fallback & ~is_rated)

    def _rating_terms(self, person: Person, position: int) -> np.ndarray:
        """For an unrated item, they add up to its unclipped score less its baseline."""
        rated = person.item_positions
        if position in rated:
            return np.where(rated == position, person.ratings, 0)
        features = self._features[rated].astype(float)
        influence = features @ self._solve(features, self._features[position])
        return influence * (person.ratings - self._baseline[rated])

    def _tastes(self, people: Sequence[Person]) -> np.ndarray:
        """People × features: each one's ridge regression of their ratings less the baselines."""
        tastes = np.empty((len(people), self._features.shape[1]), np.float32)
        for taste, person in zip(tastes, people, strict=True):
            features = self._features[person.item_positions].astype(float)
            surprises = person.ratings - self._baseline[person.item_positions]
            taste[:] = self._solve(features, surprises @ features)
        return tastes

    def _solve(self, features: np.ndarray, vector: np.ndarray) -> np.ndarray:
        gram = features.T @ features
        gram.flat[:: len(gram) + 1] += self._regularization
        return np.linalg.solve(gram, vector)


def _item_biases(centred: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Each item's bias, and what is left of each rating without its user's and its item's."""
    items, n_items = centred.indices, centred.shape[1]
    counts = np.bincount(items, minlength=n_items)
    shrinkage = _ITEM_CAUTION * _variance_ratio(centred.data, items, counts)
    item_bias = np.zeros(n_items, np.float32)
    for _ in range(_BIAS_ROUNDS):
        user_bias = row_means(
            with_data(centred, centred.data - item_bias[items]), 0, _USER_SHRINKAGE
        )
        rest = centred.data - repeat_rows(centred, user_bias.astype(np.float32))
        item_bias[:] = np.bincount(items, rest, n_items) / (counts + shrinkage)
    return item_bias, rest - item_bias[items]


def _variance_ratio(centred: np.ndarray, items: np.ndarray, counts: np.ndarray) -> float:
    """The variance of ratings within an item over that between items, by one-way ANOVA.

    So where raters agree, as on a club's small sheet, a few ratings are believed.
    """
    n_ratings, n_items = len(centred), np.count_nonzero(counts)
    if not 1 < n_items < n_ratings:
        return 1.0
    between = (np.bincount(items, centred, len(counts)) ** 2 / np.maximum(counts, 1)).sum()
    within = (np.square(centred).sum(dtype=float) - between) / (n_ratings - n_items)
    effective_count = n_ratings - np.square(counts).sum() / n_ratings
    of_items = (between - (n_items - 1) * within) / effective_count
    return float(np.clip(within / of_items, 1e-3, n_ratings)) if of_items > 0 else n_ratings


def _item_features(data: Dataset, values: np.ndarray, count: int, shrinkage: float) -> np.ndarray:
    """The main directions of a table of `values`, with heavy users and thin items played down."""
    cells = data.observed
    damping = (data.user_counts + _COUNT_SMOOTHING).astype(np.float32) ** -_USER_DAMPING
    values = values * repeat_rows(cells, damping)
    squares = np.bincount(cells.indices, values**2, cells.shape[1])
    lengths = np.sqrt(squares + shrinkage * (squares.sum() / max(cells.nnz, 1) or 1))
    table = with_data(cells, values / lengths.astype(np.float32)[cells.indices])
    singular_values, directions = randomized_svd(table, count)
    return directions * singular_values
