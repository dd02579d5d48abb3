"""Ratings that people give by hand: moved onto a data set's scale, and laid over a history."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.data.dataset import Dataset, Scale
from engine.data.person import Person

STARS = Scale(1, 5)


def convert(rating: float, source: Scale, target: Scale) -> float:
    """A rating on another scale, end to end. Stars stay as they are where half stars exist too.

    >>> convert(7, Scale(1, 10), Scale(0.5, 5)), convert(4, STARS, Scale(-10, 10))
    (3.5, 5.0)
    >>> convert(2, STARS, Scale(0.5, 5))
    2.0
    """
    if source.high == target.high and 0 <= source.low - target.low <= 0.5:
        return float(rating)
    return target.low + (rating - source.low) * (target.high - target.low) / source.span


def known_ratings(data: Dataset, answers: Mapping[str, float | None]) -> dict[str, float]:
    """Stored answers as ratings that `Dataset.guest` takes, even if the data has since changed."""
    low, high = data.scale
    return {
        item: min(max(rating, low), high)
        for item, rating in answers.items()
        if rating is not None and item in data.items
    }


def edited(data: Dataset, person: Person, changes: Mapping[str, float | None]) -> Person:
    """The person with these ratings in place of their own. None takes a rating away.

    Where the history has times, a changed rating is as recent as the latest. Where it has play
    counts, a changed rating gets the count of the person's other items with that rating.
    """
    new = data.guest(person.name, known_ratings(data, changes))
    kept = ~np.isin(person.item_positions, data.items.get_indexer(list(changes)))
    order = np.argsort(np.r_[person.item_positions[kept], new.item_positions])

    def merged(own: np.ndarray, added: np.ndarray) -> np.ndarray:
        return np.r_[own[kept], added.astype(own.dtype)][order]

    times = plays = None
    if person.times is not None and len(person.item_positions):
        times = merged(person.times, np.full(len(new.item_positions), np.fmax.reduce(person.times)))
    if person.plays is not None and len(person.item_positions):
        rising = np.sort(person.ratings), np.sort(person.plays)
        plays = merged(person.plays, np.interp(new.ratings, *rising))
    items, ratings = (
        merged(person.item_positions, new.item_positions),
        merged(person.ratings, new.ratings),
    )
    return replace(person, item_positions=items, ratings=ratings, times=times, plays=plays)
