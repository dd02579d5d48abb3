"""What a lesson is made of. A step is a plain function from a learner's edits to a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import htpy as h
import pandas as pd

from dashboard.views.learn.inputs import Example, Inputs
from engine.methods import Method

Facts = Mapping[str, Any]
Judge = Callable[[Facts, Facts], str]
"""From the facts before and after a change to one of a question's options."""

RISES, FALLS, STAYS = TRENDS = ("It rises", "It falls", "It stays the same")
GUESS = "guess"
"""The name of the edit that answers a question."""


@dataclass(frozen=True)
class Scene:
    """A live example at one moment: its finding in a sentence, its panels, and a LaTeX formula.

    `facts` holds the results on show, from which the step's question is answered.
    """

    finding: h.Node
    panels: Sequence[h.Node]
    formula: str = ""
    facts: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """Asks what `change` does to the example as it starts.

    No answer is stored: `judge` reads it off. `because` is shown only in the state just after it.
    """

    text: str
    change: Mapping[str, Any]
    options: Sequence[str]
    judge: Judge
    because: str


@dataclass(frozen=True, eq=False)
class Step:
    """A few sentences, a live example and a question about it.

    `text` stands above every state of the example, so it says nothing that an edit could undo.
    A teacher's own table can take the place of `example`, where the step has one.
    """

    title: str
    text: str
    draw: Callable[[Inputs], Scene]
    question: Question
    example: Example | None = None

    def answer(self) -> str:
        """What the question's change really does."""
        before, after = (self.draw(Inputs(edits)).facts for edits in ({}, self.question.change))
        return self.question.judge(before, after)

    def inputs(self, edits: Mapping[str, str], own_table: pd.DataFrame | None = None) -> Inputs:
        """A guess brings the question's change with it, under any later edits."""
        guessed = own_table is None and edits.get(GUESS) in self.question.options
        return Inputs({**self.question.change, **edits} if guessed else edits, own_table)


class Link(NamedTuple):
    """The same idea on real data: a page, and the settings to open it with."""

    label: str
    page: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Lesson:
    """`key` is its name in links, `terms` are keys of the glossary, and `methods` are explained."""

    key: str
    title: str
    question: str
    steps: Sequence[Step]
    takeaway: str
    link: Link
    terms: Sequence[str]
    methods: Sequence[Method[Any]] = ()


def outcome(name: str) -> Judge:
    """The answer is this fact, after the change."""
    return lambda _, after: after[name]


def trend(name: str) -> Judge:
    """The answer is the way that this fact moves."""

    def judge(before: Facts, after: Facts) -> str:
        rise = round(after[name] - before[name], 6)
        return RISES if rise > 0 else FALLS if rise < 0 else STAYS

    return judge
