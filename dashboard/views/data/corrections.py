"""Controls that show how an upload was read, and correct it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from dashboard.data_summary import ROLE_LABELS
from dashboard.session.state import control
from dashboard.views.data.attempt import Attempt
from engine.data import Scale
from engine.io.options import CHOICES, NO_COLUMN, NOUNS

_LISTED_COLUMNS = 200
_ENCODINGS = {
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
}
_KINDS = "Counts and picks are turned into ratings by implicit ALS, which learns from who has what."
_EXACT = "Otherwise, names that differ only in capitals or punctuation are read as one."


def main_corrections(attempt: Attempt) -> None:
    """The columns, the scale and the dates."""
    if not attempt.bundle:
        return
    options, names = attempt.options, attempt.bundle.ratings.names[:_LISTED_COLUMNS]
    roles = {"wide": ["user", "time"], "wide-items": ["item"]}.get(str(options.layout), ROLE_LABELS)
    with st.container(horizontal=True):
        for role in roles:
            is_needed = role in ("user", "item") and options.layout in (None, "long")
            columns = {name: name for name in names} | ({} if is_needed else {NO_COLUMN: "None"})
            _menu(attempt, role, ROLE_LABELS[role], columns)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _menu(attempt, "kind", "The values are", CHOICES["kind"], help=_KINDS)
        if options.kind == "ratings" and options.scale:
            _scale(attempt, options.scale)
        if options.time not in (None, NO_COLUMN):
            form = attempt.reading.time_form if attempt.reading else ""
            found = {label: key for key, label in CHOICES["dates"].items()}.get(form)
            _menu(
                attempt, "dates", "Dates are", CHOICES["dates"], found, placeholder=form or "Choose"
            )
    if options.zero_is_unseen is not None:
        st.toggle("0 means not seen", **_bound(attempt, "zero_is_unseen", options.zero_is_unseen))


def further_corrections(attempt: Attempt) -> None:
    """What seldom needs correcting."""
    options, data = attempt.options, attempt.reading and attempt.reading.data
    table = attempt.bundle.ratings if attempt.bundle else None
    with st.container(horizontal=True):
        if data:
            st.text_input("Name", max_chars=60, width=200, **_bound(attempt, "name", data.name))
            _menu(attempt, "noun", "One item is a", {noun: noun for noun in NOUNS}, data.noun)
        if attempt.bundle and len(tables := attempt.bundle.choices) > 1:
            _menu(attempt, "table", "Ratings are in", {t: t for t in tables}, table and table.name)
        _menu(attempt, "layout", "Layout", CHOICES["layout"])
        _menu(attempt, "decimal", "Decimal mark", CHOICES["decimal"], placeholder="Automatic")
        found = table.encoding if table else ""
        _menu(attempt, "encoding", "Encoding", _ENCODINGS, found, placeholder=found or "Automatic")
    with st.container(horizontal=True, vertical_alignment="center"):
        if table and table.delimiter:
            st.toggle(
                "The first row names the columns", **_bound(attempt, "header", bool(table.header))
            )
        exact = bool(options.exact_names)
        st.toggle("Match names exactly", help=_EXACT, **_bound(attempt, "exact_names", exact))


def _scale(attempt: Attempt, scale: Scale) -> None:
    for end, label in ("low", "Lowest rating"), ("high", "Highest rating"):

        def store(value: float, end: str = end) -> None:
            attempt.correct("scale", scale._replace(**{end: value}))

        bound = control(f"read_{end}", float(getattr(scale, end)), store)
        st.number_input(label, step=1.0, format="%g", width=140, **bound)


def _menu(
    attempt: Attempt,
    option: str,
    label: str,
    choices: Mapping[str, str],
    found: Any = None,
    **look: Any,
) -> None:
    value = getattr(attempt.options, option) or found
    bound = _bound(attempt, option, value if value in choices else None)
    look.setdefault("placeholder", "Choose")
    st.selectbox(label, list(choices), format_func=choices.__getitem__, width=230, **look, **bound)


def _bound(attempt: Attempt, option: str, value: Any) -> dict[str, Any]:
    return control(f"read_{option}", value, partial(attempt.correct, option))
