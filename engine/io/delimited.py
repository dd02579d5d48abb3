"""CSV and its relatives: chardet names the encoding, CleverCSV the separator, and Arrow parses."""

import codecs
import io
import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa
from pyarrow import csv

from engine.errors import InputError
from engine.io.files import MEGABYTE, MOST_COLUMNS, File
from engine.io.options import Options, Question
from engine.io.table import HEAD_ROWS, Block, Table, find_table
from engine.progress import report

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_BLOCK = 4 * MEGABYTE
# MovieLens and the Million Song Dataset separate cells with several characters, and never quote.
_LONG_SEPARATORS, _STAND_IN = ("::", "<SEP>"), "\x1f"
_UNQUOTED = (".dat", ".item", ".inter", ".user")
# Symbols that stand against a letter only in text that was read in the wrong encoding: "£ukasz".
_MISREAD = re.compile(r"[£¥¤¦§¨¬¯±¶¸¹¼¾×÷][^\W\d]|[^\W\d][£¥¤¦§¨¬¯±¶¸¹¼¾³¿]")


def find_encoding(file: File) -> tuple[str, tuple[str, ...]]:
    """How a text file's bytes become characters, and a note on that unless it is Unicode."""
    import chardet

    # One foreign name may come on the last line, and is drowned by the plain text around it.
    start = file.read(4096)
    block = next((block for block in file.blocks() if not block.isascii()), b"")
    cells = [cell for cell in re.split(rb'[,;\t\r\n"]', block) if not cell.isascii()]
    sample = start if b"\0" in start[:40] or not cells else b"\n".join(cells[:2000])
    allowed = ["ascii", "utf-8-sig", "utf-16-le", "utf-16-be", *ENCODINGS]
    found = chardet.detect_all(sample, ignore_threshold=True, include_encodings=allowed)
    if not found[0]["encoding"]:
        raise InputError(f"{file.name} is not a table. Save it as CSV or as an Excel workbook.")
    confidence = {codecs.lookup(str(each["encoding"])).name: each["confidence"] for each in found}
    best = next(iter(confidence))
    if best.startswith(("ascii", "utf")):
        return ("utf-8" if best == "ascii" else best), ()
    # A few names give little evidence, so any encoding half as likely as the best is a rival.
    readings: dict[str, str] = {}
    for name in sorted(confidence, key=lambda name: name != "cp1252"):
        text = sample.decode(name, errors="replace")
        if 2 * confidence[name] >= confidence[best] and not _MISREAD.search(text):
            readings.setdefault(text, name)
    shown = {name: text.split("\n")[0][:30] for text, name in readings.items()}
    if len(shown) > 1 and "cp1252" not in shown:
        answers = {f"{text} · {ENCODINGS.get(name, name)}": name for name, text in shown.items()}
        raise Question(f"Which of these is spelt as in {file.name}?", "encoding", answers)
    best = next(iter(shown), best)
    example = sample.decode(best, errors="replace").split("\n")[0][:30]
    return best, (
        f"{file.name} was read as {ENCODINGS.get(best, best)} text, which gives {example!r}. "
        "If its accents are wrong, change the encoding.",
    )


def read_delimited(file: File, encoding: str, options: Options) -> Table:
    """The table in a file of separated text."""
    with file.text(encoding) as text:
        head = text.read(10_000).replace("\0", "").split("\n")
    lines = [line for line in head[:-1] or head if line.strip(" `")][:HEAD_ROWS]
    shown = SEPARATORS[options.separator] if options.separator else _separator(file, lines)
    is_long = shown in _LONG_SEPARATORS
    mark = _STAND_IN if is_long else shown
    quote = not is_long and (file.suffix not in _UNQUOTED or mark in ",;") and '"'
    content, count = _for_arrow(file, encoding, shown, "\n".join(lines))
    file.limits.check_shape(file.name, count - 1, 1)

    # Arrow reads rows of one length at a time, so the rest wait for a turn of their own.
    others: dict[int, list[csv.InvalidRow]] = defaultdict(list)
    set_aside_lines: list[int] = []

    def set_aside(row: csv.InvalidRow) -> str:
        if row.text.strip() and not row.text.startswith("```"):
            others[row.actual_columns].append(row)
        set_aside_lines.append(row.number)
        return "skip"

    def parse(rows: bytes | memoryview, width: int) -> pa.Table:
        names = [str(n) for n in range(width)]
        reader = csv.open_csv(
            pa.py_buffer(rows),
            csv.ReadOptions(column_names=names, block_size=_BLOCK, use_threads=False),
            csv.ParseOptions(
                delimiter=mark,
                quote_char=quote,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        batches = []
        for batch in reader:
            batches.append(batch)
            report(len(batches) * _BLOCK / len(rows), f"Reading {file.name}")
        return pa.Table.from_batches(batches, reader.schema)

    unquoted = re.sub(rb'"[^"]*"', b"", content[:MEGABYTE]).split(b"\n")[:HEAD_ROWS]
    usual = Counter(line.count(mark.encode()) + 1 for line in unquoted if line) or Counter([1])
    width = usual.most_common(1)[0][0]
    file.limits.check_shape(file.name, count - 1, width)
    try:
        cells = parse(content, width)
    except pa.ArrowInvalid:
        _refuse_open_quote(file, content, mark)
        raise InputError(f"{file.name} has a row that is far too long.") from None
    every = np.arange(1, len(cells) + len(set_aside_lines) + 1, dtype=np.int32)
    if len(every) < count:
        _refuse_open_quote(file, content, mark)
    if sum(others) > 2 * MOST_COLUMNS:
        raise InputError(f"The rows of {file.name} have too many different lengths for a table.")
    blocks = [Block(cells, np.delete(every, np.array(set_aside_lines, int) - 1))]
    del content, cells, every
    for width, rows in list(others.items()):
        joined = "".join(f"{row.text}\n" for row in rows).encode()
        blocks.append(Block(parse(joined, width), np.array([row.number for row in rows], np.int32)))
    return replace(find_table(file, blocks, options), separator=shown)


def _separator(file: File, lines: list[str]) -> str:
    from clevercsv import Detector

    for mark in _LONG_SEPARATORS:
        if lines and all(mark in line for line in lines):
            return mark
    dialect = Detector().detect("\n".join(lines[:20]), delimiters=list(SEPARATORS.values()))
    mark = dialect.delimiter if dialect and dialect.delimiter else ","
    lengths = {len(line.split()) for line in lines}
    if mark == "\t" and len(lengths) == 1 and any(" " in line.strip() for line in lines):
        question = f"Do spaces separate the columns of {file.name}, as well as tabs?"
        raise Question(question, "separator", {"Spaces and tabs": "space", "Tabs alone": "tab"})
    return mark


def _for_arrow(file: File, encoding: str, mark: str, head: str) -> tuple[memoryview, int]:
    """The text as UTF-8 with a separator of one character, and its number of lines."""
    content, count = io.BytesIO(), 0
    is_spaced = head.count(f"{mark} ") > 0.9 * head.count(mark)
    with file.text(encoding) as text:
        while block := text.read(_BLOCK) + text.readline():
            block = block.replace("\0", "").removesuffix("\n") + "\n"
            if mark in _LONG_SEPARATORS:
                block = block.replace(mark, _STAND_IN)
            elif mark == " ":
                block = re.sub("  +", " ", block.replace("\t", " "))
                block = block.replace(" \n", "\n").replace("\n ", "\n").lstrip(" ")
            elif is_spaced:  # a quotation mark counts only at the very start of a cell
                block = block.replace(f'{mark} "', f'{mark}"')
            count += block.count("\n")
            content.write(block.encode())
    return content.getbuffer(), count


def _refuse_open_quote(file: File, content: memoryview, mark: str) -> None:
    """A quotation mark that is never closed swallows the rows below it."""
    edge = re.escape(mark).encode()
    for cell in re.finditer(
        rb'(?m)(?:^|%b)"((?:[^"]++|"")*+)("(?=%b|\s))?' % (edge, edge), content
    ):
        if b"\n" in cell[1] and not cell[2]:
            line = bytes(content[: cell.start()]).count(b"\n") + 1
            raise InputError(
                f"Line {line} of {file.name} has a quotation mark that is never closed."
            )
