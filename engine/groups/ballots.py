"""A group's candidates and every member's score for each: predicted once, aggregated often."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from numbers import Real

import numpy as np
import pandas as pd

from engine._lazy import lazy_property
from engine.data.dataset import Dataset, Group, as_list
from engine.data.person import Person
from engine.errors import InputError, expect
from engine.predictors.model import Model, Scores


class AllRatedError(InputError):
    """The only items that a group could be offered are ones that its members have rated."""


@dataclass(frozen=True, eq=False, repr=False)
class Ballot:
    """What a group can choose from, and how much each member would like it.

    `predicted` covers every item. `barred` maps a reason (rated, genre, year, excluded, earlier,
    unscored) to a mask of the items that it rules out, and the other items are the candidates.
    """

    model: Model
    people: list[Person]
    predicted: Scores
    barred: dict[str, np.ndarray]
    _latest: dict[tuple[str, bytes], "Ballot"] = field(default_factory=dict, init=False)
    _traced: dict[int, list[np.ndarray | None]] = field(default_factory=dict, init=False)

    @property
    def data(self) -> Dataset:
        """The data set that the model was fitted on."""
        return self.model.data

    @property
    def members(self) -> list[str]:
        """The members' ids."""
        return [person.id for person in self.people]

    @property
    def names(self) -> list[str]:
        """What to call the members."""
        return [person.name for person in self.people]

    @lazy_property
    def candidates(self) -> np.ndarray:
        """Ascending positions in the data set's items."""
        return np.flatnonzero(~np.any(list(self.barred.values()), axis=0))

    @lazy_property
    def scores(self) -> np.ndarray:
        """Members × candidates, never negative."""
        return self.scores_of(self.candidates)

    @lazy_property
    def fallback(self) -> np.ndarray:
        """Members × candidates: which scores came from a fallback."""
        return self.predicted.fallback[:, self.candidates]

    @lazy_property
    def coverage(self) -> np.ndarray:
        """The share of each member's candidates that was scored without a fallback."""
        return 1 - self.fallback.mean(axis=1)

    def scores_of(self, positions: np.ndarray) -> np.ndarray:
        """Members × any items. A rating scale that starts below zero is shifted to start there."""
        values = self.predicted.values.take(positions, axis=1).astype(float, copy=False)
        lowest = min(self.data.scale.low, 0) if self.model.predicts_ratings else 0
        return np.fmax(values - lowest, 0, out=values)

    def contributions(self, position: int) -> list[np.ndarray | None]:
        """What each member's ratings add to an item's score. The latest item's answer is kept."""
        if (traced := self._traced.get(position)) is None:
            traced = [
                self.model.contributions(person, position) if len(person.items) else np.zeros(0)
                for person in self.people
            ]
            self._traced.clear()
            self._traced[position] = traced
        return traced

    def without(self, positions: np.ndarray, reason: str) -> "Ballot":
        """The same ballot less some items. Asking twice running shares one copy of the scores."""
        key = reason, positions.tobytes()
        if (narrowed := self._latest.get(key)) is None:
            mask = _mask(self.data, positions) | self.barred.get(reason, False)
            narrowed = _checked(replace(self, barred=self.barred | {reason: mask}))
            self._latest.clear()
            self._latest[key] = narrowed
        return narrowed

    def __repr__(self) -> str:
        return f"<Ballot: {len(self.people)} members, {len(self.candidates):,} candidates>"


def ballot(
    model: Model,
    group: Group,
    *,
    genres: Iterable[str] = (),
    years: tuple[float, float] | None = None,
    include_rated: bool = False,
    exclude: Iterable[str | int] = (),
) -> Ballot:
    """Score the items that no member has rated, in any of `genres`, within `years`, not vetoed."""
    expect(model, Model, "engine.fit")
    data = model.data
    people = data.people(group)
    barred = {}
    if vetoed := as_list(exclude):
        barred["excluded"] = _mask(data, data.positions(vetoed))
    if not include_rated:
        barred["rated"] = _mask(data, np.concatenate([person.items for person in people]))
    if wanted := as_list(genres):
        barred["genre"] = _outside_genres(data, wanted)
    if years is not None:
        if np.shape(years) != (2,) or not all(isinstance(year, Real) for year in years):
            raise InputError(f"years must be a first and a last year, not {years!r}.")
        barred["year"] = ~data.details["year"].between(*sorted(years)).to_numpy()
    predicted = model.score(people)
    barred["unscored"] = ~np.isfinite(predicted.values).all(axis=0)
    return _checked(Ballot(model, people, predicted, barred))


def _outside_genres(data: Dataset, wanted: list[str]) -> np.ndarray:
    genres = data.details["genres"].tolist()
    known = set().union(*genres)
    if not known.issuperset(wanted):  # an item that nobody here rated may have it
        known.update(*filter(pd.api.types.is_list_like, data.catalogue.get("genres", ())))
    for genre in wanted:
        if genre not in known:
            spellings = {name.casefold(): name for name in sorted(known)}
            near = get_close_matches(str(genre).casefold(), spellings, 1)
            hint = f" Did you mean {spellings[near[0]]!r}?" if near else ""
            raise InputError(f"No {data.noun} in {data.name} has the genre {genre!r}.{hint}")
    return np.array(list(map(set(wanted).isdisjoint, genres)))


def _mask(data: Dataset, positions: np.ndarray) -> np.ndarray:
    mask = np.zeros(len(data.items), dtype=bool)
    mask[positions] = True
    return mask


def _checked(choice: Ballot) -> Ballot:
    if len(choice.candidates):
        return choice
    causes = {
        "rated": "already rated by a member",
        "genre": "outside the chosen genres",
        "year": "outside the chosen years",
        "excluded": "vetoed",
        "earlier": "picked in an earlier round",
        "unscored": "without a score for some member",
    }
    others = {key: mask for key, mask in choice.barred.items() if key != "rated"}
    rated_would_do = not np.any(list(others.values()), axis=0).all()
    blamed = choice.barred if rated_would_do else others
    found = [cause for key, cause in causes.items() if np.any(blamed.get(key, False))]
    problem = f"Nothing is left to recommend: every {choice.data.noun} is {' or '.join(found)}."
    if rated_would_do:
        raise AllRatedError(f"{problem} Include rated items to get a list.")
    raise InputError(f"{problem} Allow more to get a list.")
