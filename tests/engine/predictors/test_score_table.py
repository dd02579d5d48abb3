import numpy as np
import pandas as pd
import pytest

import engine
from engine import InputError
from engine.data import Dataset
from engine.predictors import ScoreTable, fit


@pytest.fixture(scope="module")
def data():
    rows = {"user": ["a", "b", "c"], "item": ["w", "w", "x"], "rating": [5, 1, 3]}
    return Dataset.build(pd.DataFrame(rows), items=["y", "z"])


def long(*rows, **columns):
    return pd.DataFrame(rows, columns=["user", "item", "score"]).assign(**columns)


@pytest.mark.parametrize("key", ["match", "stars"])
def test_a_models_own_table_gives_its_lists(two_camps, key):
    model, group = fit(two_camps, key), ["0", "1"]
    table = ScoreTable(two_camps, model.predict(two_camps.users))
    ours, theirs = (engine.recommend(m, group, k=3) for m in (table, model))
    assert ours.items == theirs.items
    np.testing.assert_allclose(ours.satisfaction, theirs.satisfaction, atol=1e-5)


def test_gaps_ratings_and_strangers(data):
    model = ScoreTable(data, long(("a", "w", 0.1), ("a", "x", 0.0), ("a", "y", 0.8), ("b", "z", 1)))
    people = [*data.people(["a", "c"]), data.guest("Guest", {})]
    values, fallback = model.score(people)
    assert values.tolist() == [[1, 0, 0.8, 0], [0.05, 0.5, 0.4, 0.5], [0.05, 0, 0.4, 0.5]]
    assert fallback.astype(int).tolist() == [[0, 0, 0, 1], [1, 0, 1, 1], [1, 1, 1, 1]]
    assert model.little_known(people).tolist() == [False, True, True]
    rows, pairs = model.score(data.people(data.users)), model.score_pairs(*np.divmod(range(12), 4))
    assert [part.ravel().tolist() for part in rows] == [part.tolist() for part in pairs]


def test_scores_on_any_other_scale_keep_their_order_and_say_so(data):
    model = ScoreTable(data, long(("a", "x", -3), ("a", "y", 7), ("a", "z", 2)))
    assert model.predict(["a"]).iloc[0, 1:].tolist() == [0, 1, 0.5]
    assert "from -3 to 7" in model.notes[0]
    assert model.given.data.tolist() == [-3, 7, 2]


def test_unknown_ids_are_counted_and_the_split_is_kept(data):
    model = ScoreTable(data, long(("a", "x", 1), ("?", "x", 1), ("a", None, 1), split="s1"))
    assert "2 scores" in model.notes[0]
    assert model.split == "s1"


@pytest.mark.parametrize(
    ("scores", "problem"),
    [
        (np.ones((3, 4)), "must be a DataFrame"),
        (long(("a", "x", "high")), "must be numbers"),
        (long(("a", "x", np.inf)), "finite"),
        (long(("a", "x", 1), ("a", "x", 0)), "more than one score"),
        (long(("?", "x", 1)), "No score"),
        (long(("a", "x", np.nan)), "No score"),
        (long(), "No score"),
        (long(("a", "x", 1), ("a", "y", 1), split=["s", "t"]), "2 different splits"),
    ],
)
def test_bad_tables_are_refused(data, scores, problem):
    with pytest.raises(InputError, match=problem):
        ScoreTable(data, scores)
