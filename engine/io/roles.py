"""A proposed reading of a table: its layout, and the role of each column."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.errors import InputError
from engine.io.aliases import ID, PHRASE, form_items, is_id, plain
from engine.io.options import NO_COLUMN, Options, Question
from engine.io.table import OVERFLOWS, Table, is_unnamed, listed

PEOPLE = ("person", "account")
ITEMS = ("item", "title", "release", "artist")
DETAILS = ("title", "year", "genres", "artist", "release", "duration", "hotness")
ABOUT_PEOPLE = ("personal", "part of a name", "name")
VALUES = ("rating", "count", "value")
# In a sheet these names stand beside the ratings. Any other may be a film, even "Time" or "Stars".
FACTS = ("summary", "fact", "personal", "year", "duration", "genres", "artist")
_OPTIONS = {"person": "user", "item": "item", "time": "time", "rating": "rating"}
_ASKED = {"person": "says who", "item": "names the item", "rating": "holds the ratings"}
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

    def give(self, role: str, names: Iterable[str]) -> None:
        """Give these columns a role."""
        self.roles |= dict.fromkeys(names, role)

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
    for role, option in _OPTIONS.items():
        if (name := getattr(options, option)) not in (None, NO_COLUMN):
            column = table.column(name)
            if column in plan.roles:
                raise InputError(
                    f"{column!r} cannot be both the {plan.roles[column]} and the {role}."
                )
            plan.roles[column] = role
    plan.roles |= {table.column(name): role for name, role in options.roles.items()}
    if options.time == NO_COLUMN:
        plan.give("ignore", plan.columns("time"))
    plan.layout = options.layout or _layout(plan)


def is_aside(table: Table, name: str) -> bool:
    """Whether a column's name says that it is no person or item of a sheet."""
    meant = table.meanings[name]
    if is_unnamed(name) or plain(name) in ("rating", "score", "price"):
        return True
    if meant.of in ("genres", "artist") and table.contents[name] == "numbers":
        return meant.form == ID  # else it is an item with a name such as "Band"
    return meant.form == ID or (meant.of in (*FACTS, "counter", "remark") and meant.form != PHRASE)


def _layout(plan: Plan) -> str:
    """A sheet has several columns of numbers with unusual names, and a row for each label."""
    table, given = plan.table, set(plan.roles.values())
    if {"person", "item"} <= given or plan.options.rating:
        return "long"
    if len(plan.columns("rating", "count")) > 1:
        return "wide-items" if "item" in given else "wide"
    if table.header is not True:
        return "wide" if len(table.holding("numbers", "ticks", among=plan.free())) > 4 else "long"
    # Numbers can be ids only under a name that says so, or at the start of a row.
    leading = table.names[: 1 if table.means(table.names[0]) in ("name", "title") else 2]
    labels = [n for n in table.names if table.contents[n] == "text" or n in leading or is_id(n)]
    people, items = table.named(*PEOPLE, among=labels), table.named("item", "title", among=labels)
    if form_items(table.names) and not items:
        return "wide"
    labels = items + people or table.names[:1]
    scores = table.holding("numbers", "ticks", "nothing", among=plan.free())
    scores = [name for name in scores if not is_aside(table, name) and name not in labels]
    unusual = table.named("", among=scores)
    if not (people and items):  # then "Ann's score" counts too, and a film called "Time"
        phrases = [name for name in scores if table.meanings[name].form == PHRASE]
        unusual = scores if unusual or len(table.named(*VALUES, among=phrases)) > 1 else []
    if len(unusual) < 2 or not table.holding("numbers", "ticks", among=unusual):
        return "long"
    if people and items:  # in "Member, Film, Ann, Bo", the member only chose the film
        is_chooser = not {*table.sample(people[0])}.isdisjoint(table.names)
        return "wide-items" if is_chooser else "long"
    labels += table.named("name", "part of a name", "counter")
    if all(2 * table.variety(name) <= len(table.sample(name)) for name in labels):
        return "long"
    details = [name for name in table.named("year", "genres", "artist") if is_aside(table, name)]
    describes_items = items or (details and not people)
    return (
        "wide-items" if "item" in given or (describes_items and "person" not in given) else "wide"
    )


def propose_long(plan: Plan) -> None:
    """Roles for a table with a row for each rating: by usual names, and then from what is left."""
    table, options = plan.table, plan.options
    if len(values := plan.columns("rating", "count")) > 1:
        raise InputError(
            f"With a row for each rating, only one column can hold them, not {listed(values)}."
        )
    if NO_COLUMN in (options.user, options.item):
        raise InputError("With a row for each rating, the user and the item each need a column.")
    wants_value = options.rating is None and options.kind != "picks" and not values
    _by_name(plan, "person", *PEOPLE)
    _by_name(plan, "item", *ITEMS)
    if not plan.columns("person"):
        plan.give("person", table.named("part of a name", among=plan.free()))
    _by_name(plan, "person", "name", "group")
    _by_name(plan, "item", "name")
    if wants_value:
        _by_name(plan, "rating", *VALUES)
    if options.time is None and not plan.columns("time"):
        times = [name for name in plan.free() if _holds_times(table, name)]
        plan.give("time", (table.named("time", among=times) or times)[:1])

    unknown = _unknown(plan)
    texts = table.holding("text", among=unknown)
    is_plain = 2 <= len(unknown) <= 4 and not (table.header and len(texts) > 2)
    by_position = is_plain and not plan.columns("person", "item")
    if by_position:  # user and then item, as nearly every published data set has it
        user, item = texts if len(texts) == 2 else unknown[:2]
        plan.roles |= {user: "person", item: "item"}
        plan.notes.append(f"{user!r} was read as the user and {item!r} as the item.")
    for role in "person", "item":
        if not plan.columns(role):
            _from_unknown(plan, role)
    if wants_value and not plan.columns("rating"):
        _value_from_unknown(plan, by_position)


def _by_name(plan: Plan, role: str, *meanings: str) -> None:
    """Give a role to the column with the most usual name for it. A tie is a question."""
    table = plan.table
    if plan.columns(role):
        return
    found = table.named(*meanings, among=plan.free())
    filled = [name for name in found if table.contents[name] != "nothing"]
    if role == "rating":  # a "note" may be words, but "rating" is meant as one whatever it holds
        filled = table.holding("numbers", "ticks", among=found)
        found = [n for n in found if table.means(n) != "value" and table.meanings[n].form != PHRASE]
    found = filled or found
    tied = [name for name in found if table.meanings[name] == table.meanings[found[0]]]
    if len(tied) > 1:
        raise _which_column(table, role, tied)
    plan.give(role, tied)


def _holds_times(table: Table, name: str) -> bool:
    if table.means(name):
        return table.means(name) == "time" and table.contents[name] != "nothing"
    is_epoch = all(cell.isdigit() and 9 <= len(cell) <= 19 for cell in table.sample(name) or [""])
    is_called_so = is_unnamed(name) or plain(name).endswith(("time", "at"))
    return table.contents[name] == "dates" or (
        is_epoch and is_called_so and name not in table.names[:2]
    )


def _unknown(plan: Plan) -> list[str]:
    """The columns with no role whose names say nothing, apart from one that numbers the rows."""
    table, unknown = plan.table, []
    for name in table.holding("numbers", "ticks", "text", among=plan.free()):
        cells = table.sample(name)
        is_counting = cells in ([str(start + n) for n in range(len(cells))] for start in (0, 1))
        is_index = table.header and is_counting and (is_unnamed(name) or len(cells) > 5)
        if not is_index and (not table.means(name) or plain(name) == "id" or len(name) == 1):
            unknown.append(name)
    return unknown


def _from_unknown(plan: Plan, role: str) -> None:
    """The user or the item is taken only if one column can be it, near the start of the row."""
    table, option = plan.table, _OPTIONS[role]
    possible = [name for name in _unknown(plan) if _may_be_ids(table, name)]
    if not possible:
        alone = " This is one person's history, or a list of items." if role == "person" else ""
        raise InputError(
            f"No column of {table.name} {_ASKED[role]}.{alone} It has: {listed(table.names)}."
        )
    name = possible[0]
    is_early = len(table.names) < 4 or (name in table.names[:2] and not is_unnamed(name))
    if len(possible) > 1 or not is_early:
        raise _which_column(table, role, possible)
    is_numeric = table.contents[name] == "numbers" and not is_id(name)
    if is_numeric and table.header and not plan.options.layout and len(table.names) == 2:
        answers = {"Ratings": "wide" if role == "item" else "wide-items"}
        answers[f"Ids of {option}s"] = "long"
        raise Question(f"What are the numbers under {name!r}?", "layout", answers)
    plan.give(role, [name])
    plan.notes.append(f"{name!r} was read as the {option}.")


def _value_from_unknown(plan: Plan, by_position: bool) -> None:
    """A column of numbers that may be the ratings is never passed over in silence."""
    table = plan.table
    summaries = [n for n in table.named("summary", among=plan.free()) if plain(n) != "total"]
    numeric = [
        n for n in table.holding("numbers", among=_unknown(plan) + summaries) if not is_id(n)
    ]
    if by_position and len(numeric) == 1:
        plan.give("rating", numeric)
    elif numeric:
        answers = {name: name for name in numeric[:_MOST_ANSWERS]}
        answers["None: just who picked what"] = NO_COLUMN
        raise Question(f"Does a column of {table.name} hold ratings or counts?", "rating", answers)
    elif by_position and table.header is None:
        first = listed([cells[0].as_py() or "" for cells in table.cells.columns])
        raise Question(
            f"Does the first row of {table.name} ({first}) name the columns?",
            "header",
            {"Yes, those are names": True, "No, that is data": False},
        )


def _may_be_ids(table: Table, name: str) -> bool:
    is_whole = all(cell.removesuffix(".0").isdigit() for cell in table.sample(name))
    return table.contents[name] == "text" or is_whole


def _which_column(table: Table, role: str, names: list[str]) -> InputError:
    """A question, unless the columns hold the same words, when no one of them is the answer."""
    texts = table.holding("text", among=names)
    cells = [set(table.sample(name)) for name in texts]
    if (
        role == "item"
        and len(cells) > 2
        and 3 * len(set().union(*cells)) <= 2 * sum(map(len, cells))
    ):
        return InputError(
            f"The columns {listed(texts, most=4)} of {table.name} hold the same words, such as "
            f"{min(cells[0])[:40]!r}. If those are ratings, write them as numbers. If they are "
            "picks, list each person's in one cell, or put each on a row of its own."
        )
    alone = " If none does, it is one person's history." if role == "person" else ""
    question = f"Which column of {table.name} {_ASKED[role]}?{alone}"
    return Question(question, _OPTIONS[role], {name: name for name in names[:_MOST_ANSWERS]})
