"""Change anyone's rating, see what moved, and take it back."""

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import counted, listed, shortened
from dashboard.jobs import queued
from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.state import control
from dashboard.session.store import action
from engine.data import Dataset, Person
from engine.groups import Recommendation
from engine.guests import STARS, Titles, convert, telling_items
from engine.workspace.records import Edit

_LISTED = 200
_UNDONE = "_undone_what_ifs"


def what_if_panel(result: Recommendation) -> None:
    """The controls beside their effect."""
    left, right = st.columns(2, gap="large")
    with left:
        _editor(result)
    with right:
        _effect(result)


def _editor(result: Recommendation) -> None:
    data = result.ballot.data
    people = {person.id: person for person in result.ballot.people}
    st.subheader("What if someone had rated differently?")
    with st.container(horizontal=True):
        who = st.selectbox("Who", list(people), format_func=lambda key: people[key].name)
        query = st.text_input(
            f"Find any {markdown_safe(data.noun)}", type="search", placeholder="Or choose below"
        )
    person = people[who]
    items = queued(Titles, data).search(query) if query.strip() else _suggested(data, who)
    if not items:
        st.caption("Nothing matches. Search for another title.")
        return
    labels = data.labels_of(items)
    item = st.selectbox(
        markdown_safe(data.noun.capitalize()), items, format_func=labels.__getitem__
    )
    now = _rating(data, person, item)
    options = _options(data, now)
    change = action(lambda label: _edit(who, item, options[label]))
    st.segmented_control(
        "Rating" if data.kind == "ratings" else "Verdict",
        list(options),
        required=True,
        help="The whole page follows at once. The data itself never changes.",
        **control(f"what_if_{who}_{item}", _label(data, now), change),
    )


def _options(data: Dataset, now: float | None) -> dict[str, float | None]:
    """Ratings by label. Those that derive from plays or picks mean little as numbers."""
    stars = range(1, 6) if data.kind == "ratings" else (1, 5)
    ratings = {convert(star, STARS, data.scale) for star in stars} | {now}
    rising = sorted(rating for rating in ratings if rating is not None)
    return {_label(data, rating): rating for rating in (None, *rising)}


def _label(data: Dataset, rating: float | None) -> str:
    if rating is None:
        return "Unrated" if data.kind == "ratings" else "No sign"
    if data.kind == "ratings":
        return f"{rating:.3g}"
    return "Likes it" if rating > data.scale.low else "Dislikes it"


def _suggested(data: Dataset, member: str) -> list[str]:
    """Their own items before any what-if, favourites first, so that the menu keeps still."""
    (person,) = members.resolve(data, [member], what_ifs=False)
    if not len(person.item_positions):
        return cached(telling_items, data)[:_LISTED]
    order = np.lexsort((-data.item_counts[person.item_positions], -person.ratings))
    return data.items[person.item_positions[order[:_LISTED]]].tolist()


def _rating(data: Dataset, person: Person, item: str) -> float | None:
    found = person.ratings[person.item_positions == data.positions([item])[0]]
    return round(float(found[0]), 5) if len(found) else None


def _edit(member: str, item: str, rating: float | None) -> None:
    store.own_workspace().add_edit(store.data_key(), member, item, rating)
    st.session_state.pop(_UNDONE, None)


def _undo(edit: Edit) -> None:
    store.own_workspace().undo_edit(edit.number)
    st.session_state.setdefault(_UNDONE, []).append(edit)


def _effect(result: Recommendation) -> None:
    data = result.ballot.data
    st.subheader("What moved")
    edits = members.edits(data, result.ballot.people)
    # An undone row keeps its place, or a second tap would undo the one that moved up into it.
    undone = [
        edit
        for edit in st.session_state.get(_UNDONE, ())
        if edit.person in result.members and edit.item in data.items
    ]
    if not edits:
        st.caption("Nothing yet. Change a rating to see what it does to the list.")
        return
    real = {person.id: person for person in current.seated(what_ifs=False)}
    for edit in sorted({*edits, *undone}, reverse=True):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(markdown_safe(described(data, real[edit.person], edit)))
            st.button(
                "Undo" if edit in edits else "Undone",
                icon=":material/undo:",
                key=f"undo_{hash(edit)}",
                disabled=edit not in edits,
                on_click=action(_undo, edit),
            )
    with store.refusals():
        before = current.recommendation(what_ifs=False)
        st.markdown("\n".join(f"- {markdown_safe(line)}" for line in moves(before, result)))


def described(data: Dataset, person: Person, edit: Edit) -> str:
    """'Ana on Heat (1995): from “5” to “2”.'"""
    label, was = data.labels[data.positions([edit.item])[0]], _rating(data, person, edit.item)
    new, old = (_label(data, rating).lower() for rating in (edit.rating, was))
    return f"{person.name} on {shortened(label)}: from “{old}” to “{new}”."


def moves(before: Recommendation, after: Recommendation) -> list[str]:
    """How the list and the members' satisfaction differ, in sentences."""
    labels = after.ballot.data.labels_of({*before.items, *after.items})
    labels = {item: shortened(label) for item, label in labels.items()}
    old, new = ({item: rank for rank, item in enumerate(r.items, 1)} for r in (before, after))
    lines = []
    if entered := [f"{labels[item]} at {new[item]}" for item in new if item not in old]:
        lines.append(f"New on the list: {listed(entered, 4)}.")
    if left := [labels[item] for item in old if item not in new]:
        lines.append(f"Off the list: {listed(left, 4)}.")
    if shifted := [item for item in new if old.get(item, new[item]) != new[item]]:
        most = max(shifted, key=lambda item: abs(old[item] - new[item]))
        lines.append(
            f"{counted(len(shifted), after.ballot.data.noun)} changed places; "
            f"{labels[most]} went from {old[most]} to {new[most]}."
        )
    lines = lines or ["The list is the same."]
    points_before = dict(zip(before.members, before.points, strict=True))
    for member, name, now in zip(after.members, after.names, after.points, strict=True):
        if (was := points_before.get(member, now)) != now:
            lines.append(f"{name}'s satisfaction went from {was}% to {now}%.")
    return lines
