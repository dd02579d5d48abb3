"""The group that the pages open on: a small one for which the suggested next step helps.

It is chosen to show the point, so it is not typical, and the page says so. It is always chosen by
the usual predictor, so that a change of predictor keeps the group.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

import engine
from dashboard.jobs import queued
from dashboard.session.settings import Settings
from engine import groups, progress
from engine.cache import stored
from engine.data import Dataset, Person
from engine.groups.tastes import tastes
from engine.predictors import Model

SIZE = 4
"""Enough members for one to be outvoted, and few enough to take in at a glance."""
_KINDS = "outlier", 0.85
"""On the film sample and MovieLens 100K, these show the point most often: one group in 30 or so."""
_SCORES_TO_SPEND = 5_000_000
_FEWEST_TRIES, _MOST_TRIES = 16, 128
"""A try scores every item for every member. This many take about a third of a second in all."""
_SMALL = range(2, 7)
_VISIBLE_RISE = 0.1
"""Ten points of satisfaction move a bar far enough to see from the back of a room."""
_FAIR_RANK = 100
"""A top pick that a member ranks far lower than this looks like a mistake. A judgement."""


class Merit(NamedTuple):
    """How well a group shows the point, with what matters most first."""

    helps_visibly: bool = False
    finds_everyone_a_favourite: bool = False
    top_pick_suits_all: bool = False
    leaves_fewer_dissatisfied: bool = False
    rise: float = 0


def drawn_example(data: Dataset) -> tuple[str, ...]:
    """The members' ids. They are drawn from the half of the users of whom most is known."""
    counts = data.user_counts[tastes(data).rows]
    usual, size = int(np.median(counts)), min(SIZE, len(counts))
    fewest = usual if np.count_nonzero(counts >= usual) >= size else 1
    each = _tries(data) // len(_KINDS)
    by_kind = [groups.form_groups(data, each, size, kind, min_ratings=fewest) for kind in _KINDS]
    drawn = [group for one_of_each in zip(*by_kind, strict=True) for group in one_of_each]
    return tuple(drawn[_clearest(data, map(data.people, drawn))])


def own_example(data: Dataset) -> str:
    """The id of one of the data's own groups. Small groups of known members are tried first."""
    tried = sorted(data.groups, key=lambda group: _unsuitability(data, group))[: _tries(data)]
    return tried[_clearest(data, map(data.group, tried))]


def _tries(data: Dataset) -> int:
    return int(np.clip(_SCORES_TO_SPEND // (SIZE * len(data.items)), _FEWEST_TRIES, _MOST_TRIES))


def _unsuitability(data: Dataset, group: str) -> tuple[bool, bool, int]:
    members = data.groups[group]
    known = all(data.user_counts[data.users.get_loc(member)] for member in members)
    return len(members) not in _SMALL, not known, abs(len(members) - SIZE)


def _clearest(data: Dataset, candidates: Iterable[Sequence[Person]]) -> int:
    """The place of the first group that shows the point fully, or else of the nearest."""
    model = queued(stored, engine.fit, data, Settings.predictor)
    merits: list[Merit] = []
    for people in candidates:
        progress.report(len(merits) / _tries(data), "Choosing an example group")
        merits.append(_merit(model, people))
        if all(merits[-1]):
            break
    return merits.index(max(merits))


def _merit(model: Model, people: Sequence[Person]) -> Merit:
    try:
        before = groups.recommend(model, people)
    except engine.InputError:  # between them, they have rated everything
        return Merit(rise=-1)
    if (step := groups.next_step(before)) is None:
        return Merit()
    after = step.result
    rise = after.worst_off - before.worst_off
    return Merit(
        helps_visibly=rise >= _VISIBLE_RISE,
        finds_everyone_a_favourite=bool(after.served.all() and not before.served.all()),
        top_pick_suits_all=bool(before.ranks.iloc[:, 0].max() <= _FAIR_RANK),
        leaves_fewer_dissatisfied=bool(after.unhappy.sum() < before.unhappy.sum()),
        rise=rise,
    )
