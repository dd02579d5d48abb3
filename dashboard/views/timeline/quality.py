"""How good the communities are over time, for the detectors side by side."""

from typing import Any

import htpy as h
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts, tables
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import term
from dashboard.jobs import Job, queued, show_progress, started
from dashboard.markup import chart_safe, show
from dashboard.views.timeline import parts
from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.view import Shown, assessed
from engine.network import DETECTORS, Reliability, Timeline

_FORMATS = {
    "halves": ".2f",
    "modularity": ".2f",
    "baseline": ".2f",
    "communities": ".0f",
    "stability": ".0%",
}


def quality(shown: Shown) -> None:
    """A table of medians, then each measure over time. Figures show as they are found."""
    drawing, timeline = shown.drawing, shown.timeline
    own = timeline.options.detector
    others = [key for key in DETECTORS if key != own]
    # Every detector's quick figures come before any detector's slow ones.
    quick = {key: started(_measures, drawing, key) for key in others}
    slow = {key: started(_reliability, drawing, key) for key in others}
    found = {own: _with(cached(_measures, drawing, own), shown.reliability)}
    for key in others:
        found[key] = _with(_result(quick[key]), _result(slow[key]))
    found = {key: found[key] for key in DETECTORS}

    medians = " The table has medians over the snapshots." if len(timeline) > 1 else ""
    st.caption(f"Every detector runs on the same links.{medians}")
    rows = [
        [_heading(position, key, key == own), *(_median(table, name) for name in _FORMATS)]
        for position, (key, table) in enumerate(found.items())
    ]
    headings = ["Detector", *(term(GLOSSARY[name].label, tip(name)) for name in _FORMATS)]
    show(parts.table("Detectors", headings, rows))
    with st.container():
        show_progress(*quick.values(), *slow.values(), label="Running the other detectors")
    if len(timeline) == 1:
        return
    for pair in ("halves", "modularity"), ("communities", "stability"):
        for column, measure in zip(st.columns(2, gap="medium"), pair, strict=True):
            with column:
                _chart(shown, found, measure)


def _result(job: Job[Any]) -> Any:
    return job.result() if job.done else None


def _redetected(drawing: Drawing, detector: str) -> Timeline:
    return drawing.timeline.redetected(detector)


def _measures(drawing: Drawing, detector: str) -> pd.DataFrame:
    timeline = drawing.timeline
    if detector != timeline.options.detector:
        timeline = queued(_redetected, drawing, detector)
    rows = [(s.modularity, len(s.sizes), s.stability) for s in timeline]
    return pd.DataFrame(rows, columns=["modularity", "communities", "stability"], dtype=float)


def _reliability(drawing: Drawing, detector: str) -> Reliability:
    return assessed(drawing, queued(_redetected, drawing, detector))


def _with(measures: pd.DataFrame | None, reliability: Reliability | None) -> pd.DataFrame:
    """A column for each measure that is known so far."""
    if measures is None:
        return pd.DataFrame()
    if reliability is None:
        return measures
    return measures.assign(halves=reliability.agreement, baseline=reliability.baseline).astype(
        float
    )


def _heading(position: int, key: str, is_shown: bool) -> h.Node:
    swatch = tables.swatch(charts.colour(position), square=True)
    return h.span(".detector")[swatch, DETECTORS[key].label], " (shown above)" if is_shown else None


def _median(table: pd.DataFrame, measure: str) -> str:
    if measure not in table:
        return "…"
    known = table[measure].dropna()
    return format(known.median(), _FORMATS[measure]) if len(known) else "–"


def _chart(shown: Shown, found: dict[str, pd.DataFrame], measure: str) -> None:
    labels = [snapshot.label for snapshot in shown.timeline]

    def line(values: pd.Series, name: str, **style: object) -> charts.Trace:
        hover = f"%{{text}}<br>{name}: <b>%{{y:{_FORMATS[measure]}}}</b><extra></extra>"
        points = {"y": values.to_numpy(), "text": labels}
        return {"type": "scatter", **points, "hovertemplate": hover, **style}

    traces = []
    for position, (key, table) in enumerate(found.items()):
        colour, name = charts.colour(position), chart_safe(DETECTORS[key].label)
        if measure in table:
            marker = {"symbol": charts.symbol(position), "size": 6}
            style = {"mode": "lines+markers", "marker": marker, "line": {"color": colour}}
            traces.append(line(table[measure], name, **style))
        if measure == "modularity" and "baseline" in table:
            dotted = {"color": colour, "dash": "dot", "width": 1.5}
            traces.append(line(table["baseline"], f"{name}, shuffled", mode="lines", line=dotted))
    title = GLOSSARY[measure].label
    remark = "dotted: ratings shuffled" if measure == "modularity" else None
    show(parts.heading(term(title, tip(measure)), remark))
    from_zero = "normal" if measure == "modularity" else "tozero"
    figure = charts.figure(
        traces,
        height=250,
        xaxis=parts.time_axis(shown.timeline),
        yaxis=charts.axis(title, tickformat=_FORMATS[measure], rangemode=from_zero),
        shapes=[parts.playhead(shown.view.step)],
        showlegend=False,
        margin={"l": 60, "r": 8, "t": 0, "b": 8},
    )
    charts.show(figure, f"quality_{measure}", f"{title} in each snapshot, for each detector.")
