"""What user-based methods share: a person's mean, moved by how far like-minded users moved."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors.histories import batches, mean_rating, row_means, stack, strongest
from engine.predictors.model import Model, Scores

Neighbours = Annotated[
    int, Parameter("Neighbours", "Listen only to this many most similar users. 0 is all.", 0, 500)
]

_CELLS_AT_ONCE = 1_000_000


class Working(NamedTuple):
    """One prediction, term by term: it is `mean` plus the sum of `terms["term"]`, then clipped.

    `terms` has a row for each user who has a say, by id: their `similarity` to the person, the
    `item` whose `rating` they lend, their own `mean`, and the `term` that results.
    """

    mean: float
    terms: pd.DataFrame


class Neighbourhood(Model):
    """r̄_u + Σ_v sim(u, v)·(r_v − r̄_v) / Σ_v |sim(u, v)|, kept within the rating scale."""

    def __init__(self, data: Dataset, neighbours: int) -> None:
        super().__init__(data)
        self._neighbours = neighbours
        self._overall_mean = mean_rating(data)
        self._means = row_means(data.matrix, self._overall_mean)
        self._by_item = data.matrix.T.tocsr()

    @abstractmethod
    def similarities(self, people: Sequence[Person]) -> np.ndarray:
        """People × all users of the data set."""

    @abstractmethod
    def _traced(self, person: Person, pulls: np.ndarray) -> np.ndarray:
        """Σ_v pulls_v·sim(person, v), split by the person's rating that each term involves."""

    @abstractmethod
    def _shifts(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The fraction's numerator and denominator, people × items, from people × users."""

    @abstractmethod
    def _voices(self, item: int) -> tuple[np.ndarray, np.ndarray]:
        """The users who count for an item, and the cell of `_by_item` that each lends, or -1."""

    def score(self, people: Sequence[Person]) -> Scores:
        n_users, n_items = self.data.observed.shape
        shifts = np.zeros((len(people), n_items))
        fallback = np.empty(shifts.shape, dtype=bool)
        for part in batches(np.full(len(people), n_users + n_items), _CELLS_AT_ONCE):
            totals, weights = self._shifts(self._weights(people[part]))
            fallback[part] = weights == 0
            np.divide(totals, weights, out=shifts[part], where=~fallback[part])
        return Scores(
            np.clip(self._own_means(people)[:, None] + shifts, *self.data.scale), fallback
        )

    def contributions(self, person: Person, item: int) -> np.ndarray:
        """What each rating adds by making other users count. Together: score less own mean."""
        terms = self.working(person, item).terms
        pulls = np.zeros(len(self.data.users))
        pulls[self.data.users.get_indexer(terms.index)] = terms["term"] / terms["similarity"]
        return self._traced(person, pulls)

    def working(self, person: Person, item: int) -> Working:
        """The terms behind one score."""
        users, cells = self._voices(item)
        weights = self._weights([person])[0, users]
        total = np.abs(weights).sum()
        heard = (weights != 0) & (cells >= 0)
        users, cells, weights = users[heard], cells[heard], weights[heard]
        ratings, means = self._by_item.data[cells], self._means[users]
        terms = {
            "similarity": weights,
            "item": self.data.items[np.searchsorted(self._by_item.indptr, cells, "right") - 1],
            "rating": ratings,
            "mean": means,
            "term": weights * (ratings - means) / total,
        }
        mean = float(self._own_means([person])[0])
        return Working(mean, pd.DataFrame(terms, index=self.data.users[users]))

    def _own_means(self, people: Sequence[Person]) -> np.ndarray:
        return row_means(stack(people, len(self.data.items)), self._overall_mean)

    def _weights(self, people: Sequence[Person]) -> np.ndarray:
        weights = self.similarities(people)
        for own, person in zip(weights, people, strict=True):
            if person.row is not None:
                own[person.row] = 0
        return strongest(weights, self._neighbours).toarray() if self._neighbours else weights
