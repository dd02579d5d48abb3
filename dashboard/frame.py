"""What all pages share: the menu, the link, who may see what, and the sidebar."""

import logging
from functools import partial
from pathlib import Path

import streamlit as st

from dashboard import jobs
from dashboard.components import controls, errors, text
from dashboard.door import door
from dashboard.launch import PUBLIC_WORKSPACE_MB, launch
from dashboard.markup import use_styles
from dashboard.plugins import plugin_failure
from dashboard.session import browser, current, state, store
from dashboard.session.access import access, by_the_door
from dashboard.session.settings import Settings
from dashboard.views.guests.panels import on_every_page
from engine import InputError
from engine.workspace.database import set_default_quota

PAGES = {
    "group": "groups",
    "vote": "how_to_vote",
    "compare": "balance",
    "timeline": "hub",
    "experiments": "science",
    "learn": "school",
    "data": "database",
}
"""Each page in the menu, with its icon."""

_WITHOUT_DATA = "learn", "vote"
_ABOUT_ONE_GROUP = "group", "compare", "timeline"
_COMPONENTS = Path(__file__).with_name("components")


def draw_page() -> None:
    """One run of whichever page is open."""
    set_default_quota(PUBLIC_WORKSPACE_MB if launch().public_url else None)
    page = _navigation()
    name = page.url_path or "group"
    jobs.visitor().begin_page(access().device)
    mangled = state.read_url(name)
    joining = name == "join"
    # A phone's guest, a public server's quotas and a private view all go by what the browser keeps.
    must_wait = store.link_needs_workspace() or joining or bool(launch().public_url)
    use_styles(_COMPONENTS / "style.css", _COMPONENTS / "streamlit_overrides.css")
    browser.exchange(store.return_to_workspace, insist=must_wait, joining=joining)
    if mangled:
        st.toast(f"This link's {text.listed(mangled)} could not be read, so the default is shown.")
    if by_the_door():
        errors.explain_a_closed_door()
    if must_wait and browser.browser().question:
        return  # the browser's answer runs the page again

    if not joining:
        _host_page(page, name)
    elif by_the_door() and not door.admits(access().invitation):
        st.info(
            "This invitation has ended, or its link is incomplete. Ask your host for a new one."
        )
    else:
        page.run()
    browser.catch_up()
    jobs.visitor().drop_stale()


def _navigation() -> st.Page:
    """The page to run. For a device that came in by the door, only Join exists."""
    icon = str(_COMPONENTS / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=280)
    st.logo(str(_COMPONENTS / "logo.svg"), icon_image=icon, size="large")
    join = st.Page("app_pages/join.py", title="Join", visibility="hidden")
    if by_the_door():
        page = st.navigation([st.Page(_only_joining, title="Join"), join], position="hidden")
    else:
        menu = [
            st.Page(f"app_pages/{name}.py", title=name.title(), icon=f":material/{symbol}:")
            for name, symbol in PAGES.items()
        ]
        is_invited = "invitation" in st.query_params
        page = st.navigation([*menu, join], position="hidden" if is_invited else "top")
    st.set_page_config(page_title=f"{page.title} · Tastemates")
    if by_the_door() and page.url_path != "join":
        page.run()
        st.stop()
    return page


def _only_joining() -> None:
    st.info("This address is only for joining a group. Open the link that your host gave you.")


def _host_page(page: st.Page, name: str) -> None:
    if state.settings().data not in controls.data_choices():
        state.update(data=Settings.data)
        st.toast("This link names data that is not here, so the usual data is shown.")
    if uses_data := name not in _WITHOUT_DATA:
        with st.sidebar:
            controls.data_menu()
    try:
        on_every_page(page.url_path)
        if name in _ABOUT_ONE_GROUP:
            errors.missing_members()
        page.run()
        if uses_data:
            text.flag_generated(current.dataset())
    except InputError as refusal:
        errors.show_refusal(refusal)
    except Exception as error:
        if (failure := plugin_failure(error)) is None:
            raise
        logging.getLogger(__name__).exception(failure)  # its author is at the terminal
        errors.show_refusal(failure)
    with st.sidebar:
        errors.workspace_at_risk()
    _presentation_mode()
    controls.close_sidebar_on_phones()


def _presentation_mode() -> None:
    st.sidebar.toggle("Presentation mode", **state.bind("present"))
    if state.settings().present:
        use_styles(_COMPONENTS / "present.css")
        leave = partial(state.update, present=False)
        st.button(
            "Exit", icon=":material/close_fullscreen:", key="leave_presentation", on_click=leave
        )
