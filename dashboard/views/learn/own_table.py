"""A teacher's own people and items in a lesson's table. The table travels in the link, as CSV."""

import csv
import io
from math import isnan

import pandas as pd
import streamlit as st

from dashboard.markup import markdown_safe
from dashboard.session.state import settings, update
from dashboard.views.learn.inputs import Example, typed_number
from engine import InputError

MOST = 8
"""The people, or items, that still fit on a projector."""
LONGEST_NAME = 24
_LONGEST_TEXT = 2000


def read(text: str, example: Example) -> pd.DataFrame:
    """People × items, from rows whose cells are split by tabs, semicolons or commas."""
    lines = [line for line in text[:_LONGEST_TEXT].splitlines() if line.strip(" \t;,")]
    delimiter = next((sign for sign in "\t;" if lines and sign in lines[0]), ",")
    rows = [[" ".join(c.split()) for c in row] for row in csv.reader(lines, delimiter=delimiter)]
    people, items = [row[0] for row in rows[1:]], rows[0][1:] if rows else []
    if not (2 <= len(people) <= MOST and 2 <= len(items) <= MOST):
        raise InputError(
            f"The table needs 2 to {MOST} people, one in each row, and 2 to {MOST} items, named "
            f"in the first row after an empty corner. This one has {len(people)} and {len(items)}."
        )
    names = people + items
    for name in names:
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"Each name needs 1 to {LONGEST_NAME} characters, unlike “{name}”.")
        if names.count(name) > 1:
            raise InputError(f"“{name}” is in the table twice.")
    values = []
    for person, *typed in rows[1:]:
        if any(typed[len(items) :]):
            raise InputError(f"{person}'s row has more numbers than there are items.")
        cells = dict.fromkeys(items, "") | dict(zip(items, typed, strict=False))
        values.append([_value(cells[item], f"{person} and {item}", example) for item in items])
    return pd.DataFrame(values, people, items)


def write(cells: pd.DataFrame) -> str:
    """The reverse of `read`."""
    written = io.StringIO()
    cells.to_csv(written, sep=";", float_format="%g", lineterminator="\n")
    return written.getvalue().strip()


def in_use(example: Example | None) -> pd.DataFrame | None:
    """The link's table, if it has one and this step can take it."""
    if example is None or not settings().table:
        return None
    try:
        return read(settings().table, example)
    except InputError as refusal:
        st.warning(markdown_safe(f"This link's table was not used. {refusal}"))
        return None


def editor(example: Example, shown: pd.DataFrame) -> None:
    """A box that starts with the table on show, to change or to paste over."""
    with st.form("own_table", border=False):
        text = st.text_area(
            "Change the names and numbers, or paste cells from a spreadsheet: items across the "
            "top, and a row for each person.",
            write(shown),
            height=190,
            max_chars=_LONGEST_TEXT,
        )
        with st.container(horizontal=True):
            use = st.form_submit_button("Use this table", type="primary")
            back = st.form_submit_button("Back to the lesson's own", disabled=not settings().table)
    st.caption("The page's address holds the table, so copy it to share the lesson as it stands.")
    if use or back:
        try:
            update(table=write(read(text, example)) if use else "", edit=())
        except InputError as refusal:
            st.warning(markdown_safe(str(refusal)))
        else:
            st.rerun()


def _value(text: str, where: str, example: Example) -> float:
    value = typed_number(text)
    if (example.gaps and not text) or (not isnan(value) and example.low <= value <= example.high):
        return value
    raise InputError(
        f"The cell for {where} needs a number from {example.low:g} to {example.high:g}"
        + (f", not “{text}”." if text else ".")
    )
