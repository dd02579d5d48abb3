"""The same group over many rounds, with and without a strategy that remembers."""

from html import escape

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts, text
from dashboard.jobs import progress_bar
from dashboard.markup import chart_safe
from dashboard.session import current
from dashboard.session.settings.compare import MAX_PICKS, MAX_ROUNDS
from dashboard.session.state import bind, settings
from dashboard.views.compare import choosing, naming, tables
from dashboard.views.compare.choosing import USUAL
from engine import groups
from engine.groups import STRATEGIES, metrics
from engine.groups import RoundsResult as Season

_DASHES = ("solid", "dash", "dot", "dashdot")


def draw() -> None:
    """Controls, the finding, a chart without memory and one with, and how every strategy ends."""
    now, ballot = settings(), current.ballot()
    remembering = [method.key for method in STRATEGIES.methods() if "past" in method.arguments]
    chosen = now.round_strategy if now.round_strategy in remembering else remembering[0]
    with progress_bar():
        seasons = {
            key: cached(groups.play_rounds, ballot, rounds=now.rounds, k=now.round_picks, **own)
            for key, own in choosing.options([USUAL, *remembering]).items()
        }
    ends = {key: season.cumulative[-1] for key, season in seasons.items()}

    menu, length, picks = st.columns([3, 2, 2], gap="medium")
    menu.selectbox(
        "Strategy that remembers",
        remembering,
        format_func=choosing.labels().__getitem__,
        help=choosing.summary(chosen),
        **bind("round_strategy", among=remembering),
    )
    length.slider("Rounds", 2, MAX_ROUNDS, help="Nothing is picked twice.", **bind("rounds"))
    picks.slider(f"{ballot.data.noun.capitalize()}s a round", 1, MAX_PICKS, **bind("round_picks"))

    worst = [metrics.percentages(ends[key], now.threshold).min() for key in (USUAL, chosen)]
    before, after = (text.percent(ends[key].mean()) for key in (USUAL, chosen))
    change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
    st.html(
        f"<p class='aside'>After {text.counted(len(seasons[USUAL].picks), 'round')}, the "
        f"worst-off member averages <b>{worst[0]}%</b> without memory and "
        f"<b>{worst[1]}%</b> with it. The group's mean {change}.</p>"
    )
    both = np.r_[seasons[USUAL].cumulative, seasons[chosen].cumulative]
    span = min(both.min(), now.threshold) - 0.04, max(both.max(), now.threshold) + 0.04
    sides = zip(st.columns(2), (USUAL, chosen), ("Without memory", "With memory"), strict=True)
    for column, key, side in sides:
        with column:
            title = f"{side}: {escape(choosing.short_label(key))}"
            alt = f"Each member's satisfaction so far, round by round. {title}"
            charts.show(_chart(seasons[key], title, span), f"rounds_{side}", alt)
    rows = [tables.strategy_heading(key) for key in ends]
    tables.grid("Over all rounds", rows, np.array(list(ends.values())), now.threshold)
    st.caption(
        f"The dashed line is the threshold of {text.percent(now.threshold)}, and ▼ is under it. "
        f"Each round is measured against the member's best {ballot.data.noun} that was left."
    )


def _chart(season: Season, title: str, span: tuple[float, float]) -> go.Figure:
    data, people = current.dataset(), current.people()
    picked = [
        chart_safe(text.listed(list(data.labels[data.positions(items)]), 2), 70)
        for items in season.picks
    ]
    labels = [chart_safe(person.name, 14) for person in people]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": labels[place],
            "x": list(range(1, len(picked) + 1)),
            "y": values.tolist(),
            "text": picked,
            "line": {
                "color": charts.colour(place),
                "dash": _DASHES[place // len(charts.SYMBOLS) % len(_DASHES)],
            },
            "marker": {"symbol": charts.symbol(place), "size": 7},
            "hovertemplate": "%{y:.0%} after round %{x}<br>%{text}",
        }
        for place, values in enumerate(season.cumulative.T)
    ]
    height = max(290, naming.height(labels))
    across = 1 - 0.04 * len(picked), 1.06 * len(picked)
    ends = [(len(picked), value) for value in season.cumulative[-1].tolist()]
    colours = list(map(charts.colour, range(len(people))))
    return charts.figure(
        traces,
        height,
        title={"text": title, "font": {"size": 15}, "x": 0},
        xaxis=charts.axis("Round", dtick=1 + len(picked) // 11, range=across, zeroline=False),
        yaxis=charts.axis("Satisfaction so far", tickformat=".0%", range=span),
        shapes=[charts.rule("y", settings().threshold)],
        annotations=naming.names(labels, ends, [across[1]] * len(ends), colours, span, height),
        margin=naming.room(labels),
        showlegend=False,
    )
