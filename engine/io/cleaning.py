"""From a table whose columns have roles to clean entries, with an account of every row."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.dataset import Kind, Scale
from engine.errors import InputError
from engine.io import sheets, values
from engine.io.aliases import is_id
from engine.io.cells import Ids, Numbers, read_ids, read_numbers
from engine.io.dropped_rows import Ledger
from engine.io.names import read_side, usual_spellings
from engine.io.options import Question
from engine.io.presets import preset_of
from engine.io.roles import Plan
from engine.io.times import read_times
from engine.progress import report

_LIST_MARKS = {";": "semicolons", "|": "bars", ", ": "commas"}


class Entries:
    """A table's entries: its rows if it is long, or the filled cells of a sheet.

    `ids` (by role), `numbers`, `rows` and `keep` align with them. `row_ids` has the id on each row
    of the table, and `present` the names that belong in the data set, rated or not.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan, self.table, self.ledger = plan, plan.table, Ledger(plan.table)
        self.unit, self.time_form, self.kind = "row", "", _stated_kind(plan)
        self.rows: np.ndarray = np.arange(len(self.table.cells), dtype=np.int32)
        self.keep = np.ones(len(self.rows), bool)
        self.numbers: Numbers | None = None
        self.vetoes: list[tuple[str, str]] = []
        self.columns, self.is_full = np.empty(0, int), False  # of a sheet alone
        self._leave_out_rows()
        report(0.1, "Matching users and items")
        if plan.layout == "long":
            self._from_rows()
        else:
            self._from_cells()

    def cleaned(self) -> pd.DataFrame:
        """User, item, rating and perhaps time, with one row for each pair."""
        exact = self.plan.options.exact_names
        for role in self.ids:
            if not exact and not any(map(is_id, self.plan.columns(role))):
                self._join_spellings(role, is_asked_for=exact is False)
        report(0.4, "Looking for repeats")
        repeated = self._repeated()
        report(0.6, "Checking the values")
        ratings = self._values(repeated)
        times = self._times()
        self._merge_repeats(repeated[self.keep[repeated]], ratings, times)
        kept = slice(None) if self.keep.all() else self.keep
        user, item = (pd.Categorical.from_codes(c[kept], names) for c, names in self.ids.values())
        columns = {"user": user, "item": item, "rating": ratings[kept]}
        if times is not None:
            columns["time"] = times[kept]
        return pd.DataFrame(columns, copy=False)

    def _leave_out_rows(self) -> None:
        table, asked = self.table, self.plan.options.rows
        if absent := [line for line in asked if line not in table.lines]:
            raise InputError(f"Line {absent[0]} is no row of the table in {table.name}.")
        if skipped := [line for line, choice in asked.items() if choice == "skip"]:
            self._drop(np.isin(table.lines, skipped), "You left it out")
        if skip := preset_of(table).skip:
            flags = read_ids(table.cells[table.column(skip[0])], skip[0]).codes
            self._drop((flags >= 0) & ~np.isin(table.lines, list(asked)), skip[1])

    def _from_rows(self) -> None:
        plan = self.plan
        self.ids = {role: read_side(plan, role) for role in ("person", "item")}
        self.row_ids = dict(self.ids)
        self._drop(self.ids["person"].codes < 0, "No user")
        self._drop(self.ids["item"].codes < 0, "No item")
        self._drop(self._is_header("person") & self._is_header("item"), "The header again")
        if names := plan.columns("rating", "count"):
            is_count, decimal = self.kind == "plays", plan.options.decimal
            if is_count and self.table.separator == ",":  # then commas are no decimal marks
                decimal = decimal or "point"
            self.numbers = read_numbers(self.table.cells[names[0]], names[0], decimal, is_count)
            self._drop_unreadable(self.numbers)
        else:
            self._split_lists()
        is_present = self.keep | self.numbers.veto if self.numbers else self.keep
        self.present = {role: _named_in(ids, is_present) for role, ids in self.ids.items()}

    def _from_cells(self) -> None:
        plan, table = self.plan, self.table
        side, other = ("person", "item") if plan.layout == "wide" else ("item", "person")
        numbers = sheets.sheet_numbers(plan, table, plan.columns("rating", "count"))
        down = Ids(self.rows, pd.Index(self.rows + 1).astype("str"))
        down = read_side(plan, side) if plan.columns(side) else down
        across = read_ids(pa.chunked_array([sheets.side_names(plan)]), "")
        self.row_ids = {side: down}
        self._drop(down.codes < 0, f"No {side} is named")
        self._drop(self._is_header(side), "The header again")
        is_aside = np.isin(table.lines, plan.lines_aside)
        self._drop(is_aside, f"It holds totals or facts, and is no {side}")
        if (uses := np.bincount(down.codes[self.keep])).max() > 1:
            name = down.names[uses.argmax()]
            plan.notes.append(
                f"Rows with the same name, such as {name!r}, were read as one {side}."
            )
        self.present = {side: _named_in(down, self.keep), other: across.names}
        self.is_full = not numbers.blank[self.keep].any()
        is_filled = ~numbers.blank & self.keep[:, None] & (across.codes >= 0)
        self.rows, self.columns = np.nonzero(is_filled)
        self.keep, self.unit = np.ones(len(self.rows), bool), "cell"
        ids = {side: down.at(self.rows), other: across.at(self.columns)}
        self.ids = {role: ids[role] for role in ("person", "item")}
        self.numbers = Numbers(*(part[is_filled] for part in numbers))
        self._drop_unreadable(self.numbers)

    def _split_lists(self) -> None:
        """Where everyone has one row that lists what they picked, an entry for each pick."""
        if len(self.ids["person"].names) < 0.9 * len(self.rows):
            return
        cells = self.ids["item"].each().fillna("")
        for mark, called in _LIST_MARKS.items():
            if cells.str.contains(mark, regex=False).mean() <= 0.5:
                continue
            picks = cells[self.keep].str.split(mark, regex=False).explode()
            if not picks.str.strip().is_unique:  # if nothing is shared, they are titles
                self.rows, items = (
                    picks.index.to_numpy(),
                    read_ids(pa.chunked_array([[*picks]]), ""),
                )
                self.ids = {"person": self.ids["person"].at(self.rows), "item": items}
                self.keep, self.unit = items.codes >= 0, "pick"
                del self.row_ids["item"]
                self.plan.notes.append(f"The lists were split into items at their {called}.")
            return

    def _join_spellings(self, role: str, is_asked_for: bool) -> None:
        """`Ann` and `ann` are one name, unless that would put two ratings together."""
        plan, ids = self.plan, self.ids[role]
        if (usual := usual_spellings(ids, self.keep)) is None:
            return
        repeats = len(self._repeated())
        self.ids[role] = ids.renamed(usual)
        is_listed_once = role == "item" and plan.layout != "long"
        costs_a_rating = self.numbers and self.kind != "plays" and len(self._repeated()) > repeats
        if stay_apart := bool(is_listed_once or costs_a_rating) and not is_asked_for:
            self.ids[role] = ids
        else:
            self.present[role] = self.ids[role].names.intersection(self.present[role], sort=False)
            if role in self.row_ids:
                self.row_ids[role] = self.row_ids[role].renamed(usual)
        plan.options = replace(plan.options, exact_names=stay_apart)
        odd = np.argmax(usual.to_numpy() != ids.names)
        outcome = "kept apart (exact_names=false joins them)" if stay_apart else "read as one"
        plan.notes.append(
            f"Names that differ only in capitals or punctuation, such as {ids.names[odd]!r} "
            f"and {usual.iloc[odd]!r}, were {outcome}."
        )

    def _values(self, repeated: np.ndarray) -> np.ndarray:
        """Settle the kind, the meaning of 0 and the scale, and drop what is no entry under them."""
        plan, options = self.plan, self.plan.options
        kind, scale, unseen = self.kind, options.scale, options.zero_is_unseen
        if self.numbers is None:
            if kind == "ratings":
                raise InputError(f"Choose the column of {self.table.name} that holds the ratings.")
            plan.options = replace(options, kind=kind or ("plays" if len(repeated) else "picks"))
            return np.ones(len(self.keep), np.float32)
        numbers, names = self.numbers.values, plan.columns("rating", "count")
        is_long = plan.layout == "long"
        where = f"the column {names[0]!r}" if is_long else self.table.name
        self._drop(self.numbers.blank, "No count" if kind == "plays" else "No rating")
        counts = values.tally(numbers[self.keep])
        if 0 in counts.index and kind in (None, "ratings"):
            if unseen is None and scale is None and (kind or counts.index[-1] <= 100):
                unseen = values.is_zero_unseen(counts, where, self.is_full)
            if unseen:
                self._drop(numbers == 0, "A 0, which was read as not seen")
                counts = counts.drop(0.0)
        if kind is None:
            often_repeats = len(repeated) > max(2, 0.4 * self.keep.sum())
            kind = values.choose_kind(counts, where, often_repeats, is_sheet=not is_long)
            read_as = "counts" if kind == "plays" else kind
            if is_long:
                plan.notes.append(f"The numbers in {where} were read as {read_as}.")
        if kind == "ratings":
            scale = scale or self._own_scale(numbers, counts, where)
            outside = (numbers < np.float32(scale.low)) | (numbers > np.float32(scale.high))
            self._drop(outside, f"Outside the scale of {scale}")
            if 0 in counts.index and scale.low == 0 and not is_long:
                plan.notes.append("A 0 in the sheet was read as a rating.")
                unseen = False
        elif kind == "picks":
            self._drop(numbers <= 0, "Not picked")
            numbers = np.ones(len(numbers), np.float32)
        plan.give("count" if kind == "plays" else "rating", names)
        plan.options = replace(options, kind=kind, scale=scale, zero_is_unseen=unseen)
        return numbers.copy()

    def _own_scale(self, numbers: np.ndarray, counts: pd.Series, where: str) -> Scale:
        scale = values.choose_scale(
            counts, where, lambda value: self._place(self.keep & np.isclose(numbers, value))
        )
        low, high = counts.index[0], counts.index[-1]
        if Scale(low, high) != scale or high not in (5, 10, 100):
            self.plan.notes.append(
                f"The ratings run from {low:g} to {high:g}, so the scale was taken as {scale}."
            )
        return scale

    def _times(self) -> np.ndarray | None:
        names = self.plan.columns("time")
        if not names:
            return None
        if len(names) > 1:
            raise InputError(
                f"Only one column can hold the times, not both {names[0]!r} and {names[1]!r}."
            )
        name, options = names[0], self.plan.options
        try:
            times, blank, form = read_times(self.table.cells[name], name, options.dates)
        except Question as doubt:
            if self.plan.layout == "long":
                raise
            self.plan.notes.append(
                f"The times were left out until this is settled: {doubt.question}"
            )
            return None
        if self.unit != "row":
            times, blank = times[self.rows], blank[self.rows]
        unknown = np.isnat(times) & self.keep
        if unknown.sum() == self.keep.sum():
            self.plan.notes.append(
                f"No date in the column {name!r} can be read, so it was left out."
            )
            return None
        self.time_form = form
        for where, reason in (blank, "No time"), (~blank, "The time cannot be read"):
            self.ledger.record("Left undated", reason, self.rows[where & unknown], self.unit)
        return times

    def _repeated(self) -> np.ndarray:
        """The entries whose user and item are also another entry's."""
        pairs = self._pairs(slice(None))
        ordered = pairs[self.keep]
        ordered.sort()
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(repeated):
            return np.empty(0, int)
        return np.flatnonzero(pd.Series(pairs, copy=False).isin(repeated).to_numpy() & self.keep)

    def _merge_repeats(
        self, entries: np.ndarray, numbers: np.ndarray, times: np.ndarray | None
    ) -> None:
        """Keep each pair's latest entry, or its last where times do not tell. Counts add up."""
        kind = self.plan.options.kind
        if len(entries):
            when = np.zeros(len(entries)) if times is None else times[entries].view(np.int64)
            entries = entries[np.lexsort((when, self._pairs(entries)))]
            is_last = np.r_[np.diff(self._pairs(entries)) != 0, True]
            reason = f"Rated again: the {'last row' if times is None else 'latest rating'} wins"
            if kind == "plays":
                starts = np.flatnonzero(np.r_[True, is_last[:-1]])
                numbers[entries[is_last]] = np.add.reduceat(numbers[entries], starts, dtype=float)
                reason = "The same user and item again: the counts add up"
            reason = "Picked again" if kind == "picks" else reason
            self.ledger.record("Merged", reason, self.rows[entries[~is_last]], self.unit)
            self.keep[entries[~is_last]] = False
        if kind == "plays":
            self._drop(numbers <= 0, "The count comes to zero or less, as after a return")

    def _pairs(self, entries: np.ndarray | slice) -> np.ndarray:
        pairs = self.ids["person"].codes[entries].astype(np.int64)
        pairs *= len(self.ids["item"].names)
        pairs += self.ids["item"].codes[entries]
        return pairs

    def _is_header(self, role: str) -> np.ndarray:
        ids = self.row_ids[role]
        return ids.codes == ids.names.get_indexer([" ".join(self.plan.columns(role))])[0]

    def _drop_unreadable(self, numbers: Numbers) -> None:
        if (is_veto := numbers.veto & self.keep).any():
            users, items = (ids.at(is_veto).each() for ids in self.ids.values())
            self.vetoes = list(zip(users, items, strict=True))
            self._drop(is_veto, "A veto, which is no rating")
        filled = self.keep & ~numbers.blank
        unread = filled & np.isnan(numbers.values)
        if 2 * unread.sum() > filled.sum():
            entry = int(unread.argmax())
            cell = str(self.table.cells[self._column(entry)][self.rows[entry]])
            raise InputError(
                f"The values in {self.table.name} should be numbers, but {self._place(unread)} "
                f"has {cell[:40]!r}."
            )
        self._drop(unread, "Not a number")

    def _place(self, where: np.ndarray) -> str:
        """Where the first of these entries is in the file."""
        entry = int(where.argmax())
        line = f"line {self.table.lines[self.rows[entry]]:,}"
        return f"{line}, under {self._column(entry)!r}," if self.unit == "cell" else line

    def _column(self, entry: int) -> str:
        position = self.columns[entry] if self.unit == "cell" else 0
        return self.plan.columns("rating", "count")[position]

    def _drop(self, where: np.ndarray, reason: str) -> None:
        where = where & self.keep
        self.ledger.record("Dropped", reason, self.rows[where], self.unit)
        self.keep ^= where
        if not self.keep.any():
            lines = self.table.lines[self.rows[where]]
            why = f" Line {lines[0]}: {reason}." if len(lines) else ""
            raise InputError(f"{self.table.name} has no row that can be used.{why}")


def _stated_kind(plan: Plan) -> Kind | None:
    """What the options, or else the column's name, say that the numbers are."""
    options, names = plan.options, plan.columns("rating", "count")
    if options.kind or not names:
        return options.kind
    meant = plan.table.means(names[0]) if plan.layout == "long" else ""
    if plan.layout == "long" and names[0] in options.roles:
        meant = options.roles[names[0]]
    if meant == "count" or plan.columns("count"):
        return "plays"
    return "ratings" if meant == "rating" or options.scale else None


def _named_in(ids: Ids, entries: np.ndarray) -> pd.Index:
    is_named = np.zeros(len(ids.names) + 1, bool)  # the last place takes the empty cells
    is_named[ids.codes[entries]] = True
    return ids.names[is_named[:-1]]
