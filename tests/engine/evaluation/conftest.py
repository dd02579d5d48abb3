import pytest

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
