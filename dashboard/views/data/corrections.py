"""The user's own table with a role on each column, and the other ways to correct a reading."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import htpy as h
import numpy as np
import streamlit as st

from dashboard.components.text import counted, shortened
from dashboard.data_summary import ROLE_LABELS
from dashboard.markup import markdown_safe, show
from dashboard.session.state import control
from dashboard.views.data.attempt import Attempt, Preview
from engine.data import Scale
from engine.io.delimited import ENCODINGS
from engine.io.options import CHOICES, NOUNS
from engine.io.table import Table

_FIRST_ROWS, _LAST_ROWS, _COLUMNS_AT_ONCE = 5, 2, 20
_COLUMNS_IN_SIGHT = 7  # on a laptop
_LAYOUTS = {"long": "A rating", "wide": "A person", "wide-items": "An item"}
_ROLES = (
    "Person and Item say who and what. Rating or Count holds the numbers. Time says when. "
    "A Detail describes the item or the person. Ignore leaves the column out."
)
_KINDS = (
    "Counts become ratings by their rank among each person's own counts. A pick counts as liked."
)
_EXACT = "With this off, names such as Ann and ann are read as one."


def show_table(attempt: Attempt, shown: Preview, table: Table) -> None:
    """The first and last rows, under a menu for each column's role."""
    st.subheader(markdown_safe(shortened(table.name, 80)), help=_ROLES)
    more = ", which scroll sideways" if len(table.names) > _COLUMNS_IN_SIGHT else ""
    st.caption(
        f"{counted(shown.row_count, 'row')} and {counted(len(table.names), 'column')}{more}. "
        "If a column was misread, change the role under its name."
    )
    cells = table.text().set_axis(table.lines)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Each row is",
            list(_LAYOUTS),
            format_func=_LAYOUTS.__getitem__,
            required=True,
            **control("read_layout", shown.layout or None, partial(attempt.set_layout, shown)),
        )
        labels = [name for name, role in shown.roles.items() if role in ("person", "item")]
        starts = cells[labels or table.names[:1]].agg(" · ".join, axis="columns").to_dict()
        st.multiselect(
            "Rows to leave out",
            sorted({*starts, *shown.left_out}),
            format_func=lambda line: f"Line {line}: {shortened(starts.get(line, ''), 40)}",
            placeholder="None",
            width=320,
            **control("read_rows", shown.left_out, partial(attempt.leave_out, shown)),
        )
        first = _first_column(len(table.names))
    lines = cells.index.to_numpy()
    ends = np.union1d(lines[:_FIRST_ROWS], lines[-_LAST_ROWS:])
    lines = np.union1d(ends, lines[np.isin(lines, shown.left_out)][:_FIRST_ROWS])
    with st.container(
        horizontal=True, wrap=False, gap=None, vertical_alignment="bottom", key="own_table"
    ):
        with st.container(width=48):
            show(_cells([f"{line:,}" for line in lines], lines, shown, "lines"))
        for position, name in enumerate(table.names[first : first + _COLUMNS_AT_ONCE], first):
            role = shown.roles.get(name)
            with st.container(width=132, gap="xsmall"):
                show(h.p(".column-name", title=name)[h.bdi[name]])
                st.selectbox(
                    f"Role of {markdown_safe(name)}",
                    list(ROLE_LABELS),
                    format_func=ROLE_LABELS.__getitem__,
                    placeholder="Choose",
                    label_visibility="collapsed",
                    **control(f"role_{position}", role, partial(attempt.set_role, shown, name)),
                )
                show(_cells(cells.loc[lines, name].tolist(), lines, shown, role or "open"))


def _first_column(count: int) -> int:
    if count <= _COLUMNS_AT_ONCE:
        return 0
    return st.selectbox(
        "Columns shown",
        range(0, count, _COLUMNS_AT_ONCE),
        format_func=lambda first: f"{first + 1:,} to {min(first + _COLUMNS_AT_ONCE, count):,}",
        width=160,
    )


def _cells(texts: list[str], lines: np.ndarray, shown: Preview, role: str) -> h.Element:
    skips = np.diff(lines, prepend=lines[:1]) > 1
    return h.ul(class_=["cells", role])[
        [
            h.li(class_={"out": line in shown.left_out, "after-gap": bool(skip)}, title=text[:200])[
                h.bdi[text[:200]]
            ]
            for text, line, skip in zip(texts, lines.tolist(), skips, strict=True)
        ]
    ]


def value_corrections(attempt: Attempt, shown: Preview) -> None:
    """What the numbers and the dates mean."""
    options, roles = shown.options, set(shown.roles.values())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _menu(attempt, "kind", "The values are", CHOICES["kind"], options.kind, help=_KINDS)
        if options.kind == "ratings" and options.scale:
            _scale(attempt, options.scale)
        if "time" in roles:
            found = {label: key for key, label in CHOICES["dates"].items()}.get(shown.time_form)
            unknown = shown.time_form or "Choose"
            _menu(attempt, "dates", "Dates are", CHOICES["dates"], found, placeholder=unknown)
        if options.zero_is_unseen is not None and options.kind == "ratings":
            bound = _bound(attempt, "zero_is_unseen", options.zero_is_unseen)
            st.toggle("0 means not seen", **bound)


def further_corrections(attempt: Attempt, shown: Preview) -> None:
    """What seldom needs correcting."""
    data, table, automatic = shown.data, shown.ends, {"placeholder": "Automatic"}
    with st.container(horizontal=True):
        if data:
            st.text_input("Name", max_chars=60, width=200, **_bound(attempt, "name", data.name))
            _menu(attempt, "noun", "One item is a", {noun: noun for noun in NOUNS}, data.noun)
        if table and len(shown.rivals) > 1:
            _menu(attempt, "table", "Ratings are in", {t: t for t in shown.rivals}, table.name)
        if {"rating", "count"} & {*shown.roles.values()}:
            _menu(attempt, "decimal", "Decimal mark", CHOICES["decimal"], **automatic)
        if not table or table.encoding:
            found = table and table.encoding
            _menu(attempt, "encoding", "Encoding", ENCODINGS, found, **automatic)
        if not table or table.separator:
            _menu(attempt, "separator", "Columns are split at", CHOICES["separator"], **automatic)
        if table and table.from_rows:
            bound = _bound(attempt, "first_line", attempt.corrections.get("first_line"))
            label = "The table starts on line"
            st.number_input(label, 1, 60, None, width=200, placeholder="Automatic", **bound)
    with st.container(horizontal=True, vertical_alignment="center"):
        if table and table.from_rows:
            bound = _bound(attempt, "header", bool(table.header))
            st.toggle("The first row names the columns", **bound)
        if (exact := shown.options.exact_names) is not None:
            st.toggle(
                "Capitals tell names apart", help=_EXACT, **_bound(attempt, "exact_names", exact)
            )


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
    value = attempt.corrections.get(option) or found
    bound = _bound(attempt, option, value if value in choices else None)
    look.setdefault("placeholder", "Choose")
    st.selectbox(label, list(choices), format_func=choices.__getitem__, width=230, **look, **bound)


def _bound(attempt: Attempt, option: str, value: Any) -> dict[str, Any]:
    return control(f"read_{option}", value, partial(attempt.correct, option))
