"""Satisfaction as HTML bars, for the page and the report. A Plotly chart would double a repaint."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from dashboard.components.charts import colour
from dashboard.components.text import percent
from engine.groups import Recommendation

STYLE = Path(__file__).with_suffix(".css")
_TICKS = 0, 0.25, 0.5, 0.75, 1
_LIGHT_BAR = 15
"""Up to this many points, a bar is too short to lie behind its figure."""


def satisfaction_bars(result: Recommendation, details: Sequence[str] = ()) -> str:
    """A bar for each member, with any small print. Unhappy ones are pale and say so."""
    names, rows = result.ballot.names, []
    for m, (name, points, unhappy) in enumerate(
        zip(names, result.points, result.unhappy, strict=True)
    ):
        fill = f"width:{result.satisfied[m]:.1%};background:{colour(m, 0.3 if unhappy else 1)}"
        kind = "solid" if points > _LIGHT_BAR and not unhappy else "pale"
        detail = f"<small>{escape(details[m])}</small>" if details else ""
        rows.append(
            f'<dt title="{escape(name)}">{escape(name)}{detail}</dt><dd class="{kind}">'
            f'<i style="{fill}"></i><span>{points}%{" · unhappy" if unhappy else ""}</span></dd>'
        )
    ticks = "".join(f'<span style="left:{percent(at)}">{percent(at)}</span>' for at in _TICKS)
    return (
        f'<figure class="satisfaction" style="--at:{result.threshold:.1%};--rows:{len(rows)}">'
        f'<p class="limit"><span>Threshold {percent(result.threshold)}</span></p>'
        f'<dl>{"".join(rows)}</dl><p class="ticks" aria-hidden="true">{ticks}</p>'
        "<figcaption>Satisfaction</figcaption></figure>"
    )
