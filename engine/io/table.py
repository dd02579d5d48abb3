"""A file's cells under column names, and how rows as people lay them out become that."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from engine._lazy import lazy_property
from engine.errors import InputError
from engine.io import vocabulary
from engine.io.files import File
from engine.progress import report

HEAD_ROWS = 60
MOST_COLUMNS = 50_000
MISSING = frozenset(
    [
        "",
        "-",
        "–",
        "—",
        "?",
        ".",
        "na",
        "n/a",
        "#n/a",
        "nan",
        "null",
        "none",
        "\\n",
        "unseen",
        "unrated",
    ]
    + [
        f"{negative} {done}{it}"
        for negative in ("not", "never", "haven't", "haven’t", "have not")
        for done in ("seen", "watched", "read", "heard", "played", "tried", "rated")
        for it in ("", " it")
    ]
)
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d\s.,:/+\-TZeE]*")

Row = tuple[int, Sequence[str]]
OVERFLOWS = "More cells than there are columns"


class Skipped(NamedTuple):
    """A row that is not in its table."""

    line: int
    reason: str
    cells: Sequence[str]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns are text unless their source had types.

    `header` is None when the first row was taken as data but might be names. `lines` holds each
    row's line in the file, or just the first's.
    """

    name: str
    cells: pa.Table
    header: bool | None = True
    lines: np.ndarray | int = 1
    skipped: list[Skipped] = field(default_factory=list)
    encoding: str = ""
    delimiter: str = ""
    _samples: dict[str, list[str]] = field(default_factory=dict, init=False)

    @lazy_property
    def names(self) -> list[str]:
        """The names of the columns, all different."""
        return self.cells.column_names

    def line(self, rows: np.ndarray) -> np.ndarray:
        """Where rows are in the file, counting from 1."""
        return rows + self.lines if isinstance(self.lines, int) else self.lines[rows]

    def text(self, rows: np.ndarray | None = None, width: int | None = None) -> pd.DataFrame:
        """All rows or some, up to `width` columns, as text, with "" for an empty cell."""
        names = self.names[:width]
        cells = self.cells if rows is None else take(self.cells, rows)
        return pd.DataFrame(
            {name: cells[name].cast(pa.string()).fill_null("").to_pandas() for name in names}
        )

    def sample(self, name: str) -> list[str]:
        """The filled cells near the top of a column."""
        if name not in self._samples:
            cells = self.cells[name][:500].cast(pa.string()).to_numpy()
            texts = map(str.strip, filter(None, cells))
            self._samples[name] = [text for text in texts if text.lower() not in MISSING]
        return self._samples[name]

    def is_numeric(self, name: str) -> bool:
        """Whether most of a column's cells are numbers or dates."""
        return _mostly_numeric(self.sample(name))


def take(cells: pa.Table, rows: np.ndarray) -> pa.Table:
    """Ascending rows, which may repeat. Arrow's own `take` would first copy the whole table."""
    taken, start = [], 0
    for batch in cells.to_batches():
        first, last = np.searchsorted(rows, [start, start + len(batch)])
        taken.append(batch.take(rows[first:last] - start))
        start += len(batch)
    return pa.Table.from_batches(taken, cells.schema)


@dataclass(frozen=True)
class Heading:
    """The top of a table: the rows above it, its names, and the index of its first row of data."""

    names: list[str]
    header: bool | None
    start: int
    skipped: list[Skipped]


def find_heading(file: File, head: Sequence[Row], header: bool | None) -> Heading:
    """Look past titles and export details, and tell names from data."""
    if not head:
        raise InputError(f"{file.name} is empty.")
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    if re.fullmatch(r"\d+:", "".join(rows[0])):
        raise InputError(
            f"{file.name} is in blocks under ids such as {rows[0][0]!r}, like the Netflix Prize's "
            "files. Put each block's id on every one of its rows, as a column for the item."
        )
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(filled[len(rows) // 2 :]).most_common(1)[0][0]
    enough = max(usual, min(2, max(filled)))
    first = next(n for n, count in enumerate(filled) if count + (not rows[n][0]) >= enough)
    if filled[first] < min(2, max(filled)):
        first = next(n for n, count in enumerate(filled) if count > 1)
    known = [_known_names(row) for row in rows[: first + 6]]
    top = known.index(max(known))
    named = known[top] > 1 and (top <= first or filled[top] >= filled[first])
    first = top if named else _wide_header(rows, filled, first)
    if header is None:
        header = named or _is_header(rows[first], rows[first + 1 :])
    lengths = Counter(len(row) for row in rows[first:])
    width = len(rows[first]) if header else max(lengths, key=lambda n: (lengths[n], n))
    if width > MOST_COLUMNS:
        raise InputError(f"{file.name} has more than {MOST_COLUMNS:,} columns.")
    names = unique_names(rows[first] if header else [""] * width)
    above = [Skipped(line, "Above the table", cells) for line, cells in head[:first]]
    return Heading(names, header, first + bool(header), above)


def from_rows(file: File, heading: Heading, rows: Iterable[Row]) -> Table:
    """Gather the rows of data. Short ones are padded, and ones that overflow are set aside."""
    width, skipped = len(heading.names), list(heading.skipped)
    schema = pa.schema([(name, pa.string()) for name in heading.names])
    batches, lines, rows, count, done = [], [np.empty(0, np.int32)], iter(rows), 0, 0
    while chunk := list(islice(rows, 1 + 200_000 // width)):
        kept = []
        for line, cells in chunk:
            if len(cells) > width and "".join(cells[width:]).strip():
                skipped.append(Skipped(line, OVERFLOWS, cells))
            else:
                kept.append((line, *cells[:width], *[""] * (width - len(cells))))
        count, done = (
            count + len(chunk),
            done + sum(len(cell) + 1 for cell in chunk[0][1]) * len(chunk),
        )
        file.limits.check_rows(file.name, max(count, count * width // 40))
        report(done / file.size, f"Reading {file.name}")
        if kept:
            numbers, *columns = zip(*kept, strict=True)
            lines.append(np.array(numbers, np.int32))
            batches.append(pa.record_batch(columns, schema=schema))
    cells = pa.Table.from_batches(batches, schema)
    return Table(file.name, cells, heading.header, np.concatenate(lines), skipped)


def unique_names(names: Iterable[str]) -> list[str]:
    """Blank names become "column 3", and repeats "name (2)"."""
    found: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = base = " ".join(given.split()) or f"column {position}"
        repeat = 1
        while name in found:
            repeat += 1
            name = f"{base} ({repeat})"
        found[name] = None
    return list(found)


def is_unnamed(name: str) -> bool:
    """Whether a column had no name of its own."""
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+", name))


def _known_names(row: list[str]) -> int:
    """How many usual column names a row has; none if it also has a number, as data would."""
    cells = [cell for cell in row[:40] if cell]
    return 0 if any(map(_NUMERIC.fullmatch, cells)) else sum(map(vocabulary.is_known, cells))


def _wide_header(rows: list[list[str]], filled: list[int], first: int) -> int:
    """A sheet's rows have gaps, so its header is the first of its fullest rows, if that is text."""
    fullest = filled.index(max(filled[: first + 6]))
    is_text = not _mostly_numeric([cell for cell in rows[fullest] if cell])
    below = [cell for row in rows[fullest + 1 :] for cell in row[1:] if cell]
    above = [cell for row in rows[first:fullest] for cell in row[1:] if cell]
    is_data_above = len(above) > 1 and _mostly_numeric(above)
    is_names = is_text and _mostly_numeric(below) and not is_data_above
    return fullest if fullest > first and is_names and filled[fullest] > 2 else first


def _is_header(row: list[str], below: list[list[str]]) -> bool | None:
    columns = [
        [other[n] for other in below if n < len(other) and other[n].lower() not in MISSING]
        for n in range(len(row))
    ]
    pairs = list(zip(row, columns, strict=True))
    recurs = any(cell in column for cell, column in pairs[:2])
    over_numbers = [c for c, cells in pairs if _mostly_numeric(cells) and c.lower() not in MISSING]
    names_people = bool(vocabulary.fit(row[0], "user")) or row[0].lower() in ("", "id", "name")
    if names_people and not recurs:
        return True
    if over_numbers:
        return not (recurs or _mostly_numeric(over_numbers, share=0.99 if len(row) < 5 else 0.5))
    return False if recurs else None


def _mostly_numeric(cells: list[str], share: float = 0.5) -> bool:
    return sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells) > share * len(cells)
