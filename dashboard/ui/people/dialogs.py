"""Dialogs that stay open while the page behind them runs again, as it does when a guest arrives."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dashboard.ui.people.store import refusals

STYLE = Path(__file__).with_name("people.css")


def open_dialog(name: str | None, guest: str | None = None) -> None:
    """From a callback: choose the dialog to show, and the guest it is about. None shows none."""
    st.session_state["_dialog"], st.session_state["_dialog_guest"] = name, guest


def dialog_guest() -> str | None:
    """The guest whom the open dialog is about."""
    return st.session_state.get("_dialog_guest")


def dialog(name: str, title: str, draw: Callable[[], None]) -> None:
    """Show the dialog if it is the open one."""

    @st.dialog(title, on_dismiss=lambda: open_dialog(None))
    def show() -> None:
        if st.session_state["_dialog"] != name:
            st.rerun()
        st.html(STYLE)
        with refusals():
            draw()

    if st.session_state.get("_dialog") == name:
        show()
