"""Dialogs that stay open while the page behind them runs again, as it does when a guest arrives."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.markup import markdown_safe
from dashboard.session.store import refusals

STYLE = Path(__file__).with_name("people.css")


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
    def show() -> None:
        if opened() != shown:
            st.rerun()
        st.html(STYLE)
        with refusals():
            draw()

    show()


def footer(label: str, on_click: Callable[[], None]) -> None:
    """A dialog's next step, beside the way back to the list."""
    with st.container(key="dialog_footer", horizontal=True, wrap=False):
        st.button(label, width="stretch", on_click=on_click)
        close = partial(open_dialog, None)
        st.button("See the list", width="stretch", type="primary", on_click=close)


def row(name: str, detail: str = "") -> DeltaGenerator:
    """A line of a list, to put buttons in."""
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall")
    line.html(f"<b>{escape(name)}</b><br><small>{escape(detail)}</small>")
    return line


def delete_button(
    name: str, key: str, warning: str, delete: Callable[[], None], label: str = "Delete"
) -> None:
    """Deleting takes a second tap."""
    with st.popover(label, key=f"confirm_{key}", type="tertiary"):
        st.write(f"Delete {markdown_safe(name)}? {warning}")
        st.button("Delete for good", key=f"delete_{key}", type="primary", on_click=delete)
