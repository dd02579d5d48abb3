"""The immutable data set: who rated what, when, and what is known of the items."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from engine._lazy import lazy_property
from engine.data.counts import ratings_from_counts
from engine.data.immutable import FrozenDict, Immutable, protected
from engine.data.person import Person, as_standing_group
from engine.errors import InputError

Kind = Literal["ratings", "plays", "picks"]
Group = Iterable[str | int | Person]


class Scale(NamedTuple):
    """The lowest and highest rating that can be given.

    Examples
    --------
    >>> Scale(1, 5).liked, str(Scale(0.5, 5))
    (4.0, '0.5 to 5')
    """

    low: float
    high: float

    @property
    def span(self) -> float:
        """The width of the scale; never zero."""
        return self.high - self.low or 1.0

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    @property
    def liked(self) -> float:
        """The lowest rating that counts as liking an item: 4 on both 1–5 and 0.5–5."""
        return self.low + 0.75 * (self.high - self.low)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Immutable):
    """Ratings, play counts or bare picks, with what is known of the people and items.

    Get one from `engine.load`. It cannot be changed: its arrays and mappings refuse writes, and
    each table that it hands out is the caller's own copy.

    Attributes
    ----------
    name : str
    users, items : pandas.Index
        The ids, as strings, in the order of the matrix. Some may have no ratings.
    observed : scipy.sparse.csr_array
        Users × items, as recorded. A stored zero is a rating of zero and an absent cell is
        unrated, so read it through `indptr`, `indices` and `data`.
    scale : Scale
        The scale of `matrix`.
    kind : {"ratings", "plays", "picks"}
        What `observed` holds. "plays" stands for any count.
    times : numpy.ndarray or None
        datetime64[ms], NaT where unknown, aligned with `observed.data`.
    catalogue : pandas.DataFrame
        By item id, perhaps beyond `items`, those of these columns that are known: title, year,
        genres (a tuple, most telling first), artist, release, duration and hotness.
    similar_pairs : pandas.DataFrame or None
        The columns item, other and similarity.
    user_names : mapping
        User id to name, where known.
    groups : mapping
        Group id to its members' user ids.
    choices : mapping
        Group id to the ids of the items that it chose, in order.
    people_details : pandas.DataFrame
        By user id, the columns of your own table of people, such as an age or a country.
    noun : str
        What to call one item.
    generated : bool
        Whether the data was made up by a program.
    notes : tuple of str
        What reading it involved, such as the rows that were dropped or merged.

    Examples
    --------
    >>> from engine import load
    >>> data = load("classroom")
    >>> data.observed.shape == (len(data.users), len(data.items))
    True
    >>> data.matrix.data[0] = 1
    Traceback (most recent call last):
    ValueError: assignment destination is read-only
    """

    name: str
    users: pd.Index
    items: pd.Index
    observed: sparse.csr_array
    scale: Scale
    kind: Kind = "ratings"
    times: np.ndarray | None = None
    catalogue: pd.DataFrame = field(default_factory=pd.DataFrame)
    similar_pairs: pd.DataFrame | None = None
    user_names: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    noun: str = "item"
    generated: bool = False
    notes: tuple[str, ...] = ()
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    people_details: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __post_init__(self) -> None:
        """Part from the caller's objects, so that later changes to them stay out."""
        own = {name: protected(value) for name, value in vars(self).items()}
        own["user_names"] = FrozenDict(self.user_names)
        own["groups"], own["choices"] = _lists_of_ids(self.groups), _lists_of_ids(self.choices)
        own["notes"] = tuple(self.notes)
        vars(self).update(own)

    @classmethod
    def build(
        cls,
        table: pd.DataFrame,
        name: str = "data",
        *,
        users: Iterable[str | int] = (),
        items: Iterable[str | int] = (),
        **known: Any,
    ) -> "Dataset":
        """Make a data set from a table that is already clean. `engine.load` cleans any other.

        Parameters
        ----------
        table : pandas.DataFrame
            The columns user, item, rating and perhaps time, with one row for each pair.
        name : str
        users, items : iterable of ids
            Those to hold even if the table does not mention them. The members of `groups` and
            the items of `choices` are always held.
        **known
            Any other attribute. The scale of ratings defaults to their range.

        Returns
        -------
        Dataset

        Examples
        --------
        >>> table = pd.DataFrame({"user": ["Ann", "Bo"], "item": "Up", "rating": [4, 2]})
        >>> Dataset.build(table, "club", items=["Heat"], groups={"all": ["Ann", "Bo", "Cy"]})
        <Dataset club: 2 ratings, 3 users, 2 items>
        """
        users = chain(users, *known.get("groups", {}).values())
        items = chain(items, *known.get("choices", {}).values())
        rows, user_ids = _positions(table["user"], users)
        columns, item_ids = _positions(table["item"], items)
        # SciPy sorts by row in linear time; the cells that it carries say where each came from.
        shape = len(user_ids), len(item_ids)
        origins = np.arange(len(table), dtype=np.int32)
        observed = sparse.coo_array((origins, (rows, columns)), shape=shape).tocsr()
        order = observed.data
        if len(order) < len(table):
            raise InputError(f"{name} has the same user and item on more than one row.")
        observed.data = table["rating"].to_numpy(np.float32)[order]
        times = table["time"].to_numpy("datetime64[ms]")[order] if "time" in table else None
        if known.get("scale") is None:
            known["scale"] = Scale(1.0, 5.0)  # what counts and picks are turned into
            if known.get("kind", "ratings") == "ratings" and len(table):
                known["scale"] = Scale(float(observed.data.min()), float(observed.data.max()))
        return cls(name, user_ids, item_ids, observed, times=times, **known)

    def subset(self, keep: np.ndarray) -> "Dataset":
        """Only the ratings where `keep` is true, on the same users and items.

        `keep` aligns with `observed.data`. Ratings that derive from play counts are derived again,
        from the kept counts alone.
        """
        observed = self.observed
        counts = np.bincount(self.rows[keep], minlength=len(self.users))
        indptr = np.r_[0, counts.cumsum()].astype(np.int32)
        parts = observed.data[keep], observed.indices[keep], indptr
        kept = sparse.csr_array(parts, shape=observed.shape)
        return replace(self, observed=kept, times=None if self.times is None else self.times[keep])

    @lazy_property
    def matrix(self) -> sparse.csr_array:
        """Users × items on the rating scale, cell for cell like `observed`."""
        if self.kind == "ratings":
            return self.observed
        return ratings_from_counts(self.observed, *self.scale)

    @lazy_property
    def rows(self) -> np.ndarray:
        """The user position of each rating; `observed.indices` holds its item position."""
        return np.repeat(np.arange(len(self.users), dtype=np.int32), self.user_counts)

    @lazy_property
    def user_counts(self) -> np.ndarray:
        """How many items each user rated."""
        return np.diff(self.observed.indptr)

    @lazy_property
    def item_counts(self) -> np.ndarray:
        """How many users rated each item."""
        return np.bincount(self.observed.indices, minlength=len(self.items))

    @property
    def ratings(self) -> pd.DataFrame:
        """A new long table: user, item, rating, and time and plays where known."""
        table = pd.DataFrame(
            {
                "user": self.users[self.rows],
                "item": self.items[self.observed.indices],
                "rating": self.matrix.data.astype(float).round(6),
            }
        )
        if self.times is not None:
            table["time"] = self.times
        if self.kind == "plays":
            table["plays"] = self.observed.data
        return table

    @lazy_property
    def details(self) -> pd.DataFrame:
        """The catalogue's row for each item, in item order; title, year and genres always exist."""
        columns = dict.fromkeys(["title", "year", "genres", *self.catalogue.columns])
        details = self.catalogue.reindex(index=self.items, columns=list(columns))
        return details.assign(
            title=details["title"].astype("str").fillna(""),
            year=details["year"].astype(float),
            genres=[g if isinstance(g, tuple) else () for g in details["genres"]],
        )

    @lazy_property
    def labels(self) -> np.ndarray:
        """What to call each item: its title and year, and never a bare number."""
        details = self.details
        is_numbered = self.items.str.isdigit().mean() >= 0.5  # or else "1917" is a title
        return np.array(
            [
                (title or _named(self.noun.capitalize(), item, is_numbered))
                + ("" if np.isnan(year) else f" ({year:.0f})")
                for item, title, year in zip(
                    self.items.tolist(), details["title"].tolist(), details["year"], strict=True
                )
            ],
            dtype=object,
        )

    @lazy_property
    def fingerprint(self) -> str:
        """A digest of everything that a result can depend on."""
        digest = hashlib.sha256()
        for array in self.observed.indptr, self.observed.indices, self.observed.data, self.times:
            if array is not None:
                digest.update(np.ascontiguousarray(array).view(np.uint8).data)
        tables = [t.to_csv() for t in (self.catalogue, self.similar_pairs) if t is not None]
        facts = self.name, self.scale, self.kind, self.noun, self.user_names, self.groups
        digest.update(repr((self.users.tolist(), self.items.tolist(), tables, facts)).encode())
        if self.choices or not self.people_details.empty:
            digest.update(repr((self.choices, self.people_details.to_csv())).encode())
        return digest.hexdigest()[:32]

    @lazy_property
    def numbering(self) -> int:
        """A checksum shared by data sets in which positions mean the same users and items."""
        return zlib.crc32(repr((self.users.tolist(), self.items.tolist())).encode())

    def handle(self, user: str) -> str:
        """What to call a user: their name where known."""
        return self.user_names.get(user) or _named("User", user)

    def person(self, user: str | int) -> Person:
        """A user's history.

        Parameters
        ----------
        user : str or int
            An id in `users`.

        Returns
        -------
        Person

        Raises
        ------
        InputError
            If there is no such user.

        Examples
        --------
        >>> from engine import load
        >>> len(load("films").person(1).ratings)
        20
        """
        user = str(user)
        find_row, indptr, items, ratings, plays, times = self._histories
        try:
            row = find_row(user)
        except KeyError:
            raise InputError(f"There is no user {user!r} in {self.name}.") from None
        own = slice(indptr[row], indptr[row + 1])
        return Person(
            user,
            self.handle(user),
            items[own],
            ratings[own],
            times=None if times is None else times[own],
            plays=None if plays is None else plays[own],
            row=row,
            numbering=self.numbering,
        )

    @lazy_property
    def _histories(self) -> tuple[Any, ...]:
        """What `person` reads, protected once and not on every call."""
        observed = self.observed
        plays = None if self.kind == "ratings" else observed.data
        return (
            self.users.get_loc,
            observed.indptr,
            observed.indices,
            self.matrix.data,
            plays,
            self.times,
        )

    def __getstate__(self) -> dict[str, Any]:
        """Without `_histories`, which would come back as writable copies."""
        return {name: value for name, value in vars(self).items() if name != "_histories"}

    def guest(self, name: str, ratings: Mapping[str, float]) -> Person:
        """Someone who is not in the data set. Any model can score them without being fitted again.

        Parameters
        ----------
        name : str
        ratings : mapping
            Item id to rating, on the data's `scale`.

        Returns
        -------
        Person

        Raises
        ------
        InputError
            If an item is unknown, or a rating is off the scale.

        Examples
        --------
        >>> from engine import load
        >>> load("films").guest("Ann", {"1": 5, "296": 2}).name
        'Ann'
        """
        if not isinstance(ratings, Mapping | pd.Series):
            raise InputError("A guest is a name, and then their ratings as {item id: rating}.")
        name, ratings = str(name), {str(item): value for item, value in ratings.items()}
        items = self.positions(ratings)
        values = pd.to_numeric(np.array(list(ratings.values()), dtype=object), errors="coerce")
        low, high = self.scale
        for item, value in zip(ratings, values, strict=True):
            if not low - 1e-5 <= value <= high + 1e-5:
                raise InputError(
                    f"{name}'s rating of {item!r} is {ratings[item]}; "
                    f"ratings here run from {self.scale}."
                )
        order = np.argsort(items)
        values = values[order].astype(np.float32)
        return Person(name, name, items[order], values, numbering=self.numbering)

    def people(self, group: Group) -> list[Person]:
        """The members of a group.

        Parameters
        ----------
        group : iterable
            User ids, `Person`s or a mix of both.

        Returns
        -------
        list of Person

        Raises
        ------
        InputError
            If it is empty, or a member is unknown, repeated or made from other data.
        """
        people = [m if isinstance(m, Person) else self.person(m) for m in as_list(group)]
        if not people:
            raise InputError("A group needs at least one member.")
        if foreign := [p.name for p in people if p.numbering not in (None, self.numbering)]:
            raise InputError(
                f"{foreign[0]} was made from other data than {self.name}. "
                "Make them again with this data's person() or guest()."
            )
        ids = [person.id for person in people]
        if len(set(ids)) < len(ids):
            raise InputError(f"{max(ids, key=ids.count)!r} is in the group more than once.")
        return people

    def group(self, group_id: str | int) -> list[Person]:
        """One of the data's own groups, ready for `engine.recommend`.

        Parameters
        ----------
        group_id : str or int
            A key of `groups`.

        Returns
        -------
        list of Person
            The members, who carry the group's past `choices` with them.

        Raises
        ------
        InputError
            If there is no such group.

        Examples
        --------
        >>> table = pd.DataFrame({"user": ["Ann", "Bo"], "item": "Up", "rating": [4, 2]})
        >>> data = Dataset.build(table, groups={"7": ["Ann", "Bo"]})
        >>> [member.name for member in data.group(7)]
        ['Ann', 'Bo']
        """
        group_id = str(group_id)
        if group_id not in self.groups:
            raise InputError(f"There is no group {group_id!r} in {self.name}.")
        chosen = self.positions(self.choices.get(group_id, ()))
        return as_standing_group(self.people(self.groups[group_id]), chosen)

    def group_label(self, group_id: str) -> str:
        """What to call one of the data's groups: its id, and never a bare number."""
        return _named("Group", group_id)

    def positions(self, items: Iterable[str | int]) -> np.ndarray:
        """The positions in `items` of these item ids. An unknown one is an InputError."""
        find = self.items.get_loc
        try:  # for the few ids of a list, far quicker than `get_indexer`
            return np.array([find(str(item)) for item in items], np.int32)
        except KeyError as unknown:
            message = f"There is no {self.noun} with the id {unknown} in {self.name}."
            raise InputError(message) from None

    def labels_of(self, items: Iterable[str]) -> dict[str, str]:
        """What to call each of these item ids."""
        ids = list(items)
        return dict(zip(ids, self.labels[self.positions(ids)], strict=True))

    def most_rated(self, count: int | None = None) -> np.ndarray:
        """The positions of the `count` items with most ratings, or of all, from the top down."""
        return np.argsort(-self.item_counts, kind="stable")[:count]

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.fingerprint == other.fingerprint

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.name}: {self.observed.nnz:,} {self.kind}, "
            f"{len(self.users):,} users, {len(self.items):,} {self.noun}s>"
        )


def as_list(values: Any) -> list[Any]:
    """A lone id, name or person is a list of one, and None is an empty list."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    return list(values)


def _named(noun: str, key: str, is_numbered: bool = True) -> str:
    """An id as a name: numbers get a noun in front, and long hashes are cut short."""
    if key.isdigit():
        return f"{noun} {key}" if is_numbered else key
    is_hash = len(key) >= 18 and " " not in key and any(map(str.isdigit, key))
    return f"{noun} {key[:8]}" if is_hash else key


def _lists_of_ids(lists: Mapping[Any, Iterable[Any]]) -> Mapping[str, tuple[str, ...]]:
    return FrozenDict({str(key): tuple(map(str, ids)) for key, ids in lists.items()})


def in_natural_order(ids: pd.Index) -> np.ndarray:
    """The order that sorts ids as people would: 2, 10, u2, u10."""
    keys = pa.table({"stem": ids.str.rstrip("0123456789"), "length": ids.str.len(), "id": ids})
    return pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]).to_numpy()


def _positions(ids: pd.Series, more: Iterable[str | int]) -> tuple[np.ndarray, pd.Index]:
    """Number the ids, and `more`, in an order that the order of the rows cannot change."""
    if isinstance(ids.dtype, pd.CategoricalDtype):
        codes, found = ids.array.codes, ids.array.categories
        is_used = np.zeros(len(found), bool)
        is_used[codes] = True
    else:
        codes, found = pd.factorize(ids)
        is_used = np.ones(len(found), bool)
    found = pd.Index(found).astype("str")
    names = found[is_used].append(pd.Index(list(map(str, more)), dtype="str")).unique()
    names = names[in_natural_order(names)].rename(None)
    return names.get_indexer(found).astype(np.int32)[codes], names
