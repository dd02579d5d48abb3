import numpy as np
import pandas as pd
import pytest

from engine import Dataset
from engine.groups import ballot
from engine.predictors import Model, Scores


class Given(Model):
    """Answers with the scores that it was given, by user and item."""

    def __init__(self, data, table):
        super().__init__(data)
        self.table = table[data.items]

    def score(self, people):
        values = self.table.loc[[person.id for person in people]].to_numpy(float)
        return Scores(values, np.zeros(values.shape, dtype=bool))


@pytest.fixture(scope="session")
def given_model():
    return Given


@pytest.fixture(scope="session")
def ballot_of():
    """A ballot of Ann, Bo and so on over items A, B and so on, with exactly these scores."""

    def ballot_of_(scores):
        members = ["Ann", "Bo", "Cy", "Di"][: len(scores)]
        table = pd.DataFrame(scores, index=members, columns=list("ABCDEFGH"[: len(scores[0])]))
        ratings = table.rename_axis(index="user", columns="item").stack().reset_index(name="rating")
        return ballot(Given(Dataset.build(ratings), table), members, include_rated=True)

    return ballot_of_
