"""Which strategies are compared, adopting one, and the search for a group that divides two."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components import controls
from dashboard.components.glossary import tip
from dashboard.jobs import queued
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import bind, control, settings, update
from engine import groups
from engine.groups import STRATEGIES, Recommendation
from engine.text.groups import MERGED_PROFILE

MERGED = "merged-profile"
"""Profile aggregation, which the page lists as one more way of deciding."""
USUAL = "average"


def labels() -> dict[str, str]:
    """Every way of deciding, by key."""
    return STRATEGIES.labels() | {MERGED: MERGED_PROFILE}


def short_label(key: str) -> str:
    """The plain words of a label, without the technical name in brackets."""
    return labels()[key].partition(" (")[0]


def summary(key: str) -> str:
    """One line on what it does."""
    return tip("combine") if key == MERGED else STRATEGIES[key].summary


def key_of(result: Recommendation) -> str:
    """The way of deciding that made a list."""
    return MERGED if result.combine == "profiles" else result.strategy


def in_use() -> str:
    """The way of deciding that the Group page goes by."""
    now = settings()
    return MERGED if now.combine == "profiles" else now.strategy


def shown() -> list[str]:
    """The keys to compare: the one in use, and then the others."""
    now, known = settings(), labels()
    others = known if now.compare_all else now.compared
    return [key for key in dict.fromkeys([in_use(), *others]) if key in known]


def options(keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """For each way of deciding, the keyword arguments of `decide` other than k."""
    shared, chosen = current.decision(USUAL), {}
    for key in keys:
        strategy, combine = key, "predictions"
        if key == MERGED:
            strategy, combine = settings().strategy if in_use() == MERGED else USUAL, "profiles"
        own = current.parameters(STRATEGIES[strategy])
        chosen[key] = shared | own | {"strategy": strategy, "combine": combine}
    return chosen


def usual() -> Recommendation:
    """The list in use, as the Group page judges it."""
    result = current.recommendation()
    return result.top_pick if result.is_a_ranking else result


def results() -> dict[str, Recommendation]:
    """The group's list under each way of deciding that is shown. The first is the one in use."""
    first, ballot = usual(), current.ballot()
    return {in_use(): first} | {
        key: cached(groups.decide, ballot, k=first.rule.k, **own)
        for key, own in options(shown()[1:]).items()
    }


def adopt(key: str, parameters: Mapping[str, Any] | None = None) -> None:
    """Make this the way in which the group decides, on every page. The old one stays on show."""
    if key not in labels():
        return
    now = settings()
    update(k=usual().rule.k)  # so that the list in use is the very one that was on show
    if key != in_use():
        update(
            strategy=USUAL if key == MERGED else key,
            combine="profiles" if key == MERGED else "predictions",
            compared=now.compared if in_use() in now.compared else (in_use(), *now.compared),
            why="",
        )
    if parameters is not None:
        others = [entry for entry in now.tuning if not entry.startswith(f"{key}.")]
        update(tuning=(*others, *(f"{key}.{name}={value}" for name, value in parameters.items())))


def strategy_picker() -> None:
    """Strategies by family, drawn only while the popover is open."""
    # The label must not change with the choice: a popover with a new label is a new, closed one.
    menu = st.popover(
        "Strategies", icon=":material/checklist:", key="strategy_menu", on_change="rerun"
    )
    if not menu.open:
        return
    families: dict[str, list[str]] = {}
    for key, method in STRATEGIES.items():
        families.setdefault(method.family, []).append(key)
    families["Merge the members first"] = [MERGED]
    keys, names = shown(), labels()
    with menu:
        st.toggle(f"Show all {len(names)}", **bind("compare_all"))
        for family, members in families.items():
            ticked = [key for key in members if key in keys]
            st.pills(
                markdown_safe(family),
                members,
                format_func=lambda key: markdown_safe(names[key]),
                selection_mode="multi",
                **control(f"family_{family}", ticked, partial(_tick, members)),
            )
        st.caption("The strategy in use is always shown.")


def _tick(family: Iterable[str], ticked: list[str]) -> None:
    kept = [key for key in shown() if key in ticked or key not in family]
    update(compared=tuple(dict.fromkeys(kept + ticked)), compare_all=False)


def rivals() -> tuple[str, str]:
    """The two strategies for which to find a group that they divide."""
    now = settings()
    if len(now.rivals) == 2 and all(key in STRATEGIES for key in now.rivals):
        return now.rivals[0], now.rivals[1]
    return now.strategy, "fairest" if now.strategy == USUAL else USUAL


def disagreement_finder() -> None:
    """Two strategies, and a button that moves to a group on which they differ."""
    menu = st.popover(
        "Find a disagreement", icon=":material/call_split:", key="rival_menu", on_change="rerun"
    )
    if not menu.open:
        return
    first, second = rivals()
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
            on_click=_ask_for_a_search,
        )


def _ask_for_a_search() -> None:
    st.session_state["_seek_disagreement"] = True
    st.session_state["rival_menu"] = False


def search_if_asked() -> None:
    """Move to a group that the rivals divide. This comes before anything of the group is drawn."""
    if not st.session_state.pop("_seek_disagreement", False):
        return
    now, model, (first, second) = settings(), current.model(), rivals()
    members = tuple(person.id for person in current.people())
    found = queued(
        groups.find_disagreement,
        model,
        first,
        second,
        min(max(len(members), 2), int(np.count_nonzero(model.data.user_counts))),
        usual().rule.k,
        seed=now.seed + 1,
        filters=current.filters(),
        measure=now.satisfaction,
        threshold=now.threshold,
    )
    # A new seed makes the next press try other groups; naming the members keeps this one meanwhile.
    update(seed=now.seed + 1, members=now.members or members)
    if found is None:
        both = f"{short_label(first)} and {short_label(second)}"
        st.toast(markdown_safe(f"{both} agreed on every group that was tried."), duration="long")
        return
    update(**controls.DRAWN | {"members": tuple(found.group)})
    update(
        compared=(first, second), rivals=(first, second), compare_all=False, compare_tab="members"
    )
