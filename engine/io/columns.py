"""Which column of a table is the user, the item, the value and the time."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from engine.errors import InputError
from engine.io import vocabulary
from engine.io.cells import distinct, read_numbers
from engine.io.options import NO_COLUMN, ROLES, Options, Question
from engine.io.sheet import form_items, is_about_the_row, off_scale
from engine.io.table import OVERFLOWS, Table, is_unnamed
from engine.io.vocabulary import best, fit

_ONE_PERSONS = {"letterboxd uri", "your rating", "my rating"}


def choose_columns(table: Table, options: Options) -> Options:
    """The options with layout, user, item, rating and time filled in."""
    if not table.cells.num_rows:
        if long_rows := [row.line for row in table.skipped if row.reason == OVERFLOWS]:
            raise InputError(
                f"From line {long_rows[0]}, every row of {table.name} has more cells than there "
                "are columns. Put quotation marks around cells such as 4,5, or use semicolons."
            )
        raise InputError(f"{table.name} has no rows of data.")
    given: dict[str, Any] = {role: _given(table, getattr(options, role)) for role in ROLES}
    options = replace(options, **given)
    names = [name for name in table.names if table.cells[name].null_count < table.cells.num_rows]
    names = [name for name in names if not is_unnamed(name) or table.sample(name)]
    if len(names) < 2:
        raise InputError(
            f"{table.name} has only one column. It needs at least a user and an item, "
            "separated by commas, semicolons or tabs."
        )
    layout = options.layout or _layout(table, names, options)
    chosen = (
        _long(table, names, options) if layout == "long" else _wide(table, names, options, layout)
    )
    return replace(chosen, layout=layout)


def value_columns(table: Table, options: Options) -> list[str]:
    """The columns of a wide sheet that hold ratings."""
    taken, asked = (options.user, options.item, options.time), form_items(table.names)
    free = [name for name in table.names if name not in taken]
    rated = [n for n in free if n in asked or (not is_about_the_row(n) and _rates(table, n))]
    stray = set() if options.kind == "plays" else set(off_scale(table, rated))
    return [name for name in rated if name not in stray]


def _rates(table: Table, name: str) -> bool:
    """Whether a column holds numbers or ticks, as opposed to comments or dates."""
    if not table.sample(name) or table.is_numeric(name):
        return not _is_dates(table, name)
    numbers = read_numbers(pa.chunked_array([table.sample(name)]), name).values
    return bool(np.isfinite(numbers).mean() >= 0.5)


def _given(table: Table, name: str | None) -> str | None:
    if name is None or name == NO_COLUMN:
        return name
    found = [
        own for own in table.names if str(name).lower() in (own.lower(), own[7:] * is_unnamed(own))
    ]
    if not found:
        raise InputError(f"{table.name} has no column {name!r}. It has: {_listed(table.names)}.")
    return name if name in found else found[0]


def _layout(table: Table, names: list[str], options: Options) -> str:
    has_item, has_user = (best(names, role) for role in ("item", "user"))
    if table.header is not True or options.rating or (options.user and options.item):
        return "long"
    if form_items(names) and not has_item:
        return "wide"
    # A sheet's column may be called "Time" or "The Score", so names count less as it widens.
    others = [name for name in names[:60] if not vocabulary.is_known(name) and not is_unnamed(name)]
    raters = [name for name in names[:60] if fit(name, "rating") and not is_about_the_row(name)]
    others += raters * (len(raters) > 1 and not has_user)  # "Ann's score", "Bo's score"
    rated = [name for name in others if _rates(table, name)]
    has_value = best(names, "rating") or best(names, "count")
    subject = next((n for n in names[:4] if n in has_item or n.lower() == "name"), "")
    is_about_items = (
        subject in has_item and not has_user and (subject == names[0] or not _rates(table, subject))
    )
    is_named_long = has_item and (has_value or has_user)
    if len(rated) < 2 or (is_named_long and len(rated) < 0.6 * len(names[:60])):
        return "long"
    label = subject if is_about_items else next((n for n in names if n not in rated), names[0])
    repeats = len(distinct(table.cells[label])[1]) < 0.6 * table.cells.num_rows
    if repeats and (has_value or not has_user):
        return "long"
    return "wide-items" if is_about_items else "wide"


def _wide(table: Table, names: list[str], options: Options, layout: str) -> Options:
    role = "user" if layout == "wide" else "item"
    times = [name for name in best(names[:3], "time") if _is_dates(table, name)]
    time = options.time or (times[0] if times else NO_COLUMN)
    free = [name for name in names[:60] + names[-3:] if name != time]
    asked = form_items(names)
    free = [name for name in free if name not in asked]
    texts = [name for name in free if not _rates(table, name)]
    named = [
        name for name in free[:3] + texts if fit(name, role) or "name" in vocabulary.words(name)
    ]
    leading = [name for name in free[:1] if is_unnamed(name) or vocabulary.is_id(name)]
    labels = [name for name in named if "mail" not in name.lower()] or named or leading or texts
    rivals = [name for name in named if name in texts and fit(name, role)]
    label = getattr(options, role) or _most_telling(table, labels[:1] + rivals)
    user, item = (label, NO_COLUMN) if layout == "wide" else (NO_COLUMN, label)
    return replace(options, user=user, item=item, rating=NO_COLUMN, time=time)


def _most_telling(table: Table, labels: list[str]) -> str:
    """The first column that tells the most rows apart. In an anonymous form, none does."""
    kinds = {name: len(set(table.sample(name))) for name in labels}
    label = max(kinds, key=kinds.__getitem__, default=NO_COLUMN)
    return label if kinds.get(label, 0) >= min(2, table.cells.num_rows) else NO_COLUMN


def _long(table: Table, names: list[str], options: Options) -> Options:
    free = [n for n in names if n not in (options.user, options.item, options.rating, options.time)]

    def claim(question: str, option: str, *roles: str) -> str | None:
        found = next(filter(None, (best(free, role) for role in roles)), [])
        if len(found) > 1:
            raise Question(f"Which column of {table.name} {question}?", option, _answers(found))
        if found:
            free.remove(found[0])
        return found[0] if found else None

    user = options.user or claim("says who", "user", "user")
    item = options.item or claim("names the item", "item", "item")
    rating = options.rating or claim("holds the ratings", "rating", "rating", "count")
    if (
        rating
        and not options.rating
        and fit(rating, "rating") == (1, 1)
        and not _rates(table, rating)
    ):
        rating = claim("holds the ratings", "rating", "count")  # a "note" of words is no mark
    times = best(free, "time") or [
        name for name in free[2 - bool(user) - bool(item) :] if _is_times(table, name)
    ]
    time = options.time or next(iter(times), None)
    free = [name for name in free if name != time and not fit(name, "money")]
    if not user and _ONE_PERSONS & {name.lower() for name in names}:
        raise InputError(
            f"{table.name} is one person's history. Import it as a guest, on the Group page."
        )
    by_position = not user and not item
    if by_position:
        if len(names) > 5 and not rating:
            question = f"Which column of {table.name} says who? Its columns have no usual names."
            raise Question(question, "user", _answers(names))
        user, item = _first_two(table, _possible_labels(free))
    user = user or _only_label(table, free, "user", "says who")
    item = item or _only_label(table, [n for n in free if n != user], "item", "names the item")
    if NO_COLUMN in (user, item) or user == item:
        raise InputError("The user and the item must each have a column of their own.")
    free = [n for n in free if n not in (user, item) and not vocabulary.is_known(n)]
    rating = rating or _unnamed_value(table, free, by_position)
    if table.header is None and by_position and not rating:
        first = _listed(table.text(np.array([0])).iloc[0].tolist())
        raise Question(
            f"Does the first row of {table.name} ({first}) name the columns?",
            "header",
            {"Yes, those are names": True, "No, that is data": False},
        )
    return replace(
        options, user=user, item=item, rating=rating or NO_COLUMN, time=time or NO_COLUMN
    )


def _first_two(table: Table, free: list[str]) -> tuple[str, str]:
    """With no names to go by: user, then item, as nearly every published data set has it."""
    labels = [name for name in free if not table.is_numeric(name)]
    first = labels if len(labels) == 2 else free
    if len(first) < 2:
        raise InputError(
            f"{table.name} needs a user column and an item column. It has: {_listed(table.names)}."
        )
    return first[0], first[1]


def _possible_labels(names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if not {"uri", "url", "link"} & {*vocabulary.words(name)}
        and not (fit(name, "year") or fit(name, "genres") or fit(name, "time"))
    ]


def _only_label(table: Table, free: list[str], option: str, question: str) -> str:
    """The one column left that could be the user or the item."""
    possible = _possible_labels(free)
    plain = [name for name in possible if name.lower() == "name"]
    if len(plain or possible) == 1 and not is_unnamed((plain or possible)[0]):
        chosen = (plain or possible)[0]
        if plain or not vocabulary.is_known(chosen) or chosen.lower() == "id":
            return chosen
    if not possible:
        raise InputError(f"No column of {table.name} {question}. It has: {_listed(table.names)}.")
    raise Question(f"Which column of {table.name} {question}?", option, _answers(possible))


def _unnamed_value(table: Table, free: list[str], by_position: bool) -> str | None:
    """Among columns with unknown names, one that may hold ratings is never passed over."""
    numeric = [name for name in free if table.sample(name) and _rates(table, name)]
    if by_position and len(numeric) == 1:
        return numeric[0]
    if not by_position:
        values = {n: read_numbers(table.cells[n][:500], n).values for n in numeric}
        numeric = [
            n
            for n in numeric
            if not (np.abs(values[n]) > 100).any() and not _is_row_number(values[n])
        ]
        if len(numeric) == 1 and vocabulary.words(numeric[0]) in (("value",), ("val",)):
            return numeric[0]
    if numeric:
        answers = {**_answers(numeric), "None: just who picked what": NO_COLUMN}
        raise Question(f"Does a column of {table.name} hold ratings or counts?", "rating", answers)
    return None


def _is_row_number(values: np.ndarray) -> bool:
    return len(values) > 2 and bool((np.diff(values) == 1).all())


def _is_dates(table: Table, name: str) -> bool:
    cells = table.sample(name)
    dated = r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b.*|\d{9,19}|.*\b[A-Za-z]{3}.* \d{4}\b.*\d:\d\d.*"
    return 2 * sum(bool(re.fullmatch(dated, cell)) for cell in cells) > len(cells)


def _is_times(table: Table, name: str) -> bool:
    return (
        not vocabulary.is_known(name)
        and (is_unnamed(name) or not table.sample(name)[:1] or not table.sample(name)[0].isdigit())
        and _is_dates(table, name)
    )


def _answers(names: list[str]) -> dict[str, str]:
    return {name: name for name in names[:12]}


def _listed(names: list[str]) -> str:
    return ", ".join(name[:40] for name in names[:12]) + ", …" * (len(names) > 12)
