import numpy as np
import pandas as pd
import pytest

import engine


@pytest.fixture(scope="session")
def films_timeline(films):
    return engine.timeline(films)


@pytest.fixture(scope="session")
def diary():
    """Makes a table of random ratings, given in bursts over 120 days."""

    def make(seed=0, size=900):
        rng = np.random.default_rng(seed)
        user = rng.integers(0, 40, size)
        hours = (user * 67 + rng.choice([0, 1, 30, 200], size)) % (120 * 24)
        table = {
            "user": user,
            "item": rng.integers(0, 30, size),
            "rating": rng.choice([1, 2, 4.5, 5], size),
            "time": pd.Timestamp("2020-01-01") + pd.to_timedelta(hours, "h"),
        }
        return pd.DataFrame(table).drop_duplicates(["user", "item"])

    return make
