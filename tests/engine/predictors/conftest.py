"""Small data sets with known answers."""

import numpy as np
import pandas as pd
import pytest

from engine.data import Dataset


@pytest.fixture(scope="session")
def random_data():
    """Makes a table of random half-star ratings."""

    def make(seed, users=12, items=9, density=0.45, **known):
        random = np.random.default_rng(seed)
        user, item = np.nonzero(random.random((users, items)) < density)
        rating = random.integers(2, 11, len(user)) / 2
        return Dataset.build(pd.DataFrame({"user": user, "item": item, "rating": rating}), **known)

    return make


@pytest.fixture(scope="session")
def two_camps():
    """Even users love items 0–14 and dislike the few others that they try; odd users, 15–29."""
    random = np.random.default_rng(0)
    user, item = np.divmod(np.arange(120 * 30), 30)
    loves = user % 2 == item // 15
    table = pd.DataFrame(
        {
            "user": user,
            "item": item,
            "rating": np.where(loves, 4, 1) + random.integers(2, size=len(user)),
            "time": pd.to_datetime(random.integers(400, size=len(user)), unit="D"),
        }
    )
    catalogue = pd.DataFrame(
        {
            "title": [f"Film {number}" for number in range(30)],
            "genres": [("Horror",)] * 15 + [("Musical",)] * 15,
        },
        index=[str(number) for number in range(30)],
    )
    seen = random.random(len(user)) < np.where(loves, 0.6, 0.2)
    return Dataset.build(table[seen], catalogue=catalogue)
