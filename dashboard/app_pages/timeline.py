"""Which items belong together, and how does that change?"""

from functools import partial
from pathlib import Path

import streamlit as st

from dashboard.components.tabs import lazy_tabs
from dashboard.jobs import show_progress
from dashboard.markup import use_styles
from dashboard.views.timeline import (
    controls,
    exports,
    finding,
    group,
    player,
    quality,
    story,
    view,
)
from engine import InputError

use_styles(Path(view.__file__).with_name("page.css"))
st.title("What belongs together, and when?", anchor=False)
with st.container():
    try:
        shown, checking = view.shown()
    except InputError:
        controls.network_controls(None)  # the refusal names a control, so that must be in reach
        raise
    finding.finding(shown, stopped=checking.stopped)
controls.network_controls(shown.timeline)
player.player(shown)
with st.container():
    show_progress(checking)

tabs = {
    "story": ("Story" if len(shown.timeline) > 1 else "Details", story.story),
    "group": ("My group", group.group),
    "quality": ("Detectors", quality.quality),
    "export": ("Export", exports.downloads),
}
lazy_tabs(
    "timeline_tab", {key: (label, partial(draw, shown)) for key, (label, draw) in tabs.items()}
)
