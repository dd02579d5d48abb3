"""Every measure of the group and of the list, for each strategy."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import htpy as h
import numpy as np
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import file_name, term
from dashboard.markup import show
from dashboard.session import current
from dashboard.views.compare import tables
from engine.groups import Recommendation
from engine.groups.metrics import share
from engine.io import safe_csv


class _Shown(NamedTuple):
    term: str
    form: str = "{:.0%}"
    lower_is_better: bool = False


_MEASURES = {
    "satisfaction": _Shown("group-satisfaction"),
    "worst_off": _Shown("worst-off"),
    "dissatisfaction": _Shown("dissatisfaction", "{:.0f}", lower_is_better=True),
    "spread": _Shown("spread", lower_is_better=True),
    "jain": _Shown("jain", "{:.2f}"),
    "ndcg": _Shown("list-ndcg", "{:.2f}"),
    "diversity": _Shown("diversity", "{:.2f}"),
    "novelty": _Shown("novelty", "{:.1f}"),
}
"""By the engine's name for each. Only satisfaction is written as a percentage."""


def draw(results: Mapping[str, Recommendation], advised: str | None) -> None:
    """The table, what its columns mean, and the same figures as a file."""
    measured = [cached(_measured, result) for result in results.values()]
    columns, meanings = [], []
    for name, shown in _MEASURES.items():
        values, entry = np.array([own[name] for own in measured]), GLOSSARY[shown.term]
        merits = -values if shown.lower_is_better else values
        behind = merits.max() - merits
        shades = 0.8 * (1 - share(behind, behind.max()))
        cells = tables.figure_cells(list(map(shown.form.format, values)), merits, shades)
        columns.append((term(entry.label, entry.meaning), cells))
        meanings.append(h.div[h.dt[entry.label], h.dd[entry.meaning]])
    tables.strategy_table(list(results), columns, len(columns), advised)
    show(h.p(".key")["In each column, a stronger blue is better."], h.dl(".meanings")[meanings])
    st.download_button(
        "Download, member by member",
        partial(spreadsheet, results),
        file_name("strategies.csv", current.dataset()),
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _measured(result: Recommendation) -> dict[str, float]:
    """With the members counted and rounded as on the other tabs."""
    points = result.points
    return result.metrics() | {
        "worst_off": points.min() / 100,
        "spread": np.ptp(points) / 100,
        "dissatisfaction": int(result.unhappy.sum()),
    }


def spreadsheet(results: Mapping[str, Recommendation]) -> bytes:
    """A row for each strategy and member, with the group's measures and the list beside it."""
    parts = []
    for result in results.values():
        about = {"strategy": result.label, "member": result.names, "user": result.members}
        own = pd.DataFrame(about, index=result.members).join(result.member_metrics())
        whole = {f"group_{name}": value for name, value in result.metrics().items()}
        titles = result.ballot.data.labels[result.positions]
        parts.append(own.assign(**whole, list="; ".join(titles)))
    return safe_csv(pd.concat(parts).round(4))
