"""Compare: which way of deciding serves this group best, and at whose cost?"""

from functools import partial

import streamlit as st

from dashboard.components import controls, text
from dashboard.components.tabs import lazy_tabs
from dashboard.session import current
from dashboard.views.compare import STYLE, choosing, lists, measures, rounds, tradeoff
from engine import groups

st.html(STYLE)
controls.group_controls(strategy=False)
st.title("Which way of deciding serves this group best?")
opening = st.container()
with st.container(horizontal=True, gap="xsmall"):
    controls.group_presets()
    choosing.strategy_picker()
    choosing.disagreement_finder()

results = choosing.results(choosing.shown())
usual, *others = results.values()
advice = groups.advise(usual, others)
advised = next(key for key, result in results.items() if result is advice.choice)
with opening:
    text.finding(advice.sentence, advice.choice.label)

lazy_tabs(
    "compare_tab",
    {
        "members": ("Who gets what", partial(lists.draw, results, advised)),
        "trade-off": ("Price of fairness", partial(tradeoff.draw, results)),
        "rounds": ("Rounds", rounds.draw),
        "measures": ("Measures", partial(measures.draw, results, advised)),
    },
)
text.notes([*choosing.small_print(results), *current.model().notes])
