"""Item-based collaborative filtering: the temporal paper's Eq. 1, with no communities."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from engine import progress
from engine._sparse import batches, repeat_rows, row_means, with_data
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.errors import InputError
from engine.methods import Parameter
from engine.network.correlation import correlations
from engine.network.links import scramble
from engine.predictors.model import PREDICTORS, Model, Scores, mean_rating

MOST_ITEMS = 4_000
"""The most rated items that are correlated: a table of 64 MB. The rest are scored as cold items."""
MOST_USERS = 12_000
"""Correlations from more users than this come from a sample of them, to bound the time."""

# These two were chosen on validation ratings from `films` and MovieLens 100K.
_PRIOR_RATINGS = 5
"""A user's or an item's bias is shrunk as if they also had this many average ratings."""
_DAMPING = 0.04
"""Added to Eq. 1's denominator, so that a few weak correlations move a score only a little."""

SOURCE, FAMILY = "Angadi, Gorripati and Varma 2018, Eq. 1", "The temporal paper"
FORMULA = r"\hat r_{ui} = b_{ui} + \frac{\sum_j w_{ij}\,(r_{uj} - b_{uj})}{\sum_j w_{ij}},\quad "
Form = Annotated[
    str,
    Parameter(
        "Form",
        "Centred averages how far ratings stray from the usual; literal, the ratings themselves.",
        choices=("centred", "literal"),
    ),
]


class Sums(NamedTuple):
    """For each item: Eq. 1's numerator and denominator, and whether it had anything to go on."""

    weighted: np.ndarray
    weights: np.ndarray
    supported: np.ndarray


class ItemCorrelations:
    """The weights of Eq. 1, which the three item-based predictors can share.

    `weights` is `shortlist` × `shortlist`. `places` holds every item's place in the shortlist, or
    -1. `baselines` holds each item's usual rating from an average user.
    """

    def __init__(self, data: Dataset, form: str) -> None:
        self.data, self.form = data, form
        self.baselines = _item_baselines(data)
        eligible = np.count_nonzero(data.item_counts > 1)
        self.shortlist = np.sort(data.most_rated(min(int(eligible), MOST_ITEMS)))
        self.places = np.full(len(data.items), -1)
        self.places[self.shortlist] = np.arange(len(self.shortlist))
        self.notes = []
        if eligible > MOST_ITEMS:
            self.notes.append(
                f"Correlations cover a shortlist of the {MOST_ITEMS:,} most popular {data.noun}s."
            )
        if len(data.users) > MOST_USERS:
            self.notes.append(f"Correlations come from a sample of {MOST_USERS:,} users.")

        users = np.sort(np.argsort(scramble(np.arange(len(data.users))))[:MOST_USERS])
        if form == "literal":
            weights = correlations(data.matrix[users][:, self.shortlist]).astype(np.float32)
        else:
            weights = _residual_correlations(data, users, self.shortlist, self.baselines)
        np.fill_diagonal(weights, 0)
        np.maximum(weights, 0, out=weights)  # mixed signs could bring the denominator to zero
        self.weights = weights if form == "literal" else np.square(weights, out=weights)


@PREDICTORS.register(
    "item-cf",
    label="Similar items",
    summary="Judges an item by your ratings of the items whose ratings correlate with it.",
    formula=FORMULA + r"w_{ij} = \max(s_{ij}, 0)^2",
    source=SOURCE,
    family=FAMILY,
)
class ItemCF(Model):
    """Item-based collaborative filtering: a weighted mean of the person's own ratings.

    An item that they rated keeps its rating. Where none of their items correlates with an item,
    the score falls back on the user's and the item's usual rating. `item_correlations` may be
    those of another item-based model of the same data and form, to save working them out again.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        form: Form = "centred",
        item_correlations: ItemCorrelations | None = None,
    ) -> None:
        super().__init__(data)
        found = item_correlations or ItemCorrelations(data, form)
        if not isinstance(found, ItemCorrelations) or (found.data, found.form) != (data, form):
            raise InputError("item_correlations must come from the same data and form.")
        self.notes = list(found.notes)
        self._literal = form == "literal"
        self._baselines, self._weights = found.baselines, found.weights
        self._shortlist, self._places = found.shortlist, found.places

    def score(self, people: Sequence[Person]) -> Scores:
        shape = len(people), len(self.data.items)
        scores = Scores(np.empty(shape, np.float32), np.empty(shape, bool))
        for row, person in enumerate(people):
            user_bias, values = self._values(person)
            usual = self._baselines + user_bias
            scores.values[row], scores.fallback[row] = self._mean(self._sums(person, values), usual)
            scores.values[row, person.item_positions] = person.ratings
            scores.fallback[row, person.item_positions] = False
        return scores

    def _score_cells(self, people: Sequence[Person], rows: np.ndarray, items: np.ndarray) -> Scores:
        weighted, weights, usual = np.empty((3, len(items)), np.float32)
        supported = np.empty(len(items), bool)
        edges = np.searchsorted(rows, np.arange(len(people) + 1))
        given = np.full(len(items), np.nan, np.float32)
        for row, person in enumerate(people):
            own = slice(edges[row], edges[row + 1])
            user_bias, values = self._values(person)
            pair_weights, supported[own] = self._pair_weights(person, items[own])
            weighted[own], weights[own] = pair_weights @ values, pair_weights.sum(axis=1)
            usual[own] = self._baselines[items[own]] + user_bias
            asked, rated = np.nonzero(items[own, None] == person.item_positions)
            given[own][asked] = person.ratings[rated]
        values, fallback = self._mean(Sums(weighted, weights, supported), usual)
        return Scores(np.where(np.isnan(given), values, given), fallback & np.isnan(given))

    def _rating_terms(self, person: Person, position: int) -> np.ndarray:
        weights = self._pair_weights(person, np.array([position]))[0][0]
        return weights * self._values(person)[1] / self._denominator(weights.sum())

    def _values(self, person: Person) -> tuple[float, np.ndarray]:
        """How far the person rates above the usual, and the values that Eq. 1 averages."""
        above = person.ratings - self._baselines[person.item_positions]
        user_bias = above.sum() / (len(above) + _PRIOR_RATINGS)
        values = person.ratings if self._literal else above - user_bias
        return user_bias, values.astype(np.float32)

    def _denominator(self, weights: np.ndarray) -> np.ndarray:
        return weights + (1e-20 if self._literal else _DAMPING)

    def _mean(self, sums: Sums, usual: np.ndarray) -> Scores:
        mean = sums.weighted / self._denominator(sums.weights)
        guess = np.where(sums.weights > 0, mean, usual) if self._literal else usual + mean
        return Scores(np.clip(guess, *self.data.scale), ~sums.supported)

    def _sums(self, person: Person, values: np.ndarray) -> Sums:
        """For every item at once, by whole rows of the table of weights."""
        places = self._places[person.item_positions]
        known = places >= 0
        terms = np.array([values[known], np.ones(known.sum())], np.float32)
        sums = np.zeros((2, len(self._places)), np.float32)
        sums[:, self._shortlist] = terms @ self._weights[places[known]]
        return Sums(sums[0], sums[1], sums[1] > 0)

    def _pair_weights(self, person: Person, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A few items × the person's items: Eq. 1's weights, and which of the few are supported."""
        targets, sources = self._places[items], self._places[person.item_positions]
        if len(self._shortlist):
            weights = self._weights[targets[:, None], sources]
            weights[targets < 0] = 0
            weights[:, sources < 0] = 0
        else:
            weights = np.zeros((len(targets), len(sources)), np.float32)
        return weights, weights.any(axis=1)


def _item_baselines(data: Dataset) -> np.ndarray:
    """Each item's usual rating from an average user, pulled towards the overall mean."""
    matrix, mean = data.matrix, mean_rating(data)
    user_biases = np.zeros(len(data.users), np.float32)
    for _ in range(3):  # items' and users' biases in turn; they barely move after that
        totals = np.bincount(matrix.indices, matrix.data - user_biases[data.rows], len(data.items))
        usual = (totals + _PRIOR_RATINGS * mean) / (data.item_counts + _PRIOR_RATINGS)
        usual = usual.astype(np.float32)
        above = with_data(matrix, matrix.data - usual[matrix.indices])
        user_biases = row_means(above, 0, _PRIOR_RATINGS).astype(np.float32)
    return usual


def _residual_correlations(
    data: Dataset, users: np.ndarray, items: np.ndarray, baselines: np.ndarray
) -> np.ndarray:
    """Pearson's r between items, of what the user's and the item's usual ratings leave over.

    A missing rating leaves nothing over, which shrinks a correlation that rests on few users.
    """
    ratings = data.matrix[users]
    residuals = with_data(ratings, ratings.data - baselines[ratings.indices])
    residuals.data -= repeat_rows(residuals, row_means(residuals, 0, _PRIOR_RATINGS))
    residuals = residuals[:, items]
    # The small term keeps an item whose ratings leave nothing over from dividing by zero.
    lengths = np.sqrt(residuals.power(2).sum(axis=0)) + np.float32(1e-3 * data.scale.span)
    residuals.data /= lengths[residuals.indices]
    products = np.zeros((len(items), len(items)), np.float32)
    for part in batches(np.full(len(users), len(items)), max(products.size, 1)):
        progress.report(part.start / len(users), "Correlating items")
        block = residuals[part].toarray()
        products += block.T @ block
    return products
