"""The data set on show: its size, its shape, and what it cannot support."""

import htpy as h
import streamlit as st
from markupsafe import Markup

from dashboard import data_summary
from dashboard.cache import cached
from dashboard.components.controls import DRAWN
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import counted, figures, finding, notes, term
from dashboard.markup import render, show
from dashboard.session import current
from dashboard.session.state import link_params, settings
from dashboard.views.data.parts import bullets, column_chart
from engine.data import SAMPLES, Dataset
from engine.data.profile import Profile, profile
from engine.text.nouns import words

_PERIOD_FORMATS = {
    "hour": "%d %b %H:00",
    "day": "%d %b %Y",
    "week": "%d %b %Y",
    "month": "%b %Y",
    "quarter": "%b %Y",
    "year": "%Y",
}


def show_profile() -> None:
    """The finding, the figures, the charts and the gaps."""
    data = current.dataset()
    found = cached(profile, data)
    finding(*data_summary.headline(data, found), context=data_summary.without_entries(data))
    show(cached(_body, data))
    if data.groups:
        _own_groups(data)
    if sample := SAMPLES.get(settings().data):
        notes([sample.summary])


def _body(data: Dataset) -> Markup:
    found = cached(profile, data)
    charts = [_distribution(data, found), _tail(data, found), _activity(data, found)]
    gaps = data_summary.unsupported(data, found)
    cards = [h.li[h.b[feature], h.p[why]] for feature, why in gaps.items()]
    return render(
        h.div(".profile")[
            _figures(data, found),
            h.div(".panels")[charts],
            [h.h3["What this data cannot support"], h.ul(".voices")[cards]]
            if cards
            else h.p["✓ This data supports group lists, the Timeline and tests on hidden ratings."],
            [h.h3["How it was read"], bullets(data.notes)] if data.notes else None,
        ]
    )


def _figures(data: Dataset, found: Profile) -> h.Element:
    typical = "The median: half have more, and half fewer."
    shown = [
        (
            term(GLOSSARY["sparsity"].label, tip("sparsity")),
            data_summary.fine_percent(found.sparsity),
        ),
        (
            term(f"{data.noun.capitalize()}s for a typical person", typical),
            f"{found.median_per_user:,g}",
        ),
        (term(f"People for a typical {data.noun}", typical), f"{found.median_per_item:,g}"),
    ]
    if data.kind == "ratings":
        liked = f"A rating of {data.scale.liked:.3g} or more counts as liking."
        shown.append((term("Scale", liked), str(data.scale)))
    return figures(shown)


def _distribution(data: Dataset, found: Profile) -> h.Element:
    records = words(data).records.capitalize()
    title, x, y = {
        "ratings": ("How people rate", "Rating", "Ratings"),
        "plays": (
            "How often people come back",
            f"{records} of one {data.noun} by one person",
            "Entries",
        ),
        "picks": ("How much people pick", f"{records} by one person", "People"),
    }[data.kind]
    counts = found.distribution
    return h.section[h.h3[title], column_chart(counts.index.tolist(), counts.tolist(), x, y)]


def _tail(data: Dataset, found: Profile) -> h.Element:
    meaning = f"Usually a few {data.noun}s get most of the attention, and most get very little."
    parts = len(found.by_popularity)
    x = f"{data.noun.capitalize()}s in {parts} equal parts, the most popular first"
    if parts == found.items:
        x = f"{data.noun.capitalize()}s, the most popular first"
    labels, y = [str(n + 1) for n in range(parts)], data_summary.entries(data).capitalize()
    chart = column_chart(labels, found.by_popularity, x, y)
    return h.section[h.h3[term("The long tail", meaning)], chart]


def _activity(data: Dataset, found: Profile) -> h.Element | None:
    if len(found.activity) < 2:
        return None
    labels = found.activity.index.strftime(_PERIOD_FORMATS[found.period]).tolist()
    x, y = f"A column for each {found.period}", data_summary.entries(data).capitalize()
    return h.section[
        h.h3["Activity over time"], column_chart(labels, found.activity.tolist(), x, y)
    ]


def _own_groups(data: Dataset) -> None:
    heading = counted(len(data.groups), "group")
    if data.choices:
        heading += f", with {counted(sum(map(len, data.choices.values())), 'past choice')}"
    st.subheader(heading)
    with st.container(horizontal=True, vertical_alignment="center"):
        group = st.selectbox(
            "One of the data's groups",
            list(data.groups),
            format_func=lambda id_: (
                f"{data.group_label(id_)} · {counted(len(data.groups[id_]), 'member')}"
            ),
            label_visibility="collapsed",
            width=300,
        )
        st.page_link(
            "app_pages/group.py",
            label="See what it should pick",
            icon=":material/groups:",
            query_params=link_params(**DRAWN | {"group": group}),
        )
