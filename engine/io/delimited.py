"""CSV and its relatives."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from engine.errors import InputError
from engine.io.files import MEGABYTE, File
from engine.io.table import HEAD_ROWS, Heading, Row, Table, find_heading, from_rows
from engine.progress import report

# What spreadsheets save text as. Near relatives of Windows-1252 would only be mistaken for it.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp932", "gb18030")
LARGE_BYTES, _BLOCK = MEGABYTE // 4, 4 * MEGABYTE
_MOST_ODD_ROWS = 10_000
# MovieLens and the Million Song Dataset separate cells with several characters, and never quote.
_LONG_DELIMITERS, _STAND_IN = ("::", "<SEP>"), "\x1f"
_UNQUOTED = (".dat", ".item")


def encoding_of(file: File) -> str:
    """How a text file's bytes become characters."""
    import chardet

    # An accent may first turn up on the last line.
    telling = next((block for block in file.blocks() if not block.isascii()), file.read(4096))
    found = chardet.detect(telling, max_bytes=MEGABYTE, include_encodings=ENCODINGS)["encoding"]
    if not found:
        raise InputError(f"{file.name} is not a table. Save it as CSV or as an Excel workbook.")
    return "utf-8" if found == "ascii" else codecs.lookup(found).name


def read_delimited(file: File, encoding: str, header: bool | None) -> Table:
    """Python's parser, which forgives what people type; Arrow's for large files."""
    with file.text(encoding) as text:
        lines = list(islice(text, HEAD_ROWS))
    lines = [line[:20_000].replace("\0", "") for line in lines if line.strip(" \n`")]
    shown = delimiter = _delimiter(lines)
    quoted = file.suffix not in _UNQUOTED or delimiter in ",;"
    if delimiter in _LONG_DELIMITERS:
        content = file.read().replace(delimiter.encode(), _STAND_IN.encode())
        file, delimiter = replace(file, opener=lambda: io.BytesIO(content)), _STAND_IN
        quoted = False
    rows = _rows(file, encoding, delimiter, quoted)
    head = list(islice(rows, HEAD_ROWS))
    heading = find_heading(file, head, header)
    data, table = head[heading.start :], None
    if data and file.size > LARGE_BYTES and not any(f'{delimiter} "' in line for line in lines):
        table = _read_large(file, encoding, delimiter, quoted, heading, data[0][0])
    if table is None:
        file.check_lines()
        table = from_rows(file, heading, chain(data, rows))
    return replace(table, encoding=encoding, delimiter=shown)


def _delimiter(lines: list[str]) -> str:
    from clevercsv import Detector

    def is_common(mark: str) -> bool:
        return 2 * sum(mark in line for line in lines) > len(lines)

    for mark in _LONG_DELIMITERS:
        if lines and all(mark in line for line in lines):
            return mark
    marks = [mark for mark in ",;\t|" if is_common(mark)] or [" " if is_common(" ") else ","]
    if len(marks) == 1:
        return marks[0]
    dialect = Detector().detect("".join(lines)[:20_000], delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter else marks[-1]


def _parser(lines: Iterable[str], delimiter: str, quoted: bool) -> Any:
    quote = '"' if quoted else None
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quotechar=quote)


def _rows(file: File, encoding: str, delimiter: str, quoted: bool) -> Iterator[Row]:
    with file.text(encoding) as text:
        reader = _parser((line.replace("\0", "") for line in text), delimiter, quoted)
        line = 1
        unclosed = "has a quotation mark that is never closed, or a cell that is far too long."
        try:
            for cells in reader:
                if reader.line_num > line and _swallowed_rows(cells, delimiter):
                    raise csv.Error
                if "".join(cells).strip() and not cells[0].startswith("```"):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(f"Line {line} of {file.name} {unclosed}") from None


def _swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a cell that spans lines is really a run of whole rows."""
    inner = [line for cell in cells for line in cell.splitlines()[1:]]
    widths = {line.count(delimiter) for line in inner[:-1] or inner}
    at_end = cells[-1].endswith("\n")
    return bool(inner) and min(widths) >= max(len(cells) - 1, 1) and (at_end or len(widths) == 1)


def _read_large(
    file: File, encoding: str, delimiter: str, quoted: bool, heading: Heading, first_line: int
) -> Table | None:
    """None unless each row is one line, and nearly all of them have the right length."""
    odd: list[Row] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd.append((row.number, next(_parser([row.text], delimiter, quoted))))
        return "skip" if len(odd) < _MOST_ODD_ROWS and "\n" not in row.text else "error"

    reading = arrow_csv.ReadOptions(
        column_names=heading.names,
        skip_rows=first_line - 1,
        encoding="utf-8" if encoding == "utf-8-sig" else encoding,
        block_size=_BLOCK,
        use_threads=False,
    )
    parsing = arrow_csv.ParseOptions(
        delimiter=delimiter,
        quote_char='"' if quoted else False,
        ignore_empty_lines=False,
        invalid_row_handler=set_aside,
    )
    as_text = arrow_csv.ConvertOptions(column_types=dict.fromkeys(heading.names, pa.string()))
    batches, count = [], 0
    with file.open() as stream:
        try:
            reader = arrow_csv.open_csv(stream, reading, parsing, as_text)
            for batch in reader:
                if any(b"\n" in column.buffers()[2].to_pybytes() for column in batch.columns):
                    return None
                batches.append(batch)
                count += len(batch)
                file.limits.check_rows(file.name, count)
                report(len(batches) * _BLOCK / file.size, f"Reading {file.name}")
        except pa.ArrowInvalid:
            return None
    cells = pa.Table.from_batches(batches, reader.schema)
    table = Table(file.name, cells, heading.header, first_line, heading.skipped)
    return _with_odd_rows(table, odd, from_rows(file, heading, odd)) if odd else table


def _with_odd_rows(table: Table, odd: list[Row], mended: Table) -> Table:
    """Put the rows that could be `mended` back in their places, without copying the others."""
    every = table.line(np.arange(table.cells.num_rows + len(odd), dtype=np.int32))
    lines = np.delete(every, [line - every[0] for line, _ in odd])
    places = np.searchsorted(lines, mended.lines)
    parts = []
    for number, (start, end) in enumerate(pairwise([0, *places, len(lines)])):
        parts += [table.cells[start:end], mended.cells[number : number + 1]]
    return replace(
        mended, cells=pa.concat_tables(parts), lines=np.insert(lines, places, mended.lines)
    )
