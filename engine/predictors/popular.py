"""The baseline that knows nothing about the person."""

from collections.abc import Sequence

import numpy as np

from engine._sparse import look_up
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

    def _score_cells(self, people: Sequence[Person], rows: np.ndarray, items: np.ndarray) -> Scores:
        counts, ranked = self.data.item_counts, self.data.most_rated()
        tops = np.ones(len(people))
        for row, person in enumerate(people):
            # Someone with n ratings has left out one of the n + 1 most rated items.
            unrated = np.setdiff1d(ranked[: len(person.ratings) + 1], person.item_positions)
            tops[row] = counts[unrated].max(initial=1)
        ratings, is_rated = look_up(stack(people, len(counts)), rows, items)
        values = np.where(is_rated, self.as_scores(ratings), counts[items] / tops[rows])
        return Scores(values, np.zeros(len(values), dtype=bool))
