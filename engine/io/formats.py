"""Each file format, and a DataFrame, as tables. One library reads each."""

import io
import json
import re
from dataclasses import replace
from datetime import datetime, time
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.errors import InputError
from engine.io.aliases import meaning
from engine.io.delimited import find_encoding, read_delimited
from engine.io.files import JSON, PARQUET, WORKBOOKS, File, zip_entries
from engine.io.options import Options
from engine.io.table import Block, Table, find_table, unique_names
from engine.progress import report

MOST_SHEET_CELLS = 20_000_000
_OTHER_FORMATS = (".ods", ".numbers", ".pdf", ".doc", ".docx", ".html", ".xml", ".7z", ".tar")


def read_tables(file: File, options: Options) -> list[Table]:
    """A file's table, or one for each visible sheet of a workbook that is not empty."""
    if not file.size:
        raise InputError(f"{file.name} is empty.")
    if file.suffix in _OTHER_FORMATS:
        raise InputError(f"{file.name} cannot be read. Save it as CSV or as an Excel workbook.")
    if file.suffix in WORKBOOKS:
        return _read_workbook(file, options)
    if file.suffix in PARQUET:
        return [_read_parquet(file)]
    encoding, notes = (options.encoding, ()) if options.encoding else find_encoding(file)
    try:
        read = _read_json if file.suffix in JSON else read_delimited
        return [replace(read(file, encoding, options), encoding=encoding, notes=notes)]
    except (UnicodeError, LookupError):
        raise InputError(
            f"{file.name} cannot be read as {encoding} text. Save it as UTF-8, or set its encoding."
        ) from None


def _read_json(file: File, encoding: str, _: Options) -> Table:
    """Records, one a line or all in one list."""
    with file.text(encoding) as stream:
        text = stream.read().lstrip("\ufeff")
    file.limits.check_shape(file.name, text.count("{"), 1)
    if not text.lstrip().startswith("["):
        text = "[" + re.sub(r"(?<=\})(?=\s*\n\s*\{)", ",", text) + "]"
    expected = 'a JSON record such as {"user": "Ann", "item": "Heat", "rating": 4}'
    try:
        records = json.loads(text, parse_int=str, parse_float=str)
    except (json.JSONDecodeError, RecursionError) as error:
        line = min(getattr(error, "lineno", 1), text[:-1].rstrip().count("\n") + 1)
        raise InputError(f"Line {line} of {file.name} is not {expected}.") from None
    is_flat = all(isinstance(record, dict) for record in records) and any(
        not isinstance(cell, dict | list) for record in records[:1] for cell in record.values()
    )
    if not is_flat:
        raise InputError(f"The content of {file.name} is not {expected}, or a list of them.")
    keys = dict.fromkeys(key for record in records for key in record)
    file.limits.check_shape(file.name, len(records), len(keys))
    columns = [[_cell_text(record.get(key)) for record in records] for key in keys]
    return _typed_table(file.name, columns, list(keys), folder=file.folder)


def _read_parquet(file: File) -> Table:
    from pyarrow import parquet

    with file.open() as stream:
        try:
            source = parquet.ParquetFile(stream)
            rows, batches, size = source.metadata.num_rows, [], 0
            file.limits.check_shape(file.name, rows, 1)
            for batch in source.iter_batches(2**16):  # a small file can unfold without end
                batches.append(batch)
                size += batch.nbytes
                file.limits.check_size(file.name, size)
                report(len(batches) * 2**16 / rows, f"Reading {file.name}")
        except pa.ArrowException:
            raise InputError(f"{file.name} is damaged, or is not a Parquet file.") from None
    cells = pa.Table.from_batches(batches, source.schema_arrow)
    # pandas stores a DataFrame's index last, where a sheet has its people first.
    index = (cells.schema.pandas_metadata or {}).get("index_columns", [])
    order = sorted(range(cells.num_columns), key=lambda n: cells.column_names[n] not in index)
    names = [re.sub(r"__index_level_\d+__", "", cells.column_names[n]) for n in order]
    return _typed_table(file.name, [_plain(cells[n]) for n in order], names, folder=file.folder)


def _read_workbook(file: File, options: Options) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if file.suffix != ".xls":
        _check_sheet_sizes(file)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
        blocks = {
            name: _sheet_block(book.get_sheet_by_name(name, load_merged_cells=True))
            for name in book.sheet_names
            if name not in hidden
        }
    except CalamineError:
        raise InputError(f"{file.name} is damaged, locked or not an Excel workbook.") from None
    notes = tuple(f"The hidden sheet {name!r} of {file.name} was left out." for name in hidden)
    tables = [
        find_table(
            replace(file, name=f"{file.name}: {name}") if len(blocks) > 1 else file,
            [block],
            options,
        )
        for name, block in blocks.items()
        if len(block.lines)
    ]
    if not tables:
        raise InputError(f"{file.name} is empty.")
    return [replace(table, notes=notes) for table in tables]


def _sheet_block(sheet: Any) -> Block:
    """The rows that are not empty. A cell merged down over several rows counts in each."""
    top, left = sheet.start or (0, 0)
    grid = sheet.to_python()
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for cells in grid[first - top + 1 : last - top + 1]:
                cells[column - left] = grid[first - top][column - left]
    rows = {line: row for line, row in enumerate(grid, top + 1) if row.count("") < len(row)}
    columns = [list(map(_cell_text, column)) for column in zip(*rows.values(), strict=True)]
    cells = pa.table(columns, [str(n) for n in range(len(columns))])
    return Block(cells, np.array(list(rows), np.int32))


def _check_sheet_sizes(file: File) -> None:
    """calamine loads a sheet as a full rectangle, which one stray cell can make enormous.

    The size that a sheet declares cannot be trusted, so the cells' own addresses are read. Past a
    million cells, a rectangle that is less than one in a thousand filled is no table.
    """
    for entry in zip_entries(file):
        if "worksheets/" in entry.name:
            content = entry.read()
            letters = set(re.findall(rb"""\sr=["']([A-Z]{1,3})\d""", content))
            lines = set(re.findall(rb"""\sr=["'][A-Z]{0,3}(\d{1,9})""", content))
            widths = [sum((c - 64) * 26**n for n, c in enumerate(name[::-1])) for name in letters]
            span = max(widths, default=0) * max(map(int, lines), default=0)
            if span > min(MOST_SHEET_CELLS, max(1_000_000, 1000 * content.count(b"c>"))):
                raise InputError(
                    f"A sheet of {file.name} spans {span:,} cells, which is too many. "
                    "Delete any stray cells far from the table, or save it as CSV."
                )


def from_frame(frame: pd.DataFrame, name: str) -> Table:
    """A DataFrame, with its index as a column where that says who or what each row is."""
    if frame.columns.nlevels == 2 and len(frame.columns.unique(0)) == 1:  # as `unstack` leaves it
        frame = frame.droplevel(0, axis="columns")
    header = not isinstance(frame.columns, pd.RangeIndex)
    names = [str(column) if header else "" for column in frame.columns]
    columns = [frame.iloc[:, position] for position in range(len(names))]
    is_numbered = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    is_long = not header or any(meaning(name).of for name in names)
    if not (is_numbered and (is_long or isinstance(frame.index, pd.RangeIndex))):
        levels = [n for n, level in enumerate(frame.index.names) if level not in names]
        names = [str(frame.index.names[n] or "") for n in levels] + names
        columns = [pd.Series(frame.index.get_level_values(n).array) for n in levels] + columns
    return _typed_table(name, [_from_series(column) for column in columns], names, header=header)


def _typed_table(name: str, columns: list[Any], names: list[str], **known: Any) -> Table:
    cells = pa.table(columns, unique_names(names))
    return Table(name, cells, np.arange(1, len(cells) + 1, dtype=np.int32), **known)


def _from_series(column: pd.Series) -> pa.ChunkedArray:
    try:
        return _plain(pa.table({"cells": column})["cells"])
    except (pa.ArrowException, OverflowError):  # mixed types, such as 1 and "1"
        return pa.chunked_array([column.map(_cell_text, na_action="ignore").astype("str")])


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers, times and text stay; flags become 0 and 1, lists "a|b", and the rest text."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if pa.types.is_boolean(kind):
        return column.cast(pa.int8())
    if pa.types.is_primitive(kind) or kind in (pa.string(), pa.large_string()):
        return column
    return pa.chunked_array([[_cell_text(cell) for cell in column.to_pylist()]], pa.string())


def _cell_text(cell: Any) -> str:
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(int(cell))
        case float() if cell.is_integer() and abs(cell) < 2**53:
            return str(int(cell))
        case bytes():
            return cell.decode(errors="backslashreplace")
        case list() | tuple():
            return "|".join(map(_cell_text, cell))
        case datetime() | time():
            return cell.isoformat()
    return str(cell)
