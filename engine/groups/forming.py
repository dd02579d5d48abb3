"""Drawing groups of a chosen size and cohesiveness."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from engine.data.dataset import Dataset
from engine.errors import InputError, expect
from engine.groups.tastes import tastes

COHESIONS = {
    "similar": "Similar",
    "random": "Random",
    "dissimilar": "Dissimilar",
    "outlier": "One outsider",
}
_ALIKE, _UNLIKE = 0.98, 0.02
"""The likeness that the presets aim for: as near the ends as still leaves a choice of members."""
_CHOICE = 0.005
"""Each member is drawn from this best-fitting share of the users, so that seeds differ."""


def form_group(
    data: Dataset,
    size: int = 5,
    cohesion: str | float = "random",
    seed: int = 0,
    *,
    min_ratings: int = 1,
) -> list[str]:
    """Draw a group of users whose tastes are as alike as asked.

    Parameters
    ----------
    data : Dataset
    size : int
        The number of members.
    cohesion : {"similar", "random", "dissimilar", "outlier"} or float
        A number is the likeness that pairs of members should have, from 0 to 1: 0.9 is more alike
        than nine pairs in ten. An "outlier" group is similar, but for its last member.
    seed : int
        The same arguments always give the same group.
    min_ratings : int
        Only users with at least this many ratings are drawn.

    Returns
    -------
    list of str
        User ids.

    Raises
    ------
    InputError
        If an argument is out of range, or the data has too few users.

    Examples
    --------
    >>> import engine
    >>> len(form_group(engine.load("classroom"), size=3, cohesion="similar"))
    3
    """
    return form_groups(data, 1, size, cohesion, seed, min_ratings=min_ratings)[0]


def form_groups(
    data: Dataset,
    count: int,
    size: int = 5,
    cohesion: str | float = "random",
    seed: int = 0,
    *,
    min_ratings: int = 1,
) -> list[list[str]]:
    """Draw many groups, independently of one another.

    Parameters
    ----------
    data : Dataset
    count : int
        The number of groups.
    size, cohesion, seed, min_ratings
        As in `form_group`.

    Returns
    -------
    list of list of str
        Each group's user ids. A user may be in several groups.

    Raises
    ------
    InputError
        If an argument is out of range, or the data has too few users.

    Examples
    --------
    >>> import engine
    >>> [len(group) for group in form_groups(engine.load("classroom"), 2, size=3)]
    [3, 3]
    """
    expect(data, Dataset, "engine.load")
    wholes = ("group size", size, 1), ("seed", seed, 0), ("fewest ratings", min_ratings, 0)
    for name, value, least in wholes:
        number: Any = value
        if not isinstance(value, Integral) or isinstance(value, bool) or number < least:
            raise InputError(f"The {name} must be a whole number from {least} up, not {value!r}.")
    eligible = data.user_counts >= max(min_ratings, 1)
    rng = np.random.default_rng(seed)
    if cohesion == "random":
        rows = _enough(np.flatnonzero(eligible), size, min_ratings)
        groups = [rows[rng.choice(len(rows), size, replace=False)] for _ in range(count)]
        return [data.users[group].tolist() for group in groups]

    space = tastes(data)
    pooled = eligible[space.rows]
    rows, vectors = _enough(space.rows[pooled], size, min_ratings), space.vectors[pooled]
    targets = _targets(cohesion, size)
    choice = max(2, round(_CHOICE * len(rows)))
    formed = []
    for _ in range(count):
        chosen = [int(rng.integers(len(rows)))]
        total, squares = np.zeros(len(rows)), np.zeros(len(rows))
        for target in targets:
            alike = space.percentile(vectors @ vectors[chosen[-1]])
            total += alike
            squares += alike**2
            miss = squares - 2 * target * total  # Σ (likeness − target)², less a constant
            miss[chosen] = np.inf
            best = np.argsort(miss, kind="stable")[: min(choice, len(rows) - len(chosen))]
            chosen.append(int(best[rng.integers(len(best))]))
        formed.append(data.users[rows[chosen]].tolist())
    return formed


def _targets(cohesion: Any, size: int) -> list[float]:
    """The likeness to the earlier members that each further member should have."""
    if cohesion == "outlier":
        return [*[_ALIKE] * (size - 2), _UNLIKE] if size > 1 else []
    target: Any = {"similar": _ALIKE, "dissimilar": _UNLIKE}.get(str(cohesion), cohesion)
    if not (isinstance(target, Real) and 0 <= float(target) <= 1):
        raise InputError(
            f"Cohesion must be {', '.join(COHESIONS)} or a number from 0 to 1, not {cohesion!r}."
        )
    return [float(target)] * (size - 1)


def _enough(rows: np.ndarray, size: int, min_ratings: int) -> np.ndarray:
    if len(rows) < size:
        which = f" with at least {min_ratings} ratings" if min_ratings > 1 else ""
        raise InputError(f"A group of {size} needs more users than the {len(rows):,}{which} here.")
    return rows
