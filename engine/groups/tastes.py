"""How alike people's tastes are, on a scale that spreads.

A taste is a direction in the leading singular vectors of the ratings, with rare items counting
for more. Likeness is the cosine of two tastes, as a percentile of this data set's pairs of users:
0.5 is an ordinary pair and 0.9 a pair more alike than nine in ten.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from engine._lazy import lazy_attribute
from engine._sparse import randomized_svd
from engine.data.dataset import Dataset, Group, Scale
from engine.data.person import Person

POOL = 5_000
"""Tastes are learned from, and groups drawn from, a fixed sample of at most this many users."""

_DIMENSIONS = 24
"""The length of a taste vector. How it was chosen was not recorded."""
_PAIRED_USERS = 400
"""The percentiles come from all pairs of this many users: some 80,000 pairs."""
_ASKED = 0.26
"""The confidence in a rating 40% of the way up the scale: a guest's lower ones count against."""
_ASKED_UP_TO, _CHOSEN_FROM = 20, 50
"""A guest's history this short was asked for, and one this long was imported. A judgement."""
_PERCENTILES = np.linspace(0, 1, 201)


@dataclass(frozen=True)
class Tastes:
    """The taste space of one data set. `vectors` are the unit tastes of the users at `rows`."""

    scale: Scale
    item_axes: np.ndarray
    rows: np.ndarray
    vectors: np.ndarray
    quantiles: np.ndarray

    def of(self, people: Sequence[Person]) -> np.ndarray:
        """People × dimensions, for any histories."""
        return _unit(
            np.array([self._weights(p) @ self.item_axes[p.item_positions] for p in people])
        )

    def _weights(self, person: Person) -> np.ndarray:
        """Guests are all asked about the same items, so their low ratings must count against one.

        A long history was chosen and not asked for, and is read like any user's.
        """
        asked = 0.0
        if person.row is None:
            asked = float(np.interp(len(person.ratings), [_ASKED_UP_TO, _CHOSEN_FROM], [_ASKED, 0]))
        return _confidence(person.ratings, self.scale) - np.float32(asked)

    def percentile(self, cosines: np.ndarray) -> np.ndarray:
        """Cosines as likeness."""
        return np.interp(cosines, self.quantiles, _PERCENTILES)


@lazy_attribute
def tastes(data: Dataset) -> Tastes:
    """The taste space, computed once for each data set."""
    rng = np.random.default_rng(0)
    rows = np.flatnonzero(data.user_counts)
    if len(rows) > POOL:
        rows = np.sort(rng.choice(rows, POOL, replace=False))
    rated = data.matrix[rows]
    rarity = np.sqrt(np.log1p(len(data.users) / np.maximum(data.item_counts, 1)), dtype=np.float32)
    weights = _confidence(rated.data, data.scale) * rarity[rated.indices]
    matrix = sparse.csr_array((weights, rated.indices, rated.indptr), shape=rated.shape)
    matrix = sparse.diags_array(1 / np.sqrt(matrix.power(2).sum(axis=1))) @ matrix

    _, axes = randomized_svd(matrix, _DIMENSIONS, iterations=3, seed=rng)
    vectors = _unit(matrix @ axes)
    sample = vectors[rng.permutation(len(rows))[:_PAIRED_USERS]]
    above_diagonal = 1 if len(sample) > 1 else 0  # a lone user can only be paired with themselves
    pairs = (sample @ sample.T)[np.triu_indices(len(sample), above_diagonal)]
    quantiles = np.quantile(pairs, _PERCENTILES)
    return Tastes(data.scale, axes * rarity[:, None], rows, vectors, quantiles)


def likeness(data: Dataset, group: Group) -> pd.DataFrame:
    """Members × members, from 0 to 1. NaN on the diagonal and for anyone with no ratings."""
    people, space = data.people(group), tastes(data)
    vectors = space.of(people)
    known = vectors.any(axis=1)
    alike = np.where(np.outer(known, known), space.percentile(vectors @ vectors.T), np.nan)
    np.fill_diagonal(alike, np.nan)
    ids = [person.id for person in people]
    return pd.DataFrame(alike, index=ids, columns=ids)


def cohesiveness(data: Dataset, group: Group) -> float | None:
    """Measure how alike a group's tastes are.

    Parameters
    ----------
    data : Dataset
    group : iterable
        User ids, `Person`s or a mix of both.

    Returns
    -------
    float or None
        The mean likeness of its pairs, where 0.5 is an ordinary pair of this data's users and 0.9
        a pair more alike than nine in ten. None if fewer than two members have ratings.

    Raises
    ------
    InputError
        If a member is unknown.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> cohesiveness(data, engine.form_group(data, 2, "similar")) > 0.5
    True
    """
    alike = likeness(data, group).to_numpy()
    return None if np.isnan(alike).all() else float(np.nanmean(alike))


def taste_map(data: Dataset, people: Sequence[Person]) -> tuple[pd.DataFrame, np.ndarray]:
    """The two directions in which tastes differ most: x and y by user id, then for `people`."""
    space = tastes(data)
    centre = space.vectors.mean(axis=0)
    directions = np.linalg.svd(space.vectors - centre, full_matrices=False).Vh[:2]
    plane = np.pad(directions, ((0, 2 - len(directions)), (0, 0))).T
    users = pd.DataFrame((space.vectors - centre) @ plane, data.users[space.rows], ["x", "y"])
    return users, (space.of(people) - centre) @ plane


def taste_summary(data: Dataset, person: Person) -> str:
    """Two genres that the person likes more than most people do, or else a favourite item."""
    if not len(person.item_positions):
        return "no ratings yet"
    if person.ratings.max() < data.scale.low + data.scale.span / 2:
        return "only low ratings"
    liked = person.item_positions[person.ratings >= min(data.scale.liked, person.ratings.max())]
    genres, usual = _genres(data)
    own = Counter(genre for item in liked for genre in genres[item])
    lift = {g: n * np.log(n / len(liked) / usual[g]) for g, n in own.items()}
    if leading := sorted(lift, key=lambda genre: (-lift[genre], genre))[:2]:
        return ", ".join(leading).lower()
    favourite = np.lexsort((data.item_counts[person.item_positions], person.ratings))[-1]
    return f"likes {data.labels[person.item_positions[favourite]]}"


@lazy_attribute
def _genres(data: Dataset) -> tuple[list[tuple[str, ...]], dict[str, float]]:
    """Each item's genres, and each genre's share of all ratings."""
    genres = data.details["genres"].tolist()
    shares: dict[str, float] = {}
    for own, share in zip(
        genres, ((data.item_counts + 1) / data.observed.nnz).tolist(), strict=True
    ):
        for genre in own:
            shares[genre] = shares.get(genre, 0) + share
    return genres, shares


def _confidence(ratings: np.ndarray, scale: Scale) -> np.ndarray:
    """Choosing an item says a little about a taste; rating it highly says much more."""
    return 0.1 + ((ratings - scale.low) / scale.span) ** 2


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
