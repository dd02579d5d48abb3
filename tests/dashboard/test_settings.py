import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.session.settings import Settings


def test_defaults_make_an_empty_link():
    assert Settings().to_query() == {}


def test_no_two_pages_use_one_key():
    keys = [key for section in Settings.__bases__ for key in section.__annotations__]
    assert len(keys) == len(set(keys))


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
