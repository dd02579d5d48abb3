"""Ways to hide ratings from a model. The training side is a `Dataset` that never saw the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.methods import Parameter
from engine.text.nouns import words

SEED = Parameter("Seed", "Another seed makes another split.", 0, 2**53, default=0, whole=True)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The hidden ratings of `data`: `cells` are their ascending places in `data.observed`."""

    data: Dataset
    cells: np.ndarray

    @property
    def users(self) -> np.ndarray:
        """The user position of each hidden rating."""
        return self.data.rows[self.cells]

    @property
    def items(self) -> np.ndarray:
        """The item position of each hidden rating."""
        return self.data.observed.indices[self.cells]

    @property
    def ratings(self) -> np.ndarray:
        """The ratings to predict. For plays and picks they are derived from the whole data set."""
        return self.data.matrix.data[self.cells]

    @lazy_property
    def liked(self) -> sparse.csr_array:
        """Users × items: the hidden high ratings, or every hidden play or pick."""
        data, cells = self.data, self.cells
        if data.kind == "ratings":
            cells = cells[self.ratings >= data.scale.liked - 1e-5]
        places = data.rows[cells], data.observed.indices[cells]
        return sparse.csr_array((np.ones(len(cells), bool), places), shape=data.observed.shape)


class Split(NamedTuple):
    """What a model may learn from, and what it is tested on."""

    train: Dataset
    test: HeldOut


def holdout(data: Dataset, share: float = 0.2, seed: int = 0) -> Split:
    """Hide a random `share` of each user's ratings. Everyone keeps at least one."""
    check_share(share)
    random = _random(seed)
    counts = data.user_counts
    # Rounding at random keeps the overall share right when histories are short.
    quota = np.minimum(np.floor(share * counts + random.random(len(counts))), counts - 1)
    shuffled = np.argsort(data.rows + random.random(len(data.rows)) / 2)
    hidden = np.empty(len(shuffled), dtype=bool)
    hidden[shuffled] = np.arange(len(shuffled)) < (data.observed.indptr[:-1] + quota)[data.rows]
    return _split(data, hidden)


def k_fold(data: Dataset, folds: int = 10, seed: int = 0) -> Iterator[Split]:
    """Hide each rating exactly once, in `folds` random parts of equal size."""
    count = data.observed.nnz
    if not 2 <= folds <= count:
        raise InputError(f"{folds} folds need at least {folds} ratings, not {count:,}.")
    fold = _random(seed).permutation(count) % folds
    return (_split(data, fold == number) for number in range(folds))


def chronological(data: Dataset, share: float = 0.1) -> Split:
    """Hide the latest `share` of the ratings: all of training happened before all of the test.

    Ratings of unknown time are on neither side, since they may belong to either.
    """
    check_share(share)
    if data.times is None or np.isnat(data.times).all():
        raise InputError(f"{data.name} has no times, so it cannot be split by date.")
    known = data.times[~np.isnat(data.times)]
    last = min(int((1 - share) * len(known)), len(known) - 1)
    cut = np.partition(known, last)[last]
    if cut == known.min():
        raise InputError(f"Too many ratings in {data.name} share one time to split it by date.")
    return Split(data.subset(data.times < cut), HeldOut(data, np.flatnonzero(data.times >= cut)))


def thin(data: Dataset, share: float, seed: int = 0) -> Dataset:
    """Keep a random `share` of the ratings. With one seed, a smaller share is part of a larger."""
    check_share(share, whole=True)
    if share == 1:
        return data
    count = data.observed.nnz
    # A stream of its own, so that what is kept has nothing to do with what a split hid.
    order = _random(seed, 1).permutation(count)
    return data.subset(order < max(1, round(share * count)))


def _split(data: Dataset, hidden: np.ndarray) -> Split:
    if not hidden.any():
        raise InputError(
            f"{data.name} has too few {words(data).records} per user to hide any for a test."
        )
    return Split(data.subset(~hidden), HeldOut(data, np.flatnonzero(hidden)))


def _random(seed: int, *stream: int) -> np.random.Generator:
    SEED.check("seed", seed)
    return np.random.default_rng([seed, *stream])


def check_share(share: float, whole: bool = False) -> None:
    """Refuse what is not a part of the ratings, or else the `whole` where that is allowed."""
    if not ((isinstance(share, float) and 0 < share < 1) or (whole and share == 1)):
        raise InputError(f"A share of the ratings must lie between 0 and 1, not {share!r}.")
