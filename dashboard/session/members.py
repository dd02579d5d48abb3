"""From the ids in a link to people: users, guests, their what-ifs, rounds and answers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

import engine.groups
from dashboard.jobs import queued
from dashboard.session import store
from engine import InputError
from engine.data import Dataset, Person
from engine.guests import STARS, convert, edited, known_ratings
from engine.predictors import Model, ScoreTable
from engine.workspace import Poll, Workspace
from engine.workspace.polls import VETO
from engine.workspace.records import Edit, Guest, NamedGroup, Round


class Answered(NamedTuple):
    """What a group's members said when a list was put to them.

    An option is an item's id, or else a typed title. `ratings` are of member, option and rating on
    the data's scale. `vetoes` are of member and option, and each is also the lowest rating.
    """

    options: tuple[str, ...]
    ratings: tuple[tuple[str, str, float], ...]
    vetoes: tuple[tuple[str, str], ...]


def resolve(data: Dataset, member_ids: Iterable[str], *, what_ifs: bool = True) -> list[Person]:
    """The people with these ids. An id that names nobody here is left out."""
    known, people = guests(), list[Person]()
    for member in member_ids:
        if member in known:
            people += store.read(_guest, data, known[member], otherwise=list[Person]())
        elif member in data.users:
            people.append(data.person(member))
    changes: dict[str, dict[str, float | None]] = {}
    for edit in edits(data, people) if what_ifs else ():
        changes.setdefault(edit.person, {})[edit.item] = edit.rating
    return [edited(data, p, changes[p.id]) if p.id in changes else p for p in people]


def guests() -> dict[str, Guest]:
    """The workspace's guests for this data set, by id."""
    return store.read(Workspace.guests, store.data_key(), otherwise={})


def groups() -> dict[str, NamedGroup]:
    """The workspace's named groups for this data set, by id."""
    return store.read(Workspace.groups, store.data_key(), otherwise={})


def edits(data: Dataset, people: Sequence[Person]) -> list[Edit]:
    """The what-ifs that apply to these people, oldest first."""
    ids = {person.id for person in people}
    stored: list[Edit] = store.read(Workspace.edits, store.data_key(), otherwise=[])
    return [edit for edit in stored if edit.person in ids and edit.item in data.items]


def rounds(data: Dataset, people: Sequence[Person]) -> list[Round]:
    """The rounds that count for these people, oldest first."""
    stored: list[Round] = store.read(Workspace.rounds, store.data_key(), _ids(people), otherwise=[])
    return [past for past in stored if past.item in data.items]


def earlier_rounds(
    data: Dataset, people: Sequence[Person]
) -> tuple[engine.groups.Round | tuple[str], ...]:
    """Those rounds as `decide` takes them, each with its outcome as it was when it was picked."""
    return tuple(as_earlier(past, _ids(people)) for past in rounds(data, people))


def as_earlier(past: Round, present: Sequence[str]) -> engine.groups.Round | tuple[str]:
    """One round, with the outcome for those of its people who are present.

    Format 1 recorded no outcome. `decide` works one out from a bare item, but for everyone, so it
    is asked to only if everyone was there.
    """
    if not past.satisfaction and set(present) <= set(past.members):
        return (past.item,)
    outcome = {member: share for member, share in past.satisfaction if member in present}
    return engine.groups.Round((past.item,), outcome)


def poll(people: Sequence[Person]) -> Poll | None:
    """The last list that was put to these people, unless their answers have been set aside."""
    return store.read(Poll.put_to, store.data_key(), _ids(people), otherwise=None)


def answers(data: Dataset, people: Sequence[Person]) -> Answered | None:
    """Their answers in that poll, once the host has revealed them."""
    if not (asked := poll(people)):
        return None
    return store.read(_answered, asked, data, _ids(people), otherwise=None)


def set_answers_aside(people: Sequence[Person]) -> None:
    """Go back to the predictions. The answers stay on the Vote page."""
    if asked := poll(people):
        asked.set_aside()


def score_files() -> dict[str, str]:
    """The labels of the tables of scores that were uploaded for this data set, by key."""
    return store.read(Workspace.score_files, store.data_key(), otherwise={})


def score_table(key: str) -> pd.DataFrame:
    """One of those tables."""
    _score_label(key)
    return queued(Workspace.open_scores, store.own_workspace(), key)


def score_model(data: Dataset, key: str) -> Model:
    """One of those tables, as a model."""
    return queued(_score_model, store.own_workspace(), data, key, _score_label(key))


def _ids(people: Sequence[Person]) -> tuple[str, ...]:
    return tuple(person.id for person in people)


def _guest(workspace: Workspace, data: Dataset, guest: Guest) -> list[Person]:
    ratings = known_ratings(data, workspace.answers(guest.id))
    return [replace(data.guest(guest.name, ratings), id=guest.id)]


def _answered(_: Workspace, asked: Poll, data: Dataset, ids: tuple[str, ...]) -> Answered | None:
    poll_round = asked.latest_round()
    if not poll_round.revealed:
        return None
    options = tuple(option.item or option.label for option in poll_round.options)
    marks = asked.revealed_marks(poll_round)
    ratings, vetoes = [], []
    for voter in asked.voters(poll_round):
        if voter.person is None or voter.person not in ids:
            continue
        for position, mark in marks.get(voter.id, {}).items():
            stars = STARS.low if mark == VETO else float(mark)
            ratings.append((voter.person, options[position], convert(stars, STARS, data.scale)))
            if mark == VETO:
                vetoes.append((voter.person, options[position]))
    return Answered(options, tuple(ratings), tuple(vetoes)) if ratings else None


def _score_label(key: str) -> str:
    """Asked of the workspace before the cache, which could outlive a deletion."""
    if key not in score_files():
        raise InputError("Those scores are no longer on this server.")
    return score_files()[key]


def _score_model(workspace: Workspace, data: Dataset, key: str, label: str) -> Model:
    return ScoreTable(data, workspace.open_scores(key), name=label)
