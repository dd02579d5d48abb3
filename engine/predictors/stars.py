"""The most accurate rating predictor: a small regression for each person, on item features."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy import sparse

from engine._sparse import repeat_rows, row_means, with_data
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors.model import PREDICTORS, Model, Scores, mean_rating
from engine.progress import report

_USER_SHRINKAGE, _ITEM_SHRINKAGE = 25, 8
_POWER_STEPS = 4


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
    """An item's features say how it is rated, who rates it, and how good and how known it is."""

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
        ratings, counts = data.matrix, data.item_counts
        mean, columns = mean_rating(data), ratings.indices
        centred = ratings.data - np.float32(mean)
        item_bias = np.zeros(len(counts), np.float32)
        for _ in range(4):
            user_bias = row_means(
                with_data(ratings, centred - item_bias[columns]), 0, _USER_SHRINKAGE
            )
            rest = centred - repeat_rows(ratings, user_bias.astype(np.float32))
            item_bias[:] = np.bincount(columns, rest, len(counts)) / (counts + _ITEM_SHRINKAGE)
        report(0.1, "Learning how items are rated")
        opinions = _item_features(data, rest - item_bias[columns], factors, shrinkage=240)
        report(0.55, "Learning who rates what")
        audiences = _item_features(data, np.ones(1, np.float32), factors, shrinkage=10)
        fame = np.log1p(counts)
        fame -= fame @ counts / max(ratings.nnz, 1)
        quality = item_bias / (centred.std() if centred.any() else 1)
        generosity = np.ones(len(counts))
        features = [opinions, 1.4 * audiences, 0.35 * quality, 0.2 * fame, 0.55 * generosity]
        self._features = np.column_stack(features).astype(np.float32)
        self._baseline = mean + item_bias.astype(float)
        self._regularization = regularization

    def score(self, people: Sequence[Person]) -> Scores:
        tastes = np.array([self._taste(p.items, p.ratings) for p in people], dtype=np.float32)
        values = self._baseline + (self._features @ tastes.T).T
        unknown = np.array([len(person.items) == 0 for person in people])
        fallback = unknown[:, None] | (self.data.item_counts == 0)
        return Scores(np.clip(values, *self.data.scale), fallback)

    def score_pairs(self, users: np.ndarray, items: np.ndarray) -> Scores:
        data, values = self.data, self._baseline[items]
        order = np.argsort(users, kind="stable")
        rows, starts = np.unique(users[order], return_index=True)
        ratings = data.matrix
        for row, pairs in zip(rows, np.split(order, starts)[1:], strict=True):
            own = slice(ratings.indptr[row], ratings.indptr[row + 1])
            taste = self._taste(ratings.indices[own], ratings.data[own])
            values[pairs] += self._features[items[pairs]] @ taste
        fallback = (data.user_counts[users] == 0) | (data.item_counts[items] == 0)
        return Scores(np.clip(values, *data.scale), fallback)

    def _rating_terms(self, person: Person, item: int) -> np.ndarray:
        """They add up to the score, before clipping, less that of someone with no ratings."""
        rated = self._features[person.items].astype(float)
        influence = rated @ self._solve(rated, self._features[item])
        return influence * (person.ratings - self._baseline[person.items])

    def _taste(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        rated = self._features[items].astype(float)
        return self._solve(rated, (ratings - self._baseline[items]) @ rated)

    def _solve(self, rated: np.ndarray, vector: np.ndarray) -> np.ndarray:
        gram = rated.T @ rated
        gram.flat[:: len(gram) + 1] += self._regularization
        return np.linalg.solve(gram, vector)


def _item_features(data: Dataset, values: np.ndarray, count: int, shrinkage: float) -> np.ndarray:
    """The main directions of a table of `values`, with heavy users and thin items played down."""
    cells = data.observed
    values = values * repeat_rows(
        cells, (data.user_counts + np.float32(5)).astype(np.float32) ** -0.4
    )
    squares = np.bincount(cells.indices, values**2, cells.shape[1])
    lengths = np.sqrt(squares + shrinkage * (squares.sum() / max(cells.nnz, 1) or 1))
    return _main_directions(
        with_data(cells, values / lengths.astype(np.float32)[cells.indices]), count
    )


def _main_directions(table: sparse.csr_array, count: int) -> np.ndarray:
    """Each column's coordinates in the top singular subspace, by seeded subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((table.shape[0], count), dtype=np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(table @ (table.T @ basis)).Q
    return table.T @ basis
