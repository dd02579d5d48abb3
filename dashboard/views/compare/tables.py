"""Tables with a row for each strategy, as HTML: they repaint faster than charts."""

from collections.abc import Sequence
from html import escape

import numpy as np
import streamlit as st

from dashboard.components.glossary import tip
from dashboard.components.tables import dot, heat_table, member_heading
from dashboard.components.text import hinted
from dashboard.session import current
from dashboard.views.compare import choosing
from engine.groups import metrics

TOTALS = {"group-satisfaction": "Mean", "worst-off": "Worst-off", "dissatisfaction": "Unhappy"}
"""Short headings by glossary term."""
_ROOMY = 8


def strategy_heading(key: str, advised: bool = False) -> str:
    """A strategy's colour and name, with what it does as a tooltip."""
    name = f'<span title="{escape(choosing.summary(key))}">{escape(choosing.labels()[key])}</span>'
    return (
        dot(choosing.colour(key), "square")
        + name
        + (' <span class="advised">advised</span>' if advised else "")
    )


def term_heading(term: str, label: str) -> str:
    """A heading with the glossary's tooltip."""
    return hinted(label, tip(term))


def best_in_bold(values: np.ndarray, form: str, lowest: bool = False) -> list[str]:
    """The values as HTML. Nothing is bold where all read the same."""
    best = form.format(values.min() if lowest else values.max())
    texts = [form.format(value) for value in values]
    return [f"<b>{t}</b>" if t == best and len(set(texts)) > 1 else t for t in texts]


def show(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[str]],
    shades: np.ndarray,
) -> None:
    """A `heat_table` with equal columns, whose row headings stay in sight."""
    crowded = " crowded" * (len(columns) > _ROOMY + len(TOTALS))
    table = heat_table(corner, rows, columns, cells, shades)
    st.html(f'<div class="compare-grid{crowded}">{table}</div>')


def grid(corner: str, rows: Sequence[str], satisfied: np.ndarray, threshold: float) -> None:
    """Rows × members of satisfaction, after the mean, the worst-off and the number unhappy."""
    people = current.people()
    members = [
        member_heading(place, person.name, current.taste(person) if len(people) <= _ROOMY else "")
        for place, person in enumerate(people)
    ]
    unhappy = metrics.unhappy(satisfied, threshold)
    points = metrics.percentages(satisfied, threshold)
    totals = zip(
        best_in_bold(satisfied.mean(axis=1), "{:.0%}"),
        best_in_bold(points.min(axis=1), "{}%"),
        best_in_bold(unhappy.sum(axis=1), "{}", lowest=True),
        strict=True,
    )
    cells = [
        [*total, *map(cell, values, under)]
        for total, values, under in zip(totals, points, unhappy, strict=True)
    ]
    lowest = min(satisfied.min(), threshold)
    shades = (satisfied - lowest) / max(satisfied.max() - lowest, 0.2)
    clear = np.full((len(rows), len(TOTALS)), np.nan)
    headings = [term_heading(*pair) for pair in TOTALS.items()]
    show(corner, rows, headings + members, cells, np.c_[clear, shades])


def cell(points: int, unhappy: bool) -> str:
    """A member's satisfaction, marked if it is under the threshold."""
    return f"{points}%" + '<span class="under" role="img" aria-label="unhappy">▼</span>' * int(
        unhappy
    )
