"""What this visitor's settings stand for: the data, the group, the model and the list."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import numpy as np

import engine
from dashboard.cache import cached
from dashboard.jobs import queued
from dashboard.session import candidates, example, members, names, store
from dashboard.session.settings import MAX_MEMBERS, Settings
from dashboard.session.state import settings
from dashboard.sources import open_path, startup_data, startup_key
from engine import groups
from engine.cache import stored
from engine.data import SAMPLES, Dataset, Person
from engine.data.downloads import DOWNLOADS
from engine.groups.tastes import taste_summary
from engine.methods import Method, number_or_text
from engine.predictors import PREDICTORS, Model, with_choices
from engine.workspace import Workspace


class Origin(Enum):
    """How the group on show came about."""

    EXAMPLE = auto()
    DRAWN = auto()
    CHOSEN = auto()
    """Member by member. It may be empty."""
    OWN_GROUP = auto()
    """One of the groups that came with the data."""
    SHEET = auto()
    """Everyone on a small, nearly full sheet of ratings."""


def dataset() -> Dataset:
    """The data set on show."""
    return open_data(settings().data)


def open_data(key: str, within: Workspace | None = None) -> Dataset:
    """The data that the server started with, a sample, a download, or an upload in a workspace."""
    if key == startup_key():
        return startup_data()
    if key in SAMPLES:
        return queued(engine.load, key)
    if key in DOWNLOADS:
        return queued(open_path, DOWNLOADS[key].path)
    return store.open_upload(key, within)


def origin() -> Origin:
    """How the group on show came about."""
    data, now = dataset(), settings()
    if chosen := _chosen_ids():
        is_own = frozenset(chosen) in cached(_groups_by_members, data)
        return Origin.OWN_GROUP if is_own else Origin.CHOSEN
    if now.empty:
        return Origin.CHOSEN
    if now.group in data.groups:
        return Origin.OWN_GROUP
    if asks_for_a_draw(now):
        return Origin.DRAWN
    if data.groups:
        return Origin.OWN_GROUP
    if groups.is_sheet(data):
        return Origin.SHEET
    # A link that weighs five members was made for the five whom the usual seed draws.
    return Origin.EXAMPLE if len(now.weights) != now.size else Origin.DRAWN


def asks_for_a_draw(view: Settings) -> bool:
    """Whether a view says how to draw a group. If not, the pages open on a group of their own."""
    drawing = "size", "preset", "cohesion", "seed"
    return any(getattr(view, name) != getattr(Settings, name) for name in drawing)


def own_group() -> str | None:
    """The id of the data's own group that is on show, if it is one."""
    if origin() is not Origin.OWN_GROUP:
        return None
    data, named_group, chosen = dataset(), settings().group, frozenset(_chosen_ids())
    if named_group in data.groups and chosen in (frozenset(), frozenset(data.groups[named_group])):
        return named_group
    if chosen:
        return cached(_groups_by_members, data)[chosen]
    return queued(stored, example.own_example, data)


def _groups_by_members(data: Dataset) -> dict[frozenset[str], str]:
    return {frozenset(ids): group for group, ids in data.groups.items()}


def _chosen_ids() -> list[str]:
    users, guests = dataset().users, members.guests()
    named_ids = dict.fromkeys(settings().members)
    return [member for member in named_ids if member in guests or member in users][:MAX_MEMBERS]


def _member_ids() -> Sequence[str]:
    data, now = dataset(), settings()
    match origin():
        case Origin.CHOSEN:
            return _chosen_ids()
        case Origin.OWN_GROUP:
            return _chosen_ids() or data.groups[str(own_group())]
        case Origin.SHEET:
            return data.users[data.user_counts > 0][:MAX_MEMBERS].tolist()
        case Origin.EXAMPLE:
            return queued(stored, example.drawn_example, data)
    size = min(now.size, int(np.count_nonzero(data.user_counts)))
    cohesion = now.preset if now.cohesion is None else now.cohesion
    return cached(engine.form_group, data, size, cohesion, now.seed)


def seated(*, what_ifs: bool = True) -> tuple[Person, ...]:
    """Everyone in the group, with any what-if edits, whether or not they count yet."""
    return named(members.resolve(dataset(), _member_ids(), what_ifs=what_ifs))


def people(*, what_ifs: bool = True) -> tuple[Person, ...]:
    """The members whom the list is for, carrying what their group has chosen before.

    A guest is left out until they have rated something, or answered a vote.
    """
    data, everyone = dataset(), seated(what_ifs=what_ifs)
    given = members.answers(data, everyone)
    voters = {member for member, _, _ in given.ratings} if given else set()
    present = [
        person
        for person in everyone
        if len(person.ratings) or person.id in data.users or person.id in voters
    ]
    if not present:
        return ()
    chosen = () if (group := own_group()) is None else data.choices.get(group, ())
    picks = [past.item for past in members.rounds(data, present)]
    return tuple(with_choices(data, present, [*chosen, *picks]))


def answered() -> members.Answered | None:
    """What the members said when a list was put to them. It takes the place of the predictions.

    A shortlist with anything that they were not asked about is a new question, with no answers yet.
    """
    data, now = dataset(), settings()
    if not store.workspace() or (given := members.answers(data, seated())) is None:
        return None
    shortlist = {*(filters()["among"] or ()), *candidates.typed_titles(data, now)}
    return given if shortlist - set(now.veto) <= set(given.options) else None


def vetoed_by_answers() -> tuple[str, ...]:
    """The options that a member vetoed in that vote. If all were, those with the fewest stand."""
    if (given := answered()) is None:
        return ()
    against = Counter(option for _, option in given.vetoes)
    fewest = min(against[option] for option in given.options)
    return tuple(option for option in given.options if against[option] > fewest)


def are_real() -> bool:
    """Whether the members are people who really choose together, and not strangers put together."""
    has_guests = not members.guests().keys().isdisjoint(settings().members)
    return has_guests or origin() in (Origin.OWN_GROUP, Origin.SHEET)


def invents_names() -> bool:
    """Whether users get made-up names, as those of public data do. A visitor's own keep theirs."""
    return settings().data in SAMPLES or settings().data in DOWNLOADS


def named(people: Sequence[Person]) -> tuple[Person, ...]:
    """These people under the names that pages show. Their ids stay."""
    return names.for_the_screen(dataset(), people, invent=invents_names())


def identity(person: Person) -> str:
    """Who is behind a name on the screen: 'User 212', 'guest', or nothing if the name says it."""
    data = dataset()
    if person.id not in data.users:
        return "" if person.name.endswith(names.GUEST) else "guest"
    return "" if data.handle(person.id) == person.name else data.handle(person.id)


def taste(person: Person) -> str:
    """'horror, sci-fi'."""
    return cached(taste_summary, dataset(), person)


def described(person: Person) -> str:
    """'Ben · User 212 · horror, sci-fi'."""
    return " · ".join(filter(None, [person.name, identity(person), taste(person)]))


def parameters(method: Method[Any]) -> dict[str, Any]:
    """The method's parameters that the visitor changed, from `method.name=value` entries."""
    entries = dict(entry.partition("=")[::2] for entry in settings().tuning)
    changed = {}
    for name, parameter in method.parameters.items():
        if (text := entries.get(f"{method.key}.{name}")) is not None:
            value = number_or_text(text)
            with suppress(engine.InputError):
                parameter.check(name, value)
                changed[name] = value
    return changed


def tuned(method: Method[Any]) -> tuple[str, tuple[tuple[str, Any], ...]]:
    """The method's key and changed parameters, as experiments and caches take them."""
    return method.key, tuple(parameters(method).items())


def predictors() -> dict[str, str]:
    """The labels of all that this visitor may choose as the predictor, by key."""
    return members.score_files() | PREDICTORS.labels()


def predictor() -> str:
    """The key of the predictor in use. It is the usual one if a link names one that is not here."""
    chosen = settings().predictor
    return chosen if chosen in predictors() else Settings.predictor


def fitted(key: str, **changed: Any) -> Model:
    """A predictor fitted to the data on show, which all visitors with the same data share."""
    return queued(stored, engine.fit, dataset(), key, **changed)


def model() -> Model:
    """The predictor in use, ready to score."""
    key = predictor()
    if key not in PREDICTORS:
        return members.score_model(dataset(), key)
    return fitted(key, **parameters(PREDICTORS[key]))


def filters() -> dict[str, Any]:
    """The keyword arguments of `ballot` that narrow the candidates."""
    return candidates.filters(dataset(), settings())


def ballot(*, what_ifs: bool = True) -> groups.Ballot:
    """The members' scores for the candidates. Strategy, k and threshold do not change it."""
    if not (present := people(what_ifs=what_ifs)):
        raise engine.InputError(
            "Nobody in the group has any ratings yet. Add people under Members, on the Group page."
        )
    data, options = dataset(), filters()
    given = answered()
    if given and (asked := tuple(option for option in given.options if option in data.items)):
        vetoed = tuple(option for option in vetoed_by_answers() if option in asked)
        options["among"] = asked
        options["exclude"] += vetoed if len(vetoed) < len(asked) else ()
        options["answers"] = tuple(answer for answer in given.ratings if answer[1] in asked)
    return cached(groups.ballot, model(), present, **options)


def weights() -> tuple[float, ...] | None:
    """The members' weights, if they were set for a group of this size."""
    chosen = settings().weights
    return chosen if any(chosen) and len(chosen) == len(people()) else None


def threshold() -> float:
    """The satisfaction under which a member counts as dissatisfied."""
    now = settings()
    return groups.MEASURES[now.satisfaction].threshold if now.threshold is None else now.threshold


def decision(strategy: str) -> dict[str, Any]:
    """The keyword arguments of `decide`, other than k, for this strategy."""
    now = settings()
    return {
        "measure": now.satisfaction,
        "threshold": threshold(),
        "weights": weights(),
        "combine": now.combine,
        "earlier": members.earlier_rounds(dataset(), people()),
        **parameters(groups.STRATEGIES[strategy]),
    }


def recommendation(*, what_ifs: bool = True) -> groups.Recommendation:
    """The group's list. Without `what_ifs`, it is the list that the real ratings give."""
    now, scored = settings(), ballot(what_ifs=what_ifs)
    return cached(groups.decide, scored, now.strategy, now.k, **decision(now.strategy))
