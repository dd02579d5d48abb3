"""Tasks for students: reach a goal by changing one rating, in tables drawn for each student.

A task is made by drawing a table and a change to it, and taking what that change brings about as
the goal. So every task can be solved, and none is solved already.
"""

import json
import unicodedata
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from math import isnan, nan
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.data import Dataset, Scale
from engine.errors import InputError
from engine.groups import vote
from engine.predictors.pearson import PearsonCF
from engine.text.grammar import listed

__all__ = ["Task", "answer_file", "mark", "set_tasks"]

LONGEST_NAME = 60
_FORMAT = 1
"""Of the answer file. Changing how tables are drawn would need a new one."""
_STARS = Scale(1.0, 5.0)
_PEOPLE = ("Ann", "Ben", "Cho", "Dev")
_FILMS = ("Alien", "Dune", "Up", "Coco", "Grease")
_GUESSED = _PEOPLE[0], _FILMS[-1]


class Verdict(NamedTuple):
    """Whether a table meets a task's goal, and a sentence on how things stand."""

    met: bool
    reason: str


class _State(NamedTuple):
    """What a table brings about, which is None where that is a tie or cannot be told."""

    fact: Any
    sentence: str


@dataclass(frozen=True, eq=False)
class Task:
    """One student's version of a task, as `set_tasks` gives.

    Attributes
    ----------
    key, title, goal : str
        Its name in answer files, its name on the screen, and what to bring about.
    start : pandas.DataFrame
        People × films, as the student gets it.
    outlined : tuple of (person, film)
        The cells that the goal speaks of.
    """

    key: str
    title: str
    goal: str
    start: pd.DataFrame = field(repr=False)
    outlined: tuple[tuple[str, str], ...] = field(repr=False)
    _wanted: Hashable = field(repr=False)

    def check(self, cells: pd.DataFrame) -> Verdict:
        """Whether `cells`, the table as the student left it, meets the goal by one change."""
        state = _KINDS[self.key].state(cells)
        before, after = self.start.to_numpy(), cells.to_numpy()
        changed = np.count_nonzero((before != after) & ~(np.isnan(before) & np.isnan(after)))
        if changed > 1:
            return Verdict(False, f"{changed} ratings are changed, and only one may be.")
        return Verdict(state.fact == self._wanted, state.sentence)


def set_tasks(student: str) -> list[Task]:
    """Draw a student's tasks. Letter case and spacing in the name make no difference.

    Parameters
    ----------
    student : str
        A name or a student number, which is the seed.

    Returns
    -------
    list of Task

    Examples
    --------
    >>> [task.key for task in set_tasks("s1234")]
    ['borda', 'rules', 'gives-up', 'agreement', 'guess']
    """
    return [_draw(key, Random(f"{key}/{same_student(student)}")) for key in _KINDS]


def answer_file(student: str, tables: Mapping[str, pd.DataFrame]) -> bytes:
    """Write the file that a student hands in. It holds their tables, and no marks.

    Parameters
    ----------
    student : str
    tables : mapping of task key to pandas.DataFrame
        Each task's table as the student left it.

    Returns
    -------
    bytes
        JSON, for `mark`.

    Examples
    --------
    >>> answer_file("s1234", {})
    b'{"tastemates_tasks": 1, "student": "s1234", "tables": {}}'
    """
    rows = {key: json.loads(cells.to_json(orient="values")) for key, cells in tables.items()}
    return json.dumps({"tastemates_tasks": _FORMAT, "student": student, "tables": rows}).encode()


def mark(content: bytes) -> tuple[str, dict[str, Verdict]]:
    """Mark an answer file, by drawing the student's tasks again and running their tables.

    Parameters
    ----------
    content : bytes
        The file, from `answer_file`.

    Returns
    -------
    student : str
    verdicts : dict of task key to Verdict
        Each has `met` and a `reason`.

    Raises
    ------
    InputError
        If it is not an answer file.

    Examples
    --------
    >>> untouched = {task.key: task.start for task in set_tasks("s1234")}
    >>> student, verdicts = mark(answer_file("s1234", untouched))
    >>> student, verdicts["borda"].met
    ('s1234', False)
    """
    try:
        saved = json.loads(content)
        version, student, tables = (
            saved["tastemates_tasks"],
            saved["student"],
            dict(saved["tables"]),
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("This is not an answer file from the Learn page.") from None
    if version != _FORMAT or not isinstance(student, str):
        raise InputError("This answer file was changed, or made by another version of Tastemates.")
    return student, {task.key: _marked(task, tables.get(task.key)) for task in set_tasks(student)}


def same_student(name: str) -> str:
    """One spelling for all the ways of typing a name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _marked(task: Task, rows: Any) -> Verdict:
    try:
        values = np.array(rows, dtype=float).reshape(task.start.shape)
    except (ValueError, TypeError, OverflowError):
        return Verdict(False, "The file has no table for this task.")
    if (values < _STARS.low).any() or (values > _STARS.high).any():
        return Verdict(False, f"A rating is outside {_STARS}.")
    return task.check(pd.DataFrame(values, task.start.index, task.start.columns))


def _winner(cells: pd.DataFrame, strategy: str, rule: str) -> _State:
    result = vote(cells, strategy)
    if result.tied:
        return _State(None, f"Under {rule}, {listed(result.tied, len(_FILMS))} tie.")
    return _State(result.items[0], f"Under {rule}, {result.items[0]} wins.")


def _borda(cells: pd.DataFrame) -> _State:
    return _winner(cells, "borda", "the Borda count")


def _two_rules(cells: pd.DataFrame) -> _State:
    average = _winner(cells, "average", "Average")
    misery = _winner(cells, "least-misery", "Least misery")
    disagree = None not in (average.fact, misery.fact) and average.fact != misery.fact
    winners = (average.fact, misery.fact) if disagree else None
    return _State(winners, f"{average.sentence} {misery.sentence}")


def _gives_up_most(cells: pd.DataFrame) -> _State:
    result = vote(cells, "average", k=2)
    if result.means.iloc[1] - result.means.iloc[2] < 1e-9:
        return _State(None, "Average cannot settle its list: two films tie for second place.")
    who, films = result.gives_up_most, listed(result.items)
    if len(who) != 1:
        return _State(None, f"Average picks {films}, and no one person gives up most.")
    return _State(who[0], f"Average picks {films}, and {who[0]} gives up most.")


def _pearson(cells: pd.DataFrame) -> PearsonCF:
    long = cells.rename_axis(index="user", columns="item").stack().dropna()
    everyone = {"users": cells.index, "items": cells.columns}
    return PearsonCF(Dataset.build(long.reset_index(name="rating"), scale=_STARS, **everyone))


def _agreement(cells: pd.DataFrame) -> _State:
    model, pair = _pearson(cells), listed(_PEOPLE[:2])
    one, other = model.data.people(_PEOPLE[:2])
    value = float(model.correlations([one])[0][0, other.row])
    if isnan(value):
        return _State(None, f"{pair} have no correlation: one of them rates all alike.")
    side = "above +0.5" if value > 0.5 else "below −0.5" if value < -0.5 else None
    return _State(side, f"The correlation of {pair} is {value:z.3f}.".replace("-", "−"))


def _guess(cells: pd.DataFrame) -> _State:
    person, film = _GUESSED
    if not isnan(cells.at[person, film]):
        return _State(None, f"Leave {person}'s rating of {film} empty: it is the one to guess.")
    value = round(float(_pearson(cells).predict([person]).at[person, film]), 2)
    stars = None if value % 1 == 0.5 else round(value)
    return _State(stars, f"Plain filtering guesses {value:.2f} stars for {person} and {film}.")


class _Kind(NamedTuple):
    title: str
    state: Callable[[pd.DataFrame], _State]
    goal: str
    """With a place for the fact to bring about."""
    unrated: tuple[tuple[str, str], ...] = ()


_KINDS = {
    "borda": _Kind("Borda", _borda, "{} wins under the Borda count, with no tie"),
    "rules": _Kind(
        "Two rules",
        _two_rules,
        "{0[0]} wins under Average while {0[1]} wins under Least misery, with no ties",
    ),
    "gives-up": _Kind(
        "Who pays",
        _gives_up_most,
        "{} alone has the lowest satisfaction with the two films that Average picks",
    ),
    "agreement": _Kind(
        "Agreement", _agreement, f"the correlation of {listed(_PEOPLE[:2])}'s ratings is {{}}"
    ),
    "guess": _Kind(
        "A guess",
        _guess,
        "plain collaborative filtering's guess for the outlined cell rounds to {} out of 5",
        (_GUESSED,),
    ),
}


def _draw(key: str, random: Random) -> Task:
    """Uses `Random.random` alone, whose numbers Python promises never to change."""
    kind = _KINDS[key]

    def below(count: int) -> int:
        return int(random.random() * count)

    while True:
        ratings = [[1.0 + below(5) for _ in _FILMS] for _ in _PEOPLE]
        start = pd.DataFrame(ratings, list(_PEOPLE), list(_FILMS))
        for pair in kind.unrated:
            start.loc[pair] = nan
        before = kind.state(start).fact
        for _ in range(len(_FILMS)):  # a few changes, and then on to a table that is less settled
            changed = start.copy()
            changed.iloc[below(len(_PEOPLE)), below(len(_FILMS))] = 1.0 + below(5)
            if (after := kind.state(changed).fact) not in (None, before):
                goal = f"Change one rating so that {kind.goal.format(after)}."
                return Task(key, kind.title, goal, start, kind.unrated, after)
