import pytest

import engine
from tests.support.planted import planted


@pytest.fixture(scope="session")
def story():
    return engine.timeline(engine.load(planted()), window=56, step=28, minimum=2, links=0)


@pytest.fixture(scope="session")
def film_timeline(films):
    return engine.timeline(films)
