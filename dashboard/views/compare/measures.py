"""Every measure of the group and of the list, for each strategy."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import file_name
from dashboard.session import current
from dashboard.views.compare import tables
from engine.groups import Recommendation
from engine.groups.metrics import share
from engine.io import safe_csv

# By the engine's name for it: the glossary term, the format, and whether lower is better.
_MEASURES = {
    "satisfaction": ("group-satisfaction", "{:.0%}", False),
    "worst_off": ("worst-off", "{:.0%}", False),
    "dissatisfaction": ("dissatisfaction", "{:.0f}", True),
    "spread": ("spread", "{:.0%}", True),
    "jain": ("jain", "{:.1%}", False),
    "top_k_share": ("top-k-share", "{:.0%}", False),
    "ndcg": ("list-ndcg", "{:.0%}", False),
    "diversity": ("diversity", "{:.0%}", False),
    "novelty": ("novelty", "{:.1f}", False),
}


def draw(results: Mapping[str, Recommendation], advised: str) -> None:
    """The table, what its columns mean, and the same figures as a file."""
    measured = [cached(_measured, result) for result in results.values()]
    counts = {"dissatisfaction": len(current.people())}  # people, as in the other tabs
    headings, columns, shades, meanings = [], [], [], []
    for name, (term, form, lowest) in _MEASURES.items():
        values = np.array([own[name] for own in measured])
        label = tables.TOTALS.get(term, GLOSSARY[term].label)
        headings.append(tables.term_heading(term, label))
        columns.append(tables.best_in_bold(values * counts.get(name, 1), form, lowest))
        behind = values - values.min() if lowest else values.max() - values
        shades.append(0.8 * (1 - share(behind, behind.max())))
        meanings.append(f"<dt>{label}</dt><dd>{GLOSSARY[term].meaning}</dd>")
    rows = [tables.strategy_heading(key, key == advised) for key in results]
    tables.show("Strategy", rows, headings, list(zip(*columns, strict=True)), np.array(shades).T)
    st.caption("In each column, a stronger blue is better and bold is the best.")
    st.html(f'<dl class="meanings"><div>{"</div><div>".join(meanings)}</div></dl>')
    st.download_button(
        "Download, member by member",
        partial(spreadsheet, results),
        file_name("strategies.csv", current.dataset()),
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _measured(result: Recommendation) -> dict[str, float]:
    """With the worst-off member rounded as on the other tabs."""
    worst = result.points.min() / 100
    return result.metrics() | {"worst_off": worst}


def spreadsheet(results: Mapping[str, Recommendation]) -> bytes:
    """A row for each strategy and member, with the group's measures and the list beside it."""
    parts = []
    for result in results.values():
        ballot = result.ballot
        about = {"strategy": result.label, "member": ballot.names}
        whole = {f"group_{name}": value for name, value in result.metrics().items()}
        own = pd.DataFrame(about, index=ballot.members).join(result.member_metrics())
        parts.append(own.assign(**whole, list="; ".join(ballot.data.labels[result.positions])))
    return safe_csv(pd.concat(parts).round(4))
