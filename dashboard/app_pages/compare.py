"""Compare: which way of deciding serves this group best, and at whose cost?"""

import numpy as np
import streamlit as st

from dashboard.ui import controls, current, text
from dashboard.ui.compare import choosing, rounds, tables, tradeoff
from dashboard.ui.state import settings
from dashboard.ui.tabs import lazy_tabs
from engine import groups
from engine.groups import STRATEGIES

st.html(tables.STYLE)
st.title("Which way of deciding serves this group best?")
controls.group_controls(strategy=False)

results = choosing.results(choosing.shown())
usual, *others = results.values()
advice = groups.advise(usual, others)
text.finding(advice.sentence, advice.choice.label)

with st.container(horizontal=True, vertical_alignment="center"):
    controls.group_presets()
    choosing.strategy_picker()
    choosing.disagreement_finder()


def members() -> None:
    """Who gets how much under each strategy, and from which lists."""
    threshold = settings().threshold
    rows = [tables.strategy_heading(key, own is advice.choice) for key, own in results.items()]
    tables.grid("Satisfaction", rows, np.array([r.satisfied for r in results.values()]), threshold)
    st.caption(
        f"▼ is under the threshold of {text.percent(threshold)}, and bold is the best in its "
        f"column. Below, ×3 marks {usual.ballot.data.noun}s that three lists share."
    )
    tables.linked_lists(results)


lazy_tabs(
    "compare_tab",
    {
        "members": ("Who gets what", members),
        "trade-off": ("The price of fairness", lambda: tradeoff.draw(results)),
        "rounds": ("Meeting again", rounds.draw),
    },
)

searched = [
    result.label for result in results.values() if "shortlist" in STRATEGIES[result.strategy].traits
]
scope = f"{text.counted(len(usual.ballot.candidates), 'candidate')} in all."
if searched:
    scope += f" {text.listed(searched)}: searched among the most promising; any others use all."
notes = dict.fromkeys(note for result in results.values() for note in result.notes)
text.notes([scope, *notes, *current.model().notes])
