"""A heat map as an HTML table: it wraps long titles, prints, and reads aloud."""

from collections.abc import Sequence
from html import escape

import numpy as np

from dashboard.components.charts import colour

_FEW = 7


def dot(fill: str, shape: str = "") -> str:
    """A spot of colour as HTML: round, or else "square"."""
    return f'<span class="{f"dot {shape}".strip()}" style="background:{fill}"></span>'


def member_heading(position: int, name: str, detail: str = "") -> str:
    """A member's colour and name as HTML, with small print below."""
    return (
        dot(colour(position))
        + escape(name)
        + (f"<small>{escape(detail)}</small>" if detail else "")
    )


def heat_table(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    texts: Sequence[Sequence[str]],
    shades: np.ndarray,
) -> str:
    """All headings and `texts` are HTML. `shades` is rows × columns from 0 to 1; NaN is clear."""
    alphas = np.nan_to_num(0.03 + 0.72 * np.clip(shades, 0, 1))
    head = "".join(f'<th scope="col">{heading}</th>' for heading in (corner, *columns))
    body = "".join(
        f'<tr><th scope="row">{row}</th>'
        + "".join(
            f'<td style="background:rgba(43,131,198,{alpha:.2f})">{text}</td>'
            for text, alpha in zip(row_texts, row_alphas, strict=True)
        )
        + "</tr>"
        for row, row_texts, row_alphas in zip(rows, texts, alphas.tolist(), strict=True)
    )
    table = f'<table class="heat"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    kind = "heat-scroll" + " many" * (len(columns) > _FEW)
    return f'<div class="{kind}" style="--columns:{len(columns)}" tabindex="0">{table}</div>'
