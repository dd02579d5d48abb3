"""Does it hold over hundreds of groups, and on ratings that the model never saw?"""

import streamlit as st

from dashboard.views.experiments import controls, parts, running
from dashboard.views.experiments.views import VIEWS
from engine.evaluation.studies import STUDIES

st.html(parts.STYLE)
st.title("Does it hold when put to the test?")
preset = controls.study_picker()
about = STUDIES[preset]
source = f"{about.source}. " if about.source else ""
st.caption(source + about.summary)

if outcome := running.outcome(controls.request(preset)):
    parts.ending(outcome, preset, VIEWS[preset](outcome))
