"""A group's candidates and every member's score for each: predicted once, aggregated often."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from engine._lazy import lazy_property
from engine.data.dataset import Dataset, Group, as_list
from engine.data.person import Person
from engine.errors import InputError, expect
from engine.groups.strategies.base import Merge
from engine.predictors import Model, Scores, fit
from engine.predictors.model import own_items_stay_open
from engine.text import groups as text
from engine.text.groups import Barred

Answers: TypeAlias = (
    pd.DataFrame | Mapping[Any, Mapping[Any, float]] | Iterable[tuple[Any, Any, float]]
)

# What counts as a small, nearly full sheet. These are judgements, not tuned values: with half the
# cells filled, five people have between them rated all but one item in 32.
_SHEET_ITEMS = 100
_SHEET_PEOPLE = 500
_SHEET_FILLED = 0.5


class AllRatedError(InputError):
    """The only items that a group could be offered are ones that its members have rated."""


@dataclass(frozen=True, eq=False, repr=False)
class Ballot:
    """What a group can choose from, and how much each member would like it. `ballot` makes one.

    Attributes
    ----------
    model : Model
        The model whose predictions these are.
    people : list of Person
        The members.
    predicted : Scores
        Members × every item of the data, with any ratings and answers in place of predictions.
    barred : dict
        From each reason to a mask of the items that it rules out. The rest are the candidates.
    answers : numpy.ndarray or None
        Members × every item: the ratings that they gave when asked, and NaN elsewhere.
    as_given : bool
        Whether the scores are meant to be the members' own, with predictions only in the gaps.
    """

    model: Model
    people: list[Person]
    predicted: Scores
    barred: dict[Barred, np.ndarray]
    answers: np.ndarray | None = None
    as_given: bool = False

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
    def candidate_positions(self) -> np.ndarray:
        """The candidates, as ascending positions in the data set's items."""
        ruled_out = np.zeros(len(self.data.items), dtype=bool)
        for mask in self.barred.values():
            ruled_out |= mask
        return np.flatnonzero(~ruled_out)

    @property
    def candidates(self) -> list[str]:
        """The candidates' ids."""
        return self.data.items[self.candidate_positions].tolist()

    @lazy_property
    def scores(self) -> np.ndarray:
        """Members × candidates, never negative."""
        return self.scores_at_positions(self.candidate_positions)

    @lazy_property
    def fallback(self) -> np.ndarray:
        """Members × candidates: which scores came from a fallback."""
        return self.predicted.fallback[:, self.candidate_positions]

    @lazy_property
    def coverage(self) -> np.ndarray:
        """The share of each member's candidates that was scored without a fallback."""
        return 1 - self.fallback.mean(axis=1)

    @lazy_property
    def little_known(self) -> np.ndarray:
        """Which members' scores rest on too little to be trusted.

        Someone who has rated or answered for at least half of the candidates is well known.
        """
        unsure = self.model.little_known(self.people)
        if not self.as_given:
            return unsure
        gaps = np.isnan(self.ratings_at_positions(self.candidate_positions)).mean(axis=1)
        return unsure & (gaps > 0.5)

    @property
    def zero(self) -> float:
        """The prediction that counts as a score of zero: the foot of a scale that runs below 0."""
        return min(self.data.scale.low, 0) if self.model.predicts_ratings else 0

    def scores_at_positions(self, positions: np.ndarray) -> np.ndarray:
        """Members × any items, counted from `zero`."""
        values = self.predicted.values.take(positions, axis=1).astype(float, copy=False)
        if self.zero:
            values -= self.zero
        return np.fmax(values, 0, out=values)

    def ratings_at_positions(self, positions: np.ndarray) -> np.ndarray:
        """Members × any items: each member's own answer or rating, and NaN where they gave none."""
        ratings = np.full((len(self.people), len(positions)), np.nan)
        for row, person in zip(ratings, self.people, strict=True):
            places = np.searchsorted(person.item_positions, positions)
            rated = np.append(person.item_positions, -1)[places] == positions
            row[rated] = person.ratings[places[rated]]
        if self.answers is None:
            return ratings
        answers = self.answers[:, positions]
        return np.where(np.isnan(answers), ratings, answers)

    def without_positions(self, positions: np.ndarray, reason: Barred) -> "Ballot":
        """The same ballot, less some items."""
        mask = _mask(self.data, positions) | self.barred.get(reason, False)
        return _checked(replace(self, barred=self.barred | {reason: mask}))

    def __repr__(self) -> str:
        count = len(self.candidate_positions)
        return f"<Ballot: {len(self.people)} members, {count:,} candidates>"


def is_sheet(data: Dataset) -> bool:
    """Tell whether the data is a small, nearly full sheet of ratings.

    In such data the members have seen almost everything, so `recommend` chooses among all the
    items by the ratings as given, and predicts only the gaps.

    Parameters
    ----------
    data : Dataset

    Returns
    -------
    bool
        True for at most 100 items and 500 people, with at least half of the cells filled.
        People and items with no rating at all do not count against that half.

    Examples
    --------
    >>> import engine
    >>> is_sheet(engine.load("classroom"))
    False
    """
    if data.kind != "ratings" or len(data.items) > _SHEET_ITEMS or len(data.users) > _SHEET_PEOPLE:
        return False
    cells = np.count_nonzero(data.user_counts) * np.count_nonzero(data.item_counts)
    return bool(data.observed.nnz >= _SHEET_FILLED * cells)


def ballot(
    model: Model,
    group: Group,
    *,
    among: Iterable[str | int] | None = None,
    genres: Iterable[str] = (),
    years: tuple[float, float] | None = None,
    include_rated: bool | None = None,
    exclude: Iterable[str | int] = (),
    answers: Answers | None = None,
) -> Ballot:
    """Score a group's candidates once, so that `decide` can try any strategy on them.

    Parameters
    ----------
    model : Model
        As `engine.fit` gives.
    group : iterable
        User ids, `Person`s or a mix of both.
    among : iterable of str, optional
        Only these items are candidates.
    genres : iterable of str, optional
        Only items in any of these genres.
    years : (first, last), optional
        Only items from these years.
    include_rated : bool, optional
        Whether an item that a member has rated, or that the group has chosen before, can be a
        candidate. By default it can only where it is named in `among`, or is rated in a small,
        nearly full sheet (see `is_sheet`), or is only one member's own pick or play in data that
        records what groups chose. A rated item goes by the member's rating.
    exclude : iterable of str, optional
        Items that are vetoed.
    answers : DataFrame, mapping or iterable, optional
        Ratings that members gave when asked, on the data's scale: a members × items table with
        NaN for no answer, ``{member: {item: rating}}``, or ``(member, item, rating)`` triples.
        They replace the predictions. Unless `among` is given, these items are the candidates.

    Returns
    -------
    Ballot

    Raises
    ------
    InputError
        If a member, item or genre is unknown, an answer is off the scale, or no item is left.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> ballot(engine.fit(data), data.users[:3], among=data.items[:4])
    <Ballot: 3 members, 4 candidates>
    """
    expect(model, Model, "engine.fit")
    data = model.data
    people = data.people(group)
    answered = _answer_table(data, people, answers)
    barred = {}
    if among is not None:
        barred[Barred.UNLISTED] = ~_mask(data, data.positions(as_list(among)))
    elif answered is not None:
        barred[Barred.UNLISTED] = np.isnan(answered).all(axis=0)
    sheet = is_sheet(data) and (include_rated is None or bool(include_rated))
    if not (Barred.UNLISTED in barred if include_rated is None else include_rated):
        if chosen := [item for person in people for item in person.choice_positions or ()]:
            barred[Barred.CHOSEN] = _mask(data, np.array(chosen))
        stay_open = sheet or (include_rated is None and own_items_stay_open(data, people[0]))
        if not stay_open:
            barred[Barred.RATED] = _mask(data, np.concatenate([p.item_positions for p in people]))
    if vetoed := as_list(exclude):
        barred[Barred.EXCLUDED] = _mask(data, data.positions(vetoed))
    if wanted := as_list(genres):
        barred[Barred.GENRE] = _outside_genres(data, wanted)
    if years is not None:
        if np.shape(years) != (2,) or not all(isinstance(year, Real) for year in years):
            raise InputError(f"years must be a first and a last year, not {years!r}.")
        barred[Barred.YEAR] = ~data.details["year"].between(*sorted(years)).to_numpy()

    if sheet and not model.predicts_ratings:
        model = fit(data, "stars")  # the gaps must be on the same scale as the ratings round them
    predicted = model.score(people)
    if answered is not None or Barred.RATED not in barred:
        predicted = _with_own_ratings(model, people, predicted, answered)
    if not np.isfinite(predicted.values).all():
        barred[Barred.UNSCORED] = ~np.isfinite(predicted.values).all(axis=0)
    as_given = sheet or answered is not None
    return _checked(Ballot(model, people, predicted, barred, answered, as_given))


def merge_profiles(people: Sequence[Person], weights: np.ndarray, keep: Merge) -> Person:
    """The group as one person, with every item that a member with any say has rated.

    Where several rated an item, `keep` says which rating stands. The latest time is kept.
    """
    people = [person for person, weight in zip(people, weights, strict=True) if weight]
    rated = [person.item_positions for person in people]
    items, place = np.unique(np.concatenate(rated), return_inverse=True)
    weights = np.repeat(weights[weights > 0], list(map(len, rated)))

    def merged(parts: list[np.ndarray], keep: Merge) -> np.ndarray:
        values = np.concatenate(parts)
        if keep == Merge.MEAN:
            means = np.bincount(place, weights * values) / np.bincount(place, weights)
            return means.astype(np.float32)
        result = np.empty(len(items), dtype=values.dtype)
        result[place] = values
        (np.fmin if keep == Merge.LOWEST else np.fmax).at(result, place, values)
        return result

    times = [person.times for person in people if person.times is not None]
    plays = [person.plays for person in people if person.plays is not None]
    return Person(
        "group",
        "The group",
        items,
        merged([person.ratings for person in people], keep),
        times=merged(times, Merge.HIGHEST) if len(times) == len(people) else None,
        plays=merged(plays, keep) if len(plays) == len(people) else None,
        choice_positions=people[0].choice_positions,
        member_rows=people[0].member_rows,
    )


def _answer_table(
    data: Dataset, people: list[Person], answers: Answers | None
) -> np.ndarray | None:
    """Members × items with NaN for no answer, or None if there is no answer at all."""
    if answers is None:
        return None
    if isinstance(answers, pd.DataFrame):
        answers = {member: dict(row) for member, row in answers.iterrows()}
    try:
        if isinstance(answers, Mapping):
            answers = [(who, *answer) for who, own in answers.items() for answer in own.items()]
        cells = [(str(who), item, float(value)) for who, item, value in answers if pd.notna(value)]
    except (AttributeError, TypeError, ValueError):
        raise InputError("answers must give a number for each member and item.") from None
    if not cells:
        return None
    rows = {person.id: row for row, person in enumerate(people)}
    table = np.full((len(people), len(data.items)), np.nan, dtype=np.float32)
    for member, item, rating in cells:
        if member not in rows:
            raise InputError(f"{member!r} has an answer but is not in the group.")
        if not data.scale.low <= rating <= data.scale.high:
            name = people[rows[member]].name
            raise InputError(f"{name} answered {rating:g}; ratings here run from {data.scale}.")
        table[rows[member], data.positions([item])] = rating
    return table


def _with_own_ratings(
    model: Model, people: list[Person], predicted: Scores, answers: np.ndarray | None
) -> Scores:
    """The predictions, with what members said themselves in place of what the model supposes."""
    values, fallback = predicted.values.copy(), predicted.fallback.copy()
    if model.data.kind == "ratings":  # a play or a bare pick is no verdict on the item
        for row, person in enumerate(people):
            values[row, person.item_positions] = model.as_scores(person.ratings)
            fallback[row, person.item_positions] = False
    if answers is not None:
        given = ~np.isnan(answers)
        values[given] = model.as_scores(answers[given])
        fallback[given] = False
    return Scores(values, fallback)


def _outside_genres(data: Dataset, wanted: list[str]) -> np.ndarray:
    genres = data.details["genres"].tolist()
    known = set().union(*genres)
    if not known.issuperset(wanted):  # an item that nobody here rated may have it
        known.update(*filter(pd.api.types.is_list_like, data.catalogue.get("genres", ())))
    for genre in wanted:
        if genre not in known:
            hint = text.did_you_mean(str(genre), known)
            raise InputError(f"No {data.noun} in {data.name} has the genre {genre!r}.{hint}")
    return np.array(list(map(set(wanted).isdisjoint, genres)))


def _mask(data: Dataset, positions: np.ndarray) -> np.ndarray:
    mask = np.zeros(len(data.items), dtype=bool)
    mask[positions] = True
    return mask


def _checked(scored: Ballot) -> Ballot:
    """The ballot, if it has a candidate. Otherwise the refusal names what ruled them all out."""
    if len(scored.candidate_positions):
        return scored
    known = Barred.RATED, Barred.CHOSEN
    others = {reason: mask for reason, mask in scored.barred.items() if reason not in known}
    rated_would_do = not np.any(list(others.values()), axis=0).all()
    blamed = scored.barred if rated_would_do else others
    reasons = [reason for reason in Barred if np.any(blamed.get(reason, False))]
    problem = text.nothing_left(scored.data.noun, reasons)
    if rated_would_do:
        raise AllRatedError(f"{problem} Include rated items to get a list.")
    raise InputError(f"{problem} Allow more to get a list.")
