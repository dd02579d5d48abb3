"""The groups of an experiment, given or drawn once from the training data, for every method."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset, as_list
from engine.data.person import Person
from engine.errors import InputError
from engine.evaluation.splits import Split
from engine.groups import form_groups
from engine.predictors import fit
from engine.text.nouns import words
from engine.text.studies import notes as say

REAL = "real"
"""The `cohesion` of a group that was given, and not drawn."""
HALF_RULES = ("above-half", "below-half")
"""The sparsity paper's own similar and dissimilar groups: every pair, by its Eq. 8."""
_HALF_RULE_POOL = 500
_TRIES_A_GROUP = 20

Given = Mapping[str, tuple[str, ...]]
"""Group id to its members' ids."""


class TrialGroup(NamedTuple):
    """One group under test. `id` is a drawn group's number, or a real group's own id.

    `rows` are the members' positions in the users, with -1 for someone whom the data lacks.
    The other arrays are item positions: what any member has `rated`, what may not be listed, and
    the only ones that may, if there is such a limit.
    """

    size: int
    cohesion: str | float
    id: int | str
    members: tuple[str, ...]
    rows: np.ndarray
    rated: np.ndarray
    barred: np.ndarray
    among: np.ndarray | None = None

    def candidates(self, item_count: int) -> np.ndarray:
        """The ascending positions of the items that a list may hold."""
        allowed = np.full(item_count, self.among is None)
        if self.among is not None:
            allowed[self.among] = True
        allowed[self.barred] = False
        return np.flatnonzero(allowed)

    def is_own(self, data: Dataset) -> bool:
        """Whether this is one of the data's own groups, which has its past choices."""
        return isinstance(self.id, str) and {*data.groups.get(self.id, ())} == {*self.members}


def given_groups(data: Dataset, groups: Any) -> Given:
    """`evaluate`'s `groups`: a mapping, ids of the data's own groups, or lists of members."""
    if not isinstance(groups, Mapping):
        entries = as_list(groups)
        if all(isinstance(entry, str) for entry in entries):
            groups = {entry: data.group(entry) for entry in entries}
        else:
            groups = {f"#{number}": entry for number, entry in enumerate(entries, 1)}
    given = {
        str(name): tuple(
            dict.fromkeys(m.id if isinstance(m, Person) else str(m) for m in as_list(members))
        )
        for name, members in groups.items()
    }
    if not given or not all(given.values()):
        raise InputError("Give at least one group, and at least one member in each.")
    return given


def real_groups(train: Dataset, given: Given) -> tuple[list[TrialGroup], list[str]]:
    """The given groups. A member whom the data lacks stays, as someone with no history."""
    everyone = [member for members in given.values() for member in members]
    rows, observed = train.users.get_indexer(everyone), train.observed
    if (rows < 0).all():
        raise InputError(f"No member of these groups is a user of {train.name}.")
    by_group = np.split(rows, np.cumsum([len(members) for members in given.values()])[:-1])
    groups = [
        _trial(observed, REAL, name, members, own)
        for (name, members), own in zip(given.items(), by_group, strict=True)
    ]
    unknown = {member for member, row in zip(everyone, rows, strict=True) if row < 0}
    return groups, [say.unknown_members(len(unknown), train)] if unknown else []


def drawn_groups(
    split: Split,
    count: int,
    sizes: Sequence[int],
    cohesions: Sequence[str | float],
    seed: int,
    min_ratings: int,
) -> tuple[list[TrialGroup], list[str]]:
    """Up to `count` groups of each size and cohesion, and a sentence on any that are missing."""
    train = pool = split.train
    if split.test.spares_users:
        pool = train.subset(np.isin(train.rows, split.test.user_positions))
        if not pool.observed.nnz:
            raise InputError("There is no group to test: nobody who is tested has any history.")
    if any(cohesion in HALF_RULES for cohesion in cohesions):
        sample, similarity = _similarities(pool, seed, min_ratings)
    users, observed = train.users.to_numpy(object), train.observed
    groups, notes = [], []
    for size, cohesion in product(sizes, cohesions):
        if cohesion in HALF_RULES:
            allowed = similarity > 0.5 if cohesion == "above-half" else similarity < 0.5
            drawn = [sample[clique] for clique in _cliques(allowed, count, size, seed)]
            if not drawn:
                notes.append(say.no_half_rule_group(size, len(sample), cohesion == "above-half"))
        else:
            ids = form_groups(pool, count, size, cohesion, seed, min_ratings=min_ratings)
            drawn = list(train.users.get_indexer(np.ravel(ids)).reshape(count, size))
        groups += [
            _trial(observed, cohesion, number, tuple(users[rows]), rows)
            for number, rows in enumerate(drawn)
        ]
    return groups, notes


def with_candidates(
    groups: Sequence[TrialGroup],
    split: Split,
    include_rated: bool | None,
    among: Mapping[Any, Any] | None,
) -> tuple[list[TrialGroup], list[str]]:
    """Settle what each group's list may hold, and leave out the groups that cannot be tested.

    A group's past choices are never offered again. Its hidden ones always join its `among`.
    """
    train, hidden = split.train, split.test.choices
    if include_rated is None:
        include_rated = bool(hidden)
    limits = {str(group): as_list(items) for group, items in (among or {}).items()}
    kept, exhausted, width = [], 0, len(train.items)
    for group in groups:
        name = str(group.id)
        if hidden and name not in hidden:
            continue
        barred = group.rated[:0] if include_rated else group.rated
        if group.is_own(train):
            barred = np.r_[barred, known_positions(train, train.choices.get(name, ()))]
        group = group._replace(barred=barred)
        if among is not None:
            if name not in limits:
                raise InputError(f"among has no candidates for the group {name!r}.")
            allowed = known_positions(train, [*limits[name], *hidden.get(name, ())])
            group = group._replace(among=allowed)
        if len(group.candidates(width)):
            kept.append(group)
        else:
            exhausted += 1
    notes = [say.exhausted_groups(train)] if exhausted else []
    named = {str(item) for items in limits.values() for item in items}
    if unknown := len(named) - len(known_positions(train, named)):
        notes.append(say.unknown_candidates(unknown, train))
    if strangers := hidden.keys() - {str(group.id) for group in groups} - train.groups.keys():
        notes.append(say.unknown_groups(len(strangers)))
    return kept, notes


def known_positions(data: Dataset, items: Iterable[str | int]) -> np.ndarray:
    """The positions of those of these item ids that the data has."""
    known = data.items
    return np.array([known.get_loc(item) for item in map(str, items) if item in known], np.int32)


def _trial(
    observed: sparse.csr_array,
    cohesion: str | float,
    id: int | str,
    members: tuple[str, ...],
    rows: np.ndarray,
) -> TrialGroup:
    indptr, indices = observed.indptr, observed.indices
    histories = [indices[indptr[row] : indptr[row + 1]] for row in rows[rows >= 0]]
    rated = np.flatnonzero(np.bincount(np.concatenate([indices[:0], *histories]))).astype(np.int32)
    return TrialGroup(len(members), cohesion, id, members, rows, rated, rated)


def _similarities(train: Dataset, seed: int, min_ratings: int) -> tuple[np.ndarray, np.ndarray]:
    """A sample of users, and Eq. 8 between them."""
    eligible = np.flatnonzero(train.user_counts >= max(min_ratings, 1))
    sample = np.random.default_rng(seed).permutation(eligible)[:_HALF_RULE_POOL]
    if not len(sample):
        raise InputError(f"Nobody here has as many as {min_ratings} {words(train).records}.")
    model: Any = fit(train, "sparse-cf")
    return sample, model.similarities(train.people(train.users[sample]))[:, sample]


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
