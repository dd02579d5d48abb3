"""What several studies show: verdicts, small tables, a way into a group, and downloads."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard.components import text
from dashboard.components.glossary import tip
from dashboard.components.tables import heat_table
from dashboard.session import current
from dashboard.session.state import link_params
from dashboard.views.experiments import plots
from engine.evaluation.measures import VARIABLES, Measure, key_of, label
from engine.evaluation.studies import VERDICTS, Claim, Outcome
from engine.evaluation.studies.outcome import exported
from engine.io import safe_csv

STYLE = Path(__file__).with_name("page.css")
_GROUP_PAGE = "app_pages/group.py"
_SIGNS = {"holds": "✓", "fails": "✕", "mixed": "±", "tied": "=", "unclear": "?"}


def claims(said: Sequence[Claim]) -> None:
    """Each of a paper's claims, with its verdict and the evidence."""
    st.subheader(
        "What the paper claims, and whether it holds here",
        help="Methods are compared run by run, and only a difference whose 95% interval leaves out "
        "zero counts. So a verdict can be clear even where the chart's whiskers overlap.",
    )
    entries = "".join(
        f'<li><span class="verdict {claim.verdict}"><span aria-hidden="true">'
        f"{_SIGNS[claim.verdict]}</span> {VERDICTS[claim.verdict]}</span>"
        f"<div>{escape(claim.said)}<small>{escape(claim.evidence)}</small></div></li>"
        for claim in said
    )
    st.html(f'<ul class="claims">{entries}</ul>')


def table(corner: str, rows: Sequence[str], columns: Sequence[str], cells: list[list[str]]) -> None:
    """A small table whose headings and cells are HTML."""
    clear = np.full((len(rows), len(columns)), np.nan)
    st.html(f'<div class="numbers">{heat_table(corner, rows, columns, cells, clear)}</div>')


def heading(measure: Measure) -> str:
    """A measure's name as HTML, with its meaning as a tooltip."""
    return text.hinted(measure.label, measure.summary)


def group_chart(outcome: Outcome, chart: go.Figure, key: str, alt: str) -> None:
    """A chart of the summary's rows. A click on one opens a typical group of it."""
    if (row := plots.clicked(chart, key, alt)) is not None:
        st.switch_page(_GROUP_PAGE, query_params=_link(outcome, row))


@st.dialog("Open a group")
def _group_opener(outcome: Outcome, rows: pd.DataFrame) -> None:
    """What a click on a chart does, for the keyboard."""
    varied = [name for name in VARIABLES if name in rows and rows[name].nunique() > 1]
    names = {
        row: ", ".join(
            [look.name, *(f"{VARIABLES[v].lower()}: {label(v, point[v])}" for v in varied)]
        )
        for (row, point), look in zip(rows.iterrows(), plots.looks(rows), strict=True)
    }
    row = st.selectbox("A typical group of", list(names), format_func=names.__getitem__)
    st.caption("On the Group page nothing is hidden from the model, so the list may differ.")
    if st.button("Open on the Group page", type="primary"):
        st.switch_page(_GROUP_PAGE, query_params=_link(outcome, row))


def ending(outcome: Outcome, preset: str, points: pd.DataFrame | None) -> None:
    """The downloads, a way into the groups behind `points`, and the small print."""
    tables = {"summary": outcome.summary, "runs": outcome.runs, **outcome.tables}
    names = {"summary": "Means and intervals", "runs": "Every run", "members": "Who loses"}
    names |= {"sparsity": "Sparsity by group", "printed": "The paper's values"}
    with st.container(horizontal=True, gap="xsmall"):
        if points is not None and st.button("Open a group", icon=":material/groups:"):
            _group_opener(outcome, points)
        for name, frame in tables.items():
            st.download_button(
                f"{names[name]} (CSV)",
                partial(_csv, frame),
                text.file_name(f"{preset}-{name}.csv", current.dataset()),
                "text/csv",
                icon=":material/download:",
                on_click="ignore",
            )
    click = ["Click a result to open one of its groups."] * (points is not None)
    whiskers = f"Whiskers are 95% intervals: {tip('interval')[0].lower()}{tip('interval')[1:]}"
    text.notes([*click, whiskers, *outcome.notes])


def _csv(frame: pd.DataFrame) -> bytes:
    return safe_csv(exported(frame))


def _link(outcome: Outcome, row: Any) -> Mapping[str, Any]:
    group = outcome.typical(outcome.summary.loc[row].to_dict())
    return link_params(
        members=group["members"],
        weights=(),
        party="",
        predictor=key_of(group["predictor"]),
        strategy=key_of(group["strategy"]),
        k=int(group["k"]),
    )
