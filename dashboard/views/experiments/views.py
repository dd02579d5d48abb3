"""How each study is drawn. A view returns the summary's rows whose groups can be opened."""

from collections.abc import Callable
from functools import partial
from html import escape

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard.components import charts, text
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.tabs import lazy_tabs
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import bind
from dashboard.views.experiments import parts, plots
from dashboard.views.experiments.controls import SWEEPS, among, common_menu
from engine.evaluation.measures import (
    GROUP_MEASURES,
    JUDGES,
    RATING_MEASURES,
    VARIABLES,
    Measure,
    label,
)
from engine.evaluation.studies import (
    Outcome,
    bestsellers,
    communities,
    group_figures,
    kernels,
    thinning,
)
from engine.evaluation.validation import COLD
from engine.text.nouns import words

_MENU_WIDTH = 290
_FIGURES = {
    "size": ("Figure 2", "Size"),
    "k": ("Figure 3", "Length"),
    "cohesion": ("Figure 4", "Kind"),
}


def _judge(measure: Measure) -> str:
    return JUDGES[measure.judge].named(words(current.dataset()).records)


def _rows(outcome: Outcome, **values: object) -> pd.DataFrame:
    summary = outcome.summary
    return summary[(summary[list(values)] == list(values.values())).all(axis=1)]


def _method_bars(rows: pd.DataFrame, measure: Measure) -> go.Figure:
    names, colours, *_ = zip(*plots.looks(rows), strict=True)
    return plots.bars(rows, names, colours, measure, _judge(measure))


def _against_bestsellers(outcome: Outcome) -> pd.DataFrame:
    text.finding(outcome.finding, outcome.finding.partition(":")[0])
    left, right = st.columns(2, gap="large")
    rows = _rows(outcome, measure="hit_rate")
    with left:
        st.subheader("Is it better?", help=JUDGES["held-out"].summary)
        ours, served = plots.looks(rows)[0], GROUP_MEASURES["hit_rate"]
        names = [ours.name, "Bestsellers"]
        chart = plots.bars(rows, names, [ours.colour, charts.MUTED], served, _judge(served))
        parts.group_chart(outcome, chart, "served", "Members served by each method")
        others = {key: GROUP_MEASURES[key] for key in bestsellers.MEASURES[1:]}
        parts.table(
            "Other measures",
            [*map(parts.heading, others.values())],
            [*map(escape, names)],
            [[*map(m.written, _rows(outcome, measure=key)["mean"])] for key, m in others.items()],
        )
    with right:
        st.subheader("Who loses?", help=bestsellers.KINDS_OF_MEMBER)
        st.markdown(markdown_safe(outcome.remarks["members"]))
        kinds = outcome.tables["members"].rename(columns={"gain": "mean"})
        colours = [
            charts.WARNING if round(gain, 3) < 0 else charts.ACCENT for gain in kinds["mean"]
        ]
        gain = bestsellers.GAIN
        chart = plots.bars(kinds, kinds["kind"].tolist(), colours, gain, _judge(gain))
        charts.show(chart, "losers", "The gain over bestsellers for each kind of member")
    return rows


def _kernels(outcome: Outcome) -> None:
    text.finding(outcome.finding)
    rows = outcome.summary.sort_values("mean")
    names = rows["regressor"].tolist()
    colours = [charts.ACCENT if name == kernels.PUK else charts.MUTED for name in names]
    left, right = st.columns(2, gap="large")
    with left:
        chart = plots.bars(rows, names, colours, kernels.ERROR, "Hidden pairs")
        charts.show(chart, "kernels", "The error of each regressor")
    with right:
        parts.claims(outcome.claims)


def _group_figures(outcome: Outcome) -> pd.DataFrame | None:
    text.finding(outcome.finding)
    shown: list[pd.DataFrame] = []
    tabs: dict[str, tuple[str, Callable[[], None]]] = {
        x: (
            f"{name} ({figure.replace('Figure', 'Fig.')})",
            partial(_group_figure, outcome, x, shown.append),
        )
        for x, (figure, name) in _FIGURES.items()
    }
    lazy_tabs("figure", tabs | {"sparsity": ("Sparsity", partial(_sparsity, outcome))})
    return next(iter(shown), None)


def _group_figure(outcome: Outcome, x: str, offer: Callable[[pd.DataFrame], None]) -> None:
    """As in the paper, lists hold 10 items, and groups are the largest where lists vary."""
    summary = outcome.summary
    column, name = ("size", "figure_size") if x == "cohesion" else ("cohesion", "figure_kind")
    fixed = {"size": summary["size"].max()} if x == "k" else {"k": 10}
    values = list(dict.fromkeys(_rows(outcome, **fixed)[column].tolist()))
    chosen = among(name, values[::-1])
    rows = _rows(outcome, **fixed, **{column: chosen})
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            VARIABLES[column],
            values,
            format_func=lambda v: f"{v} people" if column == "size" else label(column, v),
            required=True,
            label_visibility="collapsed",
            **bind(name, shown=chosen),
        )
        st.caption(f"Groups of {fixed['size']}." if x == "k" else "Lists of 10.")
    plots.legend(rows)
    for place, key in zip(st.columns(3), group_figures.MEASURES, strict=True):
        measure, part = GROUP_MEASURES[key], rows[rows["measure"] == key]
        with place:
            chart = plots.lines(part, x, measure, _judge(measure), 310)
            parts.group_chart(outcome, chart, key, f"{measure.label} by {VARIABLES[x].lower()}")
    parts.claims([claim for claim in outcome.claims if claim.where == _FIGURES[x][0]])
    offer(part)


def _sparsity(outcome: Outcome) -> None:
    table = outcome.tables["sparsity"]
    st.markdown(markdown_safe(outcome.remarks["sparsity"]))
    parts.table(
        "Group",
        [f"{kind}, {size} people" for kind, size in table[["cohesion", "size"]].to_numpy()],
        ["Density", "Sparsity", "The paper's"],
        table[["density", "sparsity", "paper"]].map(text.percent).to_numpy().tolist(),
    )


def _thinning(outcome: Outcome) -> None:
    text.finding(outcome.finding)
    plots.legend(outcome.summary)
    for place, key in zip(st.columns(3), thinning.MEASURES, strict=True):
        measure = RATING_MEASURES[key]
        with place:
            chart = plots.lines(_rows(outcome, measure=key), "kept", measure, _judge(measure))
            charts.show(chart, f"thinned_{key}", f"{measure.label} as the data is thinned")
    parts.claims(outcome.claims)


def _communities(outcome: Outcome) -> None:
    text.finding(outcome.finding)
    measures = {key: RATING_MEASURES[key] for key in communities.MEASURES}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = _measure_menu(measures)
        about = f"Only the {current.dataset().noun}s with under {COLD} ratings to learn from."
        cold = st.toggle("Cold items only", help=about, **bind("cold"))
    items = "cold" if cold else "all"
    rows = _rows(outcome, items=items, measure=key)
    printed = outcome.tables["printed"].set_index("predictor")
    printed = printed.reindex(index=rows["predictor"], columns=[] if cold else printed.columns)
    looks = plots.looks(rows)
    names = [
        f"{look.name} ({communities.KNOWN_AS[predictor]})"
        for look, predictor in zip(looks, rows["predictor"], strict=True)
    ]
    colours, marks = [look.colour for look in looks], list(printed.get(key, ()))
    chart = plots.bars(rows, names, colours, measures[key], _judge(measures[key]), marks)
    charts.show(chart, "communities", f"{measures[key].label} of each predictor")
    means = _rows(outcome, items=items).set_index(["predictor", "measure"])["mean"]
    paper = printed.stack().dropna()
    cells = [
        [
            measure.written(means[predictor, name])
            + (f"<small>◇ {paper[predictor, name]}</small>" if (predictor, name) in paper else "")
            for name, measure in measures.items()
        ]
        for predictor in rows["predictor"]
    ]
    parts.table("Predictor", names, [*map(parts.heading, measures.values())], cells)
    text.notes([] if cold else [f"◇ {outcome.remarks['printed']}"])
    parts.claims(outcome.claims)


def _custom(outcome: Outcome) -> pd.DataFrame:
    opening, records = st.container(), words(current.dataset()).records
    judge = among("judge", JUDGES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            GLOSSARY["judge"].label,
            list(JUDGES),
            format_func=lambda key: JUDGES[key].named(records),
            help=tip("judge"),
            width=_MENU_WIDTH,
            **bind("judge", among=JUDGES, measure=""),
        )
        key = _measure_menu({key: m for key, m in GROUP_MEASURES.items() if m.judge == judge})
        if judge == "common":
            common_menu()
    with opening:
        text.finding(outcome.remarks[key])
    measure, rows, sweep = GROUP_MEASURES[key], _rows(outcome, measure=key), among("sweep", SWEEPS)
    if SWEEPS[sweep]:
        plots.legend(rows)
        chart = plots.lines(rows, sweep, measure, _judge(measure), 360)
    else:
        chart = _method_bars(rows, measure)
    parts.group_chart(outcome, chart, "custom", f"{measure.label} of each method")
    st.caption(JUDGES[judge].summary)
    return rows


def _measure_menu(measures: dict[str, Measure]) -> str:
    return st.selectbox(
        "Measure",
        list(measures),
        format_func=lambda key: measures[key].label,
        help=measures[among("measure", measures)].summary,
        width=_MENU_WIDTH,
        **bind("measure", among=measures),
    )


VIEWS: dict[str, Callable[[Outcome], pd.DataFrame | None]] = {
    "bestsellers": _against_bestsellers,
    "figure-1": _kernels,
    "figures-2-4": _group_figures,
    "sparsity": _thinning,
    "table-4": _communities,
    "custom": _custom,
}
