"""A pytest plug-in that gives the tests a home folder of their own, and one thread each.

It is not in a conftest.py, since the engine's doctests need it too.
"""

import os

import pytest


def pytest_configure():
    """Workers and their servers fill the cores already, so more threads would only contend."""
    for name in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS":
        os.environ.setdefault(name, "1")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps caches and workspaces out of the real user's folders."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASTEMATES_HOME", str(folder))
        yield folder
