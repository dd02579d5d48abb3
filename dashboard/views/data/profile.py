"""The data set on show: its size, its shape, and what it cannot support."""

from html import escape

import streamlit as st

from dashboard import data_summary
from dashboard.cache import cached
from dashboard.components import charts
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import counted, finding, notes
from dashboard.markup import chart_safe, markdown_safe
from dashboard.session import current
from dashboard.session.state import link_params, settings
from engine.data import SAMPLES, Dataset
from engine.data.profile import Profile, profile

_HEIGHT = 280


def show_profile() -> None:
    """The finding, the figures, the charts and the gaps."""
    data = current.dataset()
    found = cached(profile, data)
    finding(*data_summary.headline(data, found))
    _figures(data, found)
    drawn = [_distribution, _tail, *[_activity] * (len(found.activity) > 1)]
    for column, draw in zip(st.columns(len(drawn), gap="medium"), drawn, strict=True):
        with column:
            draw(data, found)
    if data.groups:
        _ready_made(data)
    _gaps(data_summary.unsupported(data, found))
    if data.notes:
        st.subheader("How it was read")
        bullets(data.notes)
    if sample := SAMPLES.get(settings().data):
        notes([sample.summary])


def bullets(sentences: tuple[str, ...]) -> None:
    """A short list of sentences that may hold users' text."""
    st.markdown("\n".join(f"- {markdown_safe(sentence)}" for sentence in sentences))


def _figures(data: Dataset, found: Profile) -> None:
    figures = {
        GLOSSARY["sparsity"].label: (data_summary.fine_percent(found.sparsity), tip("sparsity")),
        f"Median {data.noun}s per user": (
            f"{found.median_per_user:,g}",
            "Half of the users have more, and half fewer.",
        ),
        f"Median users per {data.noun}": (
            f"{found.median_per_item:,g}",
            f"Half of the {data.noun}s have more, and half fewer.",
        ),
    }
    if data.kind == "ratings":
        liked = f"A rating of {data.scale.liked:.3g} or more counts as liking."
        figures["Scale"] = str(data.scale), liked
    with st.container(horizontal=True, gap="medium"):
        for label, (value, meaning) in figures.items():
            st.metric(markdown_safe(label), value, help=markdown_safe(meaning), width="content")


def _distribution(data: Dataset, found: Profile) -> None:
    title, x, y = {
        "ratings": ("How people rate", "Rating", "Ratings"),
        "plays": ("How often people come back", f"Count for one user and {data.noun}", "Entries"),
        "picks": ("How much people pick", "Picks", "Users"),
    }[data.kind]
    st.subheader(title)
    chart = charts.figure(
        [_bars(found.distribution.index.tolist(), found.distribution.tolist())],
        _HEIGHT,
        xaxis=charts.axis(chart_safe(x), type="category"),
        yaxis=_count_axis(y, found.distribution.max()),
    )
    charts.show(chart, "distribution", f"{y} by {x.lower()}")


def _tail(data: Dataset, found: Profile) -> None:
    tail, entries = found.tail, data_summary.entries(data)
    meaning = f"A few {data.noun}s get most of the attention, and most get very little."
    st.subheader("The long tail", help=markdown_safe(meaning))
    line = {
        "type": "scatter",
        "mode": "lines" if len(tail) > 1 else "markers",
        "x": tail["rank"].tolist(),
        "y": tail["entries"].tolist(),
        "text": [chart_safe(label, 50) for label in tail["item"]],
        "hovertemplate": f"%{{x:,}}. %{{text}}<br>%{{y:,}} {entries}<extra></extra>",
        "fill": "tozeroy",
        "fillcolor": charts.colour(0, 0.25),
        "line": {"color": charts.ACCENT},
    }
    half = charts.rule("x", found.head, f" ← half of the {entries}")
    half["label"] |= {"xanchor": "left", "yanchor": "top"}
    chart = charts.figure(
        [line],
        _HEIGHT,
        xaxis=_count_axis(chart_safe(f"{data.noun.capitalize()}s, most popular first"), len(tail)),
        yaxis=_count_axis("Users", tail["entries"].max()),
        shapes=[half] * (len(tail) > 1),
        hovermode="x",
    )
    charts.show(chart, "tail", "The number of users of each item, most popular first")


def _activity(data: Dataset, found: Profile) -> None:
    st.subheader("Activity over time")
    activity, entries = found.activity, data_summary.entries(data).capitalize()
    chart = charts.figure(
        [_bars([start.isoformat() for start in activity.index], activity.tolist())],
        _HEIGHT,
        xaxis=charts.axis(found.period.capitalize(), type="date"),
        yaxis=_count_axis(entries, activity.max()),
        bargap=0.1,
    )
    charts.show(chart, "activity", f"{entries} in each {found.period}")


def _bars(x: list[str], y: list[int]) -> charts.Trace:
    hover = "%{x}: %{y:,}<extra></extra>"
    return {
        "type": "bar",
        "x": x,
        "y": y,
        "marker": {"color": charts.ACCENT},
        "hovertemplate": hover,
    }


def _count_axis(title: str, most: int) -> dict[str, object]:
    """Small counts get whole ticks."""
    return charts.axis(title, **({"dtick": 1} if most < 6 else {}))


def _ready_made(data: Dataset) -> None:
    st.subheader(counted(len(data.groups), "ready-made group"))
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox(
            "Ready-made group",
            list(data.groups),
            format_func=lambda name: f"{name} · {counted(len(data.groups[name]), 'member')}",
            label_visibility="collapsed",
            width=300,
        )
        st.page_link(
            "app_pages/group.py",
            label="See what it should pick",
            icon=":material/groups:",
            query_params=link_params(members=data.groups[name], weights=(), party=""),
        )


def _gaps(unsupported: dict[str, str]) -> None:
    if not unsupported:
        st.markdown(":material/check_circle: This data supports every feature.")
        return
    st.subheader("What this data cannot support")
    cards = (
        f"<li><b>{feature}</b><p>{escape(why)}</p></li>" for feature, why in unsupported.items()
    )
    st.html(f'<ul class="voices">{"".join(cards)}</ul>')
