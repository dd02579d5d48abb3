"""Ways to hide ratings or choices from a model. The training side never saw the rest."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.errors import InputError, expect
from engine.io import safe_csv
from engine.methods import Parameter
from engine.text.nouns import words
from engine.text.studies import notes as say

SEED = Parameter("Seed", "Another seed makes another split.", 0, 2**53, default=0, whole=True)
NEARLY_FULL = 0.5
"""From this density up, hiding each user's ratings apart leaves a group next to no candidates:
an item is then new to all of five members 8% of the time, and on a full table 0.03%."""


@dataclass(frozen=True, eq=False, repr=False)
class HeldOut:
    """What is hidden from a model: some ratings, or some of the groups' choices.

    Attributes
    ----------
    data : Dataset
        Holds the hidden ratings, on the same users and items as the training side.
    cells : numpy.ndarray
        The hidden ratings' ascending places in `data.observed`.
    name, description : str
        How the split was made: as a table of results names it, and as a sentence does.
    choices : mapping
        Group id to the ids of its hidden choices. Where there are any, they are the truth.
    spares_users : bool
        Whether many users have nothing hidden, so that groups are drawn from the others.

    Examples
    --------
    >>> import engine
    >>> holdout(engine.load("classroom")).test.table().columns.tolist()
    ['user', 'item', 'rating']
    """

    data: Dataset
    cells: np.ndarray
    name: str = "given"
    description: str = "the ratings under test"
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    spares_users: bool = False

    @property
    def user_positions(self) -> np.ndarray:
        """The position in `data.users` of each hidden rating's user."""
        return self.data.rows[self.cells]

    @property
    def item_positions(self) -> np.ndarray:
        """The position in `data.items` of each hidden rating's item."""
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

    @lazy_property
    def id(self) -> str:
        """A digest of which ratings and choices are hidden, which ties scores to this split."""
        pairs = np.stack([self.user_positions, self.item_positions]).astype("<i8")
        chosen = sorted((group, sorted(items)) for group, items in self.choices.items())
        digest = hashlib.sha256(pairs.tobytes() + repr((self.data.numbering, chosen)).encode())
        return f"split-{digest.hexdigest()[:10]}"

    def table(self) -> pd.DataFrame:
        """What is hidden, by id: the columns group and item, or user, item and what they gave."""
        return _pairs(self.choices, "item") if self.choices else _recorded(self.data, self.cells)

    def __repr__(self) -> str:
        choices = sum(map(len, self.choices.values()))
        hidden = f"{choices:,} choices" if choices else f"{len(self.cells):,} {self.data.kind}"
        return f"<HeldOut {self.id}: {hidden}, {self.name}>"


class Split(NamedTuple):
    """What a model may learn from, and what it is tested on.

    Attributes
    ----------
    train : Dataset
    test : HeldOut

    Examples
    --------
    >>> import engine
    >>> list(holdout(engine.load("classroom")).tables())
    ['train', 'test']
    """

    train: Dataset
    test: HeldOut

    @property
    def id(self) -> str:
        """The name that a table of scores carries in its `split` column, to be tied to this."""
        return self.test.id

    def tables(self) -> dict[str, pd.DataFrame]:
        """train and test, and any groups and training choices, each with a `split` column."""
        train = self.train
        tables = {"train": _recorded(train, slice(None)), "test": self.test.table()}
        if train.groups:
            tables["groups"] = _pairs(train.groups, "user")
        if train.choices:
            tables["choices"] = _pairs(train.choices, "item")
        return {name: table.assign(split=self.id) for name, table in tables.items()}

    def archive(self) -> bytes:
        """A zip with a CSV file for each of `tables`."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as files:
            for name, table in self.tables().items():
                files.writestr(f"{name}.csv", safe_csv(table))
        return buffer.getvalue()

    def save(self, folder: str | Path) -> None:
        """Write a CSV file for each of `tables`, for a model to be trained elsewhere.

        Parameters
        ----------
        folder : str or pathlib.Path
            A new folder.

        Raises
        ------
        InputError
            If the folder exists, or cannot be made.
        """
        try:
            Path(folder).mkdir(parents=True)
            for name, table in self.tables().items():
                (Path(folder) / f"{name}.csv").write_bytes(safe_csv(table))
        except OSError as error:
            raise InputError(f"{folder} cannot be written: {error.strerror}.") from None


def holdout(data: Dataset, share: float = 0.2, seed: int = 0) -> Split:
    """Hide a random share of each user's ratings. Everyone keeps at least one.

    Parameters
    ----------
    data : Dataset
    share : float
        Between 0 and 1.
    seed : int

    Returns
    -------
    Split

    Raises
    ------
    InputError
        If the share is out of range, or nobody has a rating to spare.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> train, test = holdout(data)
    >>> train.observed.nnz + len(test.cells) == data.observed.nnz
    True
    """
    expect(data, Dataset, "engine.load")
    check_share(share)
    random = _random(seed)
    counts = data.user_counts
    # Rounding at random keeps the overall share right when histories are short.
    quota = np.minimum(np.floor(share * counts + random.random(len(counts))), counts - 1)
    shuffled = np.argsort(data.rows + random.random(len(data.rows)) / 2)
    hidden = np.empty(len(shuffled), dtype=bool)
    hidden[shuffled] = np.arange(len(shuffled)) < (data.observed.indptr[:-1] + quota)[data.rows]
    return _split(data, hidden, f"holdout {share:g}, seed {seed}", say.share_of_each(data, share))


def is_nearly_full(data: Dataset) -> bool:
    """Whether most people have rated most items, so that a test needs `shared_holdout`."""
    users, items = data.observed.shape
    return data.observed.nnz >= NEARLY_FULL * users * items


def shared_holdout(data: Dataset, groups: Iterable[Sequence[str]] = (), seed: int = 0) -> Split:
    """Hide one random half of the items from a random half of the users, or of the `groups`."""
    random = _random(seed)
    together = [data.users.get_indexer(list(members)) for members in groups]
    together = together or list(np.arange(len(data.users))[:, None])
    tested = np.concatenate([together[place] for place in _half(len(together), random)])
    hidden = np.isin(data.rows, tested)
    hidden &= np.isin(data.observed.indices, _half(len(data.items), random))
    if hidden.all():
        raise _too_few(data)
    train, test = _split(data, hidden, f"shared holdout, seed {seed}", say.shared_half(data))
    return Split(train, replace(test, spares_users=True))


def k_fold(data: Dataset, folds: int = 10, seed: int = 0) -> Iterator[Split]:
    """Hide each rating exactly once, in random parts of equal size.

    Parameters
    ----------
    data : Dataset
    folds : int
        From 2 up.
    seed : int

    Returns
    -------
    iterator of Split

    Raises
    ------
    InputError
        If there are fewer ratings than folds.

    Examples
    --------
    >>> import engine
    >>> [len(test.cells) for train, test in k_fold(engine.load("classroom"), 3)]
    [19, 19, 19]
    """
    expect(data, Dataset, "engine.load")
    fold = _folds(data.observed.nnz, folds, seed, words(data).records)
    hides = say.one_fold(words(data).records, folds)
    return (
        _split(data, fold == number, f"fold {number + 1} of {folds}, seed {seed}", hides)
        for number in range(folds)
    )


def choice_folds(data: Dataset, folds: int = 5, seed: int = 0) -> Iterator[Split]:
    """Hide each of the groups' choices exactly once, in random parts of equal size.

    Parameters
    ----------
    data : Dataset
        With `choices`.
    folds : int
        From 2 up.
    seed : int

    Returns
    -------
    iterator of Split
        Each training side has every rating, and the other parts' choices.

    Raises
    ------
    InputError
        If there are fewer choices than folds.

    Examples
    --------
    >>> import dataclasses, engine
    >>> data = engine.load("classroom")
    >>> known = {"groups": {"a": ["u1", "u2"]}, "choices": {"a": data.items[:4]}}
    >>> data = dataclasses.replace(data, **known)
    >>> [len(train.choices["a"]) for train, test in choice_folds(data, 2)]
    [2, 2]
    """
    expect(data, Dataset, "engine.load")
    pairs = _pairs(data.choices, "item").drop_duplicates()
    fold = _folds(len(pairs), folds, seed, "choices")
    return (
        hide_choices(
            data,
            pairs[fold == number].groupby("group", sort=False)["item"].agg(tuple).to_dict(),
            f"choices, fold {number + 1} of {folds}, seed {seed}",
            say.one_fold("groups' choices", folds),
        )
        for number in range(folds)
    )


def hide_choices(
    data: Dataset,
    hidden: Mapping[str, tuple[str, ...]],
    name: str,
    description: str = "the choices under test",
) -> Split:
    """Test on these choices, and train on every rating and any other choices."""
    kept = {
        group: tuple(item for item in items if item not in hidden.get(group, ()))
        for group, items in data.choices.items()
    }
    train = replace(data, choices={group: items for group, items in kept.items() if items})
    return Split(train, HeldOut(data, np.empty(0, dtype=int), name, description, dict(hidden)))


def chronological(data: Dataset, share: float = 0.1) -> Split:
    """Hide the latest ratings, so that all of training happened before all of the test.

    Ratings of unknown time are on neither side, since they may belong to either. Groups' choices
    carry no time, so the training side has none.

    Parameters
    ----------
    data : Dataset
    share : float
        Of all the ratings that have a time.

    Returns
    -------
    Split

    Raises
    ------
    InputError
        If the data has no times, or too many ratings share one.

    Examples
    --------
    >>> import engine
    >>> train, test = chronological(engine.load("films"))
    >>> bool(train.times.max() < test.table()["time"].min())
    True
    """
    expect(data, Dataset, "engine.load")
    check_share(share)
    if data.times is None or np.isnat(data.times).all():
        raise InputError(f"{data.name} has no times, so it cannot be split by date.")
    known = data.times[~np.isnat(data.times)]
    last = min(int((1 - share) * len(known)), len(known) - 1)
    cut = np.partition(known, last)[last]
    if cut == known.min():
        raise InputError(f"Too many ratings in {data.name} share one time to split it by date.")
    name = f"from {np.datetime_as_string(cut, 's')}"
    hides = say.latest(data, np.datetime_as_string(cut, "D"))
    test = HeldOut(data, np.flatnonzero(data.times >= cut), name, hides, spares_users=True)
    return Split(replace(data.subset(data.times < cut), choices={}), test)


def thin(data: Dataset, share: float, seed: int = 0) -> Dataset:
    """Keep a random share of the ratings. With one seed, a smaller share is part of a larger.

    Parameters
    ----------
    data : Dataset
    share : float
        Above 0, and up to 1.
    seed : int

    Returns
    -------
    Dataset
        On the same users and items.

    Raises
    ------
    InputError
        If the share is out of range.

    Examples
    --------
    >>> import engine
    >>> thin(engine.load("classroom"), 1 / 3).observed.nnz
    19
    """
    check_share(share, whole=True)
    if share == 1:
        return data
    count = data.observed.nnz
    # A stream of its own, so that what is kept has nothing to do with what a split hid.
    order = _random(seed, 1).permutation(count)
    return data.subset(order < max(1, round(share * count)))


def check_share(share: float, whole: bool = False) -> None:
    """Refuse what is not a part of the ratings, or else the `whole` where that is allowed."""
    if not ((isinstance(share, float) and 0 < share < 1) or (whole and share == 1)):
        raise InputError(f"A share of the ratings must lie between 0 and 1, not {share!r}.")


def _split(data: Dataset, hidden: np.ndarray, name: str, description: str) -> Split:
    if not hidden.any():
        raise _too_few(data)
    return Split(data.subset(~hidden), HeldOut(data, np.flatnonzero(hidden), name, description))


def _too_few(data: Dataset) -> InputError:
    return InputError(
        f"{data.name} has too few {words(data).records} per user to hide any for a test."
    )


def _folds(count: int, folds: int, seed: int, what: str) -> np.ndarray:
    if not isinstance(folds, int) or folds < 2:
        raise InputError(f"folds must be a whole number from 2 up, not {folds!r}.")
    if folds > count:
        raise InputError(f"{folds} folds need at least {folds} {what}, not {count:,}.")
    return _random(seed).permutation(count) % folds


def _half(count: int, random: np.random.Generator) -> np.ndarray:
    return random.permutation(count)[: (count + 1) // 2]


def _random(seed: int, *stream: int) -> np.random.Generator:
    SEED.check("seed", seed)
    return np.random.default_rng([seed, *stream])


def _pairs(lists: Mapping[str, Sequence[str]], column: str) -> pd.DataFrame:
    rows = [(group, entry) for group, entries in lists.items() for entry in entries]
    return pd.DataFrame(rows, columns=["group", column])


def _recorded(data: Dataset, cells: np.ndarray | slice) -> pd.DataFrame:
    """Cells as they were recorded, and never as ratings derived from what is hidden."""
    table = {
        "user": data.users[data.rows[cells]],
        "item": data.items[data.observed.indices[cells]],
    }
    if data.kind != "picks":
        table["rating" if data.kind == "ratings" else "plays"] = data.observed.data[cells]
    if data.times is not None:
        table["time"] = data.times[cells]
    return pd.DataFrame(table)
