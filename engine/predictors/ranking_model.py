"""What the ranking predictors share: how a rating counts, and the one scale from 0 to 1."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.predictors.histories import cross_section, spread, stack
from engine.predictors.model import Model, Scores

NEUTRAL = 0.28
"""The score of an item with no evidence for it or against it."""

_OWN_RATING = 0.75
"""How much of a rated item's evidence is the person's own rating of it."""
_LEAST_CERTAINTY = 0.5


def interest(data: Dataset, ratings: np.ndarray) -> np.ndarray:
    """What a rating says of wanting more of the same: 1 for a like, under 0 for a dislike.

    Where ratings derive from plays or picks, every one is a sign of interest, except the very
    lowest, which only a person can give.
    """
    heights = _heights(data, ratings)
    if data.kind != "ratings":
        return np.where(heights > 0, 0.8 + 0.3 * heights, -0.5).astype(np.float32)
    return np.interp(heights, [0, 0.25, 0.5, 0.75, 1], [-0.5, 0, 0.75, 1, 1.15]).astype(np.float32)


def match_scale(evidence: np.ndarray, certainty: np.ndarray | float = 1.0) -> np.ndarray:
    """From evidence, as a share of the person's strongest, to a score from 0 to 1.

    The chance of a like grows about as the square of the evidence, so an average of these scores
    ranks items by the likes that a group can expect.

    >>> match_scale(np.array([-1.0, 0, 0.5, 1])).round(2).tolist()
    [0.0, 0.28, 0.46, 1.0]
    """
    scores = np.square(np.maximum(evidence, 0))
    scores *= certainty * (1 - NEUTRAL)
    scores += np.minimum(evidence, 0) * (certainty * NEUTRAL)
    scores += NEUTRAL
    return scores


class RankingModel(Model):
    """Adds up evidence from a person's ratings.

    The best unrated item scores 1 for someone whom the model knows well. The weaker the evidence
    about a person, the nearer all their scores stay to `NEUTRAL`, by half the way at most.
    """

    predicts_ratings = False

    @abstractmethod
    def evidence(self, people: Sequence[Person], ratings: sparse.csr_array) -> np.ndarray:
        """People × items, in any unit, where 0 is none. `ratings` stacks their histories."""

    @abstractmethod
    def evidence_from(self, person: Person, item: int) -> np.ndarray:
        """The part of an item's evidence that each of the person's ratings gives."""

    def score(self, people: Sequence[Person]) -> Scores:
        unknown = np.array([len(person.items) == 0 for person in people])
        fallback = unknown[:, None] | (self.data.item_counts == 0)
        relative, best = self._relative(people)
        values = match_scale(relative, self._certainty(best)[:, None])
        return Scores(np.clip(values, 0, 1, out=values), fallback)

    def contributions(self, person: Person, item: int) -> np.ndarray:
        """Shares of the score's distance from `NEUTRAL`. What they leave is owed to popularity."""
        relative, best = self._relative([person])
        parts = self.evidence_from(person, item) / best[0]
        if (own := person.items == item).any():
            parts *= 1 - _OWN_RATING
            parts[own] = relative[0, item] - parts[~own].sum()
        total = relative[:, item]
        gain = match_scale(total, self._certainty(best)) - NEUTRAL
        return parts * (gain / total if total.item() else 1)

    def _certainty(self, best: np.ndarray) -> np.ndarray:
        return np.clip(np.sqrt(best / self._strong_evidence), _LEAST_CERTAINTY, 1)

    @lazy_property
    def _strong_evidence(self) -> float:
        """The upper quartile of users' strongest evidence."""
        return float(np.quantile(self._relative(cross_section(self.data))[1], 0.75))

    def _relative(self, people: Sequence[Person]) -> tuple[np.ndarray, np.ndarray]:
        """Evidence from −1 to 1, and each person's strongest, which it is a share of."""
        histories = stack(people, len(self.data.items))
        rated = spread(histories, np.arange(len(people))), histories.indices
        evidence = np.ascontiguousarray(self.evidence(people, histories), dtype=np.float32)
        of_rated = evidence[rated]
        evidence[rated] = 0
        best = np.maximum(evidence.max(axis=1), np.float32(1e-9))
        evidence /= best[:, None]
        own = 2 * _heights(self.data, histories.data) - 1
        others = np.clip(of_rated / best[rated[0]], -1, 1)
        evidence[rated] = _OWN_RATING * own + (1 - _OWN_RATING) * others
        return np.maximum(evidence, -1, out=evidence), best


def _heights(data: Dataset, ratings: np.ndarray) -> np.ndarray:
    """Ratings from 0 to 1. On a scale of one value, that value is the top."""
    return 1 - (data.scale.high - ratings) / data.scale.span
