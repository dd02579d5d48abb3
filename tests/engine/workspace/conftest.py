import pandas as pd
import pytest

from engine.data.dataset import Dataset, Scale
from engine.workspace import Workspace


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path))


@pytest.fixture
def workspace():
    return Workspace.create()[1]


@pytest.fixture
def shop():
    """Every optional part of a data set, with ids and titles that are easily mangled."""
    table = pd.DataFrame(
        {
            "user": ["007", "007", "NA", "NA"],
            "item": ["1", "=1+1", "1", "é"],
            "rating": [0.0, 7.5, 10.0, 3.0],
            "time": pd.to_datetime(["2020-01-01 00:00:01", "2020-01-01 00:00:02", None, None]),
        }
    )
    catalogue = pd.DataFrame(
        {"title": ["M*A*S*H", None], "year": [1970, None], "genres": [("War", "Comedy"), ()]},
        index=["1", "unrated"],
    )
    return Dataset.build(
        table,
        "shop",
        scale=Scale(0.0, 10.0),
        catalogue=catalogue,
        similar_pairs=pd.DataFrame({"item": ["1"], "other": ["é"], "similarity": [0.5]}),
        user_names={"007": "James"},
        groups={"Home": ("007", "NA")},
        noun="film",
        notes=("2 repeats were merged.",),
    )
