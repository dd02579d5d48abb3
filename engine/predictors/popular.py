"""The baseline that knows nothing about the person."""

from collections.abc import Sequence

import numpy as np

from engine.data.person import Person
from engine.predictors.model import PREDICTORS, Model, Scores, stack


@PREDICTORS.register(
    "popular",
    label="Most popular",
    summary="The same list for everyone: whatever the most people have rated.",
    formula=r"s_i = n_i / \max_{j \text{ unrated}} n_j",
    source="Cremonesi, Koren and Turrin 2010",
    family="Baselines",
    traits=["impersonal"],
)
class Popular(Model):
    """Scores an item by how many users rated it, as a share of the person's top unrated item.

    An item that the person rated goes by their rating.
    """

    predicts_ratings = False

    def score(self, people: Sequence[Person]) -> Scores:
        rated = stack(people, len(self.data.items)).tocoo()
        values = np.tile(self.data.item_counts.astype(np.float32), (len(people), 1))
        values[rated.coords] = 0
        values /= np.maximum(values.max(axis=1, keepdims=True), 1)
        values[rated.coords] = self.as_scores(rated.data)
        return Scores(values, np.zeros(values.shape, dtype=bool))
