"""The sidebar: how the network is built. Each control shows the value in use, given or derived."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import tip
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import bind, settings, update
from dashboard.views.timeline.view import SETTING_OF
from engine.network import DETECTORS, OPTIONS, Timeline, corating, taste
from engine.network.options import PAPER_OPTIONS, RULES, implied_rule
from engine.network.windows import ROUND_DAYS, history

_YEAR = 365.25
_DERIVED = dict.fromkeys(SETTING_OF.values())
_MOST_MINIMUM, _MOST_LINKS = 20, 20
"""The sliders' ends. A link may hold more, and then the slider reaches that far."""


def network_controls(timeline: Timeline | None) -> None:
    """Three or four sliders in sight, and the rest folded away. None is a refused timeline."""
    data, now = current.dataset(), settings()
    span, used = cached(history, data), _in_use(timeline)
    if span and not timeline:
        used["window"], used["step"] = span.lengths(now.window, now.stride)
    # A slider whose bounds change falls to its minimum, unless it is handed its value afresh.
    if st.session_state.get("_timeline_built") != (data.fingerprint, used):
        st.session_state["_timeline_built"] = data.fingerprint, used
        for name in _DERIVED:
            st.session_state.pop(f"set_{name}", None)
    paper = used["rule"] == "paper"
    with st.sidebar:
        if span:
            _days(used, "window", span.days / 50, span.days)
            _days(used, "step", span.days / 100, span.days / 2)
        if paper:
            _whole(used, "minimum", 1, _MOST_MINIMUM)
        _whole(used, "links", 0 if paper else 1, _MOST_LINKS)
        with st.expander("Links and communities"):
            others = dict.fromkeys([*PAPER_OPTIONS, "links", "community"])
            st.radio(
                OPTIONS["rule"].label,
                list(RULES),
                format_func=RULES.__getitem__,
                help=OPTIONS["rule"].summary,
                **bind("rule", shown=used["rule"], **others),
            )
            if paper and span:
                _menu(used, "same_time", corating.SAME_TIME)
            if paper and data.kind == "ratings":
                _menu(used, "same_rating", corating.SAME_RATING)
            st.selectbox(
                "Detector",
                list(DETECTORS),
                format_func=DETECTORS.labels().__getitem__,
                help=tip("detector"),
                **bind("detector", community=None),
            )
            st.caption(markdown_safe(DETECTORS[now.detector].summary))
        if any(getattr(now, name) is not None for name in _DERIVED):
            reset = partial(update, **_DERIVED, snapshot=None, beside=None, community=None)
            st.button("Let the data choose", icon=":material/restart_alt:", on_click=reset)


def _in_use(timeline: Timeline | None) -> dict[str, Any]:
    """Each option's value. Without a timeline, what was not given shows a usual one."""
    if timeline:
        return {name: getattr(timeline.options, name) for name in OPTIONS}
    given = {name: getattr(settings(), setting) for name, setting in SETTING_OF.items()}
    rule = implied_rule(given | {"rule": None}) if given["rule"] != "paper" else "paper"
    links = corating.LINKS if rule == "paper" else taste.LINKS
    usual = {"minimum": 3, "same_time": "day", "same_rating": "equal", "links": links}
    return usual | {name: v for name, v in given.items() if v is not None} | {"rule": rule}


def _option(used: dict[str, Any], name: str) -> dict[str, Any]:
    """A widget's arguments. Another network has other communities, and perhaps other steps."""
    also: dict[str, Any] = {"community": None}
    if name in ("window", "step"):
        also |= {"snapshot": None, "beside": None}
    if used["rule"] == "paper":
        also["rule"] = "paper"  # it may only have been implied, by the value that is changing
    bound = bind(SETTING_OF[name], shown=used[name], **also)
    return {"label": OPTIONS[name].label, "help": OPTIONS[name].summary, **bound}


def _days(used: dict[str, Any], name: str, low: float, high: float) -> None:
    lengths = [days for days in ROUND_DAYS if low <= days <= high]
    by_label = {duration(days): float(days) for days in (*lengths, used[name])}
    options = sorted(by_label.values())
    st.select_slider(options=options, format_func=duration, **_option(used, name))


def _whole(used: dict[str, Any], name: str, low: int, high: int) -> None:
    st.slider(min_value=low, max_value=max(high, used[name]), **_option(used, name))


def _menu(used: dict[str, Any], name: str, labels: dict[str, str]) -> None:
    st.selectbox(options=list(labels), format_func=labels.__getitem__, **_option(used, name))


def duration(days: float) -> str:
    """'4 years', '1.5 years', '3 months', '12 hours'."""
    units = {"year": _YEAR, "month": _YEAR / 12, "week": 7, "day": 1, "hour": 1 / 24}
    if days % 7:
        del units["week"]  # ten days are not called 1.4 weeks
    fitting = ((name, length) for name, length in units.items() if days >= 0.98 * length)
    unit, length = next(fitting, ("minute", 1 / 1440))
    number = f"{round(days / length, 1):g}"
    return f"{number} {unit}{'' if number == '1' else 's'}"
