"""Ratings that people give by hand: moved onto a data set's scale, and laid over a history."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.data.dataset import Dataset, Scale
from engine.data.person import Person

STARS = Scale(1, 5)
"""The scale on which guests are asked."""


def convert(rating: float, source: Scale, target: Scale) -> float:
    """Move a rating onto another scale, end to end.

    Stars stay as they are where the other scale merely has half stars too.

    Parameters
    ----------
    rating : float
    source, target : Scale

    Returns
    -------
    float

    Examples
    --------
    >>> convert(7, Scale(1, 10), Scale(0.5, 5)), convert(4, STARS, Scale(-10, 10))
    (3.5, 5.0)
    >>> convert(2, STARS, Scale(0.5, 5))
    2.0
    """
    if source.high == target.high and 0 <= source.low - target.low <= 0.5:
        return float(rating)
    return target.low + (rating - source.low) * (target.high - target.low) / source.span


def known_ratings(data: Dataset, answers: Mapping[str, float | None]) -> dict[str, float]:
    """Turn stored answers into ratings that `Dataset.guest` takes, even if the data has changed.

    Parameters
    ----------
    data : Dataset
    answers : mapping
        By item id, a rating, or None for an item that the person does not know.

    Returns
    -------
    dict of str to float
        The ratings of items that the data has, held within its scale.

    Examples
    --------
    >>> import engine
    >>> known_ratings(engine.load("classroom"), {"Rambo": 7, "No such film": 3})
    {'Rambo': 5.0}
    """
    low, high = data.scale
    return {
        item: min(max(rating, low), high)
        for item, rating in answers.items()
        if rating is not None and item in data.items
    }


def edited(data: Dataset, person: Person, changes: Mapping[str, float | None]) -> Person:
    """Give a person other ratings, to see what would change. No model needs a new fit.

    Where the history has times, a changed rating is as recent as the latest. Where it has play
    counts, a changed rating gets the count of the person's other items with that rating.

    Parameters
    ----------
    data : Dataset
    person : Person
    changes : mapping
        By item id, the new rating, or None to take a rating away. They are read as
        `known_ratings` reads them.

    Returns
    -------
    Person

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> edited(data, data.guest("Ana", {"Rambo": 2}), {"Rambo": 5}).ratings.tolist()
    [5.0]
    """
    new = data.guest(person.name, known_ratings(data, changes))
    kept = ~np.isin(person.item_positions, data.items.get_indexer(list(changes)))
    order = np.argsort(np.r_[person.item_positions[kept], new.item_positions])

    def merged(own: np.ndarray, added: np.ndarray) -> np.ndarray:
        return np.r_[own[kept], added.astype(own.dtype)][order]

    times = plays = None
    if person.times is not None and len(person.ratings):
        times = merged(person.times, np.full(len(new.ratings), np.fmax.reduce(person.times)))
    if person.plays is not None and len(person.ratings):
        rising = np.sort(person.ratings), np.sort(person.plays)
        plays = merged(person.plays, np.interp(new.ratings, *rising))
    return replace(
        person,
        item_positions=merged(person.item_positions, new.item_positions),
        ratings=merged(person.ratings, new.ratings),
        times=times,
        plays=plays,
    )
