"""Whatever a learner does, a step gives a result or a helpful sentence, and its sums add up."""

import math
import random
import re
from collections import defaultdict
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from dashboard.markup import render
from dashboard.views.learn import own_table
from dashboard.views.learn.inputs import Inputs, from_link, to_link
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

    def __init__(self, step, own_table=None):
        super().__init__()
        self.cells, self.dials, self.buttons = [], {}, defaultdict(list)
        self.feed(render(step.draw(Inputs({}, own_table)).panels))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if found.get("type") == "range":
            low, high, by = (float(found[key]) for key in ("min", "max", "step"))
            self.dials[found["name"]] = np.arange(low, high + by / 2, by).round(6).tolist()
        elif tag == "input":
            self.cells.append(found["name"])
            if "data-pick" in found:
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


def sentence(scene):
    return render(scene.finding).striptags()


def check(step, edits, table=None):
    inputs = Inputs(edits, table)
    scene = step.draw(inputs)
    shown = str(render(scene.finding, scene.formula, scene.panels))
    assert sentence(scene).endswith("."), edits
    assert not re.search(r"\b(nan|inf|None)\b", re.sub(r'value="[^"]*"', "", shown)), edits
    assert "<script" not in shown
    for first, *others in sums(scene.formula):
        # The terms on show are rounded, so their sum is only near the engine's result.
        assert others == pytest.approx([first] * len(others), abs=0.06, rel=0.01), scene.formula
    return inputs


def test_the_formulas_can_be_read_and_a_wrong_one_is_caught():
    assert list(sums(r"x = \frac{1 + 2^{2}}{2} = 3")) == [[2.5, 3]]
    unread = [s.title for s in STEPS if not list(sums(s.draw(Inputs({})).formula))]
    assert unread == [step.title for step in STEPS if not step.draw(Inputs({})).formula]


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
    controls, usual = Controls(step), sentence(step.draw(Inputs({})))
    names = controls.cells[:4] + list(controls.dials)
    for shift in 0, 3:
        edits = {name: BAD[(n + shift) % len(BAD)] for n, name in enumerate(names)}
        inputs = check(step, dict.fromkeys(controls.buttons, "<script>") | edits)
        assert set(inputs.refused) == set(names)
        assert all("needs a number from" in sentence for sentence in inputs.refused.values())
        assert sentence(step.draw(inputs)) == usual


def random_edits(step, count, table=None):
    """Seeded states that the step's own controls can reach, from one edit to every cell."""
    controls, chance = Controls(step, table), random.Random(0)
    for turn in range(count):
        most = len(controls.cells) if turn % 2 else min(len(controls.cells), 2)
        cells = chance.sample(controls.cells, chance.randint(min(most, 1), most))
        edits = {cell: chance.choice(["", "1", "2", "3,5", "4", "5", "5"]) for cell in cells}
        choices = controls.buttons | controls.dials
        yield edits | {name: chance.choice(values) for name, values in choices.items()}


@every_step
def test_random_edits(step):
    for edits in random_edits(step, 6):
        check(step, edits)


@pytest.mark.parametrize("step", [s for s in STEPS if s.example], ids=lambda step: step.title)
@pytest.mark.parametrize("size", [2, own_table.MOST])
def test_a_teachers_table_replaces_every_name(step, size):
    people = ["<script>", "Zoë", *"CDEFGH"][:size]
    items = ["M*A*S*H", "50%: a;b", *"stuvwx"][:size]
    cells = pd.DataFrame(np.random.default_rng(size).integers(1, 6, (size, size)), people, items)
    cells = own_table.read(own_table.write(cells), step.example)
    assert (list(cells.index), list(cells.columns)) == (people, items)
    for edits in [{}, *random_edits(step, 2, cells)]:
        edits = from_link(to_link({name: str(value) for name, value in edits.items()}))
        scene = step.draw(check(step, edits, cells))
        shown = step.text + render(scene.finding, scene.panels).striptags()
        assert not re.search("|".join([*step.example.cells.index, *step.example.cells]), shown)


def states(title, count=16):
    """The table, the sentence and the scene, for seeded edits of a step."""
    step = next(step for step in STEPS if step.title == title)
    for edits in random_edits(step, count):
        inputs = Inputs(edits)
        scene = step.draw(inputs)
        yield step.example and inputs.table(step.example), sentence(scene), scene, edits


def named(names, words):
    return [name for name in names if name in words]


def test_every_winner_and_tie_is_as_the_rule_has_it():
    for cells, said, *_ in states("Rules"):
        totals = {
            "Average": cells.sum(),
            "Least misery": cells.min(),
            "Most pleasure": cells.max(),
            "Borda count": cells.rank(axis=1).sum(),
        }
        for rule, total in totals.items():
            (clause,) = [c for c in said.split(". ") if rule in c or "every rule" in c]
            assert named(cells, clause) == list(total.index[total == total.max()]), said
            assert (" tie " in clause) == ((total == total.max()).sum() > 1)


def test_whoever_is_said_to_give_up_most_does():
    for cells, said, scene, edits in states("Fairness"):
        k, films = round(edits["k"]), scene.facts["films"]
        shares = cells[films].sum(axis=1) / np.sort(cells)[:, -k:].sum(axis=1)
        lowest = list(shares.index[np.isclose(shares, shares.min())])
        claim = said.split(". ")[1]
        assert named(cells.index, claim) == ([] if len(lowest) == len(cells) else lowest), said
        assert int(re.search(r"(\d+)%", claim)[1]) == pytest.approx(100 * shares.min(), abs=1)


def test_each_missing_correlation_gets_its_own_reason():
    step = next(step for step in STEPS if step.title == "By hand")
    flat = sentence(step.draw(Inputs({"Ann.Alien": 4, "Ann.Up": 4})))
    assert "With Ben and Cho there is no variety" in flat
    for cells, said, _, edits in states("By hand"):
        me, clauses = edits["person"], said.split(". ")
        for other in cells.index.drop(me):
            shared = cells.loc[[me, other]].dropna(axis=1)
            varied = shared.nunique(axis=1).min() > 1
            reason = "too little" if shared.shape[1] < 2 else "compared" if varied else "no variety"
            assert [reason in clause for clause in clauses if other in clause] == [True], said


def test_the_bestseller_and_the_best_rated_are_named():
    for cells, said, *_ in states("Bestsellers", 8):
        most, best = said.split("Rated highest")
        assert named(cells, most) == list(cells.columns[cells.count() == cells.count().max()])
        assert named(cells, best) == list(
            cells.columns[np.isclose(cells.mean(), cells.mean().max())]
        )


def test_no_member_leaves_the_hidden_check_without_a_word():
    for _, said, _, edits in states("A lazy model"):
        for who in "Ann", "Ben":
            gaps = any(edits.get(f"{who}.{f}") == "" for f in ("Grease", "Amélie", "Dune", "Jaws"))
            assert (who in said) == gaps, said


def test_what_the_links_sentence_points_at_is_outlined():
    for _, said, scene, _ in states("Links", 8):
        assert ("outlined" in said) == ("marked" in render(scene.panels)), said


def test_every_label_that_a_film_holds_has_a_bar():
    for _, _, scene, _ in states("Labels"):
        bars = render(scene.panels[1]).striptags()
        held = scene.facts["shares"][lambda share: share > 0].index
        assert [film for film in held if f"from {film}" not in bars] == []


@pytest.mark.parametrize("title", ["A new rating", "Time passes"])
def test_a_score_follows_equation_1_in_its_community_or_says_why_not(title):
    for _, said, scene, _ in states(title, 30):
        groups, linked = scene.facts["groups"], set().union(*scene.facts["pairs"])
        assert ("Wall-E has no link" in said) == ("Wall-E" not in linked), said
        for film, weights in scene.facts["weights"].items():
            reason = scene.facts["reasons"][film]
            assert bool(weights) != ("usual rating" in reason)
            if weights and "no link" not in reason:
                assert {groups[other] for other in weights} == {groups[film]}
                assert sum(weights.values()) == pytest.approx(1, abs=1e-4)
