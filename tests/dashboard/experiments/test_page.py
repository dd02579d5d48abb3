import json
import random
import re
import time
from dataclasses import replace
from functools import partial
from html import unescape
from threading import Event

import pandas as pd
import pytest

import engine
from dashboard.session import current, members
from dashboard.views.experiments import controls, running
from engine import progress
from engine.evaluation import holdout, study
from engine.groups import MAIN_STRATEGIES
from engine.predictors import ScoreTable


@pytest.fixture
def finished(visit, monkeypatch):
    """The page on the classroom data, once nothing is running behind it."""
    monkeypatch.setattr(running, "_PATIENCE_SECONDS", 100)
    monkeypatch.setattr(running, "SPLITS", replace(running.SPLITS, default=2))

    def open_(**query):
        app = visit("experiments", **{"data": "classroom", "groups": 10} | query)
        while app.get("progress"):
            time.sleep(0.1)
            app.run()
        assert not app.exception, app.exception[0].stack_trace
        return app

    return open_


@pytest.fixture
def endless(monkeypatch):
    """In place of every study, one that runs until it is stopped. Lists an event for each run."""
    ends, over = [], Event()

    def forever(*_, **__):
        ends.append(ended := Event())
        try:
            while not over.wait(0.01):
                progress.report(0.5, "Working")
        finally:
            ended.set()

    monkeypatch.setattr(running, "study", forever)
    monkeypatch.setattr(running, "_PATIENCE_SECONDS", 0.05)
    yield ends
    over.set()


@pytest.fixture
def with_groups(classroom, monkeypatch):
    groups = {f"g{n}": classroom.users[2 * n : 2 * n + 2] for n in range(7)}
    choices = {name: classroom.items[n : n + 2] for n, name in enumerate(groups)}
    people = pd.DataFrame({"<b>town</b>": ["Ely", "Rye", "Rye"] * 5}, classroom.users)
    data = replace(classroom, groups=groups, choices=choices, people_details=people)
    monkeypatch.setattr(current, "dataset", lambda: data)
    return data


def drawn(app):
    return [json.loads(chart.proto.json) for chart in app.get("bidi_component") if chart.proto.json]


def shown(app):
    """All that the page says, as plain text."""
    markup = [element.proto.body for element in app.get("html")]
    markup += [chart for chart in drawn(app) if isinstance(chart, str)]
    captions = [each.value.replace("\\", "").replace("\u2060", "") for each in app.caption]
    return " ".join([unescape(re.sub("<[^>]*>", "", " ".join(markup))), *captions])


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_the_page_opens_on_the_brief_that_python_gives(finished, classroom):
    app = finished(members=["u1", "u2", "u3"], k=2, strategy="borda")
    strategies = ["borda", *MAIN_STRATEGIES]
    expected = study(classroom, "brief", strategies=strategies, size=3, k=2, groups=10, splits=2)
    for panel in expected.sheet.panels:
        assert panel.reason in shown(app)
    assert expected.finding in shown(app)
    assert "Pooled over 2 tests" in shown(app)


def test_testing_other_groups_leaves_my_group_alone(finished):
    app = finished(members=["u1", "u2"], weights=[1, 2])
    app.slider(key="set_test_size").set_value(4).run()
    app.selectbox(key="set_kind").set_value("similar").run()
    assert "groups of 4 people (similar)" in shown(app)
    assert (app.query_params["members"], app.query_params["weights"]) == (
        ["u1", "u2"],
        ["1.0", "2.0"],
    )


def test_real_groups_are_tested_by_default_and_losers_split_by_their_columns(finished, with_groups):
    said = shown(finished(losers_by="<b>town</b>"))
    assert "7 real groups of 2 people" in said
    assert "<b>town</b>: Rye" in said
    assert "made-up groups" in shown(finished(made_up=1))
    assert "Picking at random" in shown(finished(study="choices"))


def test_the_page_takes_on_only_so_many_real_groups(finished, with_groups, monkeypatch):
    monkeypatch.setattr(controls, "_MOST_SEATS", 9)
    monkeypatch.setattr(current, "dataset", partial(replace, with_groups, name="crowded"))
    assert "tests 4 of the 7 groups" in shown(finished())


def test_uploaded_scores_are_tested_only_on_the_split_that_they_name(
    finished, classroom, monkeypatch
):
    split = holdout(classroom)
    scores = engine.fit(split.train, "popular").predict(classroom.users).stack()
    scores = scores.rename_axis(["user", "item"]).reset_index(name="score")
    tables = {
        "untied": ScoreTable(classroom, scores, "mine.csv"),
        "tied": ScoreTable(classroom, scores.assign(split=split.id), "mine.csv"),
    }
    monkeypatch.setattr(members, "score_files", lambda: dict.fromkeys(tables, "mine.csv"))
    monkeypatch.setattr(members, "score_model", lambda _, key: tables[key])
    assert "cannot be tested yet" in finished(predictor="untied").info[0].value
    assert "Scores by “mine.csv”" in shown(finished(predictor="tied", size=2, split=7))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"study": "figures-2-4", "figure": "k", "figure_kind": "gone"}, "list of 20"),
        ({"study": "figures-2-4", "figure": "cohesion", "figure_size": 4}, "fewer dissatisfied"),
        ({"study": "figures-2-4", "figure": "sparsity"}, "Random, 10 people"),
        ({"study": "sparsity"}, "On sparse data"),
        ({"study": "table-4", "protocol": "holdout", "literal": 1}, "◇ 1.243"),
        ({"study": "table-4", "protocol": "holdout", "literal": 1, "cold": 1}, "under 5 ratings"),
        ({"study": "calibration", "size": 2, "groups": 50}, "Perfect agreement"),
        ({"study": "custom", "judge": "own", "sweep": "kept"}, "marks its own work"),
        ({"study": "custom", "judge": "common", "sweep": "nothing", "common": "x"}, "one common"),
        ({"study": "bestsellers", "predictor": "popular", "size": 2, "cohesion": 0.7}, "70% alike"),
    ],
)
def test_each_view_and_stale_links(finished, query, expected):
    assert expected in shown(finished(**query))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"study": "figure-1"}, "no film details"),
        ({"study": "choices"}, "does not record"),
        ({"study": "table-4", "protocol": "chronological"}, "no times"),
        ({"study": "custom", "predictors": ["gone"]}, "at least one predictor"),
        ({"study": "custom", "strategies": list(engine.STRATEGIES), "groups": 1000}, "fewer"),
        ({"size": 20}, "no group to test"),
    ],
)
def test_what_cannot_run_says_why(finished, query, cause):
    assert cause in finished(**query).info[0].value


@pytest.mark.parametrize("seed", range(6))
def test_no_link_that_the_controls_can_make_ends_in_a_raw_error(finished, with_groups, seed):
    pick = random.Random(seed).choice
    options = {
        "predictor": list(engine.PREDICTORS),
        "strategy": list(engine.STRATEGIES),
        "made_up": [0, 1],
        "test_size": [2, 3, 20],
        "test_kind": ["similar", "dissimilar", "outlier"],
        "k": [1, 3, 50],
        "satisfaction": ["share", "paper"],
        "against": ["merged-profile", "bestsellers"],
        "sweep": list(controls.SWEEPS),
        "judge": ["held-out", "common", "own"],
        "split": [1, 2**53 - 1],
    }
    query = {name: pick(values) for name, values in options.items()}
    app = finished(study=["brief", "calibration", "custom"][seed % 3], **query)
    assert app.info or drawn(app)
    assert not re.search(r"\bnan\b", shown(app))


def test_a_run_outlives_a_look_at_another_study_and_ends_with_stop(visit, endless):
    app = visit("experiments", data="classroom", study="sparsity")
    app.query_params["study"] = "choices"
    app.run()
    app.query_params["study"] = "sparsity"
    assert app.run().get("progress")
    assert (len(endless), endless[0].is_set()) == (1, False)
    press(app, "Stop")
    assert endless[0].wait(30)
    assert press(app, "Run").get("progress")


def test_a_run_gives_way_to_the_same_study_with_other_settings(visit, endless):
    press(visit("experiments", data="classroom", study="figure-1", split=3), "Repeat the test")
    assert endless[0].wait(30)


def test_large_data_waits_to_be_asked(visit, endless, monkeypatch):
    monkeypatch.setattr(running, "LARGE", 10)
    app = visit("experiments", data="classroom", study="sparsity", split=9)
    assert "several minutes" in app.info[0].value
    assert not endless
    assert press(app, "Run").get("progress")
