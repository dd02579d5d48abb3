"""The sidebar of a page about one group. What is folded away is drawn only once it is opened."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.cache import cached
from dashboard.components.controls import menus
from dashboard.components.controls.filters import filters
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import percent, shortened
from dashboard.markup import asset, markdown_safe
from dashboard.session import current
from dashboard.session.settings import MAX_K, MAX_MEMBERS, MAX_WEIGHT
from dashboard.session.state import bind, control, settings, update
from engine.groups import MEASURES, STRATEGIES, cohesiveness

DRAWN: dict[str, Any] = {"members": (), "empty": False, "group": "", "weights": (), "why": ""}
"""The changes that go with any control that puts another group on show."""

_SCRIPT = Path(__file__).with_suffix(".js")


def draw(**how: Any) -> None:
    """Draw a group of strangers, as large as the one on show unless `how` says otherwise."""
    size = min(max(len(current.seated()), 2), MAX_MEMBERS)
    changes = DRAWN | {"size": size} | how
    if not current.asks_for_a_draw(settings().changed(**changes)):
        changes["seed"] = 1  # with every default, a link stands for the opening group
    update(**changes)


def group_controls(*, strategy: bool = True) -> None:
    """Cohesiveness, the strategy and the list's length, and the rest in two folds."""
    with st.sidebar:
        if not current.are_real():
            _cohesiveness()
        if strategy:
            menus.strategy_menu()
        st.slider(GLOSSARY["k"].label, 1, MAX_K, **bind("k"))
        if (fold := st.expander("Filters and shortlist", key="filters", on_change="rerun")).open:
            with fold:
                filters()
        if (fold := st.expander("Scoring and weights", key="scoring", on_change="rerun")).open:
            with fold:
                _scoring(strategy)
                _weights()


def close_sidebar_on_phones() -> None:
    """On a narrow screen the sidebar covers the page, so it makes way once a page is chosen."""
    st.components.v2.component("sidebar", js=str(asset(_SCRIPT)))(key="unseen_sidebar")


def _cohesiveness() -> None:
    """The slider stands at the group's own figure, unless the visitor has asked for another."""
    people = current.people()
    actual = cached(cohesiveness, current.dataset(), people) if people else None
    asked = settings().cohesion if current.origin() is current.Origin.DRAWN else None
    if actual is None:
        return
    shown = round(actual if asked is None else asked, 2)
    st.slider(
        GLOSSARY["cohesiveness"].label,
        0.0,
        1.0,
        step=0.01,
        format="percent",
        **control("cohesion", shown, lambda share: draw(cohesion=round(share, 2))),
    )
    if percent(shown) == percent(actual):
        st.caption("How alike the members' tastes are. Move it to draw another group.")
    else:
        st.caption(f"How alike the members' tastes are. The group drawn came to {percent(actual)}.")


def _scoring(strategy: bool) -> None:
    now = settings()
    menus.predictor_menu()
    st.selectbox(
        "Satisfaction",
        list(MEASURES),
        format_func=lambda key: MEASURES[key].label,
        filter_mode=None,
        **bind("satisfaction", threshold=None),
    )
    st.caption(markdown_safe(MEASURES[now.satisfaction].summary))
    st.slider(
        GLOSSARY["threshold"].label,
        0.0,
        1.0,
        step=0.05,
        format="percent",
        help=tip("threshold"),
        **bind("threshold", shown=current.threshold()),
    )
    if strategy and now.combine == "predictions":
        menus.tuning(STRATEGIES[now.strategy])


def _weights() -> None:
    now, people = settings(), current.people()
    weights = now.weights if len(now.weights) == len(people) else (1.0,) * len(people)
    strategy = STRATEGIES[now.strategy]
    if "weights" in strategy.arguments or now.combine == "profiles":
        st.caption(f"**Weights.** {tip('weight')}")
    else:
        st.caption(f"**Weights.** {markdown_safe(strategy.label)} counts everyone the same.")

    def store(member: int, weight: float) -> None:
        changed = (*weights[:member], weight, *weights[member + 1 :])
        update(weights=() if set(changed) == {1.0} else changed)

    for member, (person, weight) in enumerate(zip(people, weights, strict=True)):
        name = markdown_safe(shortened(person.name))
        bound = control(f"weight_{member}", weight, partial(store, member))
        st.slider(name, 0.0, float(MAX_WEIGHT), step=0.5, format="%g×", **bound)
