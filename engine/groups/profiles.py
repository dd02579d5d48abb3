"""The group as one pseudo-user: merge the members' ratings first, and predict afterwards."""

from collections.abc import Sequence

import numpy as np

from engine.data.person import Person

EXTREMES = {"least-misery": "lowest", "most-pleasure": "highest"}


def merge(people: Sequence[Person], weights: np.ndarray, strategy: str = "average") -> Person:
    """One history with every item that a member with any say has rated.

    Where several rated an item, least misery keeps the lowest rating, most pleasure the highest,
    and any other strategy their weighted mean. The latest time is kept.
    """
    people, weights = [p for p, w in zip(people, weights, strict=True) if w], weights[weights > 0]
    items, place = np.unique(np.concatenate([p.items for p in people]), return_inverse=True)
    say = np.repeat(weights, [len(p.items) for p in people])

    def merged(parts: list[np.ndarray], extreme: str | None) -> np.ndarray:
        values = np.concatenate(parts)
        if extreme is None:
            return (np.bincount(place, say * values) / np.bincount(place, say)).astype(np.float32)
        result = np.empty(len(items), dtype=values.dtype)
        result[place] = values
        (np.fmin if extreme == "lowest" else np.fmax).at(result, place, values)
        return result

    rule = EXTREMES.get(strategy)
    times = [p.times for p in people if p.times is not None]
    plays = [p.plays for p in people if p.plays is not None]
    return Person(
        "group",
        "The group",
        items,
        merged([p.ratings for p in people], rule),
        times=merged(times, "highest") if len(times) == len(people) else None,
        plays=merged(plays, rule) if len(plays) == len(people) else None,
    )
