"""What is in this data, and how do I bring my own?"""

from pathlib import Path

import streamlit as st

from dashboard.components.tabs import lazy_tabs
from dashboard.markup import use_styles
from dashboard.views import data
from dashboard.views.data.movielens import show_downloads
from dashboard.views.data.profile import show_profile
from dashboard.views.data.scores import show_scores
from dashboard.views.guests.workspace_panel import workspace_panel


def show_upload() -> None:
    """The file readers are imported when this tab is first opened."""
    from dashboard.views.data import upload

    upload.show_upload()


use_styles(Path(data.__file__).with_name("style.css"))
st.title("What is in this data?")
lazy_tabs(
    "data_tab",
    {
        "profile": ("Profile", show_profile),
        "upload": ("Bring your own", show_upload),
        "scores": ("Your model's scores", show_scores),
        "movielens": ("MovieLens", show_downloads),
        "workspace": ("Workspace", workspace_panel),
    },
)
