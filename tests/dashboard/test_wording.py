"""What every page says about the data, and how the shared components treat users' text."""

from dataclasses import replace

import pandas as pd
import pytest

from dashboard.components.bars import Bar, bars
from dashboard.components.tables import cell, member_label, row, table
from dashboard.components.text import file_name, term
from engine.data import Dataset
from engine.text.nouns import words


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("page", ["group", "compare", "data"])
def test_generated_data_is_flagged_on_the_page_itself(visit, page):
    assert "Generated data" in html(visit(page, data="music", present=1))
    assert "Generated data" not in html(visit(page, data="classroom", present=1))


def test_downloads_of_generated_data_say_so(films):
    assert file_name("list.csv", films) == "list.csv"
    assert file_name("list.csv", replace(films, generated=True)) == "generated-list.csv"


def test_a_link_cannot_name_a_file(visit, tmp_path):
    file = tmp_path / "private.csv"
    file.write_text("user,item,rating\na,Secret,5\nb,Secret too,4\n")
    app = visit(data=file)
    assert app.selectbox(key="set_data").value == "films"
    assert "Secret" not in html(app)


def test_a_link_whose_ampersands_were_escaped_still_works(visit):
    assert "User 73" in html(visit(members=["15"], **{"amp;members": "73"}))


def test_text_stays_text_in_every_component():
    odd = '"><script>'
    heading = member_label(0, odd, odd)
    parts = table(odd, [odd], [row(heading, [cell(odd)])]), bars([Bar(odd, 1, odd)]), term(odd, odd)
    assert not any("<script" in str(part) for part in parts)


def test_a_bar_runs_from_zero_and_stays_on_its_scale():
    drawn = str(bars([Bar("", -0.5, ""), Bar("", 9, ""), Bar("", float("nan"), "")], low=-1))
    for span in "left:25.0%;width:25.0%", "left:50.0%;width:50.0%", "left:50.0%;width:0.0%":
        assert span in drawn


@pytest.mark.parametrize(
    ("kind", "noun", "done"),
    [
        ("ratings", "product", "rated"),
        ("plays", "product", "bought"),
        ("picks", "product", "bought"),
        ("plays", "song", "played"),
        ("plays", "item", "picked"),
    ],
)
def test_only_what_can_be_played_is_played(kind, noun, done):
    table = pd.DataFrame({"user": ["a"], "item": ["x"], "rating": [1]})
    assert words(Dataset.build(table, kind=kind, noun=noun)).done == done
