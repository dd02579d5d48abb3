"""Whatever a learner does, a step gives a result or a helpful sentence, and its sums add up."""

import math
import random
import re
from collections import defaultdict
from html.parser import HTMLParser

import numpy as np
import pytest

from dashboard.views.learn.inputs import Inputs
from dashboard.views.learn.lessons import LESSONS

STEPS = [step for lesson in LESSONS.values() for step in lesson.steps]
every_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: step.title)
BAD = ["-1", "1e9", "nan", "inf", "five", "<script>", "*"]
TO_PYTHON = [
    (r"\\big|\\,(?!\()|\\to.*", ""),
    (r"\\,\(", "*("),
    (r"\^\{([^{}]*)\}", r"**(\1)"),
    (r"\\sqrt\{([^{}]*)\}", r"*(\1)**0.5"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\times", "*"),
    (r"\\div", "/"),
    (r"\\%", "/100"),
    (r"\\operatorname\{corr\}", "corr"),
    (r"\\(ln|min|max)", r"\1"),
    (r".*\\colon", ""),
]


class Controls(HTMLParser):
    """The cells, dials and buttons that a step really puts on the page."""

    def __init__(self, step):
        super().__init__()
        self.cells, self.dials, self.buttons = [], {}, defaultdict(list)
        self.feed("".join(step.draw(Inputs({})).panels))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if found.get("type") == "range":
            low, high, by = (float(found[key]) for key in ("min", "max", "step"))
            self.dials[found["name"]] = np.arange(low, high + by / 2, by).round(6).tolist()
        elif tag == "input":
            self.cells.append(found["name"])
            if found["data-pick"]:
                self.buttons[found["data-pick"]].append(found["name"])
        elif "aria-pressed" in found:
            self.buttons[found["name"]].append(found["value"])


def sums(formula):
    """For each chain of equals signs, the value of each side that holds only numbers."""
    names = {"ln": math.log, "corr": lambda a, b: np.corrcoef(a, b)[0, 1]}
    for chain in formula.split(r"\qquad"):
        sides = []
        for side in chain.split("="):
            for pattern, python in TO_PYTHON:
                side = re.sub(pattern, python, side)
            if re.fullmatch(r"([\d\s.,()*/+-]|ln|min|max|corr)+", side):
                sides.append(eval(side.strip(), names))
        if len(sides) > 1:
            yield sides


def check(step, edits):
    inputs = Inputs(edits)
    scene = step.draw(inputs)
    shown = " ".join([scene.finding, scene.formula, *scene.panels])
    assert scene.finding.rstrip("*").endswith("."), edits
    assert not re.search(r"\b(nan|inf|None)\b", re.sub(r'value="[^"]*"', "", shown)), edits
    assert "<script" not in shown
    for first, *others in sums(scene.formula):
        # The terms on show are rounded, so their sum is only near the engine's result.
        assert others == pytest.approx([first] * len(others), abs=0.06, rel=0.01), scene.formula
    return inputs


def test_the_formulas_can_be_read_and_a_wrong_one_is_caught():
    assert list(sums(r"x = \frac{1 + 2^{2}}{2} = 3")) == [[2.5, 3]]
    unread = [s.title for s in STEPS if not list(sums(s.draw(Inputs({})).formula))]
    assert unread == ["Real models", "Links"]  # these have no formula


@every_step
def test_the_answer_is_one_of_the_options_and_its_change_is_allowed(step):
    assert step.answer() in step.question.options
    assert not check(step, step.question.change).refused


@every_step
def test_every_control_at_its_extremes(step):
    controls = Controls(step)
    assert controls.cells or controls.dials or controls.buttons
    for name, values in (controls.dials | controls.buttons).items():
        for value in values[0], values[-1]:
            assert not check(step, {name: value}).refused


@every_step
def test_emptied_rows_columns_and_tables(step):
    cells = Controls(step).cells
    for side in 0, 1:
        for name in {cell.split(".")[side] for cell in cells[:1] + cells[-1:]}:
            check(step, {cell: "" for cell in cells if cell.split(".")[side] == name})
    for value in "", "0", "3":
        check(step, dict.fromkeys(cells, value))
    check(step, dict.fromkeys(cells[1:], ""))


@every_step
def test_a_value_off_the_scale_is_named_and_changes_nothing(step):
    controls, usual = Controls(step), step.draw(Inputs({})).finding
    names = controls.cells[:4] + list(controls.dials)
    for shift in 0, 3:
        edits = {name: BAD[(n + shift) % len(BAD)] for n, name in enumerate(names)}
        inputs = check(step, dict.fromkeys(controls.buttons, "<script>") | edits)
        assert set(inputs.refused) == set(names)
        assert all("needs a number from" in sentence for sentence in inputs.refused.values())
        assert step.draw(inputs).finding == usual


@every_step
def test_random_edits(step):
    controls, chance = Controls(step), random.Random(0)
    for _ in range(8):
        cells = chance.sample(controls.cells, chance.randint(0, len(controls.cells)))
        edits = {cell: chance.choice(["", "", "1", "2", "3.5", "4", "5"]) for cell in cells}
        choices = controls.buttons | controls.dials
        check(step, edits | {name: chance.choice(values) for name, values in choices.items()})
