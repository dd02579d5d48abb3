"""Words and numbers as pages show them."""

import re
from collections.abc import Iterable, Sequence

import htpy as h
import streamlit as st

from dashboard.markup import markdown_safe, show
from engine.data import Dataset
from engine.text.grammar import counted, listed

__all__ = [
    "counted",
    "figures",
    "file_name",
    "finding",
    "flag_generated",
    "listed",
    "notes",
    "percent",
    "shortened",
    "term",
]

_LONGEST_TITLE = 120
"""About two lines on a laptop, and longer than any title in the film sample."""


def percent(share: float) -> str:
    """Satisfaction and other shares are written as whole percentages."""
    return f"{share:.0%}"


def shortened(text: str, most: int = _LONGEST_TITLE) -> str:
    """A user's title or name, cut where it would swamp the sentence or table that it is in."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def term(label: h.Node, meaning: str) -> h.Element:
    """Words whose meaning shows on hover, on keyboard focus and on a tap."""
    return h.span(".term", tabindex="0", title=meaning)[label]


def figures(values: Iterable[tuple[h.Node, h.Node]]) -> h.Element:
    """Large numbers in a line, each under its label."""
    return h.dl(".figures")[[h.div[h.dt[label], h.dd[value]] for label, value in values]]


def file_name(name: str, data: Dataset) -> str:
    """The name of a download, which says so if it comes from generated data."""
    return f"generated-{name}" if data.generated else name


def flag_generated(data: Dataset) -> None:
    """A label in the header, which stays in sight when the sidebar does not."""
    if data.generated:
        flag = h.p(".generated", title="No real people are behind it.")["Generated data"]
        show(flag, within=st.container(key="generated"), width="content")


def finding(sentence: h.Node, *bold: str, context: h.Node = None) -> None:
    """The plain sentence that a page opens on, with small print below it.

    The sentence is either elements, or a string in which the `bold` phrases are picked out.
    """
    if isinstance(sentence, str) and any(bold):
        phrases = "|".join(re.escape(phrase) for phrase in bold if phrase)
        parts = re.split(f"({phrases})", sentence)
        sentence = [h.b[h.bdi[part]] if part in bold else part for part in parts if part]
    show(h.p(".finding", role="status")[sentence], h.p(".context")[context] if context else None)


def notes(sentences: Sequence[str]) -> None:
    """Small print that qualifies a result."""
    if sentences:
        st.caption(markdown_safe(" ".join(sentences)))
