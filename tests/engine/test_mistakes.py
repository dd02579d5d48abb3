"""The slips that a newcomer makes with the API end in a result or in a refusal that helps."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine import InputError, recommend
from engine.groups.tastes import taste_summary

GROUP = ["15", "73"]


@pytest.mark.parametrize("call", [engine.fit, engine.form_group, engine.timeline, engine.evaluate])
def test_a_table_in_place_of_a_data_set_points_to_load(classroom, call):
    with pytest.raises(InputError, match=r"engine\.load gives, not this DataFrame"):
        call(classroom.ratings)


def test_data_in_place_of_a_model_points_to_fit(films, films_match):
    with pytest.raises(InputError, match=r"engine\.fit"):
        recommend(films, GROUP)
    with pytest.raises(InputError, match=r"engine\.fit"):
        recommend(films_match, GROUP, judge="stars")


def test_a_person_from_other_data_is_refused(classroom, films_match):
    for stranger in classroom.person("u1"), classroom.guest("Guest", {"Rambo": 5}):
        with pytest.raises(InputError, match="made from other data than films"):
            recommend(films_match, [stranger, "15"])
        half = classroom.subset(np.arange(classroom.observed.nnz) % 2 == 0)
        assert half.people(stranger) == [stranger]


def test_a_misspelt_genre_is_not_passed_over(films_match):
    with pytest.raises(InputError, match=r"'horor'\. Did you mean 'Horror'"):
        recommend(films_match, GROUP, genres=["Comedy", "horor"])


def test_loose_arguments_mean_the_same_as_tidy_ones(films, films_match):
    tidy = recommend(films_match, ["15"], years=(1990, 1999), exclude=["1"])
    loose = recommend(
        films_match, 15, years=(1999, 1990), exclude=np.int64(1), genres=None, earlier=None
    )
    assert loose.items == tidy.items
    assert films.guest("G", pd.Series({1: 5, 2: 3})) == films.guest("G", {"1": 5, "2": 3})


def test_nobody_is_said_to_like_what_they_rated_low(films):
    assert taste_summary(films, films.guest("G", {"1": 1})) == "only low ratings"
