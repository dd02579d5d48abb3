"""What is in this data, and how do I bring my own?"""

import streamlit as st

from dashboard.ui.data.movielens import show_downloads
from dashboard.ui.data.profile import show_profile
from dashboard.ui.data.upload import show_upload
from dashboard.ui.people.keeping import workspace_panel
from dashboard.ui.tabs import lazy_tabs

st.title("What is in this data?")
lazy_tabs(
    "data_tab",
    {
        "profile": ("Profile", show_profile),
        "upload": ("Bring your own", show_upload),
        "movielens": ("MovieLens", show_downloads),
        "workspace": ("Workspace", workspace_panel),
    },
)
