"""From the ids in a link to people: users, guests, their what-ifs and their earlier rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dashboard.ui.people import store
from engine.data import Dataset, Person
from engine.guests import edited, known_ratings
from engine.workspace import Edit, Guest, Round


def resolve(data: Dataset, member_ids: Iterable[str], *, what_ifs: bool = True) -> list[Person]:
    """The people with these ids. An id that names nobody here is left out."""
    workspace, known = store.workspace(), guests()
    people = []
    for member in member_ids:
        if workspace and member in known:
            ratings = known_ratings(data, workspace.answers(member))
            people.append(replace(data.guest(known[member].name, ratings), id=member))
        elif member in data.users:
            people.append(data.person(member))
    changes: dict[str, dict[str, float | None]] = {}
    for edit in edits(data, people) if what_ifs else ():
        changes.setdefault(edit.person, {})[edit.item] = edit.rating
    return [edited(data, p, changes[p.id]) if p.id in changes else p for p in people]


def guests() -> dict[str, Guest]:
    """The workspace's guests for this data set, by id."""
    return workspace.guests(store.data_key()) if (workspace := store.workspace()) else {}


def edits(data: Dataset, people: Sequence[Person]) -> list[Edit]:
    """The what-ifs that apply to these people, oldest first."""
    workspace, ids = store.workspace(), {person.id for person in people}
    stored = workspace.edits(store.data_key()) if workspace else []
    return [edit for edit in stored if edit.person in ids and edit.item in data.items]


def rounds(data: Dataset, people: Sequence[Person]) -> list[Round]:
    """The rounds that most of these people took part in, oldest first."""
    workspace, ids = store.workspace(), [person.id for person in people]
    stored = workspace.rounds(store.data_key(), ids) if workspace else []
    return [past for past in stored if past.item in data.items]


def earlier_rounds(data: Dataset, people: Sequence[Person]) -> list[list[str]]:
    """What was picked in those rounds, as `decide` takes it."""
    return [[past.item] for past in rounds(data, people)]
