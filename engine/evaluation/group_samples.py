"""The groups of an experiment, drawn once from the training data for every method to meet."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.groups import form_groups
from engine.predictors import fit
from engine.text.nouns import words

HALF_RULES = {"above-half": "Similarity above 0.5", "below-half": "Similarity below 0.5"}
"""The sparsity paper's own similar and dissimilar groups: every pair, by its Eq. 8."""
_POOL = 500
_TRIES_A_GROUP = 20


class Lineup(NamedTuple):
    """One group. `rows` are its members' positions, and `rated` the items that any has rated."""

    size: int
    cohesion: str | float
    number: int
    members: tuple[str, ...]
    rows: np.ndarray
    rated: np.ndarray


def draw(
    train: Dataset,
    count: int,
    sizes: Sequence[int],
    cohesions: Sequence[str | float],
    seed: int,
    min_ratings: int,
) -> tuple[list[Lineup], list[str]]:
    """Up to `count` groups of each size and cohesion, and a sentence on any that are missing."""
    if any(cohesion in HALF_RULES for cohesion in cohesions):
        pool, similarity = _similarities(train, seed, min_ratings)
    lineups, notes = [], []
    indptr, indices = train.observed.indptr, train.observed.indices
    for size, cohesion in product(sizes, cohesions):
        if cohesion in HALF_RULES:
            allowed = similarity > 0.5 if cohesion == "above-half" else similarity < 0.5
            groups = [pool[clique] for clique in _cliques(allowed, count, size, seed)]
            if not groups:
                notes.append(
                    f"No group of {size} was found, among {len(pool):,} people, in which every "
                    f"pair's similarity by the paper's Eq. 8 is "
                    f"{str(cohesion).removesuffix('-half')} 0.5."
                )
        else:
            ids = form_groups(train, count, size, cohesion, seed, min_ratings=min_ratings)
            groups = list(train.users.get_indexer(np.ravel(ids)).reshape(count, size))
        for number, rows in enumerate(groups):
            known = np.concatenate([indices[indptr[r] : indptr[r + 1]] for r in rows])
            rated = np.flatnonzero(np.bincount(known)).astype(np.int32)
            if len(rated) < len(train.items):
                members = tuple(train.users[rows].tolist())
                lineups.append(Lineup(size, cohesion, number, members, rows, rated))
            else:
                notes.append(
                    f"Groups that have rated every {train.noun} between them are left out."
                )
    notes = list(dict.fromkeys(notes))
    if not lineups:
        raise InputError(" ".join(["There is no group to test.", *notes]))
    return lineups, notes


def _similarities(train: Dataset, seed: int, min_ratings: int) -> tuple[np.ndarray, np.ndarray]:
    """A sample of users, and Eq. 8 between them."""
    eligible = np.flatnonzero(train.user_counts >= max(min_ratings, 1))
    pool = np.random.default_rng(seed).permutation(eligible)[:_POOL]
    if not len(pool):
        raise InputError(f"Nobody here has as many as {min_ratings} {words(train).records}.")
    model: Any = fit(train, "sparse-cf")
    return pool, model.similarities(train.people(train.users[pool]))[:, pool]


def _cliques(allowed: np.ndarray, count: int, size: int, seed: int) -> list[list[int]]:
    """Up to `count` sets in which every pair is allowed, each grown at random."""
    random = np.random.default_rng(seed)
    allowed = allowed & allowed.T & ~np.eye(len(allowed), dtype=bool)
    found: list[list[int]] = []
    sociable = allowed.sum(axis=1) >= size - 1
    for _ in range(count * _TRIES_A_GROUP):
        free, chosen = sociable, list[int]()
        while len(chosen) < size and free.any():
            chosen.append(int(random.choice(np.flatnonzero(free))))
            free = free & allowed[chosen[-1]]
        if len(chosen) == size:
            found.append(chosen)
        if len(found) == count:
            break
    return found
