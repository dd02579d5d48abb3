"""The menu of things to hand over."""

import streamlit as st

from engine.data import safe_csv
from engine.groups import Recommendation


def report_button(result: Recommendation) -> None:
    """A report, the list as CSV, and a link."""
    st.download_button("Download CSV", safe_csv(result.table().reset_index()), "list.csv")
