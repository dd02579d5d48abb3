"""From a source to a data set: open it, propose a reading, check that, and account for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.io.aliases import words
from engine.io.cleaning import Entries
from engine.io.dropped_rows import Ledger
from engine.io.options import EXTRAS, NOUNS, Options, Question
from engine.io.roles import Plan, follow_options, propose_long
from engine.io.sheets import propose_sheet
from engine.io.side_tables import SideTables
from engine.io.sources import Source, Tables, open_tables
from engine.io.table import is_unnamed
from engine.progress import listening, report

OPENING_OPTIONS = ("table", "encoding", "separator", "header", "first_line")
_TRIED_ROWS = 20_000  # an answer is tried on this many rows, from all through the table
_MOST_QUESTIONS = 4  # in a row, when an answer is tried
_PRODUCT_WORDS = ("produkt", "artikel", "produit", "producto", "sku", "asin", "stock", "lineitem")
_SYNONYMS = {"movie": "film", "track": "song", "isbn": "book"}
_SYNONYMS |= dict.fromkeys(_PRODUCT_WORDS, "product")


@dataclass(frozen=True, eq=False)
class Reading:
    """A data set and how it was read. `users` and `items` are in the order of the file.

    `vetoes` are the users and items of the cells that say "veto", which are no ratings.
    """

    data: Dataset
    plan: Plan
    ledger: Ledger
    time_form: str
    users: pd.Index
    items: pd.Index
    vetoes: list[tuple[str, str]]


class Reader:
    """One try at a source. After a refusal, `tables` and `plan` show how far it came."""

    def __init__(self, source: Source, given: Mapping[str, Any]) -> None:
        self.source = source
        self.extras = {part: given[part] for part in EXTRAS if given.get(part) is not None}
        self.options = Options.checked({k: v for k, v in given.items() if k not in EXTRAS})
        self.tables: Tables | None = None
        self.plan: Plan | None = None

    def read(self) -> Reading:
        """Raises an InputError, or a Question with those of its answers that turn out to work."""
        try:
            self.tables = open_tables(self.source, self.options, self.extras)
            self.plan = _plan(self.tables, self.options)
            return _reading(self.tables, self.plan)
        except Question as doubt:
            with listening(None):
                raise self._tried(doubt, self.options, self.tables, _MOST_QUESTIONS) from None

    def _tried(
        self, doubt: Question, options: Options, opened: Tables | None, more: int
    ) -> InputError:
        """The question with its answers that lead to a data set, or else why none does."""
        answers, refusal = {}, None
        for label, answer in doubt.answers.items():
            answered, tables = options, opened
            try:
                answered = Options.checked(vars(options) | {doubt.option: answer})
                if tables is None or doubt.option in OPENING_OPTIONS:
                    tables = None
                    tables = open_tables(self.source, answered, {})
                _entries(_plan(_thinned(tables, answered), answered)).cleaned()
            except InputError as error:
                if isinstance(error, Question) and more:
                    error = self._tried(error, answered, tables, more - 1)
                if not isinstance(error, Question):
                    refusal = refusal or error
                    continue
            answers[label] = answer
            if more < _MOST_QUESTIONS:  # of a later question, one answer that works is enough
                break
        return Question(doubt.question, doubt.option, answers) if answers else refusal or doubt


def read(source: Source, /, **options: Any) -> Reading:
    """`load` for anything but a sample, with an account of how it was read."""
    return Reader(source, options).read()


def _thinned(tables: Tables, options: Options) -> Tables:
    """With rows from all through the ratings, and those that the options name."""
    is_tried = np.isin(tables.ratings.lines, list(options.rows))
    is_tried[:: 1 + len(is_tried) // _TRIED_ROWS] = True
    return replace(tables, ratings=tables.ratings.at(np.flatnonzero(is_tried)))


def _plan(tables: Tables, options: Options) -> Plan:
    """A known layout's defaults give way to the options, and to any role that those give."""
    defaults = dict(vars(tables.defaults))
    if options.roles or options.layout:
        defaults |= dict.fromkeys(("user", "item", "rating", "time"))
    if {"rating", "count"} & {*options.roles.values()} and defaults["kind"] == "plays":
        defaults["kind"] = None
    if options.zero_is_unseen is False:
        defaults["scale"] = None
    given = {name: value for name, value in vars(options).items() if value not in (None, {})}
    given["roles"] = defaults["roles"] | options.roles
    return Plan(tables.ratings, Options(**defaults | given), notes=list(tables.ratings.notes))


def _entries(plan: Plan) -> Entries:
    follow_options(plan)
    (propose_long if plan.layout == "long" else propose_sheet)(plan)
    _refuse_idle_options(plan)
    return Entries(plan)


def _refuse_idle_options(plan: Plan) -> None:
    """An option that could have no effect is a misunderstanding, so say why."""
    options, table = plan.options, plan.table
    has_values = bool(plan.columns("rating", "count"))
    needs = {
        "dates": (plan.columns("time"), "no column is read as the time"),
        "decimal": (has_values, "no column is read as ratings or counts"),
        "zero_is_unseen": (has_values, "no column is read as ratings or counts"),
        "rating": (
            plan.layout == "long",
            "a sheet has a column of ratings for each person or item",
        ),
        "encoding": (table.encoding, f"{table.name} is not a text file"),
        "separator": (table.separator, f"{table.name} is not separated text"),
        "header": (table.from_rows, f"{table.name} stores its columns' names"),
        "first_line": (table.from_rows, f"{table.name} has no lines"),
    }
    if options.zero_is_unseen is False and (options.kind or "ratings") != "ratings":
        needs["zero_is_unseen"] = False, "a count of 0 always means not seen"
    for option, (applies, why) in needs.items():
        if getattr(options, option) not in (None, "none") and not applies:
            raise InputError(f"The option {option} would have no effect: {why}.")


def _reading(tables: Tables, plan: Plan) -> Reading:
    entries = _entries(plan)
    ratings = entries.cleaned()
    users, items = entries.present["person"], entries.present["item"]
    sides = SideTables(plan, users, items)
    sides.add_own_columns(entries.row_ids)
    plan.give("ignore", plan.free())
    if unused := [n for n in plan.columns("ignore") if plan.table.contents[n] != "nothing"]:
        shown = ", ".join(name if is_unnamed(name) else repr(name) for name in unused[:8])
        more = f" and {len(unused) - 8:,} more" if len(unused) > 8 else ""
        plan.notes.append(f"Columns not used: {shown}{more}.")
    plan.notes += tables.notes
    _add_side_tables(sides, tables)
    ledger, time_form, vetoes = entries.ledger, entries.time_form, entries.vetoes
    options = plan.options
    del entries
    report(0.9, "Putting it in order")
    data = Dataset.build(
        ratings,
        options.name or tables.name,
        users=users.tolist(),
        items=items.tolist(),
        kind=options.kind,
        scale=options.scale,
        noun=options.noun or _noun(plan),
        notes=tuple(dict.fromkeys([*ledger.sentences(), *plan.notes])),
        **sides.known,
    )
    return Reading(data, plan, ledger, time_form, users, items, vetoes)


def _add_side_tables(sides: SideTables, tables: Tables) -> None:
    """A table that does not fit is left out with a note, unless it was asked for."""
    beside = tables.beside
    steps = [
        ("people", sides.add_people),
        ("groups", sides.add_groups),
        ("choices", sides.add_choices),
        ("details", lambda table: sides.add_details(table, beside.get("links", []))),
        ("taggings", lambda table: sides.add_taggings(table, beside.get("tags", []))),
        ("similar", sides.add_similar),
    ]
    if {*beside.get("groups", ())} & {*beside.get("people", ())}:
        steps[:2] = reversed(steps[:2])  # so that members with no history get their names too
    for part, add in steps:
        for table in beside.get(part, []):
            try:
                add(table)
            except InputError as error:
                if part in tables.required:
                    raise
                sides.notes.append(f"Left out: {error}")
    for part in sorted(beside.keys() - dict(steps).keys()):
        for table in beside[part]:
            if table not in sides.consulted:
                what = f": it holds {part}" if part in ("friendships", "counts of tags") else ""
                sides.notes.append(f"{table.name} was not used{what}.")


def _noun(plan: Plan) -> str:
    word = next((word for name in plan.columns("item") for word in words(name)), "")
    return word if word in NOUNS else _SYNONYMS.get(word, "item")
