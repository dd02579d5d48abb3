"""The larger MovieLens sets: their terms, and a button for each."""

from time import time_ns

import streamlit as st

from dashboard.jobs import show_progress, started
from dashboard.launch import launch
from dashboard.session import store
from dashboard.session.state import link_params
from engine.data.downloads import DOWNLOADS, TERMS, downloaded


def show_downloads() -> None:
    """Nothing is fetched until a button is pressed, and on a public server nothing at all."""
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
        here = downloaded()
        with st.container():
            _follow_download()
        if launch().public_url:
            st.info("This public server downloads nothing. It offers only the sets that it has.")
        for key, download in (here if launch().public_url else DOWNLOADS).items():
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                about = (
                    f"**{download.label}** · {download.megabytes} MB  \n:small[{download.summary}]"
                )
                st.markdown(about, width="stretch")
                st.button(
                    "Open" if key in here else "Download",
                    icon=":material/folder_open:" if key in here else ":material/download:",
                    key=f"fetch_{key}",
                    on_click=_ask_for,
                    args=(key,),
                )


def _ask_for(key: str) -> None:
    """Each press is a job of its own, since the last one's file may have gone."""
    if st.session_state.get("_download", ("",))[0] != key:
        st.session_state["_download"] = key, time_ns()


def _fetch(key: str, _pressed_at: int) -> None:
    DOWNLOADS[key].fetch()


def _follow_download() -> None:
    """The download carries on behind other tabs and pages, and opens when it is seen to be done."""
    if not (asked := st.session_state.get("_download")):
        return
    job = started(_fetch, *asked)
    job.carry_on()
    if not job.wait(0.5):
        show_progress(job)
        return
    del st.session_state["_download"]
    with store.refusals():
        job.result()
        view = link_params(data=asked[0], data_tab="profile")
        st.switch_page("app_pages/data.py", query_params=view)
