import numpy as np
import pandas as pd
import pytest

import engine
from engine import Dataset
from engine.data.dataset import Scale
from engine.groups import ballot
from engine.predictors import Model, Scores


class Given(Model):
    """Answers with the scores that it was given, by user and item."""

    def __init__(self, data, table):
        super().__init__(data)
        self.table = table[data.items]

    def little_known(self, group):
        return np.zeros(len(group), dtype=bool)

    def score(self, people):
        values = self.table.loc[[person.id for person in people]].to_numpy(float)
        return Scores(values, np.zeros(values.shape, dtype=bool))


@pytest.fixture(scope="session")
def given_model():
    return Given


@pytest.fixture(scope="session")
def sheet():
    """Five people's ratings of five films. All who saw Drab gave it 1, and two have not seen it."""
    table = pd.DataFrame(
        [
            [5, 4, 3, None, 1],
            [5, None, 3, 2, 1],
            [5, 3, None, 3, 1],
            [5, 4, 2, 3, None],
            [5, 2, 4, 3, None],
        ],
        index=pd.Index(["Ann", "Bo", "Cy", "Di", "Ed"], name="user"),
        columns=pd.Index(["Gem", "Good", "Fair", "Poor", "Drab"], name="item"),
    )
    return Dataset.build(table.stack().dropna().astype(float).reset_index(name="rating"), "club")


@pytest.fixture(scope="session")
def model(classroom):
    return engine.fit(classroom, "match")


@pytest.fixture(scope="session")
def ballot_of():
    """A ballot of Ann, Bo and so on over items A, B and so on, with exactly these scores."""

    def ballot_of_(scores):
        members = ["Ann", "Bo", "Cy", "Di"][: len(scores)]
        table = pd.DataFrame(scores, index=members, columns=list("ABCDEFGH"[: len(scores[0])]))
        # One stranger's ratings set the scale, so that the members' scores are all predictions.
        ratings = pd.DataFrame({"user": "Zed", "item": table.columns, "rating": table.max().array})
        scale = Scale(float(table.min().min()), float(table.max().max()))
        data = Dataset.build(ratings, users=members, scale=scale)
        return ballot(Given(data, table), members, include_rated=False)

    return ballot_of_
