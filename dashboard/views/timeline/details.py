"""What a click in the player opens: one item, or one community."""

from html import escape
from itertools import groupby

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.components.glossary import tip
from dashboard.components.text import counted, percent
from dashboard.markup import chart_safe, markdown_safe
from dashboard.views.timeline.parts import end_of, table, tag
from dashboard.views.timeline.view import View
from engine.network import Timeline, community_correlations, neighbours

_MOST_LISTED, _MOST_COMPARED = 300, 14


def details(timeline: Timeline, view: View) -> None:
    """Nothing until something is selected."""
    if not view.item and view.community is None:
        return
    with st.container(border=True, key="timeline_details"):
        if view.community is None:
            _item(timeline, view.step, int(timeline.data.positions([view.item])[0]))
        else:
            _community(timeline, view.step, view.community)


def _item(timeline: Timeline, step: int, item: int) -> None:
    data, snapshot = timeline.data, timeline[step]
    st.subheader(markdown_safe(data.labels[item]), anchor=False)
    left, right = st.columns([3, 4], gap="medium")
    with left:
        if shares := snapshot.memberships(item):
            st.markdown("**Memberships**", help=tip("membership"))
            rows = [(tag(timeline, c), percent(share)) for c, share in shares.items()]
            st.html(table("Memberships", ["Community", "Share"], rows))
        if not timeline.static:
            st.markdown("**Its community over time**")
            st.html(table("History", ["Snapshots", "Community"], _stays(timeline, item)))
    with right:
        near = cached(neighbours, data, snapshot, item)
        if near.empty:
            st.caption(f"It has no link in this snapshot ({snapshot.label}).")
            return
        st.markdown(f"**Its neighbours** · {snapshot.label}", help=tip("neighbours"))
        columns = near[["label", "distance", "correlation", "community"]]
        cells = [
            (escape(label), str(distance), f"{correlation:.2f}", tag(timeline, community))
            for label, distance, correlation, community in columns.itertuples(index=False)
        ]
        headings = [data.noun.capitalize(), "Links away", "Correlation", "Community"]
        st.html(table("Neighbours", headings, cells))


def _stays(timeline: Timeline, item: int) -> list[tuple[str, str]]:
    """A row for each unbroken stay in one community."""
    rows = []
    for community, stay in groupby(enumerate(timeline.history(item)), key=lambda pair: pair[1]):
        ends = [end_of(timeline[step]) for step, _ in stay]
        rows.append((" to ".join(dict.fromkeys([ends[0], ends[-1]])), tag(timeline, community)))
    return rows


def _community(timeline: Timeline, step: int, community: int) -> None:
    data, snapshot = timeline.data, timeline[step]
    st.subheader(markdown_safe(timeline.names[community]), anchor=False)
    if community not in snapshot.sizes:
        life = [other.label for other in timeline if community in other.sizes]
        st.caption(
            f"It is not in this snapshot. It first shows in {life[0]}, and last in {life[-1]}."
        )
        return
    members = snapshot.members(community)
    listed = members[:_MOST_LISTED]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        part = f", the top {len(listed)} listed" if len(listed) < len(members) else ""
        size = markdown_safe(counted(len(members), data.noun))
        st.markdown(f"**{size}**{part} · {snapshot.label}")
        labels, people = (
            data.labels[listed],
            snapshot.popularity[snapshot.items.searchsorted(listed)],
        )
        rows = [
            (escape(label), f"{number:,}") for label, number in zip(labels, people, strict=True)
        ]
        st.html(table("Its items", [data.noun.capitalize(), "People"], rows))
    with right:
        st.markdown("**How its most popular go together**", help=tip("correlation"))
        _heat_map(cached(community_correlations, data, snapshot, community, _MOST_COMPARED))


def _heat_map(pairs: pd.DataFrame) -> None:
    """Without the diagonal, whose ones would wash out the rest."""
    places, names = list(range(len(pairs))), [chart_safe(label) for label in pairs.index]
    diagonal, values = np.eye(len(pairs), dtype=bool), pairs.to_numpy().round(2)
    reach = np.ceil(10 * np.abs(values[~diagonal]).max(initial=0.1)) / 10
    heat = {
        "type": "heatmap",
        "z": np.where(diagonal, np.nan, values),
        "text": [[f"{row}<br>{column}" for column in names] for row in names],
        "hovertemplate": "%{text}<br><b>%{z:.2f}</b><extra></extra>",
        **{"zmin": -reach, "zmax": reach, "colorscale": charts.DIVERGING},
        **{"hoverongaps": False, "xgap": 2, "ygap": 2},
        "colorbar": {"thickness": 10, "tickvals": [-reach, 0, reach], "outlinewidth": 0},
    }
    titles = [f"{chart_safe(label, 20)}  {n}" for n, label in enumerate(pairs.index, 1)]
    plain = {"tickvals": places, "showgrid": False, "zeroline": False, "tickfont": {"size": 12}}
    figure = charts.figure(
        [heat],
        height=90 + 21 * len(pairs),
        xaxis=charts.axis(ticktext=[place + 1 for place in places], tickangle=0) | plain,
        yaxis=charts.axis(ticktext=titles, autorange="reversed") | plain,
        margin={"l": 8, "r": 8, "t": 0, "b": 8},
    )
    charts.show(figure, "correlations", "The correlation of each pair of the community's items.")
