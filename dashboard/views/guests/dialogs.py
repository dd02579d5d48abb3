"""Dialogs that stay open while the page behind them runs again, as it does when a guest arrives."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import htpy as h
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components.text import shortened
from dashboard.markup import asset, markdown_safe, show, use_styles
from dashboard.session.store import action, refusals
from engine.workspace.records import LONGEST_NAME

STYLE = Path(__file__).with_name("people.css")
_FOCUS = Path(__file__).with_name("focus.js")


def open_dialog(name: str | None, guest: str = "") -> None:
    """Choose the dialog to show, and the guest it is about. None shows none."""
    st.session_state["_dialog"] = name, guest


def opened() -> tuple[str | None, str]:
    """The open dialog's name, and the guest whom it is about."""
    return st.session_state.get("_dialog", (None, ""))


def dialog(title: str, draw: Callable[[], None]) -> None:
    """Show the open dialog. Its widgets run it alone, until one of them opens another."""
    shown = opened()

    @st.dialog(markdown_safe(title), position="right", on_dismiss=partial(open_dialog, None))
    def opened_dialog() -> None:
        if opened() != shown:
            st.rerun()
        use_styles(STYLE)
        with refusals():
            draw()

    opened_dialog()


def footer(label: str, on_click: Callable[[], None]) -> None:
    """A dialog's next step, beside the way back to the list."""
    with st.container(key="dialog_footer", horizontal=True, wrap=False):
        st.button(label, width="stretch", on_click=on_click)
        close = partial(open_dialog, None)
        st.button("See the list", width="stretch", type="primary", on_click=close)


def row(name: str, detail: str = "") -> DeltaGenerator:
    """A line of a list, to put buttons in."""
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall")
    show(h.b[h.bdi[shortened(name)]], h.br, h.small[h.bdi[detail]], within=line)
    return line


def delete_button(
    name: str, key: str, warning: str, delete: Callable[[], None], label: str = "Delete"
) -> None:
    """Deleting takes a second tap."""
    with st.popover(label, key=f"confirm_{key}", type="tertiary"):
        st.write(f"Delete {markdown_safe(name)}? {warning}")
        st.button("Delete for good", key=f"delete_{key}", type="primary", on_click=delete)


def name_form(
    label: str, submit: str, on_name: Callable[[str], object], *, required: bool = True
) -> None:
    """Ask for a name, with the cursor ready. Enter submits it."""
    with st.form("guest_name_form", border=False):
        st.text_input(
            label,
            key="guest_name",
            required=required,
            max_chars=LONGEST_NAME,
            autocomplete="given-name",
        )
        submitted = action(lambda: on_name(st.session_state["guest_name"]))
        st.form_submit_button(submit, type="primary", width="stretch", on_click=submitted)
    focus = st.components.v2.component("focus", js=str(asset(_FOCUS)))
    focus(key="unseen_focus", data="guest_name")
