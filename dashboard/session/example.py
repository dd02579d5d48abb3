"""The group that the pages open on: a small one for which the suggested next step helps.

It is chosen to show the point, so it is not typical, and the page says so.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from engine import InputError, groups
from engine.data import Dataset, Person
from engine.predictors import Model

SIZE = 4
"""Enough members for one to be outvoted, and few enough to take in at a glance."""
_TRIES = 24
"""Each costs one recommendation. On the film sample, about one group in four would do."""
_SMALL = range(2, 7)
_VISIBLE_RISE = 0.1
"""Ten points of satisfaction move a bar far enough to see from the back of a room."""


def drawn_example(model: Model) -> tuple[str, ...]:
    """The members' ids. They are drawn from the half of the users of whom most is known."""
    data = model.data
    counts = data.user_counts[data.user_counts > 0]
    usual = int(np.median(counts))
    size = min(SIZE, len(counts))
    fewest = usual if np.count_nonzero(counts >= usual) >= size else 1
    drawn = groups.form_groups(data, _TRIES, size, min_ratings=fewest)
    return tuple(drawn[_clearest(model, map(data.people, drawn))])


def own_example(model: Model) -> str:
    """The id of one of the data's own groups. Small groups of well-known members come first."""
    data = model.data
    tried = sorted(data.groups, key=lambda group: _unsuitability(data, group))[:_TRIES]
    return tried[_clearest(model, map(data.group, tried))]


def _unsuitability(data: Dataset, group: str) -> tuple[bool, bool, int]:
    members = data.groups[group]
    known = all(data.user_counts[data.users.get_loc(member)] for member in members)
    return len(members) not in _SMALL, not known, abs(len(members) - SIZE)


def _clearest(model: Model, candidates: Iterable[Sequence[Person]]) -> int:
    """The place of the first group that the next step plainly helps, or else of the nearest."""
    rises = []
    for people in candidates:
        try:
            plain = groups.recommend(model, people)
        except InputError:  # between them, they have rated everything
            rises.append(-1.0)
            continue
        step = groups.next_step(plain)
        rise = step.result.worst_off - plain.worst_off if step else 0.0
        if step and rise >= _VISIBLE_RISE and _mends(plain, step.result):
            return len(rises)
        rises.append(rise)
    return int(np.argmax(rises))


def _mends(before: groups.Recommendation, after: groups.Recommendation) -> bool:
    """Whether someone was left out before, and nobody is now."""
    left_out = before.unhappy.any() and not before.served.all()
    return bool(left_out and after.served.all() and not after.unhappy.any())
