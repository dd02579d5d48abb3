import numpy as np
import pytest

import engine
from engine.data import Dataset
from engine.evaluation import accuracy, holdout, k_fold
from engine.predictors import fit


def test_ten_fold_error_on_movielens_100k(outside_data):
    folds = k_fold(engine.load(outside_data("ml-100k")), 10, seed=1)
    assert np.mean([accuracy(fit(train, "stars"), test)["rmse"] for train, test in folds]) < 0.89


def test_error_on_the_film_sample(films):
    train, test = holdout(films, 0.2, seed=1)
    assert accuracy(fit(train, "stars"), test)["rmse"] < 0.87


def test_contributions_are_the_personal_part_of_the_score(random_data):
    data = random_data(3, users=30)
    model, person = fit(data, "stars"), data.person("2")
    own, anyone = model.score([person, data.guest("New", {})]).values
    sums = [model.contributions(person, item).sum() for item in range(9)]
    np.testing.assert_allclose(anyone + sums, own, atol=1e-5)


def test_the_unit_of_the_scale_does_not_matter(random_data):
    data = random_data(4, users=30)
    percent = Dataset.build(data.ratings.eval("rating = 25 * rating - 25"))
    stars = fit(data, "stars").predict(["1"]).to_numpy()
    assert fit(percent, "stars").predict(["1"]).to_numpy() == pytest.approx(
        25 * stars - 25, abs=0.01
    )
