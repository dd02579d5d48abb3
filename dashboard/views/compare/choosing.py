"""Which strategies are compared, their lists, and the search for a group that divides two."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts, text
from dashboard.components.glossary import tip
from dashboard.jobs import progress_bar
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import bind, control, link_params, settings, update
from engine import groups
from engine.groups import STRATEGIES, Recommendation

MERGED = "merged-profile"
"""Profile aggregation, which the page lists as one more way of deciding."""
USUAL = "average"


def labels() -> dict[str, str]:
    """Every way of deciding, by key."""
    return STRATEGIES.labels() | {MERGED: "Merged profile"}


def short_label(key: str) -> str:
    """The plain words of a label, without the technical name in brackets."""
    return labels()[key].partition(" (")[0]


def summary(key: str) -> str:
    """One line on what it does."""
    return tip("combine") if key == MERGED else STRATEGIES[key].summary


def colour(key: str) -> str:
    """Its colour on every page."""
    return charts.MUTED if key == MERGED else charts.strategy_colour(key)


def shown() -> list[str]:
    """The keys to compare; never none."""
    now, known = settings(), labels()
    chosen = known if now.compare_all else dict.fromkeys(now.compared)
    return [key for key in chosen if key in known] or [USUAL]


def options(keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """The keyword arguments of `decide`, other than k, for each way of deciding."""
    shared = current.decision(USUAL) | {"combine": "predictions"}
    return {
        key: shared | {"combine": "profiles"}
        if key == MERGED
        else shared | {"strategy": key} | current.parameters(STRATEGIES[key])
        for key in keys
    }


def results(keys: Iterable[str]) -> dict[str, Recommendation]:
    """The current group's list under each way of deciding."""
    ballot, k = current.ballot(), settings().k
    return {key: cached(groups.decide, ballot, k=k, **own) for key, own in options(keys).items()}


def strategy_picker() -> None:
    """Strategies by family, drawn only while the popover is open."""
    keys = shown()
    label = f"Strategies: {len(keys)} of {len(labels())}"
    menu = st.popover(label, icon=":material/checklist:", key="strategy_menu", on_change="rerun")
    if not menu.open:
        return
    families: dict[str, list[str]] = {}
    for method in STRATEGIES.methods():
        families.setdefault(method.family, []).append(method.key)
    families["Merge the members first"] = [MERGED]
    with menu:
        st.toggle("Show all", **bind("compare_all"))
        for family, members in families.items():

            def store(chosen: list[str], members: list[str] = members) -> None:
                kept = [key for key in shown() if key in chosen or key not in members]
                update(compared=tuple(dict.fromkeys(kept + chosen)), compare_all=False)

            st.pills(
                family,
                members,
                format_func=labels().__getitem__,
                selection_mode="multi",
                **control(f"family_{family}", [key for key in members if key in keys], store),
            )


def disagreement_finder() -> None:
    """Two strategies, and a button that moves to a group on which they differ."""
    if agreed := st.session_state.pop("no_disagreement", None):
        st.toast(markdown_safe(agreed), duration="long")
    menu = st.popover(
        "Find a disagreement", icon=":material/call_split:", key="rival_menu", on_change="rerun"
    )
    if not menu.open:
        return
    rivals = [key for key in settings().rivals if key in STRATEGIES]
    first, second = rivals if len(rivals) == 2 else (USUAL, "fairest")
    with menu:
        for label, key, store in (
            ("This strategy", first, lambda chosen: update(rivals=(chosen, second))),
            ("against", second, lambda chosen: update(rivals=(first, chosen))),
        ):
            bound = control(f"rival_{label}", key, store)
            st.selectbox(label, list(STRATEGIES), format_func=labels().__getitem__, **bound)
        st.button(
            "Find a group where these two disagree",
            type="primary",
            disabled=first == second,
            on_click=_find,
            args=(first, second),
        )


def _find(first: str, second: str) -> None:
    now, model = settings(), current.model()
    members = tuple(person.id for person in current.people())
    size = min(max(len(members), 2), int(np.count_nonzero(model.data.user_counts)))
    with progress_bar():
        found = groups.find_disagreement(
            model,
            first,
            second,
            size,
            now.k,
            seed=now.seed + 1,
            filters=current.filters(),
            threshold=now.threshold,
        )
    # A new seed makes the next press try other groups; naming the members keeps this one meanwhile.
    update(seed=now.seed + 1, members=now.members or members)
    if found is None:
        both = f"{short_label(first)} and {short_label(second)}"
        st.session_state["no_disagreement"] = f"{both} agreed on every group that was tried."
        return
    update(members=tuple(found.group), weights=(), compared=(first, second))
    update(compare_all=False, compare_tab="members")
    st.session_state["rival_menu"] = False


def group_link(key: str) -> None:
    """The Group page under this way of deciding, where each item is explained."""
    merged = key == MERGED
    view = link_params(
        strategy=USUAL if merged else key,
        combine="profiles" if merged else "predictions",
        tab="why",
    )
    label = f"See why {short_label(key)} lists each {current.dataset().noun}"
    st.page_link(
        "app_pages/group.py",
        label=markdown_safe(label),
        icon=":material/arrow_forward:",
        query_params=view,
    )


def small_print(results: Mapping[str, Recommendation]) -> list[str]:
    """What was chosen from, which strategies use a shortlist, and what qualifies any list."""
    count = len(next(iter(results.values())).ballot.candidates)
    notes = [f"Chosen from {text.counted(count, 'candidate')}."]
    if some := [k for k in results if k in STRATEGIES and "shortlist" in STRATEGIES[k].traits]:
        verb = "searches" if len(some) == 1 else "search"
        notes.append(f"{text.listed(list(map(short_label, some)))} {verb} a shortlist of them.")
    return [*notes, *dict.fromkeys(note for result in results.values() for note in result.notes)]
