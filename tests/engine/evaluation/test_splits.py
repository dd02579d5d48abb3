from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.dataset import Dataset
from engine.evaluation import chronological, holdout, k_fold, thin


def pairs(data):
    return set(zip(data.rows.tolist(), data.observed.indices.tolist(), strict=True))


def hidden(test):
    return set(zip(test.user_positions.tolist(), test.item_positions.tolist(), strict=True))


def test_a_holdout_parts_the_ratings_and_leaves_everyone_some(films):
    train, test = holdout(films, 0.2, seed=1)
    assert not pairs(train) & hidden(test)
    assert pairs(train) | hidden(test) == pairs(films)
    assert np.abs(train.user_counts - 0.8 * films.user_counts).max() < 1
    assert holdout(films, 0.99).train.user_counts.min() == 1
    assert not np.array_equal(holdout(films, 0.2, seed=2).test.cells, test.cells)


def test_short_histories_still_give_the_share_asked_for():
    table = pd.DataFrame({"user": np.repeat(range(2000), 2), "item": [0, 1] * 2000, "rating": 1})
    assert len(holdout(Dataset.build(table), 0.2).test.cells) == pytest.approx(800, rel=0.1)


def test_folds_hide_each_rating_once(classroom):
    splits = list(k_fold(classroom, 4))
    cells = np.concatenate([test.cells for _, test in splits])
    assert sorted(cells) == list(range(classroom.observed.nnz))
    assert all(pairs(train) == pairs(classroom) - hidden(test) for train, test in splits)


def test_a_split_by_date_trains_on_the_past_alone(films):
    times = films.times.copy()
    times[::7] = np.datetime64("NaT", "ms")
    train, test = chronological(replace(films, times=times), 0.1)
    assert train.times.max() < times[test.cells].min()
    assert train.observed.nnz + len(test.cells) == (~np.isnat(times)).sum()
    assert len(test.cells) / (~np.isnat(times)).sum() == pytest.approx(0.1, abs=0.005)


def test_thinner_data_is_part_of_thicker_data(films):
    half, tenth = thin(films, 0.5), thin(films, 0.1)
    assert pairs(tenth) < pairs(half)
    assert tenth.observed.nnz == round(films.observed.nnz / 10)


def test_likes_are_high_ratings_or_any_play(films, music):
    test = holdout(films).test
    assert test.liked.nnz == (test.ratings >= 4).sum()
    test = holdout(music).test
    assert test.liked.nnz == len(test.cells)


def test_splits_that_cannot_be_made_say_why(classroom, films):
    one_each = Dataset.build(pd.DataFrame({"user": [1, 2], "item": [1, 1], "rating": [1, 2]}))
    at_once = replace(films, times=np.full_like(films.times, films.times[0]))
    for attempt, cause in [
        (lambda: holdout(one_each), "too few"),
        (lambda: holdout(classroom, 1), "between 0 and 1"),
        (lambda: k_fold(one_each, 10), "10 folds"),
        (lambda: chronological(classroom), "no times"),
        (lambda: chronological(at_once), "share one time"),
    ]:
        with pytest.raises(engine.InputError, match=cause):
            attempt()
