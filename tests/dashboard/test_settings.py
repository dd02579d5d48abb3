import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.session.settings import Settings


def test_defaults_make_an_empty_link():
    assert Settings().to_query() == {}


def test_every_key_of_a_released_link_is_still_read():
    released = """
    compared compare_all compare_tab floor rivals rounds round_picks round_strategy data_tab
    study groups split measure figure figure_kind figure_size half_rule protocol literal cold
    predictors strategies sweep judge common lesson part edit party arrived data present members
    size preset cohesion seed weights predictor tuning strategy combine k threshold genres
    year_from year_to rated veto tab why window stride minimum links same_time same_rating
    detector snapshot item community marks timeline_tab
    """
    assert set(released.split()) <= set(vars(Settings()))


@given(
    members=st.lists(st.text(min_size=1), max_size=4).map(tuple),
    weights=st.lists(st.floats(0, 5), max_size=4).map(tuple),
    cohesion=st.none() | st.floats(0, 1),
    k=st.integers(1, 50),
    rated=st.booleans(),
)
def test_settings_round_trip_through_a_link(**values):
    settings = Settings(**values)
    assert Settings.from_query(settings.to_query()) == (settings, [])


@pytest.mark.parametrize(
    ("key", "text"),
    [("k", "0"), ("k", "ten"), ("threshold", "nan"), ("rated", "yes"), ("strategy", "Average")],
)
def test_a_mangled_value_is_named_and_costs_only_itself(key, text):
    assert Settings.from_query({key: [text], "size": ["7"]}) == (Settings(size=7), [key])


@given(st.text())
def test_no_text_in_any_key_raises(text):
    query = {field.name: [text] for field in dataclasses.fields(Settings)}
    settings, mangled = Settings.from_query(query)
    assert all(getattr(settings, key) == getattr(Settings(), key) for key in mangled)


def test_other_data_drops_what_named_the_old_data():
    before = Settings(members=("1",), veto=("2",), genres=("War",), k=3)
    assert before.changed(data="music") == Settings(data="music", k=3)
    assert before.changed(data=before.data) == before
