"""What every registered predictor promises."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine import InputError
from engine.data import Dataset
from engine.predictors import PREDICTORS, fit, with_choices


@pytest.fixture(scope="module", params=list(PREDICTORS))
def key(request):
    return request.param


@pytest.fixture(scope="module")
def model(key, two_camps):
    return fit(two_camps, key)


def everyone(model):
    return model.data.people(model.data.users)


def assert_usable(model, people):
    values, fallback = model.score(people)
    low, high = model.data.scale if model.predicts_ratings else (0, 1)
    assert values.shape == fallback.shape == (len(people), len(model.data.items))
    assert fallback.dtype == bool
    assert ((values >= low - 1e-5) & (values <= high + 1e-5)).all()


def table(rows, **known):
    return Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating"]), **known)


def test_it_describes_itself(key):
    method = PREDICTORS[key]
    assert all([method.label, method.summary, method.formula, method.source])


def test_predictions_are_labelled_by_id(model):
    frame = model.predict([7, "3"])
    assert list(frame.index) == ["7", "3"]
    assert frame.columns.equals(model.data.items)


def test_a_score_does_not_depend_on_who_else_is_asked(model):
    people = everyone(model)
    alone = model.score([people[5]]).values[0]
    np.testing.assert_allclose(model.score(people).values[5], alone, atol=1e-4)


def test_changing_a_result_leaves_the_model_alone(model):
    people = everyone(model)[:2]
    before = model.score(people).values.copy()
    model.score(people).values[:] = -1
    np.testing.assert_array_equal(model.score(people).values, before)


def test_pairs_agree_with_rows(model):
    random = np.random.default_rng(0)
    users, items = random.integers(120, size=200), random.integers(30, size=200)
    rows, pairs = model.score(everyone(model)), model.score_pairs(users, items)
    np.testing.assert_allclose(pairs.values, rows.values[users, items], atol=1e-4)
    np.testing.assert_array_equal(pairs.fallback, rows.fallback[users, items])
    assert len(model.score_pairs(users[:0], items[:0]).values) == 0


def test_the_order_of_rows_and_pickling_change_nothing(key, model, two_camps):
    shuffled = two_camps.ratings.sample(frac=1, random_state=0)
    again = fit(Dataset.build(shuffled, catalogue=two_camps.catalogue), key)
    again = pickle.loads(pickle.dumps(again))
    pd.testing.assert_frame_equal(again.predict(["1", "2"]), model.predict(["1", "2"]))


def test_a_users_history_brought_by_a_guest_gives_their_scores(key, two_camps, monkeypatch):
    monkeypatch.setattr("engine.guests.elicitation.ASKABLE", 2)  # so that these are no answers
    model, user = fit(two_camps, key), two_camps.person("8")
    items = two_camps.items[user.item_positions]
    guest = two_camps.guest("Twin", dict(zip(items, user.ratings, strict=True)))
    user = replace(user, times=None)  # which a guest has not
    own, twin = model.predict([user, guest]).drop(columns=items).to_numpy()
    np.testing.assert_allclose(twin, own, atol=0.02)


def test_contributions_name_the_rated_items_and_the_score(key, model):
    rated = list(model.data.items[model.data.person("4").item_positions])
    scores = model.predict(["4"]).iloc[0]
    for item in rated[0], scores.drop(rated).idxmax():
        parts = model.contributions("4", item)
        assert (parts is None) == ("impersonal" in PREDICTORS[key].traits)
        if parts is not None:
            assert list(parts.ratings) == rated
            assert parts.score == pytest.approx(scores[item])


def test_contributions_refuse_a_position_and_an_unknown_id(model):
    for item, problem in (3, "as text"), (np.int32(3), "as text"), ("nothing", "no item"):
        with pytest.raises(InputError, match=problem):
            model.contributions("4", item)


def test_someone_with_no_ratings_is_scored_by_a_marked_fallback(key, model):
    nobody = model.data.guest("New", {})
    assert_usable(model, [nobody])
    assert model.score([nobody]).fallback.all() != ("impersonal" in PREDICTORS[key].traits)


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda _: table([("a", "x", 4)]), id="one rating"),
        pytest.param(lambda _: table([("a", "x", 4), ("a", "y", 2)]), id="one user"),
        pytest.param(lambda _: table([("a", "x", 4), ("b", "x", 2)]), id="one item"),
        pytest.param(lambda _: table([("a", "x", 0), ("b", "y", 0)]), id="only zeros"),
        pytest.param(lambda d: Dataset.build(d.ratings.eval("rating = 5 * rating - 15")), id="±10"),
        pytest.param(
            lambda d: Dataset.build(d.ratings.eval("rating = 25 * rating - 25")), id="100"
        ),
        pytest.param(lambda d: Dataset.build(d.ratings, kind="plays"), id="plays"),
        pytest.param(lambda d: Dataset.build(d.ratings.assign(rating=1), kind="picks"), id="picks"),
        pytest.param(lambda d: d.subset((d.rows > 3) & (d.observed.indices > 2)), id="emptied"),
        pytest.param(
            lambda d: Dataset.build(
                d.ratings, groups={"g": [0, "new"]}, choices={"g": ["unrated"]}
            ),
            id="a member and a choice with no ratings",
        ),
        pytest.param(lambda d: d.subset(d.rows < 0), id="no ratings left"),
        pytest.param(
            lambda d: replace(d, times=np.full(d.observed.nnz, "NaT", "datetime64[ms]")), id="NaT"
        ),
    ],
)
def test_it_copes_with_awkward_data(key, random_data, make):
    data = make(random_data(0))
    model = fit(data, key)
    guests = [data.guest("Critic", {data.items[0]: data.scale.low}), data.guest("New", {})]
    people = [*everyone(model), *guests]
    choosers = with_choices(data, people, data.items[:1])
    assert_usable(model, people + choosers)
    for person in people[0], choosers[0], *guests:
        parts = model.contributions(person, data.items[-1])
        assert parts is None or np.isfinite(parts.baseline)


def test_unknown_and_out_of_range_parameters_are_refused(key, two_camps):
    with pytest.raises(InputError, match="no parameter 'colour'"):
        fit(two_camps, key, colour=1)
    for name, parameter in PREDICTORS[key].parameters.items():
        if parameter.high is not None:
            with pytest.raises(InputError, match=name):
                fit(two_camps, key, **{name: parameter.high + 1})


@pytest.mark.parametrize("personal", ["match", "stars", "als", "pearson-cf"])
def test_a_guest_is_led_to_their_own_camp(two_camps, personal):
    guest = two_camps.guest("Fan", {"15": 5, "16": 4, "17": 5, "0": 1, "1": 2})
    scores = fit(two_camps, personal).score([guest]).values[0]
    assert scores[18:].min() > scores[2:15].max()
