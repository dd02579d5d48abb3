"""Words and numbers as pages show them. Users' text passes through here so that it stays text."""

import re
from collections.abc import Sequence
from html import escape

import streamlit as st


def markdown_safe(text: str) -> str:
    """For labels, captions, messages and pill options, all of which Streamlit reads as Markdown."""
    # The word joiner stops what is matched after unescaping: links, emoji codes and arrows.
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    return re.sub(r"(\\[:@]|www|\\-(?=\\[->])|\\[<>](?=\\[-=]))", "\\1\u2060", escaped)


def chart_safe(text: str, width: int | None = None) -> str:
    """For any text in a Plotly figure, cut to `width` characters."""
    if width and len(text) > width:
        text = text[: width - 1].rstrip() + "…"
    return escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def percent(share: float) -> str:
    """Satisfaction, scores from 0 to 1 and shares are all whole percentages."""
    return f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    """'1 film', '2,000 films'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """'A', 'A and B', 'A, B and 4 others'."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def finding(sentence: str, *bold: str) -> None:
    """The plain sentence that a page opens on, with the `bold` phrases picked out."""
    parts = re.split(f"({'|'.join(map(re.escape, bold))})", sentence) if bold else [sentence]
    body = "".join(f"<b>{escape(p)}</b>" if i % 2 else escape(p) for i, p in enumerate(parts))
    st.html(f'<p class="finding" role="status">{body}</p>')


def notes(sentences: Sequence[str]) -> None:
    """Small print that qualifies a result."""
    if sentences:
        st.caption(markdown_safe(" ".join(sentences)))
