"""The same group over many rounds, with and without a strategy that remembers."""

from typing import Any

import htpy as h
import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.components import charts, text
from dashboard.jobs import queued
from dashboard.markup import chart_safe, markdown_safe, show
from dashboard.session import current
from dashboard.session.settings import MAX_PICKS, MAX_ROUNDS
from dashboard.session.state import bind, settings
from dashboard.views.compare import choosing, naming, tables
from engine import groups
from engine.groups import STRATEGIES, Ballot, RoundsResult
from engine.text.groups import percentages

_DASHES = ("solid", "dash", "dot", "dashdot")
_MARGIN = 0.04
"""The satisfaction by which the chart reaches beyond its lines."""


def draw() -> None:
    """Controls, the finding, each member's course with memory, and how every strategy ends."""
    now, ballot, threshold = settings(), current.ballot(), current.threshold()
    remembering = [key for key, method in STRATEGIES.items() if "past" in method.arguments]
    chosen = now.round_strategy if now.round_strategy in remembering else remembering[0]
    forgetful = choosing.USUAL if choosing.in_use() in remembering else choosing.in_use()

    menu, length, picks = st.columns([3, 2, 2], gap="medium")
    menu.selectbox(
        "Strategy that remembers",
        remembering,
        format_func=choosing.labels().__getitem__,
        help=markdown_safe(choosing.summary(chosen)),
        **bind("round_strategy", among=remembering),
    )
    length.slider("Rounds", 2, MAX_ROUNDS, help="Nothing is picked twice.", **bind("rounds"))
    each = markdown_safe(f"{ballot.data.noun.capitalize()}s in each round")
    picks.slider(each, 1, MAX_PICKS, **bind("round_picks"))

    options = choosing.options([forgetful, *remembering])
    played = queued(_play_each, ballot, now.rounds, now.round_picks, options)
    ends = {key: result.cumulative[-1] for key, result in played.items()}
    before, after = (percentages(ends[key], threshold).min() for key in (forgetful, chosen))
    was, becomes = (text.percent(ends[key].mean()) for key in (forgetful, chosen))
    show(
        h.p(".aside")[
            f"Suppose that this group meets {text.counted(len(played[chosen].picks), 'time')}. ",
            ["Its worst-off member then averages ", h.b[f"{before}%"]],
            [" under ", h.bdi[choosing.short_label(forgetful)], ", and ", h.b[f"{after}%"]],
            " under a strategy that remembers who lost out. The group's average ",
            f"stays at {was}." if was == becomes else f"goes from {was} to {becomes}.",
        ]
    )
    about = "Each member's satisfaction so far, round by round, under the strategy that remembers"
    charts.show(_chart(played[chosen], played[forgetful], threshold), "rounds", about)
    key = (
        "The thick grey line is whoever is worst off with no memory, and the dashed line is the "
        "threshold. Each round is measured against the best that was still left for the member."
    )
    show(h.p(".key")[key])
    tables.satisfaction_table(ends, threshold)


def _play_each(
    ballot: Ballot, rounds: int, k: int, options: dict[str, dict[str, Any]]
) -> dict[str, RoundsResult]:
    return {
        key: groups.play_rounds(ballot, rounds=rounds, k=k, **own) for key, own in options.items()
    }


def _chart(remembered: RoundsResult, forgotten: RoundsResult, threshold: float) -> go.Figure:
    data, people = current.dataset(), current.people()
    picked = [
        chart_safe(text.listed(list(data.labels_of(items).values()), 2), 70)
        for items in remembered.picks
    ]
    line = {"type": "scatter", "x": list(range(1, len(picked) + 1))}
    traces: list[charts.Trace] = [
        {
            **line,
            "mode": "lines+markers",
            "name": chart_safe(person.name, 14),
            "y": remembered.cumulative[:, place].tolist(),
            "text": picked,
            "line": {
                "color": charts.colour(place),
                "dash": _DASHES[place // len(charts.SYMBOLS) % len(_DASHES)],
            },
            "marker": {"symbol": charts.symbol(place), "size": 7},
            "hovertemplate": "%{y:.0%} after round %{x}<br>%{text}",
        }
        for place, person in enumerate(people)
    ]
    traces.append(
        {
            **line,
            "mode": "lines",
            "name": "No memory",
            "y": forgotten.cumulative.min(axis=1).tolist(),
            "line": {"color": charts.MUTED, "width": 5},
            "opacity": 0.6,
            "hovertemplate": "%{y:.0%} after round %{x}",
        }
    )
    labels = [trace["name"] for trace in traces]
    colours = [trace["line"]["color"] for trace in traces]
    ends = [(len(picked), trace["y"][-1]) for trace in traces]
    values = np.concatenate([[threshold], *(trace["y"] for trace in traces)])
    up = values.min() - _MARGIN, values.max() + _MARGIN
    across = 1 - 0.03 * len(picked), 1.04 * len(picked)
    height = max(320, naming.height(labels))
    return charts.figure(
        traces,
        height,
        xaxis=charts.axis("Round", dtick=1 + len(picked) // 11, range=across, zeroline=False),
        yaxis=charts.axis("Satisfaction so far", tickformat=".0%", range=up, zeroline=False),
        shapes=[charts.rule("y", threshold)],
        annotations=naming.names(labels, ends, [across[1]] * len(ends), colours, up, height),
        margin=naming.room(labels),
        showlegend=False,
    )
