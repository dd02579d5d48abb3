"""The one way in which text reaches a page, so that users' text stays text.

HTML is built from `htpy`'s elements, which escape every string and attribute, and is drawn with
`show`. Streamlit's labels are Markdown and Plotly's are a markup of its own: each has a function.
"""

import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import htpy as h
import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

# A title that holds one of these could reverse the sentence around it.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def render(*nodes: h.Node) -> Markup:
    """The HTML of elements and strings, for a download, a component or a cache.

    >>> str(render(h.p[h.b["<i>"], " & co"]))
    '<p><b>&lt;i&gt;</b> &amp; co</p>'
    """
    return Markup(_DIRECTION_CONTROLS.sub("", str(h.fragment[nodes])))


def show(*nodes: h.Node, within: DeltaGenerator | None = None, **options: Any) -> None:
    """Draw elements on the page, or `within` a container. `options` are those of `st.html`."""
    (within or st).html(str(render(*nodes)), **options)


@cache
def asset(path: Path) -> Markup:
    """One of the dashboard's own scripts or style sheets, to go inside `script` or `style`."""
    return Markup(path.read_text("utf-8"))


def use_styles(*paths: Path) -> None:
    """Apply the dashboard's own style sheets to the page. They take no room on it."""
    show(h.style[[asset(path) for path in paths]])


def markdown_safe(text: str) -> str:
    """For labels, captions, messages and pill options, all of which Streamlit reads as Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", _DIRECTION_CONTROLS.sub("", text))
    # The word joiner stops what is matched after unescaping: links, emoji codes and arrows.
    return re.sub(r"(\\[:@]|www|\\-(?=\\[->])|\\[<>](?=\\[-=]))", "\\1\u2060", escaped)


def chart_safe(text: str, width: int | None = None) -> str:
    """For any text in a Plotly figure, cut to `width` characters."""
    text = _DIRECTION_CONTROLS.sub("", text)
    if width and len(text) > width:
        text = text[: width - 1].rstrip() + "…"
    return escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")
