"""Which items a view's filters leave to choose from, and which of its filters cannot apply."""

from typing import Any

from dashboard.cache import cached
from dashboard.session.settings import Settings
from engine.data import Dataset
from engine.text.grammar import counted, listed


def genres(data: Dataset) -> list[str]:
    """The data's genres or tags, the most used first."""
    return data.details["genres"].explode().value_counts().index.tolist()


def years(data: Dataset) -> tuple[int, int] | None:
    """The years of the oldest and the newest item, if any item has one."""
    known = data.details["year"].dropna()
    return (int(known.min()), int(known.max())) if len(known) else None


def filters(data: Dataset, view: Settings) -> dict[str, Any]:
    """The keyword arguments of `ballot` that narrow the candidates."""
    spelt = (_spelling(data, genre) for genre in view.genres)
    return {
        "genres": tuple(dict.fromkeys(filter(None, spelt))),
        "years": _span(data, view),
        "include_rated": view.rated,
        "exclude": _known(data, view.veto),
        "among": _known(data, view.only) or None,
    }


def typed_titles(data: Dataset, view: Settings) -> list[str]:
    """The shortlist's unknown titles. One like 1917 goes in quotes if an item has that id."""
    return [f"“{title}”" if title in data.items else title for title in dict.fromkeys(view.typed)]


def unapplied(data: Dataset, view: Settings) -> list[str]:
    """A sentence for each filter in a link that means nothing in this data."""
    said = []
    if unknown := [f"“{genre}”" for genre in view.genres if not _spelling(data, genre)]:
        said.append(f"No {data.noun} here has the genre {listed(unknown)}, so that is left out.")
    if (view.year_from, view.year_to) != (None, None) and not cached(years, data):
        said.append("This data has no years, so the link's years are left out.")
    if missing := {item for item in (*view.veto, *view.only) if item not in data.items}:
        said.append(f"The link names {counted(len(missing), data.noun)} that this data lacks.")
    return said


def _known(data: Dataset, items: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(item for item in dict.fromkeys(items) if item in data.items)


def _spelling(data: Dataset, genre: str) -> str | None:
    """The genre as the data spells it. Someone who types a link does not know its capitals."""
    spellings = cached(_spellings, data)
    return spellings.get(genre) or spellings.get(genre.casefold())


def _spellings(data: Dataset) -> dict[str, str]:
    known = cached(genres, data)
    return {genre.casefold(): genre for genre in known} | {genre: genre for genre in known}


def _span(data: Dataset, view: Settings) -> tuple[int, int] | None:
    """The years to keep. One year alone leaves the other end open."""
    given = [year for year in (view.year_from, view.year_to) if year is not None]
    if not given or not (whole := cached(years, data)):
        return None
    if view.year_from is None:
        given.append(min(whole[0], *given))
    if view.year_to is None:
        given.append(max(whole[1], *given))
    return min(given), max(given)
