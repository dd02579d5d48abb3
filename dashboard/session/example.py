"""The group that the pages open on: a small one for which the suggested next step helps.

It is chosen to show the point, so it is not typical, and the page says so.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from engine import InputError, groups
from engine.data import Dataset, Person
from engine.groups.tastes import tastes
from engine.predictors import Model

SIZE = 4
"""Enough members for one to be outvoted, and few enough to take in at a glance."""
_TRIES = 24
"""Each costs two recommendations, which is a few milliseconds."""
_COHESION = 0.8
"""Strangers are mostly too far apart for any list of ten to content them all. On the two samples,
the next step did so for 5% of random groups, and for 13–20% of those drawn at 0.7–0.85."""
_SMALL = range(2, 7)
_VISIBLE_RISE = 0.1
"""Ten points of satisfaction move a bar far enough to see from the back of a room."""


def drawn_example(model: Model) -> tuple[str, ...]:
    """The members' ids. They are drawn from the half of the users of whom most is known."""
    data = model.data
    counts = data.user_counts[tastes(data).rows]
    usual = int(np.median(counts))
    size = min(SIZE, len(counts))
    fewest = usual if np.count_nonzero(counts >= usual) >= size else 1
    drawn = groups.form_groups(data, _TRIES, size, _COHESION, min_ratings=fewest)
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
    """The place of the first group that shows the point fully, or else of the nearest."""
    merits = []
    for people in candidates:
        merits.append(_merit(model, people))
        if all(merits[-1]):
            break
    return merits.index(max(merits))


def _merit(model: Model, people: Sequence[Person]) -> tuple[bool, bool, bool, float]:
    """Whether the next step helps visibly, leaves all content and finds a favourite; how much."""
    try:
        before = groups.recommend(model, people)
    except InputError:  # between them, they have rated everything
        return False, False, False, -1
    if (step := groups.next_step(before)) is None:
        return False, False, False, 0
    after = step.result
    rise = after.worst_off - before.worst_off
    contents_all = before.unhappy.any() and after.served.all() and not after.unhappy.any()
    finds_a_favourite = after.served.sum() > before.served.sum()
    return rise >= _VISIBLE_RISE, bool(contents_all), bool(finds_a_favourite), rise
