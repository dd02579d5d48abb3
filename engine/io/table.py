"""A file's cells under column names, and how to find that table in rows as people lay them out."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine._lazy import lazy_property
from engine.errors import InputError
from engine.io.aliases import Meaning, meaning, plain
from engine.io.cells import BLANK, DATE, NUMBER, TICK, Ids, read_ids, read_numbers, read_texts
from engine.io.files import File
from engine.io.options import Options

HEAD_ROWS = 60  # enough to see past a title and export details
SAMPLE_ROWS = 500  # enough to tell what a column holds
OVERFLOWS = "More cells than there are columns"

Content = Literal["nothing", "numbers", "dates", "ticks", "text"]
_CONTENTS: dict[Content, re.Pattern[str]] = {"dates": DATE, "numbers": NUMBER, "ticks": TICK}


class Block(NamedTuple):
    """Rows with the same number of cells, as text, and their ascending lines in the file."""

    cells: pa.Table
    lines: np.ndarray


class Skipped(NamedTuple):
    """A row that is not in its table."""

    line: int
    reason: str
    cells: Sequence[str]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns are text unless their source had types. `lines` count from 1, as a spreadsheet's do.

    `header` is None when the first row was taken as data but might be names. `from_rows` is
    true of text and workbooks, in which the table had to be found.
    """

    name: str
    cells: pa.Table
    lines: np.ndarray
    header: bool | None = True
    skipped: Sequence[Skipped] = ()
    encoding: str = ""
    separator: str = ""
    folder: str = ""
    from_rows: bool = False
    notes: tuple[str, ...] = ()

    @lazy_property
    def names(self) -> list[str]:
        """The names of the columns, all different."""
        return self.cells.column_names

    @lazy_property
    def meanings(self) -> dict[str, Meaning]:
        """What each column's name says."""
        return {name: meaning(name) for name in self.names}

    @lazy_property
    def contents(self) -> dict[str, Content]:
        """What most of the cells near the top of each column are."""
        return {name: content(self.sample(name)) for name in self.names}

    def named(self, *meanings: str, among: Iterable[str] | None = None) -> list[str]:
        """The columns whose names mean one of these, by meaning and then by form."""
        found = [n for n in (self.names if among is None else among) if self.means(n) in meanings]
        return sorted(found, key=lambda n: (meanings.index(self.means(n)), self.meanings[n].form))

    def holding(self, *contents: Content, among: Iterable[str] | None = None) -> list[str]:
        """The columns whose cells are mostly one of these."""
        return [n for n in (self.names if among is None else among) if self.contents[n] in contents]

    def column(self, name: str) -> str:
        """The column that a user means by a name or a number."""
        for is_meant in name.__eq__, f"column {name}".__eq__, lambda own: plain(own) == plain(name):
            if found := next(filter(is_meant, self.names), None):
                return found
        raise InputError(f"{self.name} has no column {name!r}. It has: {listed(self.names)}.")

    def means(self, name: str) -> str:
        """What a column's name says, or "" if it is no usual name."""
        return self.meanings[name].of

    def sample(self, name: str) -> list[str]:
        """The filled cells near the top of a column."""
        cells = pc.utf8_trim_whitespace(self.cells[name][:SAMPLE_ROWS].cast(pa.string()))
        return [cell for cell in cells.to_pylist() if cell and not BLANK.fullmatch(cell)]

    def variety(self, name: str) -> int:
        """How many different cells there are near the top of a column."""
        return len(set(self.sample(name)))

    def ids(self, name: str) -> Ids:
        """A column as ids."""
        return read_ids(self.cells[name], name)

    def numbers(self, name: str) -> np.ndarray:
        """A column as numbers, with NaN where it has none."""
        return read_numbers(self.cells[name], name).values

    def texts(self, name: str) -> pd.Series:
        """A column as tidy text."""
        return read_texts(self.cells[name])

    def at(self, rows: np.ndarray) -> "Table":
        """These ascending rows, which may repeat. Arrow's `take` would first copy every row."""
        taken, start = [], 0
        for batch in self.cells.to_batches():
            first, last = np.searchsorted(rows, [start, start + len(batch)])
            taken.append(batch.take(rows[first:last] - start))
            start += len(batch)
        cells = pa.Table.from_batches(taken, self.cells.schema)
        return replace(self, cells=cells, lines=self.lines[rows])

    def text(self) -> pd.DataFrame:
        """The cells as text, with "" for an empty one."""
        columns = [column.cast(pa.string()).fill_null("") for column in self.cells.columns]
        return pa.table(columns, self.names).to_pandas()


def content(cells: Sequence[str]) -> Content:
    """What most of these filled cells are."""
    counts = Counter(cells)
    for kind, pattern in _CONTENTS.items():
        if 2 * sum(n for cell, n in counts.items() if pattern.fullmatch(cell)) > len(cells):
            return kind
    return "text" if cells else "nothing"


def find_table(file: File, blocks: list[Block], options: Options) -> Table:
    """The table in a file's rows. Short rows are padded, and ones that overflow are set aside."""
    blocks = [_without_empty_rows(block) for block in blocks]
    head = sorted(row for block in blocks for row in _rows(block, HEAD_ROWS))[:HEAD_ROWS]
    shown = [(line, cells) for line, cells in head if line >= (options.first_line or 0)]
    if not shown:
        where = f" from line {options.first_line}" if head else ""
        raise InputError(f"{file.name} is empty{where}.")
    rows = [cells for _, cells in shown]
    if re.fullmatch(r"\d+:", "".join(rows[0])):
        raise InputError(
            f"{file.name} is in blocks under ids such as {rows[0][0]!r}, like the Netflix Prize's "
            "files. Put each block's id on every one of its rows, as a column for the item."
        )
    first = 0 if options.first_line else _first_row(rows)
    header = (
        _is_header(rows[first], rows[first + 1 :]) if options.header is None else options.header
    )
    widths = Counter(len(row) for row in rows[first:])
    width = len(rows[first]) if header else max(widths, key=lambda n: (widths[n], n))
    names = unique_names(rows[first] if header else [""] * width)
    file.limits.check_shape(file.name, sum(len(block.lines) for block in blocks) - 1, width)

    start = shown[first][0]
    skipped = [Skipped(line, "Above the table", cells) for line, cells in head if line < start]
    parts = []
    for cells, lines in blocks:
        above = np.searchsorted(lines, start + bool(header))
        cells, lines = cells[above:], lines[above:]
        if cells.num_columns > width:
            fits = _is_empty(cells.select(range(width, cells.num_columns)))
            overflowing = Block(cells.filter(~fits), lines[~fits])
            skipped += [Skipped(line, OVERFLOWS, row) for line, row in _rows(overflowing)]
            cells, lines = cells.select(range(width)).filter(fits), lines[fits]
        padding = [pa.nulls(len(lines), pa.string())] * (width - cells.num_columns)
        parts.append(Block(pa.table([*cells.columns, *padding], names), lines))
    cells = pa.concat_tables(part.cells for part in parts)
    lines = np.concatenate([part.lines for part in parts])
    if sum(bool(len(part.lines)) for part in parts) > 1:
        cells, lines = cells.take(np.argsort(lines, kind="stable")), np.sort(lines)
    return Table(file.name, cells, lines, header, skipped, folder=file.folder, from_rows=True)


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


def listed(names: Sequence[str], most: int = 12) -> str:
    """A few names, for a message."""
    shown = ", ".join(" ".join(name.split())[:40] for name in names[:most])
    return f"{shown}, …" if len(names) > most else shown


def _rows(block: Block, most: int | None = None) -> list[tuple[int, list[str]]]:
    columns = [pc.utf8_trim_whitespace(column[:most]).to_pylist() for column in block.cells.columns]
    return [(line, row) for line, *row in zip(block.lines[:most].tolist(), *columns, strict=True)]


def _is_empty(cells: pa.Table) -> np.ndarray:
    """Which rows have nothing in them."""
    is_empty = np.ones(len(cells), bool)
    for column in cells.columns:
        is_empty &= pc.is_in(column, pa.array(["", " "])).to_numpy()
        if not is_empty.any():
            break
    return is_empty


def _without_empty_rows(block: Block) -> Block:
    empty = _is_empty(block.cells)
    return Block(block.cells.filter(~empty), block.lines[~empty]) if empty.any() else block


def _first_row(rows: list[list[str]]) -> int:
    """The first row of the table, below any title, export details or row of group names."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(filled[len(rows) // 2 :]).most_common(1)[0][0]
    least = min(2, max(filled))
    # A sheet's top left corner is often empty.
    first = next(n for n, row in enumerate(rows) if filled[n] >= max(usual - (not row[0]), least))
    near = range(min(first + 6, len(rows)))
    named = max(near, key=lambda n: _usual_names(rows[n]))
    if _usual_names(rows[named]) > 1 and (named <= first or filled[named] >= filled[first]):
        return named
    # A sheet's rows have gaps, so its header is a fuller row of text with no ratings above it.
    fullest = max(near, key=lambda n: sum(map(bool, rows[n][1:])))
    above = [cell for row in rows[first:fullest] for cell in row[1:] if cell]
    below = [cell for row in rows[fullest + 1 :] for cell in row[1:] if cell]
    is_header = (
        content(list(filter(None, rows[fullest]))) == "text"
        and content(below) == "numbers"
        and (len(above) < 2 or content(above) != "numbers")
    )
    return fullest if fullest > first and filled[fullest] > 2 and is_header else first


def _usual_names(row: list[str]) -> int:
    """How many usual column names a row has; none if it also has a number, as data would."""
    cells = [cell for cell in row[:40] if len(cell) > 1 or cell.isdigit()]
    if any(NUMBER.fullmatch(cell) or DATE.fullmatch(cell) for cell in cells):
        return 0
    return sum(bool(meaning(cell).of) for cell in cells)


def _is_header(row: list[str], below: list[list[str]]) -> bool | None:
    if _usual_names(row) > 1:
        return True
    columns = [
        [other[n] for other in below if n < len(other) and not BLANK.fullmatch(other[n])]
        for n in range(len(row))
    ]
    if any(cell in column for cell, column in zip(row[:1], columns, strict=False)):
        return False
    if not row[0] or (len(row[0]) > 1 and meaning(row[0]).of in ("person", "name", "counter")):
        return True
    over_numbers = [
        cell
        for cell, column in zip(row, columns, strict=True)
        if content(column) in ("numbers", "dates", "ticks") and not BLANK.fullmatch(cell)
    ]
    if over_numbers:
        return any(content([cell]) == "text" for cell in over_numbers)
    return False if row[1:] and row[1] in columns[1] else None
