"""What a lesson is made of. A step is a plain function from a learner's edits to a scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dashboard.views.learn.inputs import Inputs
from engine.methods import Method

Facts = Mapping[str, Any]
Judge = Callable[[Facts, Facts], str]
"""From the facts before and after a change to one of a question's options."""

RISES, FALLS, STAYS = TRENDS = ("It rises", "It falls", "It stays the same")


@dataclass(frozen=True)
class Scene:
    """A live example at one moment.

    `finding` marks its bold phrases with asterisks, `panels` are HTML and `formula` is LaTeX.
    `facts` holds the results on show, from which the step's question is answered.
    """

    finding: str
    panels: Sequence[str]
    formula: str = ""
    facts: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """Asks what `change` does to an example. No answer is stored: `judge` reads it off."""

    text: str
    change: Mapping[str, Any]
    options: Sequence[str]
    judge: Judge
    because: str


@dataclass(frozen=True, eq=False)
class Step:
    """A few sentences, a live example and a question about it."""

    title: str
    text: str
    draw: Callable[[Inputs], Scene]
    question: Question

    def answer(self) -> str:
        """What the question's change really does."""
        before, after = (self.draw(Inputs(edits)).facts for edits in ({}, self.question.change))
        return self.question.judge(before, after)

    def inputs(self, entries: Sequence[str]) -> Inputs:
        """A link's edits. A guess brings the question's change with it, under any later edits."""
        edits = Inputs.from_link(entries).edits
        guessed = edits.get("guess") in self.question.options
        return Inputs({**self.question.change, **edits} if guessed else edits)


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
    methods: Sequence[Method[Any]]


def outcome(name: str) -> Judge:
    """The answer is this fact, after the change."""
    return lambda _, after: after[name]


def trend(name: str) -> Judge:
    """The answer is the way that this fact moves."""

    def judge(before: Facts, after: Facts) -> str:
        rise = round(after[name] - before[name], 6)
        return RISES if rise > 0 else FALLS if rise < 0 else STAYS

    return judge
