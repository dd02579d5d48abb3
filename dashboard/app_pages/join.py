"""Join: where an invitation's link leads."""

import streamlit as st

from dashboard.ui.people.dialogs import STYLE
from dashboard.ui.people.joining import join

st.html(STYLE)
with st.container(width=520):
    join()
