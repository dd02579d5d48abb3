"""One visitor's try at reading their files: their corrections, and a preview of the outcome."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from engine import InputError
from engine.data import Dataset
from engine.io import safe_csv
from engine.io.files import Upload
from engine.io.options import Options
from engine.io.reader import OPENING_OPTIONS, Reader
from engine.io.table import Table

_KEPT_ROWS = 150  # from each end of the table, which is where titles and totals stand
_SIDES = {"wide": "person", "wide-items": "item"}
_OF_THE_VALUES = ("kind", "scale", "zero_is_unseen", "decimal")
_OF_THE_COLUMNS = ("user", "item", "rating", "time", "roles", "dates", *_OF_THE_VALUES)
# The earlier corrections that no longer apply, once an option changes.
_RESETS = dict.fromkeys(OPENING_OPTIONS, ("layout", "rows", *_OF_THE_COLUMNS)) | {
    "layout": _OF_THE_COLUMNS,
    "kind": ("scale", "zero_is_unseen"),
    "zero_is_unseen": ("scale",),
}


@dataclass
class Preview:
    """What the page shows of a reading, which is far smaller than the file's cells.

    There is `data` or a `refusal`. `ends` has the first and last rows of the table, and `left_out`
    the lines of those that were taken for no person or item.
    """

    options: Options = field(default_factory=Options)
    data: Dataset | None = None
    refusal: InputError | None = None
    ends: Table | None = None
    row_count: int = 0
    rivals: list[str] = field(default_factory=list)
    layout: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    left_out: list[int] = field(default_factory=list)
    changes: pd.DataFrame = field(default_factory=pd.DataFrame)
    time_form: str = ""


def preview(files: list[Upload], given: dict[str, Any]) -> Preview:
    """Read the files with these options. A refusal is part of the outcome."""
    found, reader = Preview(), None
    try:
        reader = Reader(files, given)
        reading = reader.read()
        found.data, found.time_form = reading.data, reading.time_form
        found.changes = reading.ledger.summary()
    except InputError as refusal:
        found.refusal = refusal.with_traceback(None)
        found.refusal.__context__ = None  # its traceback would keep every cell in memory
    if reader and reader.tables and (plan := reader.plan):
        found.options, found.layout, found.roles = plan.options, plan.layout, plan.roles
        found.rivals, found.row_count = reader.tables.rivals, len(plan.table.cells)
        rows = np.arange(found.row_count)
        found.ends = replace(
            plan.table.at(np.union1d(rows[:_KEPT_ROWS], rows[-_KEPT_ROWS:])), skipped=()
        )
        skipped = [line for line, choice in plan.options.rows.items() if choice == "skip"]
        found.left_out = sorted({*plan.lines_aside, *skipped})
    return found


def changed_rows(files: list[Upload], given: dict[str, Any]) -> bytes:
    """The rows that were dropped or merged, as CSV."""
    return safe_csv(Reader(files, given).read().ledger.rows())


@dataclass
class Attempt:
    """It lives in the visitor's session, so it outlasts a look at another tab or page."""

    files: list[Upload]
    extras: dict[str, Upload] = field(default_factory=dict)
    corrections: dict[str, Any] = field(default_factory=dict)

    @property
    def given(self) -> dict[str, Any]:
        """The keywords of `load` that read the files as they are now corrected."""
        return self.corrections | self.extras

    def answer(self, option: str, value: Any) -> None:
        """Settle a question, which leaves every other correction in force."""
        self.corrections = self.corrections | {option: value}

    def correct(self, option: str, value: Any) -> None:
        """Set an option, and drop the corrections that rested on its old value."""
        self._drop(*_RESETS.get(option, ()))
        self.answer(option, value)

    def set_layout(self, shown: Preview, layout: str) -> None:
        """A sheet that is turned round keeps the column that labels its rows."""
        self.correct("layout", layout)
        if shown.layout in _SIDES and layout in _SIDES:
            labels = [name for name, role in shown.roles.items() if role == _SIDES[shown.layout]]
            self.answer("roles", dict.fromkeys(labels, _SIDES[layout]))

    def set_role(self, shown: Preview, column: str, role: str) -> None:
        """Give a column a role. If only one can have it, the column that had it steps aside."""
        before, is_long = shown.roles.get(column, "ignore"), shown.layout == "long"
        rivals = {"rating", "count"} if role in ("rating", "count") else {role}
        changes = {column: role}
        if role in ("person", "item", "time") or (is_long and "rating" in rivals):
            aside = before if {before, role} == {"person", "item"} else "ignore"
            changes = {n: aside for n, own in shown.roles.items() if own in rivals} | changes
        if "time" in (before, role):
            self._drop("dates", "time")
        if is_long and {before, role} & {"rating", "count"}:
            self._drop("rating", *_OF_THE_VALUES)
        if not is_long and {before, role} == {"rating", "count"}:  # a sheet holds one kind
            self.correct("kind", "plays" if role == "count" else "ratings")
            return
        if role in ("person", "item"):
            self._drop("layout")
            labels = {n: own for n, own in shown.roles.items() if own in ("person", "item")}
            changes = labels | changes
        elif shown.layout:
            self.answer("layout", shown.layout)
        self.answer("roles", self.corrections.get("roles", {}) | changes)

    def leave_out(self, shown: Preview, lines: list[int]) -> None:
        """Leave out these rows, and keep any other that was left out before."""
        rows = dict.fromkeys(shown.left_out, "keep") | dict.fromkeys(lines, "skip")
        self.answer("rows", self.corrections.get("rows", {}) | rows)

    def start_again(self) -> None:
        """Drop every correction."""
        self.corrections = {}

    def _drop(self, *options: str) -> None:
        self.corrections = {k: v for k, v in self.corrections.items() if k not in options}
