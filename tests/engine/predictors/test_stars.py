import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import engine
from engine.data import Dataset
from engine.evaluation import accuracy, holdout, k_fold
from engine.predictors import fit, stars


def test_ten_fold_error_on_movielens_100k(outside_data):
    folds = k_fold(engine.load(outside_data("ml-100k")), 10, seed=1)
    assert np.mean([accuracy(fit(train, "stars"), test)["rmse"] for train, test in folds]) < 0.89


def test_it_beats_the_items_means_on_the_film_sample(films):
    train, test = holdout(films, 0.2, seed=1)
    model = fit(train, "stars")
    anyone = model.score([train.guest("New", {})]).values[0, test.item_positions]
    assert accuracy(model, test)["rmse"] < 0.9 * np.sqrt(np.mean((anyone - test.ratings) ** 2))


def literal_stars(table, factors, penalty):
    """The documented method on a dense users × items table, with exact SVDs and plain loops."""
    rated = ~np.isnan(table)
    centred, n_u, n_i = table - np.nanmean(table), rated.sum(axis=1), rated.sum(axis=0)
    means = np.nanmean(centred, axis=0)
    within = np.nansum((centred - means) ** 2) / (n_i.sum() - len(n_i))
    between = (n_i @ means**2 - (len(n_i) - 1) * within) / (n_i.sum() - n_i @ n_i / n_i.sum())
    bias = np.zeros(len(n_i))
    for _ in range(stars._BIAS_ROUNDS):
        user_bias = np.nansum(centred - bias, axis=1) / (n_u + stars._USER_SHRINKAGE)
        rest = centred - user_bias[:, None]
        bias = np.nansum(rest, axis=0) / (n_i + stars._ITEM_CAUTION * within / between)

    def directions(values, shrinkage):
        values = np.nan_to_num(values) / (n_u[:, None] + 5) ** stars._USER_DAMPING
        squares = (values**2).sum(axis=0)
        values /= np.sqrt(squares + shrinkage * squares.sum() / rated.sum())
        _, singular, vectors = np.linalg.svd(values)
        return vectors[:factors].T * singular[:factors]

    popularity = np.log1p(n_i) - np.average(np.log1p(n_i), weights=n_i)
    kinds = [
        directions(rest - bias, stars._OPINION_SHRINKAGE),
        directions(rated * 1.0, stars._AUDIENCE_SHRINKAGE),
        *(bias / np.nanstd(centred), popularity, np.ones(len(n_i))),
    ]
    weights = stars._FEATURE_WEIGHTS.values()
    features = np.column_stack([w * kind for w, kind in zip(weights, kinds, strict=True)])
    baseline, expected = np.nanmean(table) + bias, table.copy()
    for row, own in zip(expected, rated, strict=True):
        ridge = Ridge(penalty, fit_intercept=False).fit(features[own], (row - baseline)[own])
        row[~own] = (baseline + ridge.predict(features))[~own]
    return expected


def test_it_equals_a_literal_reference(random_data):
    ratings = random_data(3, users=30, density=0.6).ratings
    data = Dataset.build(ratings.assign(rating=ratings["rating"] + ratings["item"].astype(int) % 3))
    table = data.ratings.pivot(index="user", columns="item", values="rating")
    expected = literal_stars(table.loc[data.users, data.items].to_numpy(), 9, 0.5)
    found = fit(data, "stars", factors=9, regularization=0.5).predict(data.users)
    np.testing.assert_allclose(found, expected.clip(*data.scale), atol=1e-3)


def test_where_raters_agree_a_few_ratings_are_believed():
    rows = [(user, item, item) for user in range(5) for item in range(1, 6) if user != item - 1]
    data = Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating"]))
    gaps = np.diag(fit(data, "stars").predict(data.users))
    np.testing.assert_allclose(gaps, [1, 2, 3, 4, 5], atol=0.1)


def test_contributions_are_the_personal_part_of_the_score(random_data):
    data = random_data(3, users=30)
    model, person = fit(data, "stars"), data.person("2")
    anyone = model.predict([data.guest("New", {})]).iloc[0]
    for item in data.items.delete(person.item_positions):
        assert model.contributions(person, item).baseline == pytest.approx(anyone[item], abs=1e-5)


def test_the_unit_of_the_scale_does_not_matter(random_data):
    data = random_data(4, users=30)
    percent = Dataset.build(data.ratings.eval("rating = 25 * rating - 25"))
    in_stars = fit(data, "stars").predict(["1"]).to_numpy()
    assert fit(percent, "stars").predict(["1"]).to_numpy() == pytest.approx(
        25 * in_stars - 25, abs=0.01
    )
