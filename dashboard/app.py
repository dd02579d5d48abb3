"""The entry script: navigation, and what all pages share."""

import sys
from functools import partial
from pathlib import Path

import streamlit as st

HERE = Path(__file__).resolve().parent
if str(HERE.parent) not in sys.path:  # `streamlit run` in a checkout that is not installed
    sys.path.append(str(HERE.parent))

from dashboard import jobs  # noqa: E402
from dashboard.components import controls, errors, text  # noqa: E402
from dashboard.markup import use_styles  # noqa: E402
from dashboard.session import current, state  # noqa: E402
from dashboard.session.settings import Settings  # noqa: E402
from dashboard.views.guests.workspace_panel import link_notice  # noqa: E402
from engine import InputError  # noqa: E402

PAGES = {
    "group": "groups",
    "vote": "how_to_vote",
    "compare": "balance",
    "timeline": "hub",
    "experiments": "science",
    "learn": "school",
    "data": "database",
}

st.set_page_config(
    page_icon=str(HERE / "components/icon.svg"), layout="wide", initial_sidebar_state=280
)
st.logo(
    str(HERE / "components/logo.svg"), icon_image=str(HERE / "components/icon.svg"), size="large"
)
page = st.navigation(
    [
        st.Page(f"app_pages/{name}.py", title=name.title(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    + [st.Page("app_pages/join.py", title="Join", visibility="hidden")],
    position="top",
)
st.set_page_config(page_title=f"{page.title} · Tastemates")
use_styles(HERE / "components/style.css", HERE / "components/streamlit_overrides.css")
jobs.visitor().begin_page()

if mangled := state.read_url(page.url_path):
    st.toast(f"This link's {text.listed(mangled)} could not be read, so the default is shown.")

if page.url_path == "join":
    page.run()
    st.stop()

if state.settings().data not in controls.data_choices():
    state.update(data=Settings.data)
    st.toast("This link names data that is not here, so the usual data is shown.")
if uses_data := page.url_path not in (
    "learn",
    "vote",
):  # these bring their own examples and options
    with st.sidebar:
        controls.data_menu()

try:
    if page.title in ("Group", "Compare", "Timeline"):
        errors.missing_members()
    page.run()
    if uses_data:
        text.flag_generated(current.dataset())
except InputError as refusal:
    errors.show_refusal(refusal)
jobs.visitor().drop_stale()

with st.sidebar:
    link_notice()
st.sidebar.toggle("Presentation mode", **state.bind("present"))
if state.settings().present:
    st.html(HERE / "components/present.css")
    leave = partial(state.update, present=False)
    st.button("Exit", icon=":material/close_fullscreen:", key="leave_presentation", on_click=leave)
