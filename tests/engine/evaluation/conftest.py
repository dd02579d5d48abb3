import numpy as np
import pandas as pd
import pytest

from engine.data import Dataset
from engine.data.generate import generate_music, generate_ratings
from engine.groups import STRATEGIES


@pytest.fixture(scope="session")
def small():
    return generate_ratings(3000, 100, 150)


@pytest.fixture(scope="session")
def small_music():
    return generate_music(n_users=60, songs_a_scene=10).data


@pytest.fixture
def register(monkeypatch):
    """`STRATEGIES.register`, forgotten after the test."""
    monkeypatch.setattr(STRATEGIES, "_methods", dict(STRATEGIES._methods))
    return lambda key: STRATEGIES.register(key, label=key.title(), summary="From a test.")


@pytest.fixture(scope="session")
def households():
    """Pairs who rated everything, and who chose by least misery."""
    random = np.random.default_rng(0)
    ratings = random.integers(1, 101, (120, 12)).astype(float)
    groups = {f"h{pair}": (str(2 * pair), str(2 * pair + 1)) for pair in range(60)}
    least = ratings.reshape(60, 2, 12).min(axis=1)
    choices = {f"h{pair}": (str(item),) for pair, item in enumerate(least.argmax(axis=1))}
    table = pd.DataFrame(ratings).stack().rename_axis(["user", "item"]).reset_index(name="rating")
    return Dataset.build(table, "households", groups=groups, choices=choices)
