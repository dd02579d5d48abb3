"""Fixtures that the whole suite shares."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import engine
from engine.workspace.database import set_default_quota

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def outside_data():
    """Finds a public data set that may not be redistributed, or skips the test."""

    def find(name):
        folder = os.environ.get("TASTEMATES_TEST_DATA")
        if not folder or not (Path(folder) / name).exists():
            pytest.skip(f"needs {name} in the folder that TASTEMATES_TEST_DATA names")
        return Path(folder) / name

    return find


@pytest.fixture(scope="session")
def worked_example():
    """The temporal paper's printed tables, and the sparsity paper's Eq. 8 and 9 on them."""
    return Path(__file__).parent / "worked_example"


@pytest.fixture(scope="session")
def classroom():
    return engine.load("classroom")


@pytest.fixture(scope="session")
def films():
    return engine.load("films")


@pytest.fixture(scope="session")
def music():
    return engine.load("music")


@pytest.fixture(scope="session")
def films_match(films):
    return engine.fit(films, "match")


@pytest.fixture(autouse=True)
def process_state(monkeypatch):
    """A command configures its process, and AppTest leaves the app as `__main__`."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr("dashboard.launch._configured", None)
    monkeypatch.setenv("TASTEMATES_DATA", "")
    yield
    set_default_quota(None)
