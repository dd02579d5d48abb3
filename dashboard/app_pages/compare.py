"""Compare: which way of deciding serves this group best, and at whose cost?"""

from functools import partial

import streamlit as st

from dashboard.components import controls
from dashboard.components.controls.clicks import on_click
from dashboard.components.tabs import lazy_tabs
from dashboard.markup import use_styles
from dashboard.session import current
from dashboard.views.compare import STYLE, advice, choosing, lists, measures, rounds, tradeoff
from dashboard.views.compare.tables import ADOPT
from dashboard.views.group import active, drawing, members
from dashboard.views.guests import panels

use_styles(drawing.STYLE, STYLE)
st.title("Which way of deciding serves this group best?", anchor=False)
opening = st.container()
with opening:
    choosing.search_if_asked()
controls.group_controls()
with st.container(horizontal=True, gap="xsmall"):
    members.toolbar()
    choosing.strategy_picker()
    if not current.are_real():
        choosing.disagreement_finder()
# One container for all that comes and goes, so that what follows keeps its place.
with st.container(key="notices", gap="xsmall"):
    panels.dialogs()
    active.chips()

results = choosing.results()
with opening:
    advised = advice.finding(results)

on_click(ADOPT, choosing.adopt)
lazy_tabs(
    "compare_tab",
    {
        "members": ("Who gets what", partial(lists.draw, results, advised)),
        "trade-off": ("Price of fairness", partial(tradeoff.draw, results)),
        "rounds": ("Rounds", rounds.draw),
        "measures": ("Measures", partial(measures.draw, results, advised)),
    },
)
advice.footer(results)
