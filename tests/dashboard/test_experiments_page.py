import json
import time
from concurrent.futures import CancelledError
from html import escape
from threading import Event

import pandas as pd
import psutil
import pytest

import engine
from dashboard.cli import main
from dashboard.views.experiments import jobs, running, worker
from engine import progress
from engine.evaluation import study

pytestmark = pytest.mark.usefixtures("in_this_process")


@pytest.fixture
def in_this_process(monkeypatch):
    monkeypatch.setattr(jobs, "study_apart", study)
    monkeypatch.setattr(running, "_CACHE_SECONDS", 100)


@pytest.fixture
def endless(monkeypatch):
    """In place of every study, one that runs until it is stopped. Lists an event for each run."""
    ends = []

    def forever(*_, **__):
        ends.append(ended := Event())
        try:
            while True:
                progress.report(0.5, "Working")
                time.sleep(0.01)
        finally:
            ended.set()

    monkeypatch.setattr(jobs, "queued", forever)
    monkeypatch.setattr(running, "_CACHE_SECONDS", 0.05)
    yield ends
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    assert all(ended.wait(30) for ended in ends)


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_the_first_view_tests_the_group_pages_choice_with_no_waiting(visit, films, endless):
    app = visit("experiments", members=["15", "30", "73"], k=4, strategy="borda", groups=20)
    expected = study(films, strategies=["borda"], size=[3], k=[4], groups=20)
    assert escape(expected.finding.partition(":")[2]) in html(app)
    assert not endless


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"study": "figures-2-4", "figure": "k", "figure_kind": "gone"}, "list of 20"),
        ({"study": "figures-2-4", "figure": "cohesion", "figure_size": 4}, "fewer unhappy"),
        ({"study": "figures-2-4", "figure": "sparsity"}, "Random, 10 people"),
        ({"study": "figures-2-4", "half_rule": 1}, "finds no dissimilar groups of"),
        ({"study": "sparsity"}, "On sparse data"),
        ({"study": "table-4", "protocol": "holdout", "literal": 1}, "◇ 1.243"),
        ({"study": "table-4", "protocol": "holdout", "literal": 1, "cold": 1}, "Coverage"),
        ({"study": "custom", "judge": "own", "sweep": "kept"}, "marks its own work"),
        ({"study": "custom", "judge": "common", "sweep": "nothing", "common": "x"}, "one common"),
        ({"study": "gone", "predictor": "popular", "size": 2, "cohesion": 0.7}, "Other measures"),
    ],
)
def test_each_view_and_stale_links(visit, query, shown):
    assert shown in html(visit("experiments", data="classroom", groups=10, **query))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"study": "figure-1"}, "no film details"),
        ({"study": "table-4", "protocol": "chronological"}, "no times"),
        ({"study": "custom", "predictors": ["gone"]}, "at least one predictor"),
        ({"study": "custom", "strategies": list(engine.STRATEGIES), "groups": 1000}, "fewer"),
        ({"size": 20}, "no group to test"),
    ],
)
def test_what_cannot_run_says_why(visit, query, cause):
    assert cause in visit("experiments", data="classroom", **query).info[0].value


def test_a_group_opens_from_the_keyboard(visit):
    app = press(visit("experiments", data="classroom", size=2, groups=10), "Open a group")
    chooser = next(box for box in app.selectbox if box.label == "A typical group of")
    assert chooser.options == ["Taste match", "Most popular"]


def test_visitors_share_a_run_that_ends_with_the_last_of_them(visit, endless):
    first, second = (visit("experiments", data="classroom", study="sparsity") for _ in range(2))
    assert len(endless) == 1
    assert "Stopped" in press(first, "Stop").info[0].value
    assert not endless[0].wait(0.1)
    second.selectbox(key="set_data").set_value("films").run()
    assert endless[0].wait(30)
    press(first, "Run")
    assert first.get("progress")
    assert len(jobs._running) == 2


def test_large_data_waits_to_be_asked(visit, endless, monkeypatch):
    monkeypatch.setattr(running, "LARGE", 10)
    app = visit("experiments", data="classroom", study="sparsity")
    assert "several minutes" in app.info[0].value
    assert not jobs._running
    assert press(app, "Run").get("progress")


def test_a_process_apart_ends_when_stopped(classroom):
    children = []

    def stop(*_):
        children.extend(c for c in psutil.Process().children() if worker.__name__ in c.cmdline())
        raise CancelledError

    with progress.listening(stop), pytest.raises(CancelledError):
        worker.study_apart(classroom, "custom", groups=100_000)
    assert [child.is_running() for child in children] == [False]


def test_the_command_prints_and_writes_the_same_runs(capsys, tmp_path):
    file = tmp_path / "runs.csv"
    command = ["experiment", "classroom", "--size", "2", "--groups", "12"]
    assert main([*command, "--csv", str(file), "--json"]) == 0
    row = json.loads(capsys.readouterr().out)["summary"][0]
    runs = pd.read_csv(file).query("predictor == 'match' and strategy == 'average'")
    assert row["mean"] == pytest.approx(runs[row["measure"]].mean())
    assert main(command) == 0
    assert f"{row['mean']:.3f} ±" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset", "figure-1", "--groups", "5"], "--groups does not apply"),
        (["--predictors", "nope"], "Unknown predictor"),
        (["--csv", "."], "exists, and is left as it is"),
    ],
)
def test_the_command_refuses_in_one_line(capsys, options, cause):
    assert main(["experiment", "classroom", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
