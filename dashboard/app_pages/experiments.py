"""Does it hold over hundreds of groups, and on ratings that the model never saw?"""

import streamlit as st

from dashboard.markup import use_styles
from dashboard.views.experiments import controls, papers, parts, views

VIEWS = {
    "brief": views.brief,
    "calibration": views.calibration,
    "choices": views.real_choices,
    "custom": views.custom,
    "figure-1": papers.similarity,
    "figures-2-4": papers.group_figures,
    "sparsity": papers.thinning,
    "table-4": papers.communities,
}

use_styles(parts.STYLE)
st.title("Does it work for hundreds of groups?")
VIEWS[controls.study_picker(list(VIEWS))]()
