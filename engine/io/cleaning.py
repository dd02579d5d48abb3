"""From a long table of cells to clean ratings, with an account of every row."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.data.dataset import Kind, Scale
from engine.errors import InputError
from engine.io import companions, vocabulary
from engine.io.cells import Ids, distinct, read_ids, read_numbers
from engine.io.dropped_rows import Ledger
from engine.io.options import NO_COLUMN, Options, Question
from engine.io.sheet import is_total
from engine.io.table import Table
from engine.io.times import read_times
from engine.io.values import choose_kind, choose_scale
from engine.progress import report


@dataclass
class Cleaner:
    """Reads a table's columns in turn. `options` names them, and gains what is worked out."""

    table: Table
    options: Options
    notes: list[str] = field(default_factory=list)
    time_form: str = ""

    def __post_init__(self) -> None:
        self.ledger = Ledger(self.table)
        self.keep = np.ones(self.table.cells.num_rows, bool)
        report(0.1, "Matching users and items")
        self.users, self.items = self._ids(self.options.user), self._ids(self.options.item)
        no_user, no_item = self.users.codes < 0, self.items.codes < 0
        self._drop(no_user & no_item, "No user and no item")
        self._drop(no_user, "No user")
        self._drop(no_item, "No item")
        self._drop(
            self._is(self.users, [self.options.user]) & self._is(self.items, [self.options.item]),
            "The header again",
        )
        totals = [name for name in self.users.names[-3:] if is_total(name)]
        if totals and self._is(self.users, totals).sum() == 1 and self._is(self.users, totals)[-1]:
            self._drop(self._is(self.users, totals), "A row of totals")

    def ratings(self) -> pd.DataFrame:
        """User, item, rating and perhaps time, with one row for each pair."""
        report(0.4, "Checking the values")
        self._separate_namesakes()
        values = self._values()
        report(0.6, "Reading the times")
        times = self._times()
        report(0.8, "Looking for repeats")
        self._merge_repeats(values, times)
        columns = {
            "user": pd.Categorical.from_codes(self.users.codes[self.keep], self.users.names),
            "item": pd.Categorical.from_codes(self.items.codes[self.keep], self.items.names),
            "rating": values[self.keep],
        }
        timed = {} if times is None else {"time": times[self.keep]}
        return pd.DataFrame(columns | timed, copy=False)

    def spare_columns(self) -> list[str]:
        """The columns that are not the user, the item, the value or the time."""
        used = self.options.user, self.options.item, self.options.rating, self.options.time
        return [name for name in self.table.names if name not in used]

    def first_rows(self, ids: Ids) -> tuple[np.ndarray, pd.Series]:
        """The first row of each user or item, and its id."""
        firsts = pd.Series(ids.codes).drop_duplicates()
        firsts = firsts[firsts >= 0]
        return firsts.index.to_numpy(), pd.Series(ids.names[firsts.to_numpy()])

    def describes_items(self, name: str) -> bool:
        """Whether a column is the same for most rows of an item, as a year of release would be."""
        marks = distinct(self.table.cells[name][:100_000])[0]
        kinds = pd.Series(marks).groupby(self.items.codes[:100_000]).nunique()
        return bool((kinds > 1).mean() <= 0.5)

    def _ids(self, name: str | None) -> Ids:
        ids = read_ids(self.table.cells[name], str(name), bool(self.options.exact_names))
        if ids.respelt:
            spelling, usual = min(ids.respelt.items())
            self.notes.append(
                f"Names in {name!r} that differ only in capitals or punctuation were read as one, "
                f"such as {spelling!r} and {usual!r} ({len(ids.respelt):,} in all)."
            )
            self.options = replace(self.options, exact_names=False)
        return ids

    @staticmethod
    def _is(ids: Ids, names: list[str] | list[str | None]) -> np.ndarray:
        return np.r_[ids.names.isin(names), False][ids.codes]

    def _drop(self, where: np.ndarray, reason: str) -> None:
        self.ledger.record("Dropped", reason, np.flatnonzero(where & self.keep))
        self.keep &= ~where
        if not self.keep.any():
            counts = self.ledger.summary()
            worst = counts.loc[counts["rows"].idxmax()] if len(counts) else None
            why = "" if worst is None else f" Line {worst['first line']}: {worst['reason']}."
            raise InputError(f"{self.table.name} has no row that can be used.{why}")

    def _separate_namesakes(self) -> None:
        """Items known only by title are told apart by year or artist, as remakes and covers are."""
        if vocabulary.is_id(str(self.options.item)) or self.items.names.str.isdigit().all():
            return
        details = companions.detail_columns(self.spare_columns())
        for name in filter(None, map(details.get, ("artist", "year"))):
            marks = read_ids(self.table.cells[name], name, exact=False)
            width = len(marks.names) + 1
            codes, pairs = pd.factorize(self.items.codes.astype(np.int64) * width + marks.codes + 1)
            item, mark = np.divmod(pairs, width)
            known = (item >= 0) & (mark > 0)
            shared = np.bincount(item[known], minlength=len(self.items.names)) > 1
            # A year that varies within most titles is when they were rated, not made.
            if not shared.any() or (name == details.get("year") and shared.mean() > 0.5):
                continue
            titles, marked = pd.Series(self.items.names[item]), known & shared[item]
            titles[marked] += " (" + marks.names[mark[marked] - 1].array + ")"
            merged, names = pd.factorize(titles.where(item >= 0))
            self.items = Ids(merged.astype(np.int32)[codes], names, {})
            self.notes.append(f"Items that share a name were told apart by {name!r}.")

    def _values(self) -> np.ndarray:
        name, kind = str(self.options.rating), self.options.kind
        if name == NO_COLUMN or kind == "picks":
            if kind == "ratings":
                raise InputError(f"Choose the column of {self.table.name} that holds the ratings.")
            return np.ones(len(self.keep), np.float32)
        counted = kind == "plays" or (kind is None and bool(vocabulary.fit(name, "count")))
        decimal = self.options.decimal or (
            "point" if counted and self.table.delimiter == "," else None
        )
        values, blank = read_numbers(self.table.cells[name], name, decimal, may_be_large=counted)
        unread = np.isnan(values) & ~blank & self.keep
        if 2 * unread.sum() > (~blank & self.keep).sum():
            row = np.flatnonzero(unread)[:1]
            raise InputError(
                f"The column {name!r} should hold numbers, but line {self.table.line(row)[0]} "
                f"has {self.table.text(row)[name].iloc[0][:40]!r}."
            )
        self._drop(blank, "No count" if counted else "No rating")
        self._drop(unread, "Not a number")
        hashed = self.items.names.str.fullmatch(r"SO[A-Z0-9]{16}").all()
        kind = kind or choose_kind(values[self.keep], name, hashed)
        self.options = replace(self.options, kind=kind)
        if kind == "ratings":
            scale = self.options.scale or choose_scale(values[self.keep], name)
            self.options = replace(self.options, scale=scale)
            outside = (values < np.float32(scale.low)) | (values > np.float32(scale.high))
            self._drop(outside, f"Outside the scale of {scale}")
        else:
            self._drop(values <= 0, "A count of zero or less")
        return values.copy()

    def _times(self) -> np.ndarray | None:
        name = str(self.options.time)
        if name == NO_COLUMN:
            return None
        try:
            times, blank, form = read_times(self.table.cells[name], name, self.options.dates)
        except Question as doubt:
            if self.options.layout == "long":
                raise
            self.notes.append(f"The times were left out until this is settled: {doubt.question}")
            return None
        unknown = np.isnat(times)
        if unknown[self.keep].all():
            self.notes.append(
                f"The column {name!r} has no dates that can be read, so it was left out."
            )
            return None
        self.time_form = form
        for where, reason in (blank, "No time"), (unknown & ~blank, "The time cannot be read"):
            self.ledger.record("Left undated", reason, np.flatnonzero(where & self.keep))
        return times

    def _merge_repeats(self, values: np.ndarray, times: np.ndarray | None) -> None:
        """Keep each pair's latest row, or its last where times do not tell. Counts add up."""
        pairs = self.users.codes.astype(np.int64) * len(self.items.names) + self.items.codes
        ordered = pairs[self.keep]
        ordered.sort()
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        del ordered
        kind: Kind = self.options.kind or ("plays" if len(repeated) else "picks")
        scale = self.options.scale or Scale(1.0, 5.0)
        self.options = replace(self.options, kind=kind, scale=scale)
        if not len(repeated):
            return
        rows = np.flatnonzero(pd.Series(pairs, copy=False).isin(repeated).to_numpy() & self.keep)
        when = np.zeros(len(rows)) if times is None else times[rows].view(np.int64)
        rows = rows[np.lexsort((when, pairs[rows]))]
        is_last = np.r_[np.diff(pairs[rows]) != 0, True]
        if kind == "plays":
            starts = np.flatnonzero(np.r_[True, is_last[:-1]])
            values[rows[is_last]] = np.add.reduceat(values[rows], starts, dtype=float)
        reason = {
            "ratings": f"Rated again: the {'last row' if times is None else 'latest rating'} wins",
            "plays": "The same user and item again: the counts add up",
            "picks": "Picked again",
        }
        self.ledger.record("Merged", reason[kind], rows[~is_last])
        self.keep[rows[~is_last]] = False
