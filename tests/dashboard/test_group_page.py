from html import escape

import pytest

import engine
from engine.predictors import PREDICTORS


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_the_page_shows_the_engines_result(visit, films, films_match):
    group = engine.form_group(films, 4, "dissimilar", seed=2)
    result = engine.recommend(films_match, group, "least-misery", k=3)
    shown = html(visit(size=4, preset="dissimilar", seed=2, strategy="least-misery", k=3))
    places = [shown.index(f"</span>{escape(label)}") for label in films.labels[result.positions]]
    assert places == sorted(places)
    assert f"<dd>{result.group_satisfaction:.0%}</dd>" in shown
    assert f"<dd>{result.unhappy.sum()} of 4</dd>" in shown


def test_strategy_length_and_members_refit_nothing(visit, films_match, monkeypatch):
    app = visit()
    monkeypatch.setattr(type(films_match), "__init__", lambda *_: pytest.fail("refitted"))
    before = html(app)
    app.selectbox(key="set_strategy").set_value("borda").run()
    app.slider(key="set_k").set_value(4).run()
    app.slider(key="set_size").set_value(3).run()
    assert not app.exception
    assert html(app) != before


@pytest.mark.parametrize("predictor", list(PREDICTORS))
def test_every_predictor_with_its_controls_open(visit, predictor):
    app = visit(data="classroom", predictor=predictor, size=2, tab="trends")
    for fold in "Scoring", "Filters", "Weights":
        app.session_state[f"fold_{fold}"] = True
    assert not app.run().exception
    assert app.selectbox(key="set_predictor").value == predictor
    assert "The top pick is" in html(app)


@pytest.mark.parametrize("tab", ["why", "members", "trends", "what-if"])
@pytest.mark.parametrize(
    "query",
    [
        {"size": 20, "k": 50, "threshold": 1, "cohesion": 0},
        {"members": ["15", "15", "nobody"], "k": 1, "threshold": 0, "weights": [0]},
        {"data": "classroom", "size": 20, "rated": 1},
        {"data": "music", "genres": ["No such"], "veto": ["none"], "why": "none"},
    ],
)
def test_extremes_and_stale_links_still_give_a_list(visit, query, tab):
    assert "The top pick is" in html(visit(tab=tab, **query))


def test_no_candidates_is_a_message_with_a_way_out(visit):
    app = visit(year_from=1800, year_to=1801)
    assert "Nothing is left to recommend" in app.info[0].value
    next(button for button in app.button if button.label == "Reset the controls").click().run()
    assert "The top pick is" in html(app)


def test_a_predictor_that_ranks_alike_for_all_is_called_out(visit):
    assert "almost identically" in visit(predictor="popular").warning[0].value
    assert not visit().warning


def test_a_link_cannot_name_a_file(visit, tmp_path):
    file = tmp_path / "private.csv"
    file.write_text("user,item,rating\na,Secret,5\nb,Secret too,4\n")
    app = visit(data=file)
    assert app.selectbox(key="set_data").value == "films"
    assert "Secret" not in html(app)


def test_the_next_step_leads_to_a_fairer_list_and_on_to_other_views(visit):
    app = visit(preset="dissimilar", threshold=0.95)
    next(button for button in app.button if button.label.startswith("Try")).click().run()
    assert app.selectbox(key="set_strategy").value == "fairest"
    assert "Compare the strategies" in [button.label for button in app.button]
    assert "Try a group that disagrees" in [button.label for button in visit(threshold=0).button]


def test_a_group_that_has_rated_everything_is_one_click_from_a_list(visit):
    app = visit(data="classroom", size=15)
    next(button for button in app.button if button.label == "Include rated items").click().run()
    assert "The top pick is" in html(app)


@pytest.mark.parametrize(
    ("members", "shown"), [(["u1", "gone"], "the others are"), (["gone"], "a drawn group is")]
)
def test_a_link_to_people_who_are_not_here_says_so(visit, members, shown):
    captions = [caption.value for caption in visit(data="classroom", members=members).caption]
    assert any("1 member who cannot" in text and shown in text for text in captions)


def test_a_link_whose_ampersands_were_escaped_still_works(visit):
    assert "User 73" in html(visit(members=["15"], **{"amp;members": "73"}))
