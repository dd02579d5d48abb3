"""The temporal paper's Eq. 1: a weighted mean of your ratings of the items most like this one."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from engine import progress
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.errors import InputError
from engine.methods import Parameter
from engine.network import Snapshot, Timeline, timeline
from engine.network.correlation import correlations
from engine.network.links import scramble
from engine.network.trust import trust
from engine.predictors.histories import mean_rating, refill, row_means, spread
from engine.predictors.model import PREDICTORS, Model, Scores

MOST_ITEMS, MOST_USERS = 4_000, 12_000
_PRIOR_RATINGS, _DAMPING, _FLOOR = 5, 0.04, 0.003
_USERS_AT_ONCE = 2_000

Form = Annotated[
    str,
    Parameter(
        "Form",
        "Centred averages how far ratings stray from the usual; literal, the ratings themselves.",
        choices=("centred", "literal"),
    ),
]
_TRUST_LIMIT, _OUTSIDE = 3, 0.3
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
        most_rated = data.most_rated(min(len(eligible), MOST_ITEMS))
        self._shortlist = np.sort(most_rated)
        self._places = np.full(len(counts), -1)
        self._places[self._shortlist] = np.arange(len(most_rated))
        if len(eligible) > MOST_ITEMS:
            self.notes.append(
                f"Correlations cover a shortlist of the {MOST_ITEMS:,} most popular {data.noun}s."
            )
        if len(data.users) > MOST_USERS:
            self.notes.append(f"Correlations come from a sample of {MOST_USERS:,} users.")
        users = np.sort(np.argsort(scramble(np.arange(len(data.users))))[:MOST_USERS])
        if self._literal:
            similarity = correlations(data.matrix[users][:, self._shortlist]).astype(np.float32)
        else:
            similarity = _correlations(data, users, self._shortlist, self._expected)
        np.fill_diagonal(similarity, 0)
        self._weights = np.maximum(similarity, 0) ** (1 if self._literal else 2)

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
    """A score is a fallback when the person rated nothing that the item trusts.

    `network` is a snapshot to use in place of the default network of all the data.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        form: Form = "centred",
        trust_limit: TrustLimit = _TRUST_LIMIT,
        outside: Outside = _OUTSIDE,
        network: Snapshot | None = None,
    ) -> None:
        super().__init__(data, form=form)
        self._floor = 0 if self._literal else _FLOOR
        snapshots = self._snapshots() if network is None else {_checked(network, data): 1.0}
        self._trust = trust(data, snapshots, trust_limit, self._shortlist, self._weights)
        self._weights *= (
            outside + (1 - outside) * self._trust.rows(self._places[self._shortlist])[:, :-1]
        )

    def _snapshots(self) -> dict[Snapshot, float]:
        """The snapshots to listen to, with their weights."""
        return {self._timeline(static=True)[0]: 1.0}

    def _timeline(self, static: bool) -> Timeline:
        found = timeline(self.data, rule="paper", static=static)
        self.notes = list(dict.fromkeys(self.notes + found.notes))
        return found

    def _sums(self, person: Person, values: np.ndarray) -> _Sums:
        """Trust counts for a little by itself, which is all that a cold item has to go on."""
        weighted, weights, _ = super()._sums(person, values)
        stand_ins = self._trust.stand_ins
        places, which = np.unique(stand_ins[person.items], return_inverse=True)
        terms = np.array([np.bincount(which, values), np.bincount(which)], np.float32)
        total, trusted = (terms @ self._trust.rows(places)).take(stand_ins, axis=1)
        weights += self._floor * trusted
        return _Sums(weighted + self._floor * total, weights, (trusted > 0) & (weights > 0))

    def _pair_weights(self, person: Person, item: int) -> np.ndarray:
        stand_ins = self._trust.stand_ins
        trusted = self._trust.rows(stand_ins[item])[stand_ins[person.items]]
        return super()._pair_weights(person, item) + self._floor * trusted


@PREDICTORS.register(
    "temporal-community",
    label="Item communities over time",
    summary="Like Item communities, but listens most to items that stayed together over time.",
    formula=_FORMULA
    + r"w_{ij} \text{ grows with the share of times } t \text{ with } c_t(i) = c_t(j)",
    source=_SOURCE,
    family=_FAMILY,
)
class TemporalCommunity(StaticCommunity):
    """Pools the snapshots of the default timeline, since any one of them is noisy."""

    def __init__(
        self,
        data: Dataset,
        *,
        form: Form = "centred",
        trust_limit: TrustLimit = _TRUST_LIMIT,
        outside: Outside = _OUTSIDE,
        memory: Annotated[
            float,
            Parameter(
                "Memory", "What a snapshot counts for beside the next; 0 in the paper.", 0, 1
            ),
        ] = 1.0,
        all_time: Annotated[
            float,
            Parameter(
                "All-time share", "The say of the network of all time; 0 in the paper.", 0, 1
            ),
        ] = 0.3,
    ) -> None:
        self._memory, self._all_time = memory, all_time
        super().__init__(data, form=form, trust_limit=trust_limit, outside=outside)

    def _snapshots(self) -> dict[Snapshot, float]:
        network = self._timeline(static=False)
        linked = [snapshot for snapshot in network if len(snapshot.item_positions)]
        if network.static:
            return {network[0]: 1.0}
        weights = float(self._memory) ** np.arange(len(linked))[::-1]
        weights *= (1 - self._all_time) / max(weights.sum(), 1)
        lasting = dict.fromkeys(super()._snapshots(), self._all_time) if self._all_time else {}
        return dict(zip(linked, weights.tolist(), strict=True)) | lasting


def _checked(network: object, data: Dataset) -> Snapshot:
    if not isinstance(network, Snapshot) or not network.ids.equals(data.items):
        raise InputError("network must be a snapshot from a timeline of the same items.")
    return network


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


def _correlations(
    data: Dataset, users: np.ndarray, items: np.ndarray, expected: np.ndarray
) -> np.ndarray:
    """Pearson's r between items, of what the user's and the item's usual ratings leave over.

    A missing rating leaves nothing over, which shrinks a correlation that rests on few users.
    """
    products = np.zeros((len(items), len(items)), np.float32)
    for start in range(0, len(users), _USERS_AT_ONCE):
        progress.report(start / len(users), "Correlating items")
        block = data.matrix[users[start : start + _USERS_AT_ONCE]]
        block = refill(block, block.data - expected[block.indices])
        block.data -= spread(block, row_means(block, 0, _PRIOR_RATINGS))
        dense = block[:, items].toarray()
        products += dense.T @ dense
    lengths = np.sqrt(products.diagonal()) + np.float32(1e-3 * data.scale.span)
    products /= lengths
    products /= lengths[:, None]
    return products
