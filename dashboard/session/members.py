"""From the ids in a link to people: users, guests, their what-ifs and their earlier rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dashboard.session import store
from engine.data import Dataset, Person
from engine.guests import edited, known_ratings
from engine.workspace import Workspace
from engine.workspace.records import Edit, Guest, NamedGroup, Round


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
    """The rounds that most of these people took part in, oldest first."""
    ids = tuple(person.id for person in people)
    stored: list[Round] = store.read(Workspace.rounds, store.data_key(), ids, otherwise=[])
    return [past for past in stored if past.item in data.items]


def earlier_rounds(data: Dataset, people: Sequence[Person]) -> list[list[str]]:
    """What was picked in those rounds, as `decide` takes it."""
    return [[past.item] for past in rounds(data, people)]


def _guest(workspace: Workspace, data: Dataset, guest: Guest) -> list[Person]:
    ratings = known_ratings(data, workspace.answers(guest.id))
    return [replace(data.guest(guest.name, ratings), id=guest.id)]
