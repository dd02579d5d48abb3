"""The baseline that knows nothing about the person."""

from collections.abc import Sequence

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.predictors.model import PREDICTORS, Model, Scores


@PREDICTORS.register(
    "popular",
    label="Most popular",
    summary="The same list for everyone: whatever the most people have rated.",
    formula=r"s_i = \sqrt{n_i / \max_j n_j}",
    source="Cremonesi, Koren and Turrin 2010",
    family="Baselines",
    traits=["impersonal"],
)
class Popular(Model):
    """Scores an item by how many users rated it."""

    predicts_ratings = False

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self._scores = np.sqrt(data.item_counts / max(data.item_counts.max(), 1))

    def score(self, people: Sequence[Person]) -> Scores:
        values = np.tile(self._scores, (len(people), 1))
        return Scores(values, np.zeros(values.shape, dtype=bool))

    def score_pairs(self, users: np.ndarray, items: np.ndarray) -> Scores:
        return Scores(self._scores[items], np.zeros(len(items), dtype=bool))
