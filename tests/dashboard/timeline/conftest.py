import pytest

from dashboard.views.timeline.drawing import draw
from engine import load
from tests.support.planted import planted


@pytest.fixture(scope="session")
def drawing():
    return draw(load(planted()), window=56, step=28, minimum=2, links=0)


@pytest.fixture(scope="session")
def story(drawing):
    return drawing.timeline


@pytest.fixture(scope="session")
def film_drawing(films):
    return draw(films)
