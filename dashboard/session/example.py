"""The group that the pages open on: a small one for which the suggested next step helps.

It is chosen to show the point, so it is not typical, and the page says so. It is always chosen by
the usual predictor, so that a change of predictor keeps the group. The constants are judgements,
made by looking at the groups that they gave on both samples, MovieLens 100K and Last.fm.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import engine
from dashboard.jobs import queued
from dashboard.session import names
from dashboard.session.settings import Settings
from engine import groups, progress
from engine.cache import stored
from engine.data import Dataset, Person
from engine.predictors import Model

SIZE = 4
"""Enough members for one to be outvoted, and few enough to take in at a glance."""
_SMALL = range(2, 7)

_USERS, _ITEMS, _GLANCES = 80, 300, 2_000
"""So many groups of so many users get a glance at so many items. That takes about 50 ms."""
_TRIES = 24
"""So many groups are then tried in full, at two recommendations each."""

_VISIBLE_RISE = 0.1
"""Ten points of satisfaction move a bar far enough to see from the back of a room."""
_FAIR_RANK = 100
"""A top pick that a member ranks lower than this looks like a mistake."""


class Merit(NamedTuple):
    """How well a group shows what the next step does, with what matters most first."""

    helps_visibly: bool = False
    top_pick_suits_all: bool = False
    leaves_nobody_dissatisfied: bool = False
    tells_one_story: bool = False
    """The card names nobody, or names the member whom the headline names."""
    rise: float = 0


def drawn_example(data: Dataset) -> tuple[str, ...]:
    """The members' ids."""
    model = _usual_model(data)
    tried = _promising(model)
    return tuple(person.id for person in tried[_clearest(model, tried)])


def own_example(data: Dataset) -> str:
    """The id of one of the data's own groups. Small groups of known members are tried first."""

    def unsuitability(group: str) -> tuple[bool, bool, int]:
        members = data.groups[group]
        known = all(data.user_counts[data.users.get_loc(member)] for member in members)
        return len(members) not in _SMALL, not known, abs(len(members) - SIZE)

    tried = sorted(data.groups, key=unsuitability)[:_TRIES]
    return tried[_clearest(_usual_model(data), [data.group(group) for group in tried])]


def _usual_model(data: Dataset) -> Model:
    return queued(stored, engine.fit, data, Settings.predictor)


def _promising(model: Model) -> list[list[Person]]:
    """Groups that seem to agree on a top pick, while one member gets little from the rest."""
    data, rng = model.data, np.random.default_rng(0)
    users = data.users[rng.permutation(_ordinary_users(data))[:_USERS]]
    # Two members of one made-up name would be a poor introduction.
    people = data.people({names.made_up(data, user) or user: user for user in users}.values())
    scores = model.score(people).values.copy()
    for own, person in zip(scores, people, strict=True):
        own[person.item_positions] = np.nan  # no candidate, in any group that they are in
    scores = scores[:, np.argsort(-np.nansum(scores, axis=0))[:_ITEMS]]

    drawn = rng.random((_GLANCES, len(people))).argsort(axis=1)[:, :SIZE]
    by_group = scores[drawn]
    lists = np.argsort(-by_group.sum(axis=1), axis=1)[:, None, : Settings.k]  # NaN goes last
    listed = np.take_along_axis(by_group, lists, axis=2)
    promise = listed[:, :, 0].min(axis=1) - listed.mean(axis=2).min(axis=1)
    return [[people[row] for row in rows] for rows in drawn[np.argsort(-promise)[:_TRIES]]]


def _ordinary_users(data: Dataset) -> np.ndarray:
    """The middle half by length of history: a long one rules out all that the others would like."""
    counts = data.user_counts
    fewest, most = np.quantile(counts[counts > 0], [0.25, 0.75], method="nearest")
    ordinary = np.flatnonzero((counts >= fewest) & (counts <= most))
    return ordinary if len(ordinary) >= SIZE else np.flatnonzero(counts)


def _clearest(model: Model, tried: Sequence[Sequence[Person]]) -> int:
    """The place of the group with most merit."""
    merits: list[Merit] = []
    for people in tried:
        progress.report(len(merits) / len(tried), "Choosing an example group")
        merits.append(_merit(model, people))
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
    ranks, worst_off = before.ranks.to_numpy()[:, 0], before.satisfied.argmin()
    return Merit(
        helps_visibly=rise >= _VISIBLE_RISE,
        top_pick_suits_all=bool(ranks.max() <= _FAIR_RANK),
        leaves_nobody_dissatisfied=bool(before.unhappy.any() and not after.unhappy.any()),
        tells_one_story=bool(ranks.max() <= before.favourites or ranks.argmax() == worst_off),
        rise=rise,
    )
