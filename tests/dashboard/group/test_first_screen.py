"""What the page opens on, and what its controls do."""

import re
from dataclasses import replace

import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.groups import MAIN_STRATEGIES, STRATEGIES, next_step
from engine.predictors import PREDICTORS


@pytest.mark.parametrize("data", ["films", "music"])
def test_it_opens_on_a_small_group_that_the_next_step_visibly_helps(group_page, data):
    page = group_page(data=data)
    before = page.doc.bars["points"]
    assert len(before) <= 4
    assert "Names are made up" in page.doc.text("context")
    page.app.button(key="next_step").click()
    page.run()
    after = page.doc.bars["points"]
    assert after.index.equals(before.index)
    assert after.min() >= before.min() + 10
    assert not any("(" in name for name in after.index)
    assert f"{before.idxmin()} rises from {before.min()}%" in page.doc.text("context")


def test_a_step_is_offered_only_where_the_engine_finds_one(group_page, upload, club):
    _, link = upload(club)
    model, offered = engine.fit(club), set()
    for seed, kind in enumerate(["similar", "outlier", "similar", "dissimilar"]):
        group = engine.form_group(club, 3, kind, seed)
        step = next_step(engine.recommend(model, group, "everyone" if seed == 2 else "average", 3))
        strategy = "everyone" if seed == 2 else "average"
        buttons = group_page(**link, members=group, k=3, strategy=strategy).buttons
        wanted = step.label if step else "Compare the strategies"
        assert any(label.startswith(wanted) for label in buttons)
        offered.add(bool(step))
    assert offered == {True, False}


def test_the_example_group_stays_while_everything_else_changes(group_page):
    page = group_page(["scoring"])
    names = page.doc.names
    page.set("selectbox", "predictor", "stars").set("slider", "weight_0", 2.0)
    assert page.set("selectbox", "strategy", "least-misery").doc.names == names


def test_strategy_length_and_members_refit_nothing(group_page, films_match, monkeypatch):
    page = group_page()
    monkeypatch.setattr(type(films_match), "__init__", lambda *_: pytest.fail("refitted"))
    page.set("selectbox", "strategy", "everyone").set("slider", "k", 4).press("Another group")
    assert len(page.doc.titles) == 4


def test_menus_start_short_and_hold_every_method_under_more(group_page):
    page = group_page(["scoring"], data="classroom")
    strategies = [STRATEGIES[key].label for key in MAIN_STRATEGIES]
    assert page.app.selectbox(key="set_strategy").options == [*strategies, "More…"]
    assert len(page.app.selectbox(key="set_predictor").options) == 3 + 1
    for name, registry in ("strategy", STRATEGIES), ("predictor", PREDICTORS):
        first = page.app.selectbox(key=f"set_{name}").options
        rest = page.set("selectbox", name, "More…").app.selectbox(key=f"set_more_{name}").options
        assert {*registry.labels().values()} <= {*first, *rest}
    page.set("selectbox", "more_strategy", "copeland")
    assert page.app.selectbox(key="set_strategy").value == "copeland"
    assert "set_more_strategy" not in [menu.key for menu in page.app.selectbox]


def test_a_plugged_in_strategy_is_in_the_first_menu(group_page, monkeypatch):
    monkeypatch.setattr(STRATEGIES, "_methods", dict(STRATEGIES))

    @STRATEGIES.register("bottom", label="From the bottom", summary="The least liked.")
    def bottom(scores, k):
        return scores.sum(axis=0).argsort()[:k]

    page = group_page(data="classroom", size=2, k=2).set("selectbox", "strategy", "bottom")
    assert "Strategy: From the bottom." in page.doc.text("context")


def test_the_menu_shows_a_merged_profile_when_that_decides(group_page):
    page = group_page(data="classroom", size=2, strategy="borda", combine="profiles")
    menu = page.app.selectbox(key="set_strategy")
    assert menu.format_func(menu.value) == "Merged profile, mean ratings"
    assert not page.set("selectbox", "strategy", "average").linked("combine")


def test_the_papers_measure_is_one_choice_away_and_brings_its_threshold(group_page):
    page = group_page(["scoring"]).set("selectbox", "satisfaction", "paper")
    assert (page.linked("satisfaction"), page.linked("measure")) == (["paper"], [])
    assert "under 60%" in page.doc.text("satisfaction")


def test_the_weights_are_given_as_the_reason(group_page, films, films_match):
    group, weights = engine.form_group(films, 5), [0, 5, 1, 1, 0]
    even, weighted = (engine.recommend(films_match, group, k=5, weights=w) for w in (None, weights))
    dropped = next(item for item in even.items if item not in weighted.items)
    page = group_page(weights=weights, k=5, why=dropped)
    assert "missed the list: the weights are the reason" in page.doc.text("reasons")
    assert any(label.startswith("Weights: ") for label in page.buttons)


def test_why_not_finds_any_title(group_page):
    page = group_page(tab="why")
    page.app.text_input(key="why_query").set_value("sharknado 3")
    assert page.run().doc.text("reasons").startswith("Sharknado 3")


@pytest.mark.parametrize(
    ("query", "chip", "keeps"),
    [
        ({"genres": "comedy"}, "Genres: Comedy", lambda row: "Comedy" in row["genres"]),
        ({"year_from": 2007}, "Years: 2007–2009", lambda row: row["year"] >= 2007),
        ({"year_to": 2002}, "Years: 2000–2002", lambda row: row["year"] <= 2002),
    ],
)
def test_a_links_filter_applies_shows_and_comes_off(group_page, upload, club, query, chip, keeps):
    page = group_page(**upload(club)[1], size=2, **query)
    details = club.details.set_axis(club.labels)
    assert all(keeps(details.loc[title]) for title in page.doc.titles)
    assert chip not in page.press(chip).buttons
    assert not all(keeps(details.loc[title]) for title in page.doc.titles)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"genres": "Comdey"}, "has the genre “Comdey”"),
        ({"year_from": 1990}, "has no years"),
        ({"veto": "none"}, "that this data lacks"),
        ({"weights": [1, 2, 3]}, "weights are left out"),
        ({"predictor": "gone"}, "predictor is not here"),
        ({"members": ["u1", "gone"]}, "1 member who cannot be found"),
    ],
)
def test_what_a_link_asks_in_vain_gets_a_message(group_page, query, message):
    page = group_page(data="classroom", size=2, **query)
    assert message in page.notes
    assert page.doc.titles


def test_vetoing_the_last_candidate_can_be_undone(group_page):
    page = group_page(only="1")
    assert page.doc.text("verdict") == "It is the only film left to choose."
    assert "Nothing is left" in page.press("Veto").notes
    assert page.press("Undo the veto of Toy Story (1995)").doc.titles == ["Toy Story (1995)"]


def test_when_everything_ties_the_page_says_so(group_page, upload):
    table = pd.DataFrame(
        [(u, i, 4) for u in "abc" for i in "wxyz"], columns=["user", "item", "rating"]
    )
    doc = group_page(**upload(Dataset.build(table, scale=engine.load("classroom").scale))[1]).doc
    assert doc.text("verdict").startswith("All 4 items tie")
    assert doc.text("finding") == "Nobody gives up anything for the top pick."
    assert not doc.bars["strong"].any()


def test_a_predictor_that_ranks_alike_for_all_is_called_out(group_page):
    assert "almost identically" in group_page(predictor="popular").notes
    assert "almost identically" not in group_page().notes


def test_a_predictor_with_gaps_shows_its_coverage(group_page, classroom):
    group = ["u1", "u2"]
    scored = engine.groups.ballot(engine.fit(classroom, "pearson-cf"), group)
    page = group_page(data="classroom", predictor="pearson-cf", members=group)
    assert f"coverage is {1 - scored.fallback.mean():.0%}" in page.notes


def test_presentation_mode_leaves_what_an_audience_needs(group_page):
    page = group_page(present=1, genres="Drama")
    assert not {"Veto", "We picked this", "Put it to a vote"} & set(page.buttons)
    assert "Genres: Drama" in page.buttons
    assert not page.app.main.expander
    assert page.doc.titles and len(page.doc.bars)


@pytest.mark.parametrize(
    "query",
    [
        {"size": 20, "k": 50, "threshold": 1, "cohesion": 0, "tab": "members"},
        {"members": ["15", "15"], "k": 1, "threshold": 0, "weights": [0], "tab": "trends"},
        {"data": "classroom", "size": 20, "rated": 1, "tab": "trends"},
        {"data": "music", "why": "none", "tab": "what-if"},
    ],
)
def test_extremes_still_give_a_list(group_page, query):
    assert group_page(["filters", "scoring", "picker"], **query).doc.titles


def test_users_text_stays_text_and_keeps_to_its_place(group_page, upload, club):
    titles = "<i>\u202e" + club.catalogue["title"] + " very" * 400
    odd = replace(
        club,
        catalogue=club.catalogue.assign(title=titles),
        noun="<u>thing",
        user_names={"P0": "שרה", "P1": "<s>Bo"},
    )
    page = group_page(**upload(odd)[1], members=["P0", "P1"], why="i0")
    assert not re.search("<i>|<u>|<s>|\u202e", page.doc.html)
    assert page.doc.names == ["שרה", "<s>Bo"]
    assert max(map(len, [*page.doc.titles, page.doc.text("title")])) <= 120
    assert len(page.doc.text("reasons")) < 2500
