"""What several studies show: charts, verdicts, ways into a group, and downloads."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import htpy as h
import streamlit as st

from dashboard.cache import cached
from dashboard.components import controls, text
from dashboard.markup import render, show
from dashboard.session.settings import MAX_MEMBERS
from dashboard.session.state import link_params, settings
from engine.evaluation import Brief, Claim, Outcome
from engine.evaluation.baselines import holder_position
from engine.figures import pages
from engine.figures.charts import Point
from engine.predictors import PREDICTORS
from engine.text.studies import notes
from engine.text.studies.terms import VERDICTS

STYLE = Path(__file__).with_name("page.css")
_PRESENTED_ZOOM = 1.25
_SIGNS = {"holds": "✓", "fails": "✕", "mixed": "±", "tied": "=", "unclear": "?"}
_TABLES = {
    "summary": "Means and intervals",
    "runs": "Every run",
    "members": "Who loses",
    "sparsity": "Sparsity by group",
    "printed": "The paper's values",
}
_TYPES = {".png": "image/png", ".svg": "image/svg+xml", ".html": "text/html", ".csv": "text/csv"}

_mount = st.components.v2.component(
    "experiment_figure",
    html=str(render(h.div(".drawing"))),
    css=pages.STYLE.read_text("utf-8"),
    js=Path(__file__).with_name("figure.js").read_text("utf-8"),
)


def chart(outcome: Outcome, name: str) -> None:
    """One of the charts, with its downloads. A click on a result opens one of its groups."""
    _draw(name, pages.figure(outcome.charts[name], _links(outcome)))
    picture_buttons(outcome, name)


def panel(brief: Brief, number: int) -> None:
    """One of the brief's questions, from 1 to 4, with its answer and its chart."""
    name = list(brief.charts)[number - 1]
    _draw(name, pages.panel(number, brief.sheet.panels[number - 1], _links(brief)))
    picture_buttons(brief, name)


def _draw(name: str, content: h.Element) -> None:
    zoom = f"zoom:{_PRESENTED_ZOOM}" if settings().present else None
    _mount(data=str(render(h.div(style=zoom)[content])), key=f"chart_{name}")


def picture_buttons(outcome: Outcome, name: str) -> None:
    """One chart as PNG and as SVG."""
    if settings().present:
        return
    with st.container(horizontal=True, horizontal_alignment="right", key=f"pictures_{name}"):
        for suffix in ".png", ".svg":
            content = partial(_encoded, outcome, name, suffix)
            download(suffix[1:].upper(), outcome, name + suffix, content, type="tertiary")


def _encoded(outcome: Outcome, name: str, suffix: str) -> bytes:
    return outcome.figure(name).encoded(suffix)


def download(
    label: str, outcome: Outcome, name: str, content: Callable[[], Any], **options: Any
) -> None:
    """A button for a file that is made only when it is pressed."""
    st.download_button(
        label,
        content,
        text.file_name(f"{settings().study}-{name}", outcome.data),
        _TYPES.get(Path(name).suffix, "text/plain"),
        key=f"download_{name}",
        icon=":material/download:",
        on_click="ignore",
        **options,
    )


def claims(said: Sequence[Claim]) -> None:
    """Each of a paper's claims, with its verdict and the evidence."""
    st.subheader(
        "What the paper claims, and whether it holds here",
        help="Methods are compared run by run, and only a difference whose 95% interval leaves out "
        "zero counts. So a verdict can be clear even where the chart's intervals overlap.",
    )
    entries = [
        h.li[
            h.span(class_=["verdict", claim.verdict])[
                h.span(aria_hidden="true")[_SIGNS[claim.verdict]], f" {VERDICTS[claim.verdict]}"
            ],
            h.div[claim.said, h.small[claim.evidence]],
        ]
        for claim in said
    ]
    show(h.ul(".claims")[entries])


def ending(outcome: Outcome, how_to_read: str = notes.WHISKERS) -> None:
    """The small print, and the numbers and sources as files."""
    opens = any(point.row is not None for c in outcome.charts.values() for point in c.points)
    click = "Click a result to see a typical group of it on the Group page."
    clickable = [click] if opens and _has_groups(outcome) else []
    text.notes([outcome.basis, how_to_read, *outcome.notes, *clickable])
    if settings().present:
        return
    with st.popover("Download the numbers", icon=":material/table:"):
        wide: dict[str, Any] = {"width": "stretch"}
        for name in "summary", "runs", *outcome.tables:
            content = partial(outcome.csv, name)
            download(f"{_TABLES[name]} (CSV)", outcome, f"{name}.csv", content, **wide)
        download("Table with intervals (LaTeX)", outcome, "table.tex", outcome.latex, **wide)
        download("Sources of the methods (BibTeX)", outcome, "sources.bib", outcome.bibtex, **wide)


def _has_groups(outcome: Outcome) -> bool:
    return "group" in outcome.runs


def _links(outcome: Outcome) -> Callable[[Point], str | None]:
    """Plain links, so that Back returns to this very view and a keyboard can follow them."""

    def address(point: Point) -> str | None:
        if point.row is None or not _has_groups(outcome):
            return None
        view = controls.DRAWN | cached(_typical_view, outcome, point.row)
        return f"./?{urlencode(link_params(**view), doseq=True)}"

    return address


def _typical_view(outcome: Outcome, row: Hashable) -> dict[str, Any]:
    """The settings that show, on the Group page, the typical group of a row of the summary."""
    group = outcome.typical(outcome.summary.loc[row].to_dict())
    members = group["members"][:MAX_MEMBERS]
    predictor, strategy = (group[kind].partition("(")[0] for kind in ("predictor", "strategy"))
    view = {"members": members, "k": int(group["k"]), "combine": "predictions"}
    if predictor in PREDICTORS:  # or else it is the uploaded scores that are in use
        view["predictor"] = predictor
    counts = outcome.data.user_counts[outcome.data.users.get_indexer(members)]
    holder = holder_position(counts)
    baselines: dict[str, dict[str, Any]] = {
        "bestsellers": {"predictor": "popular"},
        "merged-profile": {"combine": "profiles"},
        "account-holder": {"weights": tuple(float(n == holder) for n in range(len(members)))},
    }
    if strategy in baselines:
        return view | {"strategy": "average"} | baselines[strategy]
    return view | {"strategy": strategy}
