"""What the ranking predictors share: one score, as a share of the person's own top pick.

A history becomes weights, the weights become *evidence* for every item, and a `Link` turns evidence
into the chance that the person chooses the item and likes it.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.guests.elicitation import asked_shares, is_askable
from engine.predictors.model import Model, Scores, stack, unit_ratings

_INTEREST = np.array([0, 0.25, 0.5, 0.75, 1]), np.array([-0.4, 0.1, 0.7, 1, 1.15])
"""Five even steps of a rating scale, and the interest that each shows. Choosing an item is most of
the signal, so a middling rating counts in favour. Searched on the film sample and MovieLens 100K,
where nDCG is flat near these values."""
_PLAYED_INTEREST = 0.8, 0.3
"""The interest in a person's least played item, and what their most played adds. Set by hand."""
_ASKED_CENTRING = 0.8
"""How much of a guest's mean answer is taken off each. On the same data, nDCG starts to fall past
this, and with much less, nearly all groups of guests get the same winner."""
_NO_EVIDENCE = np.float32(1e-9)
_SMOOTHING = np.float32(0.04)
"""Evidence fades to nothing over this share of the person's strongest, where it could be cut off at
zero, so that the items which they are unlikely to want still stand in an order."""


def interest(data: Dataset, ratings: np.ndarray) -> np.ndarray:
    """What a rating says of wanting more of the same: 1 for a like, under 0 for a dislike.

    Where ratings derive from plays or picks, every one is a sign of interest, except the very
    lowest, which only a person can give.
    """
    heights = unit_ratings(data, ratings)
    if data.kind == "ratings":
        return np.interp(heights, *_INTEREST).astype(np.float32)
    least, rise = _PLAYED_INTEREST
    return np.where(heights > 0, least + rise * heights, _INTEREST[1][0]).astype(np.float32)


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
        weights = stack(people, len(self.data.items))
        weights.data = interest(self.data, weights.data)
        for row, person in enumerate(people):
            if (asked := asked_shares(person, self._askable)) is not None:
                own = weights.data[weights.indptr[row] : weights.indptr[row + 1]]
                own += asked * (_answer_weights(self.data, person.ratings) - own)
        return weights

    def score(self, people: Sequence[Person]) -> Scores:
        weights = self.weights(people)
        counts = np.diff(weights.indptr)
        rated = np.repeat(np.arange(len(people)), counts), weights.indices
        values = self._shares(self.evidence(people, weights), rated)
        values[rated] = self.as_scores(np.concatenate([person.ratings for person in people]))
        fallback = (counts == 0)[:, None] | self._unrated
        fallback[rated] = False
        return Scores(values, fallback)

    def _shares(self, evidence: np.ndarray, passed_over: tuple[np.ndarray, ...]) -> np.ndarray:
        """Each chance as a share of its row's highest outside the cells that are `passed_over`."""
        evidence[passed_over] = 0
        top = evidence.max(axis=1, keepdims=True)
        has_evidence = top > _NO_EVIDENCE
        top[~has_evidence] = 1
        chances = self.link.chance(positive_part(evidence, top), top)
        chances /= np.where(has_evidence, chances.max(axis=1, keepdims=True), np.inf)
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
        share = self._shares(evidence, (np.zeros_like(rated), rated))[0, position]
        if not share:
            return 0.0
        return float(share / positive_part(evidence, evidence.max())[0, position])


def _answer_weights(data: Dataset, ratings: np.ndarray) -> np.ndarray:
    """The ends of the scale count as they do for a chosen item, and the rest evenly between."""
    interests = np.interp(unit_ratings(data, ratings), [0, 1], _INTEREST[1][[0, -1]])
    return interests - _ASKED_CENTRING * interests.mean()
