"""A sheet of people by items, or of items by people: its ratings, and what stands beside them.

The shares and factors here are judgements, not fitted values. Whatever they leave out is named in
a note, and the options `roles` and `rows` overrule them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pyarrow as pa

from engine.errors import InputError
from engine.io.aliases import PHRASE, form_items, is_id, meaning, words
from engine.io.cells import Numbers, read_numbers, read_texts
from engine.io.options import NO_COLUMN, Question
from engine.io.roles import DETAILS, PEOPLE, Plan, is_aside
from engine.io.table import SAMPLE_ROWS, is_unnamed, listed
from engine.io.values import UNRATED_CODES

_SMALL_WORDS = {"the", "a", "an", "of", "in", "to", "and", "on", "for", "with", "at", "from"}
# These only ever raise the question of which side is the people, and never answer it.
_FIRST_NAMES = (
    "adam alex alice amy ana andrew ann anna ben bob carlos carol chris dan daniel dave david "
    "elena emily emma eva george hannah jack james jan jane jess jo joe john julia kate laura leo "
    "lisa lucy luis maria mark mary matt max michael mike nick nina olivia omar paul peter priya "
    "rachel rob sam sara sarah sofia sophie steve tim tom will zoe"
)
_SURE_LINES = 4  # a total that holds in fewer lines than this may be chance, so it is asked about


def propose_sheet(plan: Plan) -> None:
    """Roles for a table with a row for each person, or for each item."""
    table, options = plan.table, plan.options
    side, other = ("person", "item") if plan.layout == "wide" else ("item", "person")
    if wrong := plan.columns(other):
        raise InputError(
            f"With a row for each {side}, no column can say which {other} a row is about, as "
            f"{wrong[0]!r} is set to. Change the layout, or its role."
        )
    if options.time is None and not plan.columns("time"):
        times = [n for n in plan.free() if table.contents[n] == "dates"]
        plan.roles |= dict.fromkeys(table.named("time", among=times)[:1], "time")
    if not plan.columns(side) and NO_COLUMN not in (options.user, options.item):
        plan.roles |= dict.fromkeys(_label_columns(plan, side), side)
    asked = form_items(table.names)
    free = [n for n in plan.free() if n in asked or not table.header or not is_aside(table, n)]
    # Yes and no are the answers only where nothing is rated with numbers.
    held = "numbers" if any(table.contents[name] == "numbers" for name in free) else "ticks"
    rated = [name for name in free if table.contents[name] in (held, "nothing")]
    rated = [n for n in rated if table.contents[n] == held or not (table.means(n) or is_unnamed(n))]
    value = "count" if options.kind == "plays" or plan.columns("count") else "rating"
    plan.roles |= dict.fromkeys(rated, value)
    if not any(table.contents[name] != "nothing" for name in plan.columns(value)):
        raise InputError(f"No column of {table.name} holds numbers that could be ratings.")
    if options.layout is None and not options.roles:
        _check_layout(plan, side)
    if value == "rating":
        _check_columns(plan, rated)
    described = DETAILS if side == "item" else ("personal",)
    plan.roles |= dict.fromkeys(table.named(*described, among=plan.free()), "detail")


def _label_columns(plan: Plan, side: str) -> list[str]:
    """The column that tells most rows apart, or a first and a last name. A form may have none."""
    table, free = plan.table, plan.free()
    texts = [name for name in free if table.contents[name] == "text"]
    if side == "person" and len(parts := table.named("part of a name", among=texts)) > 1:
        return parts
    near = [n for n in free if n in texts or n in free[:2] or is_id(n)]
    meanings = ("person", "name", "part of a name", "account") if side == "person" else ()
    named = table.named(*(meanings or ("item", "title", "name", "release")), among=near)
    named.sort(key=lambda name: name not in texts)
    leading = [n for n in free[:1] if (is_unnamed(n) and table.header) or is_id(n)]
    candidates = named or [name for name in texts if not table.means(name)][:1] or leading or texts
    if not candidates and table.header is not True:  # ids, if they count upwards
        cells = table.sample(free[0])
        is_rising = all(map(str.isdigit, cells)) and (np.diff(list(map(int, cells))) > 0).all()
        candidates = free[:1] if is_rising else []
    kinds = {name: len(set(table.sample(name))) for name in candidates}
    best = max(kinds, key=kinds.__getitem__, default="")
    return [best] if kinds.get(best, 0) >= min(2, len(table.cells)) else []


def _check_layout(plan: Plan, side: str) -> None:
    """Ask where the table may be no sheet at all, or may be one the other way round."""
    table, labels = plan.table, plan.columns(side)
    own = [name for name in table.named("rating") if table.contents[name] == "numbers"]
    if side == "item" and len(own) == 1:
        raise Question(
            f"{table.name} has a column {own[0]!r} and none that says who, like one person's own "
            "list, which cannot be a data set by itself. Is each of "
            f"{listed(plan.columns('rating', 'count'), most=4)} really a person?",
            "layout",
            {"Yes, each column is a person": "wide-items"},
        )
    if side == "item" or not labels or table.means(labels[0]) in PEOPLE or plan.options.user:
        return
    down = table.sample(labels[0])
    across = side_names(plan)
    if _like_titles(down) > max(_like_titles(across), 0.25) or (
        _like_people(across) > max(_like_people(down), 0.25)
    ):
        raise Question(
            f"Which are the people in {table.name}?",
            "layout",
            {
                f"The columns: {listed(across[:3])}": "wide-items",
                f"The rows: {listed(down[:3])}": "wide",
            },
        )
    if table.header:
        plan.notes.append(
            f"Each row, such as {down[len(down) // 2][:40]!r}, was read as a person. "
            "If the columns are the people, make each row an item (layout=wide-items)."
        )


def _like_titles(names: list[str]) -> float:
    return float(
        np.mean([len(parts := words(n)) > 1 and not _SMALL_WORDS.isdisjoint(parts) for n in names])
    )


def _like_people(names: list[str]) -> float:
    known = set(_FIRST_NAMES.split())
    return float(np.mean([not known.isdisjoint(words(name)[:1]) for name in names]))


def _check_columns(plan: Plan, proposed: list[str]) -> None:
    """Leave out, or ask about, the proposed columns whose numbers show that they are no ratings."""
    table = plan.table
    head = replace(plan, table=table.at(np.arange(min(SAMPLE_ROWS, len(table.cells)))))
    rows = ~_rows_aside(head)
    # An average is still one after the user has left out a column that went into it.
    ignored = [name for name in plan.columns("ignore") if table.contents[name] == "numbers"]
    if ignored := [name for name in ignored if not is_aside(table, name)]:
        whole = replace(head, roles=plan.roles | dict.fromkeys(ignored, "rating"))
        for position, _, is_sure in _strays(sheet_numbers(whole).values[rows]):
            if is_sure and (name := whole.columns("rating")[position]) in proposed:
                del plan.roles[name]
    if not (names := plan.columns("rating")):
        raise InputError(f"No column of {table.name} is left to hold ratings.")
    values = sheet_numbers(head).values[rows]
    tops = np.fmax.reduce(np.where(np.isin(values, UNRATED_CODES), np.nan, values), initial=0)
    low, high = np.percentile(tops[tops > 0], [25, 75]) if (tops > 0).sum() > 3 else (1, 1)
    if high > 10 and high > 5 * low and not (plan.options.kind or plan.options.scale):
        raise Question(
            f"The columns of {table.name} share no scale: the highest number in "
            f"{names[tops.argmax()]!r} is {tops.max():g}, and in most others far less. If it is "
            "really a sheet of people by items, what are its numbers?",
            "kind",
        )
    noun = "an item" if plan.layout == "wide" else "a person"
    for position, why, is_sure in _strays(values):
        if (name := names[position]) not in proposed:
            continue
        if not is_sure:
            roles = plan.options.roles
            answers = {"No, leave it out": "ignore", f"Yes, it is {noun}": "rating"}
            raise Question(
                f"The column {name!r} {why}. Is it {noun}?",
                "roles",
                {label: {**roles, name: role} for label, role in answers.items()},
            )
        plan.roles.pop(name, None)


def rows_to_leave_out(plan: Plan, values: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """Which of the `is_open` rows are totals or facts, by their names or their numbers."""
    table, options = plan.table, plan.options
    is_settled = np.isin(table.lines, list(options.rows))
    aside = _rows_aside(plan) & ~is_settled
    if not plan.columns("rating"):
        return aside
    if is_settled.any():  # an average is still one after the user has left out a row of it
        rows = np.flatnonzero((is_open | is_settled) & ~aside)
        aside[[rows[n] for n, _, is_sure in _strays(values[rows].T) if is_sure]] = True
        aside &= ~is_settled
    rows = np.flatnonzero(is_open & ~aside)
    noun = "a person" if plan.layout == "wide" else "an item"
    for position, why, is_sure in _strays(values[rows].T):
        line = int(table.lines[rows[position]])
        if line in options.rows:
            continue
        if not is_sure:
            raise Question(
                f"The row on line {line} {why}. Is it {noun}?",
                "rows",
                {
                    "No, leave it out": {**options.rows, line: "skip"},
                    f"Yes, it is {noun}": {**options.rows, line: "keep"},
                },
            )
        aside[rows[position]] = True
    return aside


def _rows_aside(plan: Plan) -> np.ndarray:
    labels = plan.columns("person", "item")
    if not labels:
        return np.zeros(len(plan.table.cells), bool)
    facts = ("summary", "year", "duration", "genres", "artist", "personal")
    names = read_texts(plan.table.cells[labels[0]]).tolist()
    meanings = [meaning(name) for name in names]
    return np.array([meant.of in facts and meant.form != PHRASE for meant in meanings], bool)


def _strays(values: np.ndarray) -> Iterator[tuple[int, str, bool]]:
    """The columns of `values` that are unlike the others: position, how, and whether it is sure."""
    values = np.where(np.isin(values, UNRATED_CODES), np.nan, values)
    counts = np.isfinite(values).sum(axis=0)
    filled = np.flatnonzero(counts)
    # Such columns stand at a sheet's edges. Elsewhere, chance would find some in a large one.
    edges = list(dict.fromkeys([*filled[::-1][:4], *filled[:3]]))
    found: list[int] = []
    sizes = np.abs(values)

    def outliers(is_odd: np.ndarray, least: int) -> list[int]:
        """The edges that are mostly odd, if two columns in three have nothing odd at all."""
        odd = is_odd.sum(axis=0)
        odd[found] = 0
        if 3 * np.count_nonzero(odd) > len(filled) - len(found):
            return []
        return [n for n in edges if odd[n] >= least and 2 * odd[n] > counts[n]]

    for n in outliers(sizes > 100, 2) or outliers(sizes > 10, 2):
        if np.nanmin(sizes[:, n]) > 20:  # above every usual scale that the others could be on
            found.append(n)
            yield n, "has far larger numbers than the others", True
    for n in edges:
        others = np.delete(values, [*found, n], axis=1)
        if n not in found and (summed := _summary_of(values[:, n], others)):
            found.append(n)
            yield n, f"equals the {summed[0]} of the others", summed[1] >= _SURE_LINES
    for ceiling in (10, 5) if not (values < 0).any() else ():
        for n in outliers(sizes > ceiling, 2):
            yield n, f"has numbers over {ceiling}, unlike most others", False
    for n in outliers(np.abs(values * 2 - np.round(values * 2)) > 0.01, 3):
        yield n, "has finer decimals than the others, as an average would", False


def _summary_of(own: np.ndarray, others: np.ndarray) -> tuple[str, int] | None:
    """What a column is of the others in every line, and in how many lines that is telling."""
    count = np.isfinite(others).sum(axis=1)
    lines = np.isfinite(own) & (count > 0)
    own, others, count = own[lines], others[lines], count[lines]
    if len(own) < 3 or others.shape[1] < 2 or np.ptp(own) == 0:
        return None
    total = np.nansum(others, axis=1)
    disagreeing = int((np.nanmax(others, axis=1) > np.nanmin(others, axis=1)).sum())
    for name, summary in {"average": total / count, "sum": total, "count": count}.items():
        telling = len(own) if name == "count" else disagreeing
        if telling >= 3 and (np.abs(own - summary) <= 0.051).all():  # rounded to one decimal
            return name, telling
    return None


def sheet_numbers(plan: Plan) -> Numbers:
    """The cells of the columns of ratings or counts, as rows × columns."""
    table, names = plan.table, plan.columns("rating", "count")
    parts = [part for name in names for part in table.cells[name].cast(pa.string()).chunks]
    stacked = pa.chunked_array(parts, pa.string())
    numbers = read_numbers(stacked, names[0], plan.options.decimal, bool(plan.columns("count")))
    return Numbers(*(part.reshape(len(names), -1).T for part in numbers))


def side_names(plan: Plan) -> list[str]:
    """The people or items that the columns stand for, without the question that a form asked."""
    names = plan.columns("rating", "count")
    if not plan.table.header and all(map(is_unnamed, names)):
        return [str(number) for number in range(1, len(names) + 1)]
    asked = form_items(names)
    short = [asked.get(name, name) for name in names]
    start = re.sub(r"\S*$", "", _shared_start(short))
    end = re.sub(r"^\w*", "", _shared_start([name[::-1] for name in short])[::-1])
    is_question = len(short) > 1 and re.search(r"(?i)\b(rate|rating|score|how|you)\b", start + end)
    if is_question:
        short = [name.removeprefix(start).removesuffix(end) for name in short]
    return short if all(short) and len(set(short)) == len(short) else names


def _shared_start(names: list[str]) -> str:
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in same)
