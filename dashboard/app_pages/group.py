"""What should this group pick, and who is happy with it?"""

import streamlit as st

from dashboard.components import controls
from dashboard.components.tabs import lazy_tabs
from dashboard.components.text import finding
from dashboard.session import current
from dashboard.views.group import members, results
from dashboard.views.group.next_step import next_step
from dashboard.views.group.trends import trends
from dashboard.views.group.why import why
from dashboard.views.guests import panels
from dashboard.views.report import report_button

controls.group_controls()
st.title("What should this group pick?")
opening = st.container()
with st.container(horizontal=True, gap="xsmall"):
    controls.group_presets()
    picker = st.popover("Members", icon=":material/person_search:", key="picker", on_change="rerun")
    if picker.open:
        with picker:
            members.picker()
    panels.guest_panel()

result = current.recommendation()
with opening:
    finding(*results.headline(result), context=results.context(result))

if len(result.ballot.people) <= results.BESIDE_THE_BARS:
    left, right = st.columns([2, 1], gap="medium")
else:
    left, right = st.container(), st.container(width=640)
with left:
    results.show_list(result)
with right:
    results.show_satisfaction(result)
    next_step(result)
with st.container(horizontal=True, gap="xsmall"):
    panels.pick_panel(result)
    report_button(result)
panels.history(result)

lazy_tabs(
    "tab",
    {
        "why": ("Why this?", lambda: why(result)),
        "members": ("Who they are", members.who_they_are),
        "trends": ("What changes it", trends),
        "what-if": ("What if…", lambda: panels.what_if_panel(result)),
    },
)
