"""The sidebar: how the network is built. Each control shows the value in use, given or derived."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.components.glossary import tip
from dashboard.markup import markdown_safe
from dashboard.session.state import bind, settings, update
from dashboard.views.timeline.view import SETTING_OF
from engine.network import DETECTORS, OPTIONS, ROUND_DAYS, SAME_RATING, SAME_TIME, Timeline

_YEAR = 365.25
_DERIVED = dict.fromkeys(SETTING_OF.values())


def network_controls(timeline: Timeline) -> None:
    """Four sliders in sight, and the rest folded away."""
    # A slider whose bounds change falls to its minimum, unless it is handed its value afresh.
    built = timeline.options, timeline.ranges
    if st.session_state.get("_timeline_built") != built:
        st.session_state["_timeline_built"] = built
        for name in _DERIVED:
            st.session_state.pop(f"set_{name}", None)
    with st.sidebar:
        if not timeline.static:
            _days(timeline, "window")
            _days(timeline, "step")
        for name in "minimum", "links":
            low, high = map(int, timeline.ranges[name])
            st.slider(min_value=low, max_value=high, **_option(timeline, name))
        with st.expander("Links and communities"):
            if not timeline.static:
                _menu(timeline, "same_time", SAME_TIME)
            if timeline.data.kind == "ratings":
                _menu(timeline, "same_rating", SAME_RATING)
            st.selectbox(
                "Detector",
                list(DETECTORS),
                format_func=DETECTORS.labels().__getitem__,
                help=tip("detector"),
                **bind("detector", community=None),
            )
            st.caption(markdown_safe(DETECTORS[settings().detector].summary))
        if any(getattr(settings(), name) is not None for name in _DERIVED):
            reset = partial(update, **_DERIVED, snapshot=None, community=None)
            st.button("Let the data choose", icon=":material/restart_alt:", on_click=reset)


def _option(timeline: Timeline, name: str) -> dict[str, Any]:
    """A widget's arguments. Another network has other communities, and perhaps other steps."""
    stale = ("community", "snapshot") if name in ("window", "step") else ("community",)
    shown = getattr(timeline.options, name)
    bound = bind(SETTING_OF[name], shown=shown, **dict.fromkeys(stale))
    return {"label": OPTIONS[name].label, "help": OPTIONS[name].summary, **bound}


def _days(timeline: Timeline, name: str) -> None:
    low, high = timeline.ranges[name]
    lengths = [days for days in ROUND_DAYS if low <= days <= high]
    by_label = {duration(d): float(d) for d in (*lengths, getattr(timeline.options, name))}
    st.select_slider(
        options=sorted(by_label.values()), format_func=duration, **_option(timeline, name)
    )


def _menu(timeline: Timeline, name: str, labels: dict[str, str]) -> None:
    st.selectbox(options=list(labels), format_func=labels.__getitem__, **_option(timeline, name))


def duration(days: float) -> str:
    """'4 years', '1.5 years', '3 months', '12 hours'."""
    units = {"year": _YEAR, "month": _YEAR / 12, "week": 7, "day": 1, "hour": 1 / 24}
    fitting = ((name, length) for name, length in units.items() if days >= 0.98 * length)
    unit, length = next(fitting, ("minute", 1 / 1440))
    number = f"{round(days / length, 1):g}"
    return f"{number} {unit}{'' if number == '1' else 's'}"
