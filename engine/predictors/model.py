"""What every predictor is: fitted once, then asked about any rating history."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Group
from engine.data.person import Person
from engine.errors import expect
from engine.methods import Registry

_CELLS_AT_ONCE = 4_000_000


class Scores(NamedTuple):
    """Finite scores, and which of them came from a fallback rather than from the method."""

    values: np.ndarray
    fallback: np.ndarray


class Model(ABC):
    """A fitted predictor. It never changes after fitting, so threads can share it.

    One that `predicts_ratings` scores on the data's rating scale. Any other scores from 0 to 1.
    """

    predicts_ratings: ClassVar[bool] = True

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.notes: list[str] = []
        """Plain sentences that a page should show, such as that a shortlist was used."""

    @abstractmethod
    def score(self, people: Sequence[Person]) -> Scores:
        """People × items."""

    def contributions(self, person: Person, item: int) -> np.ndarray | None:
        """What each of the person's own ratings adds to the item's score, if the method can say."""
        return None

    def predict(self, group: Group) -> pd.DataFrame:
        """Members × items, labelled by id."""
        people = self.data.people(group)
        members = [person.id for person in people]
        return pd.DataFrame(self.score(people).values, index=members, columns=self.data.items)

    def score_pairs(self, users: np.ndarray, items: np.ndarray) -> Scores:
        """One score for each pair of user and item positions."""
        values, fallback = np.empty(len(users)), np.empty(len(users), dtype=bool)
        order = np.argsort(users, kind="stable")
        rows, starts = np.unique(users[order], return_index=True)
        edges = np.r_[starts, len(users)]
        step = max(1, _CELLS_AT_ONCE // len(self.data.items))
        for first in range(0, len(rows), step):
            batch = rows[first : first + step]
            scores = self.score(self.data.people(self.data.users[batch]))
            pairs = order[edges[first] : edges[first + len(batch)]]
            cells = np.searchsorted(batch, users[pairs]), items[pairs]
            values[pairs], fallback[pairs] = scores.values[cells], scores.fallback[cells]
        return Scores(values, fallback)


PREDICTORS: Registry[Model] = Registry("predictor")


def fit(data: Dataset, predictor: str = "match", **parameters: Any) -> Model:
    """Fit the predictor with this key."""
    expect(data, Dataset, "engine.load")
    return PREDICTORS[predictor](data, **parameters)
