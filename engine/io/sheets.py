"""A sheet of people by items, or of items by people: its ratings, and what stands beside them.

Totals and facts are known by their names, or by one check of the numbers, which runs down the
columns and along the rows alike. Its limits are judgements, not fitted values. Whatever it leaves
out is named in a note, and the options `roles` and `rows` overrule it.
"""

import re
from collections.abc import Iterator
from itertools import product
from os.path import commonprefix

import numpy as np
import pyarrow as pa

from engine.errors import InputError
from engine.io.aliases import PHRASE, form_items, is_id, meaning, words
from engine.io.cells import Numbers, read_numbers
from engine.io.options import NO_COLUMN, Question
from engine.io.roles import DETAILS, FACTS, PEOPLE, Plan, is_aside
from engine.io.table import Table, is_unnamed, listed
from engine.io.values import UNRATED_CODES

_SMALL_WORDS = {"the", "a", "an", "of", "in", "to", "and", "on", "for", "with", "at", "from"}
# These only ever raise the question of which side is the people, or spare it.
_FIRST_NAMES = (
    "adam alex alice amy ana andrew ann anna ben bob carlos carol chris dan daniel dave david "
    "elena emily emma eva george hannah jack james jan jane jess jo joe john julia kate laura leo "
    "lisa lucy luis maria mark mary matt max michael mike nick nina olivia omar paul peter priya "
    "rachel rob sam sara sarah sofia sophie steve tim tom will zoe"
)
_CHECKED = 40  # cells of each column or row
_MOST_SUMMED = 1_000_000  # cells; a table with more was made by a program, with no totals
_EDGE = 4  # totals and facts stand at a sheet's edges; further in, chance would find some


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
        plan.give("time", table.named("time", among=table.holding("dates", among=plan.free()))[:1])
    if not plan.columns(side) and NO_COLUMN not in (options.user, options.item):
        plan.give(side, _label_columns(plan, side))
    is_fact = _rows_named_as_facts(plan, side)
    body = table.at(np.flatnonzero(~is_fact)) if is_fact.any() else table
    rated, value = _rated_columns(body, plan.free()), "rating"
    if options.kind == "plays" or plan.columns("count"):
        value = "count"
    plan.give(value, rated)
    if not body.holding("numbers", "ticks", "text", among=plan.columns(value)):
        raise InputError(f"No column of {table.name} holds numbers that could be ratings.")
    if options.layout is None and not options.roles:
        _check_layout(plan, side)
    plan.lines_aside = table.lines[is_fact].tolist()
    if value == "rating":
        _check_columns(plan, body, rated, other)
        _check_rows(plan, body, side)
    if side == "item":
        plan.notes.append(f"These columns were read as people: {listed(side_names(plan))}.")
    plan.give(
        "detail", table.named(*DETAILS if side == "item" else ["personal"], among=plan.free())
    )


def _label_columns(plan: Plan, side: str) -> list[str]:
    """The column that tells most rows apart, or a first and a last name. A form may have none."""
    table, free = plan.table, plan.free()
    texts = table.holding("text", among=free)
    if side == "person" and len(parts := table.named("part of a name", among=texts)) > 1:
        return parts
    near = [n for n in free if n in texts or n in free[:2] or is_id(n)]
    meanings = ("person", "name", "part of a name", "account") if side == "person" else ()
    named = table.named(*(meanings or ("item", "title", "name", "release")), among=near)
    named.sort(key=lambda name: name not in texts)
    leading = [n for n in free[:1] if (is_unnamed(n) and table.header) or is_id(n)]
    candidates = named or table.named("", among=texts)[:1] or leading or texts
    if not candidates and free and table.header is not True:  # ids, if they count upwards
        cells = table.sample(free[0])
        is_rising = all(map(str.isdigit, cells)) and (np.diff(list(map(int, cells))) > 0).all()
        candidates = free[:1] if is_rising else []
    best = max(candidates, key=table.variety, default="")
    return [best] if best and table.variety(best) >= min(2, len(table.cells)) else []


def _rows_named_as_facts(plan: Plan, side: str) -> np.ndarray:
    table, is_fact = plan.table, np.zeros(len(plan.table.cells), bool)
    facts = FACTS if side == "person" else ("summary",)  # a film may be called "Country"
    for label in plan.columns(side)[:1]:
        meanings = map(meaning, table.texts(label).tolist())
        is_fact[:] = [meant.of in facts and meant.form != PHRASE for meant in meanings]
    return is_fact & ~np.isin(table.lines, list(plan.options.rows))


def _rated_columns(table: Table, free: list[str]) -> list[str]:
    """Columns of numbers, or failing those of yes and no, and empty ones with unusual names."""
    asked = form_items(table.names)
    free = [n for n in free if n in asked or not table.header or not is_aside(table, n)]
    filled = table.holding("numbers", among=free) or table.holding("ticks", among=free)
    empty = table.named("", among=table.holding("nothing", among=free))
    return filled + [name for name in empty if not is_unnamed(name)]


def _check_layout(plan: Plan, side: str) -> None:
    """Ask where the table may be no sheet at all, or may be one the other way round."""
    table, labels, across = plan.table, plan.columns(side), side_names(plan)
    own = table.holding("numbers", among=table.named("rating"))
    if side == "item" and len(own) == 1:
        raise Question(
            f"{table.name} has a column {own[0]!r} and none that says who, like one person's own "
            f"list, which cannot be a data set by itself. Is each of {listed(across, most=4)} "
            "really a person?",
            "layout",
            {"Yes, each column is a person": "wide-items"},
        )
    if side == "item" or not labels or table.means(labels[0]) in PEOPLE or plan.options.user:
        return
    down = table.sample(labels[0])
    down_looks, across_looks = _looks(down), _looks(across)
    is_unknown = not (table.means(labels[0]) or is_unnamed(labels[0]) or form_items(table.names))
    # Rows are people unless something says otherwise. An unknown word over them may do so.
    if across_looks - down_looks > 0.25 or (is_unknown and down_looks - across_looks <= 0.25):
        answers = {f"The columns: {listed(across[:3])}": "wide-items"}
        answers[f"The rows: {listed(down[:3])}"] = "wide"
        raise Question(f"Which are the people in {table.name}?", "layout", answers)
    if table.header:
        plan.notes.append(
            f"Each row, such as {down[len(down) // 2][:40]!r}, was read as a person. "
            "If the columns are the people, make each row an item (layout=wide-items)."
        )


def _looks(names: list[str]) -> float:
    """The share of names that look like people's, less the share that look like titles."""
    parts = [words(name) or [""] for name in names]
    people = sum(own[0] in _FIRST_NAMES.split() for own in parts)
    titles = sum(len(own) > 1 and not _SMALL_WORDS.isdisjoint(own) for own in parts)
    return (people - titles) / len(names)


def _check_columns(plan: Plan, body: Table, proposed: list[str], side: str) -> None:
    """Columns that the user left out are checked too, since they may have gone into an average."""
    left_out = body.holding("numbers", among=_rated_columns(body, plan.columns("ignore")))
    names = [
        n for n in plan.columns("rating", "ignore") if plan.roles[n] == "rating" or n in left_out
    ]
    values = sheet_numbers(plan, body.at(np.arange(min(_CHECKED, len(body.cells)))), names).values
    tops = np.fmax.reduce(np.where(np.isin(values, UNRATED_CODES), np.nan, values), initial=0)
    if (tops > 0).sum() > 3 and not (plan.options.kind or plan.options.scale or plan.options.roles):
        low, high = np.percentile(tops[tops > 0], [30, 70], method="nearest")
        if high > max(20, 5 * low):
            raise Question(
                f"The columns of {body.name} share no scale: the highest number in "
                f"{names[tops.argmax()]!r} is {tops.max():g}, and in most others far less. If it "
                "is really a sheet of people by items, what are its numbers?",
                "kind",
            )
    for position, why, is_sure in _strays(values):
        if (name := names[position]) in proposed and name in plan.roles:
            if not is_sure:
                answers = [{**plan.options.roles, name: role} for role in ("ignore", "rating")]
                raise _stray_question(f"The column {name!r} {why}", side, "roles", answers)
            del plan.roles[name]
    if not plan.columns("rating"):
        raise InputError(f"No column of {body.name} is left to hold ratings.")


def _check_rows(plan: Plan, body: Table, side: str) -> None:
    settled = plan.options.rows
    values, blank, veto = sheet_numbers(plan, body, plan.columns("rating")[:_CHECKED])
    is_text = (np.isnan(values) & ~blank & ~veto).all(axis=1) & (values.shape[1] > 2)
    texts = [(int(row), "holds no numbers", True) for row in np.flatnonzero(is_text)]
    for position, why, is_sure in [*texts, *_strays(values.T)]:
        if (line := int(body.lines[position])) not in (*settled, *plan.lines_aside):
            if not is_sure:
                answers = [{**settled, line: choice} for choice in ("skip", "keep")]
                raise _stray_question(f"The row on line {line} {why}", side, "rows", answers)
            plan.lines_aside.append(line)


def _stray_question(doubt: str, side: str, option: str, answers: list[dict]) -> Question:
    noun = "a person" if side == "person" else "an item"
    labels = "No, leave it out", f"Yes, it is {noun}"
    return Question(f"{doubt}. Is it {noun}?", option, dict(zip(labels, answers, strict=True)))


def _strays(values: np.ndarray) -> Iterator[tuple[int, str, bool]]:
    """The columns of `values` that are unlike the others: position, how, and whether it is sure."""
    values = np.where(np.isin(values, UNRATED_CODES), np.nan, values)
    sizes, counts = np.abs(values), np.isfinite(values).sum(axis=0)
    usual = np.flatnonzero(counts).tolist()

    def odd_edges(is_odd: np.ndarray, least: int = 2) -> list[int]:
        """The edges that are often odd, if two columns in three have nothing odd at all."""
        odd = is_odd.sum(axis=0)
        if 3 * np.count_nonzero(odd[usual]) > len(usual):
            return []
        edges = sorted({*usual[:_EDGE], *usual[-_EDGE:]})
        return [n for n in edges if odd[n] >= max(least, counts[n] / 3)]

    for n in odd_edges(sizes > 100) or odd_edges(sizes > 10):
        if np.nanmin(sizes[:, n]) > 20:  # above every usual scale that the others could be on
            usual.remove(n)
            yield n, "has far larger numbers than the others", True
    for n, why, is_sure in list(_summaries(values, usual)):
        if n in usual:
            usual.remove(n)
            yield n, why, is_sure
    if not (values[:, usual] < 0).any():
        for ceiling in 20, 10, 5:
            for n in odd_edges(sizes > ceiling):
                yield n, f"has numbers over {ceiling}, unlike most others", False
    for n in odd_edges(sizes < 20):
        if np.nanmax(sizes[:, n]) < 20 and np.nanmedian(sizes[:, usual]) > 50:
            yield n, "has far smaller numbers than the others", False
    for n in odd_edges(np.abs(values * 2 - np.round(values * 2)) > 0.01, least=3):
        yield n, "has finer decimals than the others, as an average would", False
    for n in usual[:1] + usual[-1:]:
        if len(values) >= 5 and (values[:, n] == np.arange(1, len(values) + 1)).all():
            yield n, "counts 1, 2, 3…, as a rank would", False


def _summaries(values: np.ndarray, usual: list[int]) -> Iterator[tuple[int, str, bool]]:
    """The columns at either end that are, in every line, a statistic of those further in."""
    if values.size > _MOST_SUMMED:
        return
    for size in range(1, min(_EDGE, len(usual) // 2, len(usual) - 2) + 1):
        for inner, outer in (usual[:-size], usual[-size:]), (usual[size:], usual[:size]):
            block = np.sort(values[:, inner])  # with the gaps last
            count = np.isfinite(block).sum(axis=1)
            block, count, lines = block[count > 0], count[count > 0], values[count > 0]
            low, below, above, high = (
                block[np.arange(len(block)), place]
                for place in (0, (count - 1) // 2, count // 2, count - 1)
            )
            total = np.nansum(block, axis=1)
            sums = {"average": total / count, "sum": total, "count": count}
            # One person's ratings often equal these by chance, so they need more lines to tell.
            picks = {"highest": high, "lowest": low, "range": high - low}
            picks["median"] = (below + above) / 2
            for n, (name, statistic) in product(outer, (sums | picks).items()):
                own, is_filled = lines[:, n], np.isfinite(lines[:, n])
                agrees = np.abs(statistic - own) <= 0.051  # as when rounded to one decimal
                if (agrees != is_filled).any() or len(set(own[is_filled])) < 2:
                    continue
                telling = (agrees & (high > low)).sum()
                if name == "count":
                    telling = len(own) if is_filled.all() else 0
                is_no_rating = not np.isin(own[is_filled], block).all()
                if telling >= 8 or (name in sums and telling >= (3 if is_no_rating else 4)):
                    is_sure = name in sums and telling >= (4 if is_no_rating or size == 1 else 8)
                    yield n, f"equals the {name} of the others", bool(is_sure)


def sheet_numbers(plan: Plan, table: Table, names: list[str]) -> Numbers:
    """The cells of these columns of ratings or counts, as rows × columns."""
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
    backwards = [name[::-1] for name in short]
    start = re.sub(r"\S*$", "", commonprefix(short))  # noqa: RUF071 (these are no paths)
    end = re.sub(r"^\w*", "", commonprefix(backwards)[::-1])  # noqa: RUF071
    is_question = len(short) > 1 and re.search(r"(?i)\b(rate|rating|score|how|you)\b", start + end)
    if is_question:
        short = [name.removeprefix(start).removesuffix(end) for name in short]
    return short if all(short) and len(set(short)) == len(short) else names
