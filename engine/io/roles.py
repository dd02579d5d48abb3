"""A proposed reading of a table: its layout, and the role of each column."""

from dataclasses import dataclass, field

from engine.errors import InputError
from engine.io.aliases import ID, PHRASE, form_items, is_id, plain
from engine.io.options import NO_COLUMN, Options, Question
from engine.io.table import OVERFLOWS, Table, is_unnamed, listed

PEOPLE = ("person", "account")
ITEMS = ("item", "title", "release", "artist")
DETAILS = ("title", "year", "genres", "artist", "release", "duration", "hotness")
VALUES = ("rating", "count", "value")
# In a sheet these names stand beside the ratings. Any other may be a film, even "Time" or "Stars".
_ASIDE = ("summary", "counter", "remark", "personal", "year", "duration", "genres", "artist")
_MOST_ANSWERS = 12


@dataclass
class Plan:
    """How to read a table, as far as that is settled. `options` gains what is worked out."""

    table: Table
    options: Options
    layout: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    lines_aside: list[int] = field(default_factory=list)  # a sheet's rows of totals or facts

    def columns(self, *roles: str) -> list[str]:
        """The columns with these roles, from left to right."""
        return [name for name in self.table.names if self.roles.get(name) in roles]

    def free(self) -> list[str]:
        """The columns that have no role yet."""
        return [name for name in self.table.names if name not in self.roles]


def follow_options(plan: Plan) -> None:
    """Give columns the roles that the options name, and settle the layout."""
    table, options = plan.table, plan.options
    if not len(table.cells):
        if lines := [row.line for row in table.skipped if row.reason == OVERFLOWS]:
            raise InputError(
                f"From line {lines[0]}, every row of {table.name} has more cells than there "
                "are columns. Put quotation marks around cells such as 4,5, or use semicolons."
            )
        raise InputError(f"{table.name} has no rows of data.")
    if sum(not is_unnamed(n) or table.contents[n] != "nothing" for n in table.names) < 2:
        raise InputError(
            f"{table.name} has only one column. It needs at least a user and an item, "
            "separated by commas, semicolons or tabs."
        )
    named = {"person": options.user, "item": options.item, "time": options.time}
    for role, name in (named | {"rating": options.rating}).items():
        if name not in (None, NO_COLUMN):
            column = table.column(str(name))
            if column in plan.roles:
                raise InputError(
                    f"{column!r} cannot be both the {plan.roles[column]} and the {role}."
                )
            plan.roles[column] = role
    plan.roles |= {table.column(name): role for name, role in options.roles.items()}
    if options.time == NO_COLUMN:
        plan.roles |= dict.fromkeys(plan.columns("time"), "ignore")
    plan.layout = options.layout or _layout(plan)


def is_aside(table: Table, name: str) -> bool:
    """Whether a column's name says that it is no person or item of a sheet."""
    meant = table.meanings[name]
    if is_unnamed(name) or plain(name) in ("rating", "score", "price"):
        return True
    return meant.form == ID or (meant.of in _ASIDE and meant.form != PHRASE)


def _layout(plan: Plan) -> str:
    """A sheet has several columns of numbers with unusual names, and a row for each label."""
    table, given = plan.table, set(plan.roles.values())
    if {"person", "item"} <= given or plan.options.rating:
        return "long"
    if len(plan.columns("rating", "count")) > 1:
        return "wide-items" if "item" in given else "wide"
    numeric = [n for n in plan.free() if table.contents[n] in ("numbers", "ticks")]
    if table.header is not True:
        return "wide" if len(numeric) > 4 else "long"
    # Numbers can be ids only under a name that says so, or at the start of a row.
    leading = table.names[: 1 if table.means(table.names[0]) in ("name", "title") else 2]
    labels = [n for n in table.names if table.contents[n] == "text" or n in leading or is_id(n)]
    has_person = table.named(*PEOPLE, among=labels)
    has_item = table.named("item", "title", among=labels)
    if form_items(table.names) and not has_item:
        return "wide"
    scores = [n for n in plan.free() if table.contents[n] not in ("text", "dates")]
    scores = [n for n in scores if not is_aside(table, n) and n not in has_person + has_item]
    scores = [n for n in scores if n != table.names[0] or has_person or has_item]
    unusual = [name for name in scores if not table.means(name)]
    if not (has_person and has_item):  # then "Ann's score" counts too, and a film called "Time"
        phrases = [n for n in scores if table.meanings[n].form == PHRASE]
        unusual = scores if unusual or len(table.named(*VALUES, among=phrases)) > 1 else []
    if len(unusual) < 2 or not any(name in numeric for name in unusual):
        return "long"
    if has_person and has_item:
        return "wide-items" if _is_list_of_items(table, has_person, has_item) else "long"
    label = next(iter(has_item + has_person + table.named("name", among=labels)), table.names[0])
    cells = table.sample(label)
    if 2 * len(set(cells)) <= len(cells) and table.named(*VALUES):
        return "long"
    if "item" in given or (has_item and "person" not in given):
        return "wide-items"
    describes_items = table.named("year", "genres", "artist") and not has_person
    return "wide-items" if describes_items and "person" not in given else "wide"


def _is_list_of_items(table: Table, people: list[str], items: list[str]) -> bool:
    """Whether the person on each row only chose its item, as in "Member, Film, Ann, Bo"."""
    titles = table.sample(items[0])
    return len(set(titles)) == len(titles) and bool({*table.sample(people[0])} & {*table.names})


def propose_long(plan: Plan) -> None:
    """Roles for a table with a row for each rating."""
    table, options = plan.table, plan.options
    if len(values := plan.columns("rating", "count")) > 1:
        raise InputError(
            f"With a row for each rating, only one column can hold them, not {listed(values)}."
        )
    _claim(plan, "person", "user", "says who", *PEOPLE)
    _claim(plan, "item", "item", "names the item", *ITEMS)
    if not plan.columns("person"):
        plan.roles |= dict.fromkeys(table.named("part of a name", among=plan.free()), "person")
    _claim(plan, "person", "user", "says who", "name", "group")
    _claim(plan, "item", "item", "names the item", "name")
    if options.rating is None and options.kind != "picks" and not plan.columns("count"):
        _claim(plan, "rating", "rating", "holds the ratings", *VALUES)
    if options.time is None and not plan.columns("time"):
        times = [n for n in plan.free() if _holds_times(plan, n)]
        plan.roles |= dict.fromkeys((table.named("time", among=times) or times)[:1], "time")

    unknown = [n for n in plan.free() if table.contents[n] not in ("nothing", "dates")]
    unknown = [n for n in unknown if not table.means(n) or plain(n) == "id" or len(n) == 1]
    unknown = [n for n in unknown if not _numbers_the_rows(table, n)]
    by_position = not plan.columns("person", "item")
    if by_position:
        _by_position(plan, unknown)
    for role, option, asked in ("person", "user", "says who"), ("item", "item", "names the item"):
        if not plan.columns(role):
            _only_unknown(plan, [n for n in unknown if n not in plan.roles], role, option, asked)
    if options.rating is None and options.kind != "picks" and not plan.columns("rating", "count"):
        _unusual_value(plan, [n for n in unknown if n not in plan.roles], by_position)
    if NO_COLUMN in (options.user, options.item):
        raise InputError("With a row for each rating, the user and the item each need a column.")


def _claim(plan: Plan, role: str, option: str, asked: str, *meanings: str) -> None:
    """Give a role to the column with the most usual name for it. A tie is a question."""
    table = plan.table
    if plan.columns(role):
        return
    found = table.named(*meanings, among=plan.free())
    filled = [name for name in found if table.contents[name] != "nothing"]
    if role == "rating":  # a "note" may be words, but "rating" is meant as one whatever it holds
        filled = [name for name in filled if table.contents[name] in ("numbers", "ticks")]
        found = [n for n in found if table.means(n) != "value" and table.meanings[n].form != PHRASE]
    found = filled or found
    tied = [name for name in found if table.meanings[name] == table.meanings[found[0]]]
    if len(tied) > 1:
        raise Question(f"Which column of {table.name} {asked}?", option, _answers(tied))
    if found:
        plan.roles[found[0]] = role


def _holds_times(plan: Plan, name: str) -> bool:
    table = plan.table
    if table.means(name):
        return table.means(name) == "time" and table.contents[name] != "nothing"
    is_epoch = all(cell.isdigit() and 9 <= len(cell) <= 19 for cell in table.sample(name) or [""])
    is_called_so = is_unnamed(name) or plain(name).endswith(("time", "at"))
    return table.contents[name] == "dates" or (
        is_epoch and is_called_so and name not in table.names[:2]
    )


def _numbers_the_rows(table: Table, name: str) -> bool:
    """Whether a column under a header counts 0, 1, 2…, as a DataFrame's index does."""
    cells = table.sample(name)
    is_counting = cells in ([str(start + n) for n in range(len(cells))] for start in (0, 1))
    return bool(table.header) and is_counting and (is_unnamed(name) or len(cells) > 5)


def _by_position(plan: Plan, unknown: list[str]) -> None:
    """With no names to go by: user, then item, as nearly every published data set has it."""
    table = plan.table
    labels = [name for name in unknown if table.contents[name] == "text"]
    first = labels if len(labels) == 2 else unknown
    if len(first) < 2:
        raise InputError(
            f"{table.name} needs a user column and an item column. It has: {listed(table.names)}."
        )
    if len(unknown) > 4:
        question = f"Which column of {table.name} says who? Its columns have no usual names."
        raise Question(question, "user", _answers(unknown))
    plan.roles |= {first[0]: "person", first[1]: "item"}
    plan.notes.append(f"{first[0]!r} was read as the user and {first[1]!r} as the item.")


def _only_unknown(plan: Plan, unknown: list[str], role: str, option: str, asked: str) -> None:
    """The user or the item, among the columns whose names say nothing."""
    table = plan.table
    possible = [name for name in unknown if not _has_fractions(table, name)]
    possible = [name for name in possible if table.contents[name] != "ticks"]
    alone = " If none does, it is one person's history." if role == "person" else ""
    if not possible:
        alone = " This is one person's history, or a list of items." if alone else ""
        raise InputError(
            f"No column of {table.name} {asked}.{alone} It has: {listed(table.names)}."
        )
    is_first = possible[0] in table.names[:2] and not is_unnamed(possible[0])
    if len(possible) > 1 or not (is_first or len(table.names) < 4):
        raise Question(f"Which column of {table.name} {asked}?{alone}", option, _answers(possible))
    is_numeric = table.contents[possible[0]] == "numbers" and not is_id(possible[0])
    if is_numeric and table.header and not plan.options.layout and len(table.names) == 2:
        sheet = "wide" if role == "item" else "wide-items"
        answers = {"Ratings": sheet, f"Ids of {option}s": "long"}
        raise Question(f"What are the numbers under {possible[0]!r}?", "layout", answers)
    plan.roles[possible[0]] = role
    plan.notes.append(f"{possible[0]!r} was read as the {option}.")


def _unusual_value(plan: Plan, unknown: list[str], by_position: bool) -> None:
    """A column of numbers that may be the ratings is never passed over in silence."""
    table = plan.table
    summaries = [n for n in table.named("summary", among=plan.free()) if plain(n) != "total"]
    numeric = [
        name
        for name in unknown + summaries
        if table.contents[name] == "numbers" and not is_id(name)
    ]
    if by_position and len(numeric) == 1:
        plan.roles[numeric[0]] = "rating"
    elif numeric:
        answers = {**_answers(numeric), "None: just who picked what": NO_COLUMN}
        raise Question(f"Does a column of {table.name} hold ratings or counts?", "rating", answers)
    elif by_position and table.header is None:
        first = listed([cells[0].as_py() or "" for cells in table.cells.columns])
        raise Question(
            f"Does the first row of {table.name} ({first}) name the columns?",
            "header",
            {"Yes, those are names": True, "No, that is data": False},
        )


def _has_fractions(table: Table, name: str) -> bool:
    cells = table.sample(name)
    is_numeric = table.contents[name] == "numbers"
    return is_numeric and not all(cell.removesuffix(".0").isdigit() for cell in cells)


def _answers(names: list[str]) -> dict[str, str]:
    return {name: name for name in names[:_MOST_ANSWERS]}
