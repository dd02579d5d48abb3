"""What should this group pick, and who gives up most for it?"""

from functools import partial

import htpy as h
import streamlit as st

from dashboard.components import controls
from dashboard.components.tabs import lazy_tabs
from dashboard.markup import show, use_styles
from dashboard.session import current
from dashboard.session.state import control, settings, update
from dashboard.views.group import active, answers, drawing, members, results, wording
from dashboard.views.group.listing import Listing
from dashboard.views.group.tastes import who_they_are
from dashboard.views.group.trends import trends
from dashboard.views.group.why import asked_about, why_not
from dashboard.views.guests import panels
from dashboard.views.report import report_button
from engine.groups import Recommendation


def group_page() -> None:
    """Whatever can undo a view comes first, so that it is there even when no list can be made."""
    use_styles(drawing.STYLE)
    controls.group_controls()
    with st.container(gap=None):
        with st.container(horizontal=True, horizontal_alignment="distribute", gap="xsmall"):
            st.title("What should this group pick?", anchor=False, width="content")
            tools = st.container(key="tools", horizontal=True, width="content", gap="xsmall")
        show(h.p(".tagline")[wording.TAGLINE])
    with tools:
        members.toolbar()
    # One container for all that comes and goes, so that what follows keeps its place.
    with st.container(key="notices", gap="xsmall"):
        panels.dialogs()
        active.chips()
        answers.unknown_titles()
        if not _has_a_list():
            return
        shown = results.listing()
        answers.what_changed(shown)
        if isinstance(shown.result, Recommendation):
            panels.history(shown.result)
    results.show_pick(shown)
    results.show_list(shown)
    if not settings().present:
        with tools:
            report_button(shown)
        if isinstance(shown.result, Recommendation):
            _look_closer(shown, shown.result)


def _has_a_list() -> bool:
    """If there is nobody to make a list for, or nothing known to put on it, say what to do."""
    if not current.people():
        advice = "The group is empty. Open Members to add users or guests."
        if current.seated():
            advice = "The list will appear once someone in the group has rated something."
        st.info(advice, icon=":material/group_add:")
        return False
    if settings().typed and not current.filters()["among"] and not current.answered():
        answers.button(None)
        return False
    return True


def _look_closer(shown: Listing, result: Recommendation) -> None:
    """The rest of the page is folded away, and opens for a link that names a part of it."""

    def fold(opened: bool) -> None:
        kept = "" if asked_about(shown) else settings().why
        update(tab="why" if opened else "", why=kept)

    is_open = bool(settings().tab or asked_about(shown))
    label = "Look closer: why not another, who the members are, what changes it, what if…"
    closer = st.expander(label, **control("closer", is_open, fold, persist=False))
    if is_open:
        with closer:
            lazy_tabs(
                "tab",
                {
                    "why": ("Why not…?", partial(why_not, shown, result)),
                    "members": ("Who they are", who_they_are),
                    "trends": ("What changes it", trends),
                    "what-if": ("What if…", partial(panels.what_if_panel, result)),
                },
            )


group_page()
