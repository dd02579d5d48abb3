"""How good the communities are over time, for the detectors side by side."""

from html import escape

import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.views.timeline import parts
from dashboard.views.timeline.view import View
from engine.network import DETECTORS, Timeline

_FORMATS = {
    "modularity": ".2f",
    "baseline": ".2f",
    "communities": ".0f",
    "stability": ".0%",
    "coverage": ".0%",
}


def quality(timeline: Timeline, view: View) -> None:
    """A table of medians, then each measure over time."""
    tables = {}
    for method in DETECTORS.methods():
        with st.spinner(f"Running {method.label}", show_time=True):
            tables[method.key] = cached(_measures, timeline, method.key)
    medians = " The table has medians over the snapshots." if len(timeline) > 1 else ""
    st.caption(f"Every detector runs on the same links.{medians}")
    rows = [
        [_heading(position, key, key == timeline.options.detector), *_medians(table)]
        for position, (key, table) in enumerate(tables.items())
    ]
    headings = ["Detector", *(GLOSSARY[measure].label for measure in _FORMATS)]
    st.html(parts.table("Detectors", headings, rows))
    if len(timeline) == 1:
        return
    for pair in ("modularity", "communities"), ("stability", "coverage"):
        for column, measure in zip(st.columns(2, gap="medium"), pair, strict=True):
            with column:
                _chart(timeline, view.step, tables, measure)


def _measures(timeline: Timeline, detector: str) -> pd.DataFrame:
    same = detector == timeline.options.detector
    return (timeline if same else timeline.redetected(detector)).table()


def _heading(position: int, key: str, shown: bool) -> str:
    symbol = f'<span style="color:{charts.colour(position)}">{"●■◆▲✖"[position % 5]}</span> '
    name = escape(DETECTORS[key].label)
    return f'<span class="detector">{symbol}{name}</span>' + (" (shown above)" if shown else "")


def _medians(table: pd.DataFrame) -> list[str]:
    known = {measure: table[measure].dropna() for measure in _FORMATS}
    return [format(v.median(), _FORMATS[m]) if len(v) else "–" for m, v in known.items()]


def _chart(timeline: Timeline, step: int, tables: dict[str, pd.DataFrame], measure: str) -> None:
    def line(table: pd.DataFrame, column: str, name: str, **style: object) -> charts.Trace:
        hover = f"%{{text}}<br>{name}: <b>%{{y:{_FORMATS[column]}}}</b><extra></extra>"
        values = {"y": table[column].to_numpy(), "text": table["label"].tolist()}
        return {"type": "scatter", **values, "hovertemplate": hover, **style}

    traces = []
    for position, (key, table) in enumerate(tables.items()):
        colour, name = charts.colour(position), DETECTORS[key].label
        marker = {"symbol": charts.symbol(position), "size": 6}
        style = {"mode": "lines+markers", "marker": marker, "line": {"color": colour}}
        traces.append(line(table, measure, name, **style))
        if measure == "modularity":
            dotted = {"color": colour, "dash": "dot", "width": 1.5}
            traces.append(line(table, "baseline", f"{name}, shuffled", mode="lines", line=dotted))
    title = GLOSSARY[measure].label
    if measure == "coverage":
        alike = {"mode": "lines+markers", "line": {"color": charts.MUTED}}
        traces = [line(tables[timeline.options.detector], measure, title, **alike)]
    remark = {"modularity": " · dotted: links shuffled", "coverage": " · the same for all"}
    st.markdown(f"**{title}**{remark.get(measure, '')}", help=tip(measure))
    from_zero = "normal" if measure == "modularity" else "tozero"
    figure = charts.figure(
        traces,
        height=250,
        xaxis=parts.time_axis(timeline),
        yaxis=charts.axis(title, tickformat=_FORMATS[measure], rangemode=from_zero),
        shapes=[parts.playhead(step)],
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 0, "b": 8},
    )
    charts.show(figure, f"quality_{measure}", f"{title} in each snapshot, for each detector.")
