"""The default predictor."""

from collections.abc import Sequence

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.predictors.histories import refill, stack
from engine.predictors.model import PREDICTORS, Model, Scores


@PREDICTORS.register(
    "match",
    label="Taste match",
    summary="How likely each person is to pick an item and enjoy it, from 0 to 1.",
    source="Steck 2019",
    family="Ranking",
)
class Match(Model):
    """EASE in its dual form."""

    predicts_ratings = False

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self._x = refill(data.matrix, self._weights(data.matrix.data))
        gram = (self._x @ self._x.T).toarray()
        self._inverse = np.linalg.inv(gram + 200 * np.eye(len(gram)))

    def _weights(self, ratings: np.ndarray) -> np.ndarray:
        return 1 - (self.data.scale.high - ratings) / self.data.scale.span

    def score(self, people: Sequence[Person]) -> Scores:
        rows = stack(people, len(self.data.items))
        weights = refill(rows, self._weights(rows.data)).toarray()
        raw = np.maximum(self._x.T @ (self._inverse @ (self._x @ weights.T)), 0).T
        values = np.sqrt(raw / np.maximum(raw.max(axis=1, keepdims=True), 1e-12))
        return Scores(values, np.zeros(values.shape, dtype=bool))

    def contributions(self, person: Person, item: int) -> np.ndarray:
        column = self._x.T @ (self._inverse @ self._x[:, [item]].toarray()[:, 0])
        return column[person.items] * self._weights(person.ratings)
