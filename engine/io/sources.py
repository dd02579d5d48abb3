"""From what `load` is given to tables: which holds the ratings, and what the others are for."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.samples import SAMPLES
from engine.errors import InputError
from engine.io.aliases import is_id
from engine.io.files import MOST_FILES, File, Upload, find_files, is_table
from engine.io.formats import from_frame, read_tables
from engine.io.options import Options, Question
from engine.io.presets import UNUSED, preset_of, site_of, with_usual_names
from engine.io.roles import ABOUT_PEOPLE, DETAILS, PEOPLE, VALUES, is_aside
from engine.io.site_exports import join_exports, without_site_extras
from engine.io.table import Table, listed

Place = str | os.PathLike[str] | Upload
Source: TypeAlias = Place | pd.DataFrame | Sequence[Place]

# For tables whose columns do not tell: words in a file's or a sheet's name, tried in this order.
_PARTS_BY_NAME = {
    "similar": r"similar",
    "friendships": r"friend|trust|social",
    "ratings": r"rating|plays|triplets|interactions",
    "choices": r"choice",
    "groups": r"group|household|team|famil",
    "people": r"users|people|customers|members|names",
    "details": r"item|movie|film|song|book|product|artist|title",
}


@dataclass
class Tables:
    """The tables of one source. `beside` has those that are not the ratings, by what they hold.

    `rivals` names the tables that could be the ratings, and `defaults` are how a known layout is
    read. A part in `required` was asked for by name.
    """

    ratings: Table
    name: str = "data"
    defaults: Options = field(default_factory=Options)
    rivals: list[str] = field(default_factory=list)
    beside: dict[str, list[Table]] = field(default_factory=dict)
    required: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def open_tables(source: Source, options: Options, extras: Mapping[str, Source]) -> Tables:
    """Open the source and the tables named beside it, before any cell is interpreted."""
    if isinstance(source, pd.DataFrame):
        found = _sort([from_frame(source, "The DataFrame")], options)
    else:
        tables, notes = _read_all(find_all(source), options)
        found = _sort(tables, options)
        found.name, found.notes = _name(source, found), notes + found.notes
    named: dict[str, list[Table]] = {}
    for part, extra in extras.items():
        for table in open_side(extra, f"The DataFrame of {part}"):
            held = "links" if preset_of(table).part == "links" else part.replace("names", "people")
            named.setdefault(held, []).append(table)
    found.beside |= named
    found.required |= named.keys()
    return found


def open_side(source: Source, name: str) -> list[Table]:
    """The first table of each file of a source that holds no ratings."""
    if isinstance(source, pd.DataFrame):
        return [from_frame(source, name)]
    tables = []
    for file in find_all(source):
        try:
            tables += read_tables(file, Options())[:1]
        except Question as doubt:  # the options, which could settle it, are for the ratings
            raise InputError(f"{doubt.question} Save it as CSV in UTF-8.") from None
    return [with_usual_names(table) for table in tables]


def find_all(source: Source) -> list[File]:
    """The files behind a path, an upload, or a list of them."""
    if isinstance(source, Upload):
        return find_files(source)
    if isinstance(source, str | os.PathLike):
        path = Path(os.path.expanduser(source))  # noqa: PTH111 (never raises)
        if not str(source).strip() or not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise InputError(
                f"{str(source)[:200]!r} is not a file, a folder or a sample ({', '.join(SAMPLES)})."
            )
        return find_files(path)
    if not isinstance(source, list | tuple) or not source:
        raise InputError("Data must be a sample's name, a file, a folder or a DataFrame.")
    files = sorted((file for part in source for file in find_all(part)), key=lambda file: file.name)
    files[0].limits.check_size("The set of files", sum(file.size for file in files))
    return files


def _read_all(files: list[File], options: Options) -> tuple[list[Table], list[str]]:
    """Among several files, one that cannot be read is left out, unless it is the ratings."""
    if len(files) == 1:
        return read_tables(files[0], options), []
    files = [f for f in without_site_extras(files) if not re.match("(?i)readme|licen", f.name)]
    wanted = [f for f in files if is_table(f.name) and not re.fullmatch(UNUSED, f.name, re.I)]
    if len(wanted) > MOST_FILES:
        raise InputError(f"There are more than {MOST_FILES} tables. Choose one of them.")
    others = [file.name for file in files if file not in wanted]
    tables, notes = [], [f"Files not read: {listed(others)}."] if others else []
    for file in wanted:
        try:
            found = read_tables(file, Options(encoding=options.encoding))
            is_ratings = any(_part(with_usual_names(table)) == "ratings" for table in found)
            is_corrected = options.separator or options.first_line or options.header is not None
            if is_ratings and is_corrected:
                found = read_tables(file, options)
            tables += found
        except Question as doubt:
            if getattr(options, doubt.option) is None:
                raise
            tables += read_tables(file, options)
        except InputError as error:
            if _part_by_name(file.name) == "ratings":
                raise
            notes.append(f"Left out: {error}")
    if not tables:
        raise InputError(" ".join(["No file holds a table.", *notes]))
    return tables, notes


def _sort(tables: list[Table], options: Options) -> Tables:
    presets = [preset_of(table) for table in tables]
    tables = [with_usual_names(table) for table in tables]
    parts = {
        table: preset.part if preset.name else _part(table)
        for table, preset in zip(tables, presets, strict=True)
    }
    says_who = options.user or "person" in options.roles.values()
    exports = [(table, site) for table in tables if (site := site_of(table)) and not says_who]
    rivals = [table for table in tables if parts[table] == "ratings" and not site_of(table)]
    if exports and not rivals and not options.table:
        chosen = [table for table, _ in exports]
        ratings, defaults = join_exports(exports)
        found = Tables(ratings, defaults=defaults)
    else:
        rivals = rivals or [table for table in tables if len(table.names) > 1] or tables
        chosen = _choose(tables, rivals, options.table)
        defaults = Options(**presets[tables.index(chosen[0])].options)
        found = Tables(_joined(chosen), defaults=defaults, rivals=[t.name for t in rivals])
    for table in tables:
        if table not in chosen:
            found.beside.setdefault(parts[table], []).append(table)
            describes_people = table.named(*PEOPLE) and table.named(*ABOUT_PEOPLE)
            if parts[table] == "groups" and describes_people:
                found.beside.setdefault("people", []).append(table)
    if _are_parts(choices := found.beside.get("choices", [])):
        found.beside["choices"] = [_joined(choices)]
    return found


def _part(table: Table) -> str:
    """What a table holds, by its columns, or else by its name."""
    by_name = _part_by_name(table.name)
    if len(table.names) < 2 or not len(table.cells):
        return ""
    if by_name == "similar" or table.header is not True:
        return by_name or "ratings"
    # In a sheet, any column but the first may be a film with a name like "The Score" or "Song".
    numeric = [n for n in table.names[1:] if table.contents[n] == "numbers"]
    scores = [name for name in numeric if not is_aside(table, name) and not table.means(name)]
    is_sheet = len(scores) > 1 and 2 * len(scores) >= len(table.names) - 1
    has_person, has_item = table.named(*PEOPLE), table.named("item", "title", "artist")
    if has_person and has_item:
        return "ratings"
    if table.named("group") and not is_sheet:
        return "choices" if has_item else "groups"
    if by_name in ("ratings", "choices", "groups", "friendships") and not is_sheet:
        return by_name
    if is_sheet or (len(numeric) > 1 and not by_name and not table.named(*DETAILS[1:], "personal")):
        return "people" if has_person and is_id(has_person[0]) else "ratings"
    if has_person or by_name == "people":
        return "people"
    return "details" if table.named(*DETAILS, "item", "name") else ""


def _part_by_name(name: str) -> str:
    own = name.rpartition(": ")[2].lower()
    return next((part for part, words in _PARTS_BY_NAME.items() if re.search(words, own)), "")


def _choose(tables: list[Table], rivals: list[Table], name: str | None) -> list[Table]:
    """One table, or the parts of one, such as train and test."""
    if name is not None:
        named = [t for t in tables if name in (t.name, t.name.rpartition(": ")[2])]
        if not named:
            raise InputError(
                f"There is no table {name!r}. Choose from: {listed([t.name for t in tables])}."
            )
        return named[:1]

    def merit(table: Table) -> tuple[bool, ...]:
        is_long = bool(table.named(*PEOPLE) and table.named(*VALUES))
        return is_long, _part_by_name(table.name) == "ratings", bool(table.header)

    best = [table for table in rivals if merit(table) == max(map(merit, rivals))]
    if len(best) == 1 or _are_parts(best):
        return best
    raise Question("Which table holds the ratings?", "table", {t.name: t.name for t in best})


def _are_parts(tables: list[Table]) -> bool:
    wholes = {(re.sub(r"(?i)train|test|valid|\d", "", t.name), t.cells.schema) for t in tables}
    return len(wholes) == 1 and len({table.name for table in tables}) == len(tables)


def _joined(parts: list[Table]) -> Table:
    if len(parts) == 1:
        return parts[0]
    name = " and ".join(part.name for part in parts)
    return replace(
        parts[0],
        name=name,
        cells=pa.concat_tables([part.cells for part in parts]),
        lines=np.concatenate([part.lines for part in parts]),
        skipped=[row for part in parts for row in part.skipped],
        notes=(*(note for part in parts for note in part.notes), f"{name} were read as one table."),
    )


def _name(source: Place | Sequence[Place], found: Tables) -> str:
    """What to call a data set: its folder, zip or file of ratings, without endings."""
    if not isinstance(source, Upload | str | os.PathLike):
        table = found.ratings.name if found.ratings.name in found.rivals else "data"
        return _name(source[0] if len(source) == 1 else table, found)
    name = source.name if isinstance(source, Upload) else Path(source).absolute().name
    return PurePosixPath(name.replace("\\", "/").removesuffix(".gz")).stem[:60] or "data"
