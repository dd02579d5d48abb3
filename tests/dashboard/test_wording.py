"""What the pages say about the data and the list, wherever the sidebar is out of sight."""

from dataclasses import replace

import pandas as pd
import pytest

import engine
from dashboard.components.text import file_name, hinted
from engine.data import Dataset
from engine.evaluation.studies.bestsellers import GAIN
from engine.groups.metrics import percentages
from engine.text.nouns import words


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("page", ["group", "compare", "data"])
def test_generated_data_is_flagged_on_the_page_itself(visit, page):
    assert "Generated data" in html(visit(page, data="music", present=1))
    assert "Generated data" not in html(visit(page, present=1))


def test_downloads_of_generated_data_say_so(films):
    assert file_name("list.csv", films) == "list.csv"
    assert file_name("list.csv", replace(films, generated=True)) == "generated-list.csv"


def test_the_group_page_names_the_strategy_and_who_gains_by_it(visit, films, films_match):
    group = engine.form_group(films, 5, "random", seed=0)
    plain, fair = (engine.recommend(films_match, group, key) for key in ("average", "fairest"))
    before, after = (percentages(result.satisfied, result.threshold) for result in (plain, fair))
    most = (after - before).argmax()
    rise = f"{films.handle(group[most])} rises from {before[most]}% to {after[most]}%"
    assert f"Strategy: Fairest. Next to Average, {rise}" in html(visit(strategy="fairest"))
    assert "Strategy: Average.</p>" in html(visit())


def test_a_list_that_suits_nobody_offers_a_shorter_one(visit):
    app = visit(data="music")
    next(button for button in app.button if button.label == "Try a shorter list").click().run()
    assert app.slider(key="set_k").value == 3
    assert "Nobody is happy" not in html(app)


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


def test_a_gain_that_rounds_to_nothing_has_no_minus_sign():
    assert [GAIN.written(gain) for gain in (-1e-5, -0.012)] == ["+0.0 points", "−1.2 points"]


def test_a_hinted_term_takes_focus_and_stays_text():
    assert 'tabindex="0" title="&quot;x">&lt;b&gt;<' in hinted("<b>", '"x')
