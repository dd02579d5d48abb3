"""A pytest plug-in that keeps caches and workspaces out of the real user's folders.

It is not in a conftest.py, since the engine's doctests need it too.
"""

import pytest


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASTEMATES_HOME", str(tmp_path_factory.mktemp("home")))
        yield
