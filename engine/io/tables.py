"""Any supported file, or a DataFrame, as tables of cells."""

import io
import json
import re
from dataclasses import replace
from datetime import datetime, time
from typing import Any

import pandas as pd
import pyarrow as pa

from engine.errors import InputError
from engine.io import vocabulary
from engine.io.delimited import encoding_of, read_delimited
from engine.io.files import JSON, PARQUET, WORKBOOKS, File, Upload, find_files, zip_entries
from engine.io.table import HEAD_ROWS, Row, Table, find_heading, from_rows, unique_names
from engine.progress import report

MOST_SHEET_CELLS = 20_000_000
_OTHER_FORMATS = (".ods", ".numbers", ".pdf", ".doc", ".docx", ".html", ".xml", ".7z", ".tar")


def read_table(content: bytes, name: str) -> pd.DataFrame:
    """An uploaded file's first table, as text under its header, with "" for an empty cell."""
    cells = read_tables(find_files(Upload(name, content))[0])[0].text()
    return cells.apply(lambda column: column.str.strip())


def read_tables(file: File, encoding: str | None = None, header: bool | None = None) -> list[Table]:
    """A file's table, or one for each sheet of a workbook that is not empty."""
    if not file.size:
        raise InputError(f"{file.name} is empty.")
    if file.suffix in _OTHER_FORMATS:
        raise InputError(f"{file.name} cannot be read. Save it as CSV or as an Excel workbook.")
    if file.suffix in WORKBOOKS:
        return _read_workbook(file, header)
    if file.suffix in PARQUET:
        return [_read_parquet(file)]
    encoding = encoding or encoding_of(file)
    try:
        if file.suffix in JSON:
            return [_read_json(file, encoding)]
        return [read_delimited(file, encoding, header)]
    except (UnicodeError, LookupError):
        raise InputError(
            f"{file.name} cannot be read as {encoding} text. Save it as UTF-8, or set its encoding."
        ) from None


def from_frame(frame: pd.DataFrame, name: str) -> Table:
    """A DataFrame, with its index as a column where that says who or what each row is."""
    if frame.columns.nlevels == 2 and len(frame.columns.unique(0)) == 1:  # as `unstack` leaves it
        frame = frame.droplevel(0, axis="columns")
    header = not isinstance(frame.columns, pd.RangeIndex)
    numbered = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    is_long = not header or any(vocabulary.is_known(str(column)) for column in frame.columns)
    names = [str(column) if header else "" for column in frame.columns]
    columns = [frame.iloc[:, position] for position in range(len(names))]
    if not (numbered and (is_long or isinstance(frame.index, pd.RangeIndex))):
        levels = [n for n, level in enumerate(frame.index.names) if level not in names]
        names = [str(frame.index.names[n] or "") for n in levels] + names
        columns = [pd.Series(frame.index.get_level_values(n).array) for n in levels] + columns
    cells = pa.table([_plain(_from_series(column)) for column in columns], unique_names(names))
    return Table(name, cells, header)


def _from_series(column: pd.Series) -> pa.ChunkedArray:
    try:
        return pa.chunked_array(pa.table({"cells": column})["cells"])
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


def _read_parquet(file: File) -> Table:
    from pyarrow import parquet

    with file.open() as stream:
        try:
            source = parquet.ParquetFile(stream)
            rows, batches, size = source.metadata.num_rows, [], 0
            file.limits.check_rows(file.name, rows)
            for batch in source.iter_batches(2**16):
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
    return Table(file.name, pa.table([_plain(cells[n]) for n in order], unique_names(names)))


def _read_json(file: File, encoding: str) -> Table:
    """Records, one a line or all in one list."""
    file.check_lines()
    columns: dict[str, list[str]] = {}
    with file.text(encoding) as text:
        is_list = text.read(100).lstrip().startswith("[")
        text.seek(0)
        count = number = done = 0
        try:
            for number, line in enumerate([text.read()] if is_list else text, 1):  # noqa: B007
                for record in json.loads(line if is_list else f"[{line}]"):
                    if not count and all(isinstance(v, dict | list) for v in record.values()):
                        raise json.JSONDecodeError("Nested", line, 0)
                    for key in sorted(record.keys() - columns.keys(), key=list(record).index):
                        columns[key] = [""] * count
                    for key, cells in columns.items():
                        cells.append(_cell_text(record.get(key)))
                    count += 1
                    file.limits.check_rows(file.name, max(count, count * len(columns) // 4))
                done += len(line)
                if count % 50_000 == 0:
                    report(done / file.size, f"Reading {file.name}")
        except (json.JSONDecodeError, AttributeError, RecursionError) as error:
            line_number = getattr(error, "lineno", 1) if is_list else number
            raise InputError(
                f"Line {line_number} of {file.name} is not a JSON record such as "
                '{"user": "Ann", "item": "Heat", "rating": 4}.'
            ) from None
    cells = pa.table(list(columns.values()), unique_names(columns))
    return Table(file.name, cells, encoding=encoding)


def _read_workbook(file: File, header: bool | None) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    if file.suffix != ".xls":
        _check_sheet_sizes(file)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names]
    except CalamineError:
        raise InputError(f"{file.name} is damaged, locked or not an Excel workbook.") from None
    tables = []
    for sheet in sheets:
        if rows := _sheet_rows(sheet):
            heading = find_heading(file, rows[:HEAD_ROWS], header)
            table = from_rows(file, heading, rows[heading.start :])
            name = f"{file.name}: {sheet.name}" if len(sheets) > 1 else file.name
            tables.append(replace(table, name=name))
    if not tables:
        raise InputError(f"{file.name} is empty.")
    return tables


def _sheet_rows(sheet: Any) -> list[Row]:
    """The rows that are not empty. A cell merged down over several rows counts in each."""
    top, left = sheet.start or (0, 0)
    grid = [[_cell_text(cell) for cell in cells] for cells in sheet.to_python()]
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for cells in grid[first - top + 1 : last - top + 1]:
                cells[column - left] = grid[first - top][column - left]
    return [(line, cells) for line, cells in enumerate(grid, top + 1) if "".join(cells).strip()]


def _check_sheet_sizes(file: File) -> None:
    """A sheet is loaded as a full rectangle, which one stray cell far away can make enormous."""
    for entry in zip_entries(file):
        if "worksheets/" not in entry.name:
            continue
        content = entry.read()
        letters = set(re.findall(rb"""\sr=["']([A-Z]{1,3})\d""", content))
        lines = set(re.findall(rb"""\sr=["'][A-Z]{0,3}(\d{1,9})""", content))
        widths = [sum((c - 64) * 26**n for n, c in enumerate(name[::-1])) for name in letters]
        if max(widths, default=0) * max(map(int, lines), default=0) > MOST_SHEET_CELLS:
            raise InputError(
                f"A sheet of {file.name} spans more than {MOST_SHEET_CELLS:,} cells. "
                "Delete any stray cells far from the table, or save it as CSV."
            )
