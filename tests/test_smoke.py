"""Every dependency does its job once. CI also runs this with each at its declared minimum."""

from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import dashboard
import engine

RATINGS = pd.DataFrame(
    {"user": ["Zoë", "Zoë", "Björn", "Björn"], "item": ["Up", "Amélie"] * 2, "rating": [5, 2, 4, 1]}
)
WRITERS = {
    "csv": lambda path: RATINGS.to_csv(path, sep=";", index=False, encoding="utf-16"),
    "xlsx": lambda path: RATINGS.to_excel(path, index=False),
    "parquet": RATINGS.to_parquet,
    "jsonl": lambda path: RATINGS.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_each_kind_of_file_loads(kind, tmp_path):
    WRITERS[kind](tmp_path / f"ratings.{kind}")
    ratings = engine.load(tmp_path / f"ratings.{kind}").ratings
    assert set(ratings.itertuples(index=False)) == set(RATINGS.itertuples(index=False))


@pytest.mark.parametrize("predictor", ["match", "stars", "als", "sparse-cf"])
def test_a_group_gets_a_list(predictor):
    model = engine.fit(engine.load("classroom"), predictor)
    assert len(engine.recommend(model, ["u1", "u2"], "fairest", k=2).items) == 2


@pytest.mark.parametrize(
    "page", ["group", "vote", "compare", "timeline", "experiments", "learn", "data"]
)
def test_each_page_draws(page):
    app = AppTest.from_file(str(Path(dashboard.__file__).with_name("app.py")), default_timeout=120)
    app.switch_page(f"app_pages/{page}.py")
    app.query_params["data"] = "classroom"
    assert not app.run().exception, app.exception[0].stack_trace
    assert len(app.main) > 1
