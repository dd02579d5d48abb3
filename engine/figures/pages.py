"""Charts and briefs as HTML that fits any width: for the dashboard, and for the printed page."""

from pathlib import Path

import htpy as h
from markupsafe import Markup

from engine.figures.charts import Chart, Lines, Panel, Sheet
from engine.figures.drawing import Canvas, Link, draw, printable, sample

STYLE = Path(__file__).with_name("figures.css")
_DOCUMENT_STYLE = Path(__file__).with_name("document.css")


def figure(chart: Chart, link: Link | None = None) -> h.Element:
    """A chart under its heading and key."""
    marks, height = draw(chart, Canvas(link=link))
    series = chart.series if isinstance(chart, Lines) and len(chart.series) > 1 else []
    key = [
        h.li[
            h.svg(width="28", height="14", aria_hidden="true")[sample(each, Canvas(28))],
            h.bdi[printable(each.name)],
        ]
        for each in series
    ]
    return h.figure(".chart")[
        h.figcaption[h.b[printable(chart.title)], h.small[printable(chart.subtitle)]],
        h.ul(".key")[key] if key else None,
        h.svg(width="100%", height=str(height), role="group", aria_label=chart.title)[marks],
    ]


def panel(number: int, content: Panel, link: Link | None = None) -> h.Element:
    """One of a brief's questions, with its answer and its chart."""
    return h.section(".panel")[
        h.h2[f"{number}. {content.question}"],
        h.p(".answer")[printable(content.answer)],
        h.p(".reason")[printable(content.reason)],
        figure(content.chart, link),
    ]


def document(sheet: Sheet) -> str:
    """A brief as one self-contained file, which prints on one page of A4 or US Letter."""
    styles = [Markup(path.read_text("utf-8")) for path in (STYLE, _DOCUMENT_STYLE)]
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.title[printable(sheet.title)],
        h.style[styles],
    ]
    body = h.body[
        h.header[h.p[printable(sheet.title)], h.h1[printable(sheet.headline)]],
        h.main[(panel(number, content) for number, content in enumerate(sheet.panels, 1))],
        h.footer[h.p[printable(sheet.basis)], h.p[sheet.legend]],
    ]
    return str(h.html(lang="en")[head, body])
