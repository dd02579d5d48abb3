import json
import subprocess
import sys

import pytest

import engine
from dashboard.cli import main
from engine.methods import ADDED
from tests.support.browser import ROOT

PLUGIN = """
import numpy as np

import engine
from engine.predictors.model import Model, Scores


@engine.STRATEGIES.register("worst-first", label="Worst first", summary="Lowest mean first.")
def worst_first(scores, k):
    return np.argsort(scores.mean(axis=0), kind="stable")[:k]


@engine.STRATEGIES.register("faulty", label="Faulty", summary="Divides by zero.")
def faulty(scores, k):
    return 1 // 0


@engine.PREDICTORS.register("by-order", label="By order", summary="Later items score higher.")
class ByOrder(Model):
    predicts_ratings = False

    def score(self, people):
        values = np.tile(np.linspace(0, 1, len(self.data.items)), (len(people), 1))
        return Scores(values, np.zeros(values.shape, bool))
"""
FAULTY_LINE = PLUGIN.splitlines().index("    return 1 // 0") + 1


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """The path of a plug-in. What it registers is gone after the test."""
    for registry in engine.STRATEGIES, engine.PREDICTORS:
        monkeypatch.setattr(registry, "_methods", dict(registry._methods))
    monkeypatch.setattr("dashboard.plugins._loaded", [])
    monkeypatch.setattr("sys.path", list(sys.path))
    path = tmp_path / "mine.py"
    path.write_text(PLUGIN)
    yield path
    ADDED.clear()


def recommended(capsys, *arguments):
    assert main([*map(str, arguments), "--members", "u1", "-k1", "--json"]) == 0
    return json.loads(capsys.readouterr().out)["items"][0]["item"]


def test_a_subcommand_uses_it_and_sees_an_edit(capsys, plugin):
    command = "recommend", "classroom", "--predictor", "by-order"
    last = recommended(capsys, "--plugin", plugin, *command)
    first = recommended(capsys, *command, "--plugin", plugin, "--strategy", "worst-first")
    assert first != last
    plugin.write_text(PLUGIN.replace("linspace(0, 1", "linspace(1, 0"))
    assert recommended(capsys, *command, f"--plugin={plugin}") == first


def test_it_reaches_the_menus_and_its_error_is_told_plainly(capsys, plugin, visit):
    recommended(capsys, "recommend", "classroom", "--plugin", plugin)
    app = visit(data="classroom", strategy="worst-first", predictor="by-order")
    assert app.selectbox(key="set_strategy").value == "worst-first"
    assert not app.info
    (refusal,) = visit(data="classroom", strategy="faulty").info
    assert f"failed at line {FAULTY_LINE}" in refusal.value


def test_it_reaches_worker_processes(plugin):
    arguments = "experiment films --groups 10 --predictors by-order --strategies worst-first"
    command = [sys.executable, "-m", "dashboard.cli", *arguments.split(), "--jobs=2"]
    done = subprocess.run(
        [*command, f"--plugin={plugin}"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Worst first" in done.stdout


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "mine.py is not a file"),
        ("x = 1", "mine.py registers nothing"),
        ("x = 1\ndef f(:", "mine.py failed at line 2. SyntaxError"),
        ("\n\nimport no_such_library", "at line 3. ModuleNotFoundError: No module named 'no_such"),
        ("import engine\nengine.STRATEGIES.register('x')", "at line 2. TypeError"),
        ("raise SystemExit(0)", "at line 1. SystemExit"),
        (PLUGIN, f"at line {FAULTY_LINE}. ZeroDivisionError"),
    ],
)
def test_a_broken_one_is_named_with_its_line(capsys, plugin, source, cause):
    plugin.unlink()
    if source:
        plugin.write_text(source)
    arguments = ["recommend", "classroom", "--members", "u1", "--strategy", "faulty"]
    assert main([*arguments, "--plugin", str(plugin)]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
