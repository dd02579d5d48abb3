"""Words and numbers as pages show them."""

import re
from collections.abc import Sequence
from html import escape

import streamlit as st

from dashboard.markup import markdown_safe
from engine.data import Dataset
from engine.text.grammar import counted, listed

__all__ = [
    "counted",
    "file_name",
    "finding",
    "flag_generated",
    "hinted",
    "listed",
    "notes",
    "percent",
]


def percent(share: float) -> str:
    """Satisfaction, scores from 0 to 1 and shares are all whole percentages."""
    return f"{share:.0%}"


def hinted(label: str, meaning: str) -> str:
    """A term as HTML, whose meaning shows on hover, on keyboard focus and on a tap."""
    return f'<span class="term" tabindex="0" title="{escape(meaning)}">{escape(label)}</span>'


def file_name(name: str, data: Dataset) -> str:
    """The name of a download, which says so if it comes from generated data."""
    return "generated-" * data.generated + name


def flag_generated(data: Dataset) -> None:
    """A label in the header, which stays in sight when the sidebar does not."""
    if data.generated:
        flag = '<p class="generated" title="No real people are behind it.">Generated data</p>'
        st.container(key="generated").html(flag, width="content")


def finding(sentence: str, *bold: str, context: str = "") -> None:
    """The plain sentence that a page opens on, with the `bold` phrases picked out."""
    parts = re.split(f"({'|'.join(map(re.escape, bold))})", sentence) if bold else [sentence]
    body = "".join(f"<b>{escape(p)}</b>" if i % 2 else escape(p) for i, p in enumerate(parts))
    below = f'<p class="context">{escape(context)}</p>' if context else ""
    st.html(f'<p class="finding" role="status">{body}</p>{below}')


def notes(sentences: Sequence[str]) -> None:
    """Small print that qualifies a result."""
    if sentences:
        st.caption(markdown_safe(" ".join(sentences)))
