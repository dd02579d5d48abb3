"""Join: where an invitation's link leads."""

import streamlit as st

from dashboard.views.guests.dialogs import STYLE
from dashboard.views.guests.joining import join

st.html(STYLE)
with st.container(width=520):
    join()
