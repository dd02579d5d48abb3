"""Who is in the group: picking them by search or from the map, and how alike they are."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.components.glossary import tip
from dashboard.components.tables import heat_table, member_heading
from dashboard.components.text import counted, notes, percent
from dashboard.markup import chart_safe
from dashboard.session import current
from dashboard.session.settings.shared import MAX_MEMBERS
from dashboard.session.state import control, update
from engine.data import Dataset
from engine.groups.tastes import POOL, likeness, taste_map, taste_summary, tastes
from engine.text.nouns import words

_LISTED_USERS = 1_000
_BESIDE_THE_MAP = 7


def choose(ids: Iterable[str]) -> None:
    """Make these people the group."""
    update(members=tuple(ids)[:MAX_MEMBERS], weights=())


def picker() -> None:
    """Search for members, or take a group that came with the data."""
    data, people = current.dataset(), current.people()
    query = ""
    if len(data.users) > _LISTED_USERS:
        query = st.text_input("Find users", placeholder="Part of a name or id", type="search")
    labels = {p.id: current.described(p) for p in people}
    labels |= {u: label for u, label in cached(_matches, data, query).items() if u not in labels}
    st.multiselect(
        "Members",
        list(labels),
        format_func=labels.__getitem__,
        max_selections=MAX_MEMBERS,
        select_all=False,
        placeholder="Type a name or a genre",
        width=420,
        **control("members", [person.id for person in people], choose),
    )
    if data.groups:
        st.selectbox(
            "Ready-made group",
            list(data.groups),
            format_func=lambda name: f"{name} · {counted(len(data.groups[name]), 'member')}",
            **control("ready_made", None, lambda name: choose(data.groups[name])),
        )


def _matches(data: Dataset, query: str) -> dict[str, str]:
    query = query.strip().casefold()
    users = [user for user in data.users.tolist() if query in data.handle(user).casefold()]
    found = data.people(users[:_LISTED_USERS]) if users else []
    return {person.id: f"{person.name} · {taste_summary(data, person)}" for person in found}


def who_they_are() -> None:
    """The likeness of each pair beside the map of tastes."""
    roomy = len(current.people()) <= _BESIDE_THE_MAP
    left, right = st.columns(2, gap="large") if roomy else (st.container(), st.container())
    with left:
        _pairs()
    with right:
        _map()


def _pairs() -> None:
    people = current.people()
    alike = cached(likeness, current.dataset(), people).to_numpy()
    done = words(current.dataset()).done
    rows = [
        member_heading(m, f"{m + 1}. {p.name}", f"{current.taste(p)} · {len(p.items):,} {done}")
        for m, p in enumerate(people)
    ]
    columns = [member_heading(m, str(m + 1)) for m in range(len(people))]
    texts = [["" if np.isnan(value) else percent(value) for value in row] for row in alike]
    st.subheader("How alike each pair is", help=tip("likeness"))
    st.html(f'<div class="even">{heat_table("Member", rows, columns, texts, alike)}</div>')


def _map() -> None:
    data, people = current.dataset(), current.people()
    users, members = cached(taste_map, data, people)
    ids = [person.id for person in people]
    crowd = {
        "type": "scatter",
        "mode": "markers",
        "x": users["x"].round(3).tolist(),
        "y": users["y"].round(3).tolist(),
        "hovertext": cached(_hover_texts, data),
        "hoverinfo": "text",
        "marker": {"color": charts.MUTED, "opacity": 0.4, "size": 7},
    }
    group = {
        "type": "scatter",
        "mode": "markers+text",
        "x": members[:, 0].tolist(),
        "y": members[:, 1].tolist(),
        "text": [str(m + 1) for m in range(len(ids))],
        "textfont": {"color": "#0b1016", "size": 12, "weight": 600},
        "cliponaxis": False,
        "hovertext": [chart_safe(current.described(person)) for person in people],
        "hoverinfo": "text",
        "marker": {"color": [charts.colour(m) for m in range(len(ids))], "size": 20},
    }
    bare = partial(charts.axis, showticklabels=False, showgrid=False, zeroline=False)
    chart = charts.figure(
        [crowd, group],
        height=380,
        showlegend=False,
        xaxis=bare("Main difference in taste"),
        yaxis=bare("Second difference"),
    )
    key = f"taste_map_{hash(people)}"  # a new key forgets the click that changed the group

    def toggle() -> None:
        for point in st.session_state[key].selection.points[-1:]:
            user = (users.index, ids)[point["curve_number"]][point["point_index"]]
            choose([i for i in ids if i != user] if user in ids else [*ids, user])

    st.subheader("Map of tastes", help="People with similar tastes lie close together.")
    about = "A map of all users by taste, with the members marked"
    charts.show(chart, key, about, on_select=toggle, selection_mode="points")
    sampled = f" The map and drawn groups use a sample of {POOL:,} users." * (len(users) == POOL)
    notes([f"Click a person to add or remove them.{sampled}"])


def _hover_texts(data: Dataset) -> list[str]:
    users = data.users[tastes(data).rows]
    return [chart_safe(f"{p.name} · {taste_summary(data, p)}") for p in data.people(users)]
