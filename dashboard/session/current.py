"""What this visitor's settings stand for: the data, the group, the model and the list."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

import engine
from dashboard.cache import cached
from dashboard.jobs import queued
from dashboard.session import members, names, store
from dashboard.session.settings.shared import MAX_MEMBERS
from dashboard.session.state import settings
from dashboard.sources import open_path, startup_data, startup_key
from engine import groups
from engine.cache import stored
from engine.data import SAMPLES, Dataset, Person
from engine.data.downloads import DOWNLOADS
from engine.groups.tastes import taste_summary
from engine.methods import Method, number_or_text
from engine.predictors import PREDICTORS, Model
from engine.workspace import Workspace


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


def people() -> tuple[Person, ...]:
    """The chosen members, or else a drawn group, with any what-if edits."""
    data, now = dataset(), settings()
    if chosen := members.resolve(data, tuple(dict.fromkeys(now.members))[:MAX_MEMBERS]):
        return named(chosen)
    size = min(now.size, int(np.count_nonzero(data.user_counts)))
    cohesion = now.preset if now.cohesion is None else now.cohesion
    return named(members.resolve(data, cached(engine.form_group, data, size, cohesion, now.seed)))


def invents_names() -> bool:
    """Whether users get made-up names, as those of public data do. A visitor's own keep theirs."""
    return settings().data in SAMPLES or settings().data in DOWNLOADS


def named(people: Sequence[Person]) -> tuple[Person, ...]:
    """These people under the names that pages show. Their ids stay."""
    return names.for_the_screen(dataset(), people, invent=invents_names())


def taste(person: Person) -> str:
    """'horror, sci-fi'."""
    return cached(taste_summary, dataset(), person)


def described(person: Person) -> str:
    """'User 212 · horror, sci-fi'."""
    return f"{person.name} · {taste(person)}"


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


def model() -> Model:
    """The fitted predictor, which all visitors with the same data share."""
    predictor = PREDICTORS[settings().predictor]
    return queued(stored, engine.fit, dataset(), predictor.key, **parameters(predictor))


def genres(data: Dataset) -> list[str]:
    """The genres or tags to filter by: the most used, in alphabetical order."""
    return sorted(data.details["genres"].explode().value_counts().index[:200], key=str.casefold)


def filters() -> dict[str, Any]:
    """The keyword arguments of `ballot` that narrow the candidates."""
    data, now = dataset(), settings()
    years = None
    if now.year_from is not None and now.year_to is not None:
        years = min(now.year_from, now.year_to), max(now.year_from, now.year_to)
    return {
        "genres": tuple(genre for genre in now.genres if genre in cached(genres, data)),
        "years": years,
        "include_rated": now.rated,
        "exclude": tuple(item for item in now.veto if item in data.items),
    }


def ballot() -> groups.Ballot:
    """The members' scores for the candidates. Strategy, k and threshold do not change it."""
    return cached(groups.ballot, model(), people(), **filters())


def weights() -> tuple[float, ...] | None:
    """The members' weights, if they were set for a group of this size."""
    chosen = settings().weights
    return chosen if any(chosen) and len(chosen) == len(people()) else None


def decision(strategy: str) -> dict[str, Any]:
    """The keyword arguments of `decide`, other than k, for this strategy."""
    now = settings()
    return {
        "threshold": now.threshold,
        "weights": weights(),
        "combine": now.combine,
        "earlier": tuple(map(tuple, members.earlier_rounds(dataset(), people()))),
        **parameters(groups.STRATEGIES[strategy]),
    }


def recommendation() -> groups.Recommendation:
    """The group's list."""
    now = settings()
    return cached(groups.decide, ballot(), now.strategy, now.k, **decision(now.strategy))
