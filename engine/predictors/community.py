"""The temporal paper's Eq. 1: a weighted mean of your ratings of the items most like this one."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from engine import progress
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.network import timeline
from engine.network.links import scramble
from engine.network.trust import Trust, trusts
from engine.predictors.histories import mean_rating, refill, row_means, spread
from engine.predictors.model import PREDICTORS, Model, Scores

MOST_ITEMS, MOST_USERS = 4_000, 12_000
_PRIOR_RATINGS, _DAMPING, _FLOOR = 5, 0.03, 0.001
_AT_ONCE = 1_000

Form = Annotated[
    str,
    Parameter(
        "Form",
        "Centred averages how far ratings stray from the expected; literal is Eq. 1 as printed.",
        choices=("centred", "literal"),
    ),
]
TrustLimit = Annotated[
    int, Parameter("Trust limit", "The longest path to a trusted item; 0 is any length.", 0, 10)
]
Outside = Annotated[
    float, Parameter("Outsiders' weight", "What untrusted items count for; 0 in the paper.", 0, 1)
]

_SOURCE, _FAMILY = "The temporal paper (MECS, 2018), Eq. 1", "The temporal paper"
_FORMULA = r"\hat r_{ui} = b_{ui} + \frac{\sum_j w_{ij}\,(r_{uj} - b_{uj})}{\sum_j w_{ij}},\quad "


class _Sums(NamedTuple):
    """For each item: Σ w·value and Σ w, and whether the method itself had anything to go on."""

    weighted: np.ndarray
    weights: np.ndarray
    supported: np.ndarray


@PREDICTORS.register(
    "item-cf",
    label="Similar items",
    summary="Judges an item by your ratings of the items whose ratings correlate with it.",
    formula=_FORMULA + r"w_{ij} = \max(s_{ij}, 0)^2",
    source=_SOURCE,
    family=_FAMILY,
)
class ItemCF(Model):
    """Keeps a person's own ratings. Falls back on the user's and the item's usual rating."""

    def __init__(self, data: Dataset, *, form: Form = "centred") -> None:
        super().__init__(data)
        self._literal = form == "literal"
        self._expected = _item_baselines(data)
        counts = data.item_counts
        eligible = np.flatnonzero(counts > 1)
        most_rated = eligible[np.argsort(-counts[eligible], kind="stable")[:MOST_ITEMS]]
        self._shortlist = np.sort(most_rated)
        self._places = np.full(len(counts), -1)
        self._places[self._shortlist] = np.arange(len(most_rated))
        if len(eligible) > MOST_ITEMS:
            self.notes.append(
                f"Correlations cover a shortlist of the {MOST_ITEMS:,} most popular {data.noun}s."
            )
        if len(data.users) > MOST_USERS:
            self.notes.append(f"Correlations come from a sample of {MOST_USERS:,} users.")
        similarity = np.maximum(_correlations(data, self._shortlist, self._expected), 0)
        self._weights = similarity if self._literal else np.square(similarity)

    def score(self, people: Sequence[Person]) -> Scores:
        """People × items."""
        shape = len(people), len(self.data.items)
        scores = Scores(np.empty(shape, np.float32), np.empty(shape, bool))
        for row, person in enumerate(people):
            lean, values = self._values(person)
            weighted, weights, supported = self._sums(person, values)
            mean = weighted / self._denominator(weights)
            usual = self._expected + lean
            guess = np.where(weights > 0, mean, usual) if self._literal else usual + mean
            scores.values[row], scores.fallback[row] = np.clip(guess, *self.data.scale), ~supported
            scores.values[row, person.items] = person.ratings
            scores.fallback[row, person.items] = False
        return scores

    def contributions(self, person: Person, item: int) -> np.ndarray:
        """Each rating's term of the weighted mean."""
        weights = self._pair_weights(person, item)
        return weights * self._values(person)[1] / self._denominator(weights.sum())

    def _values(self, person: Person) -> tuple[float, np.ndarray]:
        """How far the person rates above the usual, and the values to be averaged."""
        above = person.ratings - self._expected[person.items]
        lean = above.sum() / (len(above) + _PRIOR_RATINGS)
        return lean, (person.ratings if self._literal else above - lean).astype(np.float32)

    def _denominator(self, weights: np.ndarray) -> np.ndarray:
        return weights + (1e-20 if self._literal else _DAMPING)

    def _sums(self, person: Person, values: np.ndarray) -> _Sums:
        places = self._places[person.items]
        known = places >= 0
        sums = np.zeros((2, len(self._places)), np.float32)
        sums[:, self._shortlist] = _with_ones(values[known]) @ self._weights[places[known]]
        return _Sums(sums[0], sums[1], sums[1] > 0)

    def _pair_weights(self, person: Person, item: int) -> np.ndarray:
        places, weights = self._places[person.items], np.zeros(len(person.items))
        if self._places[item] >= 0:
            weights[places >= 0] = self._weights[self._places[item], places[places >= 0]]
        return weights


@PREDICTORS.register(
    "static-community",
    label="Item communities",
    summary="Like Similar items, but listens most to the item's own community in the network.",
    formula=_FORMULA + r"w_{ij} \text{ is larger where } c(i) = c(j)",
    source=_SOURCE,
    family=_FAMILY,
)
class StaticCommunity(ItemCF):
    """A score is a fallback when the person rated nothing that the item trusts."""

    _static = True

    def __init__(
        self,
        data: Dataset,
        *,
        form: Form = "centred",
        trust_limit: TrustLimit = 3,
        outside: Outside = 0.4,
    ) -> None:
        super().__init__(data, form=form)
        network = timeline(data, static=self._static)
        self.notes += network.notes
        snapshots = [snapshot for snapshot in network if len(snapshot.items)] or [network[-1]]
        self._outside = outside
        self._trusts = trusts(data, snapshots, trust_limit, self._shortlist, self._weights)
        middles = [s.start + (s.end - s.start) / 2 for s in snapshots if s.start and s.end]
        times = np.array(middles, dtype="M8[ms]")
        self._borders = times[:-1] + np.diff(times) // 2

    def _by_snapshot(self, person: Person) -> list[tuple[Trust, np.ndarray]]:
        """The person's ratings by the snapshot nearest in time; undated ones go to the last."""
        steps = np.full(len(person.items), len(self._borders))
        if person.times is not None:
            steps = np.searchsorted(self._borders, person.times)
        parts = []
        for step in np.unique(steps):
            own = np.flatnonzero(steps == step)
            starts = range(0, len(own), _AT_ONCE)
            parts += [(self._trusts[step], own[start : start + _AT_ONCE]) for start in starts]
        return parts

    def _sums(self, person: Person, values: np.ndarray) -> _Sums:
        sums = np.zeros((2, len(self._places)), np.float32)
        supported = np.zeros(len(self._places), bool)
        for trust, own in self._by_snapshot(person):
            trusted, terms = trust.nodes_trusted_by(person.items[own]), _with_ones(values[own])
            plain = (terms @ trusted).take(trust.anchors, axis=1)
            sums += _FLOOR * plain
            supported |= plain[1] > 0
            places = self._places[person.items[own]]
            known = places >= 0
            weights = self._weights[places[known]]
            sums[:, self._shortlist] += self._outside * (terms[:, known] @ weights)
            weights *= trusted[known].take(trust.anchors[self._shortlist], axis=1)
            sums[:, self._shortlist] += (1 - self._outside) * (terms[:, known] @ weights)
        return _Sums(sums[0], sums[1], supported)

    def _pair_weights(self, person: Person, item: int) -> np.ndarray:
        trusted = np.zeros(len(person.items), bool)
        for trust, own in self._by_snapshot(person):
            trusted[own] = trust.nodes_trusted_by(person.items[own])[:, trust.anchors[item]]
        weights = super()._pair_weights(person, item)
        return np.where(trusted, weights + _FLOOR, self._outside * weights)


@PREDICTORS.register(
    "temporal-community",
    label="Item communities over time",
    summary="Like Item communities, with the communities as they were when you gave each rating.",
    formula=_FORMULA + r"w_{ij} \text{ is larger where } c_{t_{uj}}(i) = c_{t_{uj}}(j)",
    source=_SOURCE,
    family=_FAMILY,
)
class TemporalCommunity(StaticCommunity):
    """Judges each rating in the snapshot of its own time."""

    _static = False


def _with_ones(values: np.ndarray) -> np.ndarray:
    return np.array([values, np.ones_like(values)])


def _item_baselines(data: Dataset) -> np.ndarray:
    """Each item's usual rating from an average user, pulled towards the overall mean."""
    matrix, mean = data.matrix, mean_rating(data)
    leans = np.zeros(len(data.users), np.float32)
    for _ in range(3):
        totals = np.bincount(matrix.indices, matrix.data - leans[data.rows], len(data.items))
        usual = (totals + _PRIOR_RATINGS * mean) / (data.item_counts + _PRIOR_RATINGS)
        usual = usual.astype(np.float32)
        above = refill(matrix, matrix.data - usual[matrix.indices])
        leans = row_means(above, 0, _PRIOR_RATINGS).astype(np.float32)
    return usual


def _correlations(data: Dataset, items: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Pearson's r between items, of what the user's and the item's usual ratings leave over.

    A missing rating leaves nothing over, which shrinks a correlation that rests on few users.
    """
    users = np.sort(np.argsort(scramble(np.arange(len(data.users))))[:MOST_USERS])
    products = np.zeros((len(items), len(items)), np.float32)
    for start in range(0, len(users), 2 * _AT_ONCE):
        progress.report(start / len(users), "Correlating items")
        block = data.matrix[users[start : start + 2 * _AT_ONCE]]
        block = refill(block, block.data - expected[block.indices])
        block.data -= spread(block, row_means(block, 0, _PRIOR_RATINGS))
        dense = block[:, items].toarray()
        products += dense.T @ dense
    lengths = np.sqrt(products.diagonal()) + np.float32(1e-3 * data.scale.span)
    products /= lengths
    products /= lengths[:, None]
    np.fill_diagonal(products, 0)
    return products
