"""What user-based methods share: a person's mean, moved by how far like-minded users moved."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine._sparse import batches, row_means, top_per_row
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors.model import Model, Scores, mean_rating, stack

Neighbours = Annotated[
    int, Parameter("Neighbours", "Listen only to this many most similar users. 0 is all.", 0, 500)
]


Items = np.ndarray | slice
"""Item positions."""

_PEOPLE_AT_ONCE = 32
"""When single cells are asked for, a batch is scored on every item that any of them is asked."""


class Terms(NamedTuple):
    """One prediction, term by term: it is `mean` plus the sum of `neighbours["term"]`, clipped.

    `neighbours` has a row for each user who counts, by id: their `similarity` to the person, the
    `item` whose `rating` they lend, their own `mean`, and the `term` that results.
    """

    mean: float
    neighbours: pd.DataFrame


class Neighbourhood(Model):
    """r̄_u + Σ_v sim(u, v)·(r_v − r̄_v) / Σ_v |sim(u, v)|, kept within the rating scale."""

    def __init__(self, data: Dataset, ratings: sparse.csr_array, neighbours: int) -> None:
        super().__init__(data)
        self._most_neighbours = neighbours
        self._overall_mean = mean_rating(data)
        self._means = row_means(ratings, self._overall_mean)
        self._by_item = ratings.T.tocsr()

    @abstractmethod
    def similarities(self, people: Sequence[Person]) -> np.ndarray:
        """People × all users of the data set."""

    @abstractmethod
    def _split_by_rating(self, person: Person, pulls: np.ndarray) -> np.ndarray:
        """Σ_v pulls_v·sim(person, v), split by the person's rating that each term involves."""

    @abstractmethod
    def _shifts(self, weights: np.ndarray, items: Items) -> tuple[np.ndarray, np.ndarray]:
        """The fraction's numerator and denominator, people × `items`, from people × users."""

    @abstractmethod
    def _neighbours_for(self, item: int) -> tuple[np.ndarray, np.ndarray]:
        """The users who count for an item, and the cell of `_by_item` that each lends, or -1."""

    def score(self, people: Sequence[Person]) -> Scores:
        n_users, n_items = self.data.observed.shape
        values = np.empty((len(people), n_items))
        fallback = np.empty(values.shape, dtype=bool)
        for part in batches(np.full(len(people), n_users + n_items)):
            values[part], fallback[part] = self._score(people[part], slice(None))
        return Scores(values, fallback)

    def terms(self, person: Person, item: str) -> Terms:
        """Write out one prediction, with a term for each neighbour.

        Parameters
        ----------
        person : Person
        item : str
            An item id.

        Returns
        -------
        Terms
            The person's `mean` rating, and a table of the `neighbours`.

        Raises
        ------
        InputError
            If the item is unknown.

        Examples
        --------
        >>> import engine
        >>> data = engine.load("classroom")
        >>> list(engine.fit(data, "pearson-cf").terms(data.person("u1"), "Rambo").neighbours)
        ['similarity', 'item', 'rating', 'mean', 'term']
        """
        users, cells = self._neighbours_for(int(self.data.positions([item])[0]))
        weights = self._weights([person])[0, users]
        total = np.abs(weights).sum()
        heard = (weights != 0) & (cells >= 0)
        users, cells, weights = users[heard], cells[heard], weights[heard]
        ratings, means = self._by_item.data[cells], self._means[users]
        columns = {
            "similarity": weights,
            "item": self.data.items[np.searchsorted(self._by_item.indptr, cells, "right") - 1],
            "rating": ratings,
            "mean": means,
            "term": weights * (ratings - means) / total,
        }
        mean = float(self._own_means([person])[0])
        return Terms(mean, pd.DataFrame(columns, index=self.data.users[users]))

    def _score(self, people: Sequence[Person], items: Items) -> Scores:
        totals, weights = self._shifts(self._weights(people), items)
        shifts = np.divide(totals, weights, out=np.zeros(weights.shape), where=weights != 0)
        values = np.clip(self._own_means(people)[:, None] + shifts, *self.data.scale)
        return Scores(values, weights == 0)

    def _score_cells(self, people: Sequence[Person], rows: np.ndarray, items: np.ndarray) -> Scores:
        values, fallback = np.empty(len(items)), np.empty(len(items), dtype=bool)
        for part in batches(np.ones(len(people), int), _PEOPLE_AT_ONCE):
            own = slice(*np.searchsorted(rows, [part.start, part.stop]))
            asked, columns = np.unique(items[own], return_inverse=True)
            scores, cells = self._score(people[part], asked), (rows[own] - part.start, columns)
            values[own], fallback[own] = scores.values[cells], scores.fallback[cells]
        return Scores(values, fallback)

    def _rating_terms(self, person: Person, position: int) -> np.ndarray:
        """A rating acts by making other users count. Together: the score less the person's mean."""
        neighbours = self.terms(person, self.data.items[position]).neighbours
        pulls = np.zeros(len(self.data.users))
        rows = self.data.users.get_indexer(neighbours.index)
        pulls[rows] = neighbours["term"] / neighbours["similarity"]
        return self._split_by_rating(person, pulls)

    def _own_means(self, people: Sequence[Person]) -> np.ndarray:
        return row_means(stack(people, len(self.data.items)), self._overall_mean)

    def _weights(self, people: Sequence[Person]) -> np.ndarray:
        weights = self.similarities(people)
        for own, person in zip(weights, people, strict=True):
            if person.row is not None:
                own[person.row] = 0
        if not self._most_neighbours:
            return weights
        return top_per_row(weights, self._most_neighbours).toarray()
