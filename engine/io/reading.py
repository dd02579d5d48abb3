"""From files or a DataFrame to a data set, with an account of how they were read."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

import pandas as pd

from engine.data.dataset import Dataset
from engine.data.samples import SAMPLES
from engine.errors import InputError
from engine.io import companions, vocabulary
from engine.io.bundle import Bundle, gather, published
from engine.io.cleaning import Cleaner
from engine.io.columns import choose_columns, value_columns
from engine.io.dropped_rows import Ledger
from engine.io.files import File, Upload, find_files
from engine.io.options import EXTRAS, NOUNS, Options
from engine.io.reshaping import with_full_names, with_lists_split
from engine.io.table import OVERFLOWS, Table, is_unnamed, take
from engine.io.tables import from_frame, read_tables
from engine.io.wide import lengthen
from engine.progress import report

Place = str | os.PathLike[str] | Upload
Source: TypeAlias = Place | pd.DataFrame | Sequence[Place]

_SYNONYMS = {"movie": "film", "track": "song", "isbn": "book"} | dict.fromkeys(
    ("produkt", "artikel", "produit", "producto", "sku", "asin", "stock"), "product"
)


@dataclass(frozen=True, eq=False)
class Reading:
    """A data set and how it was read. `options` are those given, with what was worked out."""

    data: Dataset
    options: Options
    ledger: Ledger
    time_form: str


def read(source: Source, /, **options: Any) -> Reading:
    """`load`, with an account of how. The options are the fields of `Options`, and `EXTRAS`.

    Those are further tables: of item details, of users' names and of ready-made groups. In a
    folder, a zip or a list they are found without being named.
    """
    extras = {role: extra for role in EXTRAS if (extra := options.pop(role, None)) is not None}
    chosen = Options.checked(options)
    return interpret(open_bundle(source, chosen, extras), chosen)


def open_bundle(source: Source, options: Options, extras: Mapping[str, Source]) -> Bundle:
    """The source's tables, before any cell is interpreted."""
    if isinstance(source, pd.DataFrame):
        bundle = Bundle(from_frame(source, "The DataFrame"))
    else:
        bundle = gather(_files(source), options)
        bundle.name = _name(source, bundle)
    bundle.ratings = with_full_names(bundle.ratings)
    for role, extra in extras.items():
        bundle.companions[role] = _tables(extra, role)
        bundle.required.add(role)
    return bundle


def interpret(bundle: Bundle, options: Options) -> Reading:
    """Turn opened tables into a data set."""
    table, notes = bundle.ratings, list(bundle.notes)
    if options.encoding is None and table.encoding[:3] not in ("", "utf"):
        notes.append(f"The text was read as {table.encoding}. Change that if accents look wrong.")
    guessed = options.user is None
    options = columns = choose_columns(table, options)
    if options.layout == "long":
        if guessed and not all(vocabulary.fit(getattr(options, r), r) for r in ("user", "item")):
            notes.append(f"{options.user!r} was read as the user and {options.item!r} as the item.")
        table, split = with_lists_split(table, options)
        notes += split
    else:
        used = {*value_columns(table, options), options.user, options.item, options.time}
        spare = [name for name in table.names if name not in used and table.sample(name)]
        if guessed and is_unnamed(str(options.user)):
            first = table.sample(str(options.user))[:1]
            notes += [f"Each row, such as {name[:40]!r}, was read as a person." for name in first]
        table, unseen = lengthen(table, options)
        notes += _unused([name for name in spare if name not in table.names[3:]])
        if unseen is not None:
            notes.append(f"A 0 in the sheet was read as {'not seen' if unseen else 'a rating'}.")
        options = replace(options, zero_is_unseen=unseen)
        columns = replace(options, user="user", item="item", rating="rating")

    cleaner = Cleaner(table, columns)
    ratings, found = cleaner.ratings(), cleaner.options
    options = replace(options, kind=found.kind, scale=found.scale, exact_names=found.exact_names)
    report(0.9, "Putting it in order")
    data = Dataset.build(
        ratings, options.name or bundle.name, kind=options.kind, scale=options.scale
    )
    notes += cleaner.notes
    known = _inline(cleaner, data, notes)
    known |= _beside(bundle, data, notes)
    if "groups" in known:
        data = _with_groups(ratings, data, known, bundle, notes)
    noun = options.noun or _noun(str(options.item))
    data = replace(data, noun=noun, notes=(*cleaner.ledger.sentences(), *notes), **known)
    return Reading(data, options, cleaner.ledger, cleaner.time_form)


def _with_groups(
    ratings: pd.DataFrame, data: Dataset, known: dict[str, Any], bundle: Bundle, notes: list[str]
) -> Dataset:
    """The data set with room for every member and every chosen item."""
    for table in bundle.companions.get("choices", []):
        known["choices"] = companions.read_choices(table)
    lists = {role: known[role] for role in ("groups", "choices") if role in known}
    wider = Dataset.build(ratings, data.name, kind=data.kind, scale=data.scale, **lists)
    if new := len(wider.users) - len(data.users):
        notes.append(f"{new:,} members have no history.")
    if new := len(wider.items) - len(data.items):
        notes.append(f"{new:,} chosen items are in nobody's history.")
    return wider


def _inline(cleaner: Cleaner, data: Dataset, notes: list[str]) -> dict[str, Any]:
    """Item details and users' names that sit in the ratings' own rows."""
    known: dict[str, Any] = {}
    spare, cells = cleaner.spare_columns(), cleaner.table.cells
    personal = [name for name in spare if vocabulary.fit(name, "user")]
    if named := [name for name in personal if name.lower().endswith("name")]:
        rows, ids = cleaner.first_rows(cleaner.users)
        names = companions.texts(take(cells, rows)[named[0]]).tolist()
        known["user_names"] = companions.user_names(ids, names, data.users)
    columns = companions.detail_columns(name for name in spare if name not in personal)
    columns = {role: name for role, name in columns.items() if cleaner.describes_items(name)}
    if str(cleaner.options.item).lower().endswith(("name", "title")):
        columns.pop("title", None)
    if columns or companions.has_filed_titles(data.items.to_series()):
        rows, ids = cleaner.first_rows(cleaner.items)
        firsts = take(cells, rows)
        if "title" not in columns and not data.items.str.isdigit().all():
            columns["title"] = str(cleaner.options.item)
        known["catalogue"] = companions.read_details(firsts, ids, columns).reindex(data.items)
    used = {*columns.values(), *named[:1]}
    notes += _unused([name for name in spare if name not in used and cleaner.table.sample(name)])
    return known


def _beside(bundle: Bundle, data: Dataset, notes: list[str]) -> dict[str, Any]:
    """What the other tables add. One that does not fit is left out, unless it was asked for."""
    readers = {
        "details": ("catalogue", lambda table: companions.read_catalogue(table, data.items)),
        "names": ("user_names", lambda table: companions.read_names(table, data.users)),
        "groups": ("groups", lambda table: companions.read_groups(table, data.users)),
        "similar": ("similar_pairs", companions.read_similar_pairs),
    }
    known: dict[str, Any] = {}
    for role, (field, reader) in readers.items():
        for table in bundle.companions.get(role, []):
            try:
                if field in known or not len(found := reader(table)):
                    raise InputError(f"{table.name} adds nothing that Tastemates uses.")
            except InputError as error:
                if role in bundle.required:
                    raise
                notes.append(f"Left out: {error}")
                continue
            known[field] = found
            notes.append(_added(role, table, found, data))
    if "catalogue" in known and {"tags", "taggings"} <= bundle.companions.keys():
        tags = companions.top_tags(bundle.companions["tags"][0], bundle.companions["taggings"][0])
        known["catalogue"]["genres"] = [tags.get(item, ()) for item in known["catalogue"].index]
    return known


def _added(role: str, table: Table, found: Any, data: Dataset) -> str:
    if role == "details":
        described = len(data.items.intersection(found.index))
        gave = f"details of {described:,} of the {len(data.items):,} items"
    else:
        gave = f"{len(found):,} {'similar pairs' if role == 'similar' else role}"
    broken = [row.line for row in table.skipped if row.reason == OVERFLOWS and role != "groups"]
    lost = f" Rows with too many cells: {len(broken):,}, from line {broken[0]}." if broken else ""
    return f"{table.name} gave {gave}.{lost}"


def _unused(names: list[str]) -> list[str]:
    shown = [name if is_unnamed(name) else repr(name) for name in names[:8]]
    return [f"Columns not used: {', '.join(shown)}{', …' * (len(names) > 8)}."] if names else []


def _noun(column: str) -> str:
    word = next(iter(vocabulary.words(column)), "")
    return word if word in NOUNS else _SYNONYMS.get(word, "item")


def _name(source: Place | Sequence[Place], bundle: Bundle) -> str:
    """What to call a data set: its folder, zip or file of ratings, without endings."""
    if not isinstance(source, Upload | str | os.PathLike):
        table = bundle.ratings.name if bundle.ratings.name in bundle.choices else bundle.choices[-1]
        return _name(source[0] if len(source) == 1 else table, bundle)
    name = source.name if isinstance(source, Upload) else Path(source).absolute().name
    return PurePosixPath(name.replace("\\", "/").removesuffix(".gz")).stem[:60] or "data"


def _files(source: Source) -> list[File]:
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
    files = sorted((file for part in source for file in _files(part)), key=lambda file: file.name)
    files[0].limits.check_size("The set of files", sum(file.size for file in files))
    return files


def _tables(source: Source, role: str) -> list[Table]:
    if isinstance(source, pd.DataFrame):
        return [from_frame(source, f"The DataFrame of {role}")]
    return [published(table) for table in read_tables(_files(source)[0])[:1]]
