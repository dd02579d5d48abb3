"""Which items belong together, and how does that change?"""

from functools import partial
from pathlib import Path

import streamlit as st

from dashboard.cache import cached
from dashboard.components import text
from dashboard.components.tabs import lazy_tabs
from dashboard.views.timeline import (
    controls,
    details,
    exports,
    group,
    player,
    quality,
    story,
    view,
    words,
)

st.html(Path(view.__file__).with_name("page.css"))
st.title("What belongs together, and when?", anchor=False)
with st.container():
    timeline = view.timeline()
    text.finding(*cached(words.finding, timeline))
    text.notes(timeline.notes)
controls.network_controls(timeline)
player.player(timeline)

shown = view.view(timeline)
with st.container():
    details.details(timeline, shown)

tabs = {
    "story": ("Story", story.story),
    "group": ("My group", group.group),
    "quality": ("Detectors", quality.quality),
    "export": ("Export", exports.downloads),
}
if len(timeline) == 1 or not timeline.names:
    del tabs["story"]
lazy_tabs(
    "timeline_tab",
    {key: (label, partial(draw, timeline, shown)) for key, (label, draw) in tabs.items()},
)
