"""Users' text stays text, in HTML, in Markdown and in charts."""

import re
from html import escape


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
