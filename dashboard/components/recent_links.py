"""The way back to a private link, for someone who opens the bare address again.

The server cannot list workspaces or tell visitors apart, so the browser itself remembers.
"""

from functools import cache
from html import escape
from pathlib import Path

import streamlit as st

from dashboard.session.links import link
from dashboard.session.state import settings


def remember(shelf: str, link_id: str, page: str = "") -> None:
    """Have this browser keep the view on show, in place of the last with the same id."""
    _run(shelf=shelf, id=link_id, address=link(settings(), page, "."), most=0)


def offer(shelf: str, label: str, *, most: int = 1, but: str = "", forget: str = "") -> None:
    """Links to the latest views that this browser keeps. Without any, it takes no space."""
    _run(shelf=shelf, label=label, most=most, id=but, forget=forget)


def _run(**data: object) -> None:
    attributes = " ".join(f'data-{name}="{escape(str(value))}"' for name, value in data.items())
    box = f'<div class="way-back" {attributes}></div>'
    st.html(box + _code(), width="content", unsafe_allow_javascript=True)


@cache
def _code() -> str:
    script, style = (Path(__file__).with_suffix(end).read_text("utf-8") for end in (".js", ".css"))
    return f"<script>{script}</script><style>{style}</style>"
