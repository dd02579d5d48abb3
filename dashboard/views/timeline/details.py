"""What a click in the player opens: one item, or one community."""

from collections import Counter
from itertools import groupby

import htpy as h
import numpy as np
import pandas as pd
import streamlit as st

from dashboard.components import charts
from dashboard.components.glossary import tip
from dashboard.components.text import counted, percent, shortened, term
from dashboard.markup import chart_safe, markdown_safe, show
from dashboard.session import store
from dashboard.session.state import control
from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.parts import end_of, heading, table, tag, title
from dashboard.views.timeline.view import Shown, scanned
from engine import InputError
from engine.network.neighbours import community_correlations, neighbours
from engine.text.timeline import excess

_MOST_LISTED, _MOST_COMPARED = 300, 14
_LONGEST_NAME = 80


def details(shown: Shown) -> None:
    """Nothing until something is selected."""
    view = shown.view
    if not view.item and view.community is None:
        return
    with st.container(border=True, key="timeline_details"):
        if view.community is None:
            _item(shown, view.item)
        else:
            _community(shown, view.community)


def _item(shown: Shown, item: str) -> None:
    data, snapshot = shown.timeline.data, shown.snapshot
    st.subheader(markdown_safe(shortened(data.labels_of([item])[item])), anchor=False)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if shares := snapshot.memberships(item):
            rows = [(tag(shown, community), percent(share)) for community, share in shares.items()]
            memberships = table("Memberships", ["Community", "Share"], rows)
            show(heading(term("Memberships", tip("membership"))), memberships)
        if not shown.timeline.static:
            stays = table("History", ["Snapshots", "Community"], _stays(shown, item))
            show(heading("Its community over time"), stays)
    with right:
        near = scanned(_neighbours, shown.drawing, shown.view.step, item)
        if near.empty:
            st.caption(f"It has no link in this snapshot ({snapshot.label}).")
            return
        cells = [
            (
                title(shown, other),
                excess(people, expected) if distance == 1 else f"{distance} links away",
                f"{correlation:.2f}",
                tag(shown, community),
            )
            for other, distance, correlation, community, people, expected in near.itertuples()
        ]
        both = "likes both" if shown.timeline.options.rule == "taste" else "chose both together"
        headings = [
            data.noun.capitalize(),
            term(f"Who {both}", tip("evidence")),
            term("Correlation", tip("correlation")),
            "Community",
        ]
        above = heading(term("Its neighbours", tip("neighbours")), snapshot.label)
        show(above, table("Neighbours", headings, cells))


def _neighbours(drawing: Drawing, step: int, item: str) -> pd.DataFrame:
    return neighbours(drawing.timeline[step], item)


def _stays(shown: Shown, item: str) -> list[tuple[str, h.Node]]:
    """A row for each unbroken stay in one community."""
    timeline, rows = shown.timeline, list[tuple[str, h.Node]]()
    for community, stay in groupby(enumerate(timeline.history(item)), key=lambda pair: pair[1]):
        ends = [end_of(timeline[step]) for step, _ in stay]
        rows.append((" to ".join(dict.fromkeys([ends[0], ends[-1]])), tag(shown, community)))
    return rows


def _community(shown: Shown, community: int) -> None:
    data, snapshot = shown.timeline.data, shown.snapshot
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(markdown_safe(shown.names[community]), anchor=False)
        _rename(shown, community)
    if community not in snapshot.sizes:
        _whereabouts(shown, community)
        return
    members = snapshot.members(community)
    listed = members[:_MOST_LISTED]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        facts: list[h.Node] = [snapshot.label]
        if len(listed) < len(members):
            facts.append(f", the top {len(listed)} listed")
        if shown.reliability:
            firmness = shown.reliability.firmness[shown.view.step][community]
            facts += [" · ", term(f"{percent(firmness)} firm", tip("firmness"))]
        people = snapshot.popularity[snapshot.items.get_indexer(listed)]
        rows = [(title(shown, item), f"{n:,}") for item, n in zip(listed, people, strict=True)]
        items = table("Its items", [data.noun.capitalize(), "People"], rows)
        show(heading(counted(len(members), data.noun), facts), items)
    with right:
        show(heading(term("How its most popular go together", tip("correlation"))))
        pairs = scanned(_correlations, shown.drawing, shown.view.step, community)
        _heat_map(pairs, list(data.labels_of(pairs.index).values()))


def _correlations(drawing: Drawing, step: int, community: int) -> pd.DataFrame:
    return community_correlations(drawing.timeline[step], community, _MOST_COMPARED)


def _rename(shown: Shown, community: int) -> None:
    given = shown.timeline.names[community]

    def keep(typed: str) -> None:
        name = " ".join(typed.split())
        try:
            if any(name == other for c, other in shown.names.items() if c != community):
                raise InputError(f"Another community is already called “{name}”.")
            store.own_workspace().name_community(store.data_key(), given, name)
        except InputError as refusal:
            st.toast(markdown_safe(str(refusal)), icon=":material/info:")

    with st.popover("Rename", icon=":material/edit:"):
        st.text_input(
            "Your name for it",
            max_chars=_LONGEST_NAME,
            placeholder=given,
            help="It is kept in your workspace. Leave it empty to go back to the given name.",
            **control(f"name_of_{community}", shown.renamed.get(community, ""), keep),
        )


def _whereabouts(shown: Shown, community: int) -> None:
    """For a community that has ended or is yet to begin: where its items are in this snapshot."""
    timeline, snapshot = shown.timeline, shown.snapshot
    life = [step for step, other in enumerate(timeline) if community in other.sizes]
    ended = life[-1] < shown.view.step
    nearest = timeline[life[-1] if ended else life[0]]
    members = nearest.member_positions(community)
    homes = Counter(snapshot.community_at_positions(members).tolist())
    rows = [(tag(shown, home), f"{count:,}") for home, count in homes.most_common()]
    its = f"its {counted(len(members), timeline.data.noun)}"
    words = f"Where {its} went" if ended else f"Where {its} come from"
    when = f"it {'last' if ended else 'first'} shows in {nearest.label}"
    headings = [f"In {snapshot.label}", f"{timeline.data.noun.capitalize()}s"]
    show(heading(words, when), table(words, headings, rows))


def _heat_map(pairs: pd.DataFrame, labels: list[str]) -> None:
    """Without the diagonal, whose ones would wash out the rest."""
    places, names = list(range(len(pairs))), [chart_safe(label) for label in labels]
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
    titles = [f"{chart_safe(label, 20)}  {n}" for n, label in enumerate(labels, 1)]
    plain = {"tickvals": places, "showgrid": False, "zeroline": False, "tickfont": {"size": 12}}
    figure = charts.figure(
        [heat],
        height=90 + 21 * len(pairs),
        xaxis=charts.axis(ticktext=[place + 1 for place in places], tickangle=0) | plain,
        yaxis=charts.axis(ticktext=titles, autorange="reversed") | plain,
        margin={"l": 8, "r": 8, "t": 0, "b": 8},
    )
    charts.show(figure, "correlations", "The correlation of each pair of the community's items.")
