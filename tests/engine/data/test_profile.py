import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.profile import profile


def test_films_against_plain_pandas(films):
    found, table = profile(films), films.ratings
    counts = table["item"].value_counts()
    assert found.sparsity == pytest.approx(0.98356, abs=1e-5)
    assert counts[: found.head - 1].sum() < len(table) / 2 <= counts[: found.head].sum()
    assert (found.by_popularity[0], sum(found.by_popularity)) == (counts[:907].sum(), len(table))
    assert found.distribution.tolist() == table["rating"].value_counts().sort_index().tolist()
    assert found.period == "quarter"
    assert found.activity.tolist() == table.resample("QS", on="time").size().tolist()


@pytest.mark.parametrize(
    ("column", "values", "bands"),
    [
        ("plays", [1, 3, 4, 9], {"1": 1, "2": 0, "3–4": 2, "5–9": 1}),
        ("hours", [0.5, 1, 1, 2], {"under 1": 1, "1": 2, "2": 1}),
        ("rating", np.arange(0, 100, 2.5), {f"{n} to {n + 10}": 4 for n in range(0, 100, 10)}),
    ],
)
def test_distributions(column, values, bands):
    data = engine.load(pd.DataFrame({"user": range(len(values)), "item": "x", column: values}))
    assert profile(data).distribution.to_dict() == bands
