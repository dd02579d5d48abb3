"""What the ranking predictors share: one score, as a share of the person's own top pick.

A history becomes weights, the weights become *evidence* for every item, and a `Link` turns evidence
into the chance that the person chooses the item and likes it.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse

from engine._sparse import flat_positions
from engine.data.dataset import Dataset, Kind
from engine.data.person import Person
from engine.guests.elicitation import asked_shares, is_askable
from engine.predictors.model import Model, Scores, stack, unit_ratings

_DISLIKE, _LOVE = -0.4, 1.15
_INTEREST = np.array([0, 0.25, 0.5, 0.75, 1]), np.array([_DISLIKE, 0.1, 0.7, 1, _LOVE])
"""Five even steps of a rating scale, and the interest that each shows. Choosing an item is most of
the signal, so a middling rating counts in favour. Searched on the film sample and MovieLens 100K,
where nDCG is flat near these values."""
_PLAYED_INTEREST = 0.8, 0.3
"""The interest in a person's least played item, and what their most played adds. Set by hand."""
_ASKED_CENTRING = 0.8
"""How much of a guest's mean answer is taken off each. On the same data, nDCG starts to fall past
this, and with much less, nearly all groups of guests get the same winner."""
_NO_EVIDENCE = np.float32(1e-7)
"""Less than this is rounding error."""
_SMOOTHING = np.float32(0.04)
"""Evidence fades to nothing over this share of the person's strongest, where it could be cut off at
zero, so that the items which they are unlikely to want still stand in an order."""


def interest(heights: np.ndarray, kind: Kind) -> np.ndarray:
    """What `unit_ratings` say of wanting more of the same: 1 for a like, under 0 for a dislike.

    Where ratings derive from plays or picks, every one is a sign of interest, except the very
    lowest, which only a person can give.
    """
    if kind == "ratings":
        return np.interp(heights, *_INTEREST).astype(np.float32)
    least, rise = _PLAYED_INTEREST
    return np.where(heights > 0, least + rise * heights, _DISLIKE).astype(np.float32)


class Link(NamedTuple):
    """From evidence e to the odds of a hit: `scale` · z² · (1 + `cubic` · z).

    Here z = e / top^`damping`, and top is the person's strongest evidence for an unrated item.
    `python -m benchmarks tuning` fits the three numbers to hidden ratings.
    """

    scale: float
    cubic: float
    damping: float

    def chance(self, evidence: np.ndarray, top: np.ndarray) -> np.ndarray:
        """The chance of a hit, from positive evidence and each row's strongest."""
        z = evidence * top**-self.damping
        odds = z * (self.scale * self.cubic)
        odds += self.scale
        odds *= np.square(z, out=z)
        odds /= np.add(odds, 1, out=z)
        return odds


def positive_part(evidence: np.ndarray, top: np.ndarray) -> np.ndarray:
    """A smooth `max(evidence, 0)`, which rises everywhere."""
    smooth = np.square(evidence)
    smooth += np.square(_SMOOTHING * top)
    np.sqrt(smooth, out=smooth)
    smooth += evidence
    smooth *= 0.5
    return smooth


class RankingModel(Model):
    """Scores an item by the chance of a hit, as a share of that for the person's top unrated item.

    An item that the person rated goes by their rating. Someone for whom no unrated item has any
    evidence scores 0 on all of them.
    """

    predicts_ratings = False
    link: ClassVar[Link]

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self._askable = is_askable(data)
        self._unrated = data.item_counts == 0

    @abstractmethod
    def evidence(self, people: Sequence[Person], weights: sparse.csr_array) -> np.ndarray:
        """A new array of people × items, where 0 is no evidence. `weights` are `self.weights`."""

    @abstractmethod
    def _evidence_terms(self, person: Person, position: int) -> np.ndarray:
        """The part of an item's evidence that each of the person's ratings gives."""

    def weights(self, people: Sequence[Person]) -> sparse.csr_array:
        """People × items: how far each rating speaks for more of the same.

        Choosing an item is a sign of wanting its like, but being asked about one is not. So a
        guest's answers count by how they differ from one another.
        """
        return self._weights_and_heights(people)[0]

    def _weights_and_heights(self, people: Sequence[Person]) -> tuple[sparse.csr_array, np.ndarray]:
        weights = stack(people, len(self._askable))
        heights = unit_ratings(self.data, weights.data)
        weights.data = interest(heights, self.data.kind)
        for row, person in enumerate(people):
            if (asked := asked_shares(person, self._askable)) is not None:
                own = slice(weights.indptr[row], weights.indptr[row + 1])
                weights.data[own] += asked * (_answer_weights(heights[own]) - weights.data[own])
        return weights, heights

    def score(self, people: Sequence[Person]) -> Scores:
        weights, heights = self._weights_and_heights(people)
        rated = flat_positions(weights)
        values = self._shares(self.evidence(people, weights), rated)
        values.put(rated, heights)
        fallback = np.empty(values.shape, dtype=bool)
        for row, person in zip(fallback, people, strict=True):
            row[:] = self._unrated if len(person.ratings) else True
        fallback.put(rated, False)
        return Scores(values, fallback)

    def _shares(self, evidence: np.ndarray, passed_over: np.ndarray) -> np.ndarray:
        """Each chance as a share of its row's highest, but for the flat positions `passed_over`."""
        evidence.put(passed_over, 0)
        top = evidence.max(axis=1, keepdims=True, initial=_NO_EVIDENCE)
        chances = self.link.chance(positive_part(evidence, top), top)
        chances /= np.where(top > _NO_EVIDENCE, chances.max(axis=1, keepdims=True), np.inf)
        return chances

    def _rating_terms(self, person: Person, position: int) -> np.ndarray:
        """The score is shared out in proportion to each rating's part of the evidence."""
        is_own = person.item_positions == position
        if is_own.any():
            return is_own * self.as_scores(person.ratings)
        evidence = self.evidence([person], self.weights([person]))
        rate = self._score_per_evidence(evidence, person.item_positions, position)
        return rate * self._evidence_terms(person, position)

    def _score_per_evidence(self, evidence: np.ndarray, rated: np.ndarray, position: int) -> float:
        """What one unit of an item's evidence is worth in its score, given one person's row."""
        share = self._shares(evidence, rated)[0, position]
        if not share:
            return 0.0
        return float(share / positive_part(evidence, evidence.max())[0, position])


def _answer_weights(heights: np.ndarray) -> np.ndarray:
    """The ends of the scale count as they do for a chosen item, and the rest evenly between."""
    interests = _DISLIKE + (_LOVE - _DISLIKE) * heights
    return interests - _ASKED_CENTRING * interests.sum() / len(interests)
