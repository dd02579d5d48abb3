from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVR

import engine
from engine.predictors import item_similarity
from engine.predictors.item_similarity import labelled_pairs, learn_similarity
from engine.predictors.kernels import REGRESSORS, KernelRegressor, puk, puk_kernel
from engine.predictors.pair_features import pair_features


@pytest.mark.parametrize(("sigma", "omega"), [(1, 1), (0.4, 3), (2, 0.5)])
def test_the_kernel_is_the_papers_formula(sigma, omega):
    a, b = np.random.default_rng(0).random((2, 4, 3))
    distance = np.linalg.norm(a[:, None] - b, axis=2)
    literal = 1 / (1 + (2 * distance * np.sqrt(2 ** (1 / omega) - 1) / sigma) ** 2) ** omega
    np.testing.assert_allclose(puk_kernel(a, b, sigma, omega), literal)
    assert puk(np.array(sigma / 2), sigma, omega) == pytest.approx(0.5)


def test_predicting_in_blocks_equals_scikit_learn():
    rows = np.random.default_rng(0).random((700, 3))
    target = rows[:100, 0] * rows[:100, 1]
    expected = SVR(kernel=puk_kernel, epsilon=0.01).fit(rows[:100], target).predict(rows)
    found = KernelRegressor().fit(rows[:100], target).predict(rows)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_features_of_a_pair():
    details = pd.DataFrame(
        {
            "title": ["MARTHA", "Marhta", ""],
            "artist": ["Same", "Same", "Same"],
            "genres": [("a", "b", "c", "d"), ("b", "c", "d"), ()],
            "year": [1990, 1990, np.nan],
            "duration": [100, 300, 200],
        }
    )
    features = pair_features(details, np.array([0, 2]), np.array([1, 2]))
    expected = {"title": 0.9611, "tags": 2 / 3, "duration": 0}
    assert features.iloc[0].to_dict() == pytest.approx(expected, abs=1e-4)
    assert features.iloc[1].to_dict() == {"title": 0, "tags": 0, "duration": 1}


@pytest.mark.parametrize("key", [key for key in REGRESSORS if key != "constant"])
def test_every_regressor_beats_a_constant_on_planted_similarity(music, key):
    features, target, source = labelled_pairs(music, limit=400)
    errors = {
        name: np.abs(model.fit(features[:300], target[:300]).predict(features[300:]) - target[300:])
        for name, model in ((name, REGRESSORS[name][1]()) for name in (key, "constant"))
    }
    assert source == "given"
    assert errors[key].mean() < errors["constant"].mean()


def test_labels_may_name_items_that_nobody_rated(outside_data):
    data = engine.load(outside_data("msd-features"))
    features, target, source = labelled_pairs(data)
    assert source == "given"
    assert len(features.columns) == 7
    assert (target > 0).mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("budget", [200_000, 1], ids=["all pairs", "shortlist"])
def test_similarity_learnt_from_co_rating_finds_the_camps(two_camps, monkeypatch, budget):
    monkeypatch.setattr(item_similarity, "PAIR_BUDGET", budget)
    table, notes = learn_similarity(two_camps)
    alike = table.toarray()
    assert labelled_pairs(two_camps).source == "co-rating"
    np.testing.assert_array_equal(alike, alike.T)
    assert (alike.diagonal() == 1).all()
    assert alike[:15, :15].min() > alike[:15, 15:].max()
    assert any("shortlist" in note for note in notes) == (budget == 1)


def test_without_details_it_is_co_rating_and_says_so(two_camps):
    bare = replace(two_camps, catalogue=pd.DataFrame())
    table, notes = learn_similarity(bare)
    rated = bare.observed.toarray() > 0
    cosine = rated.T.astype(float) @ rated / np.sqrt(np.outer(rated.sum(0), rated.sum(0)))
    np.testing.assert_allclose(table.toarray(), cosine, atol=1e-5)
    assert "no item details" in notes[0]
    with pytest.raises(engine.InputError, match="no item details"):
        labelled_pairs(bare)
