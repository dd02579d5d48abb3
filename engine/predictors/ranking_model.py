"""What the ranking predictors share: how a rating counts, and the one scale from 0 to 1."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine._sparse import repeat_rows
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.predictors.model import Model, Scores, stack, unit_ratings

_CROSS_SECTION = 64


def interest(data: Dataset, ratings: np.ndarray) -> np.ndarray:
    """What a rating says of wanting more of the same: 1 for a like, under 0 for a dislike.

    Where ratings derive from plays or picks, every one is a sign of interest, except the very
    lowest, which only a person can give.
    """
    heights = unit_ratings(data, ratings)
    if data.kind != "ratings":
        return np.where(heights > 0, 0.8 + 0.3 * heights, -0.5).astype(np.float32)
    return np.interp(heights, [0, 0.25, 0.5, 0.75, 1], [-0.5, 0, 0.75, 1, 1.15]).astype(np.float32)


class RankingModel(Model):
    """Scores an item as a share of the person's own top unrated pick."""

    predicts_ratings = False

    @abstractmethod
    def evidence(self, people: Sequence[Person], ratings: sparse.csr_array) -> np.ndarray:
        """People × items, in any unit, where 0 is none. `ratings` stacks their histories."""

    @abstractmethod
    def evidence_from(self, person: Person, item: int) -> np.ndarray:
        """The part of an item's evidence that each of the person's ratings gives."""

    def score(self, people: Sequence[Person]) -> Scores:
        histories = stack(people, len(self.data.items))
        rated = repeat_rows(histories, np.arange(len(people))), histories.indices
        values = np.maximum(self.evidence(people, histories), 0, dtype=np.float32, order="C")
        values[rated] = 0
        values /= np.maximum(values.max(axis=1, keepdims=True), np.float32(1e-12))
        np.square(values, out=values)
        values[rated] = self.as_scores(histories.data)
        unknown = np.array([len(person.ratings) == 0 for person in people])
        return Scores(values, unknown[:, None] | (self.data.item_counts == 0))

    def _rating_terms(self, person: Person, position: int) -> np.ndarray:
        score = self.score([person]).values[0, position]
        if (own := person.item_positions == position).any():
            return own * score
        total = self.evidence([person], stack([person], len(self.data.items)))[0, position]
        return self.evidence_from(person, position) * (score / total if total > 0 else 0)


def cross_section(data: Dataset) -> list[Person]:
    """A few users, evenly spaced from the one with the fewest ratings to the most."""
    by_count = np.argsort(data.user_counts, kind="stable")
    places = (np.arange(_CROSS_SECTION) + 0.5) * len(by_count) / _CROSS_SECTION
    return data.people(data.users[by_count[np.unique(places.astype(int))]])
