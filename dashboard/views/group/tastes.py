"""Who the members are: how alike each pair is, and where they lie among all users."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.components.glossary import tip
from dashboard.components.tables import cell, member_label, row, table
from dashboard.components.text import notes, percent, shortened
from dashboard.markup import chart_safe, show
from dashboard.session import current, names
from dashboard.views.group.members import choose
from engine.data import Dataset
from engine.groups import cohesiveness
from engine.groups.tastes import POOL, likeness, taste_map, taste_summary, tastes
from engine.text.nouns import words

_MEMBERS_BESIDE_THE_MAP = 7
_MARKER_PIXELS = 20
_MARKER_REACH = 0.06
"""As a share of the map's extent: a member's marker and a dot's width more, on a phone."""


def who_they_are() -> None:
    """The likeness of each pair beside the map of tastes."""
    roomy = len(current.people()) <= _MEMBERS_BESIDE_THE_MAP
    left, right = st.columns(2, gap="large") if roomy else (st.container(), st.container())
    with left:
        _pairs()
    with right:
        _map()


def _pairs() -> None:
    data, people = current.dataset(), current.people()
    alike = cached(likeness, data, people).to_numpy()
    rows = []
    for seat, person in enumerate(people):
        history = f"{len(person.ratings):,} {words(data).done}"
        about = " · ".join(filter(None, [current.identity(person), current.taste(person), history]))
        cells = [cell("" if np.isnan(value) else percent(value), value) for value in alike[seat]]
        rows.append(row(member_label(seat, f"{seat + 1}. {shortened(person.name)}", about), cells))
    columns = [member_label(seat, str(seat + 1)) for seat in range(len(people))]
    st.subheader("How alike each pair is", anchor=False)
    show(table("Member", columns, rows, kind="even"))
    if (mean := cached(cohesiveness, data, people)) is not None:
        notes([tip("likeness"), f"The mean of the pairs, {percent(mean)}, is the cohesiveness."])


def _map() -> None:
    data, people = current.dataset(), current.people()
    users, members = cached(taste_map, data, people)
    crowd = users[["x", "y"]].to_numpy().round(3)
    ids = [person.id for person in people]
    # Where markers overlap, Plotly gives the click to the smaller. So those under a member's
    # marker go in a trace that takes no clicks.
    reach = _MARKER_REACH * np.ptp(np.r_[crowd, members], axis=0)
    covered = (np.abs(crowd[:, None] - members) <= reach).all(axis=2).any(axis=1)
    texts = np.array(cached(_hover_texts, data, current.invents_names()), dtype=object)

    def dots(points: np.ndarray) -> charts.Trace:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": points[:, 0].tolist(),
            "y": points[:, 1].tolist(),
            "hoverinfo": "text",
            "marker": {"color": charts.MUTED, "opacity": 0.4, "size": 7},
        }

    group = dots(members) | {
        "mode": "markers+text",
        "text": [str(seat + 1) for seat in range(len(ids))],
        "textfont": {"color": "#0b1016", "size": 12, "weight": 600},
        "cliponaxis": False,
        "hovertext": [chart_safe(current.described(person), 80) for person in people],
        "marker": {"color": [charts.colour(s) for s in range(len(ids))], "size": _MARKER_PIXELS},
    }
    traces = [
        dots(crowd[~covered]) | {"hovertext": texts[~covered].tolist()},
        dots(crowd[covered]) | {"hoverinfo": "skip"},
        group,
    ]
    ids_by_trace = users.index[~covered], users.index[covered], ids
    bare = partial(charts.axis, showticklabels=False, showgrid=False, zeroline=False)
    chart = charts.figure(
        traces,
        height=380,
        showlegend=False,
        xaxis=bare("Main difference in taste"),
        yaxis=bare("Second difference"),
    )
    key = f"taste_map_{hash(people)}"  # a new key forgets the click that changed the group
    seated = [person.id for person in current.seated()]

    def toggle() -> None:
        for point in st.session_state[key].selection.points[-1:]:
            user = ids_by_trace[point["curve_number"]][point["point_index"]]
            choose([i for i in seated if i != user] if user in seated else [*seated, user])

    st.subheader("Map of tastes", anchor=False)
    about = "A map of all users by taste, with the members marked"
    charts.show(chart, key, about, on_select=toggle, selection_mode="points")
    small_print = [
        "A rough sketch: people with similar tastes tend to lie close together. Click one to add "
        "or remove them."
    ]
    if len(users) == POOL:
        small_print.append(f"The map and drawn groups use a sample of {POOL:,} users.")
    notes(small_print)


def _hover_texts(data: Dataset, invent: bool) -> list[str]:
    texts = []
    for person in data.people(data.users[tastes(data).rows]):
        made_up = names.made_up(data, person.id) if invent else ""
        parts = made_up, person.name, taste_summary(data, person)
        texts.append(chart_safe(" · ".join(filter(None, parts)), 80))
    return texts
