"""The larger MovieLens sets: their terms, and a button for each."""

import streamlit as st

from dashboard.jobs import progress_bar
from dashboard.session import store
from dashboard.session.state import link_params
from engine.data.downloads import DOWNLOADS, TERMS


def show_downloads() -> None:
    """Nothing is fetched until a button is pressed."""
    terms, sets = st.columns(2, gap="large")
    with terms:
        st.write(
            "Real film ratings from GroupLens at the University of Minnesota. A set is downloaded "
            "once and kept on the computer that runs Tastemates."
        )
        st.subheader("By downloading one, you accept its terms")
        st.markdown("\n".join(f"- {term}" for term in TERMS))
        st.caption(
            "This is a summary. Each set's README, in its zip and at "
            "[grouplens.org](https://grouplens.org/datasets/movielens/), has its full terms."
        )
    with sets:
        status = st.container()
        for key, download in DOWNLOADS.items():
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                about = (
                    f"**{download.label}** · {download.megabytes} MB  \n:small[{download.summary}]"
                )
                st.markdown(about, width="stretch")
                is_here = download.path.exists()
                icon = ":material/folder_open:" if is_here else ":material/download:"
                pressed = st.button(
                    "Open" if is_here else "Download", icon=icon, key=f"fetch_{key}"
                )
            if pressed:
                with status, store.refusals(), progress_bar():
                    download.fetch()
                if download.path.exists():
                    view = link_params(data=key, data_tab="profile")
                    st.switch_page("app_pages/data.py", query_params=view)
