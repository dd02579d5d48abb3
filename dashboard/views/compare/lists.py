"""Who gets how much under each strategy, and the lists side by side with shared items linked."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from html import escape
from itertools import pairwise

import numpy as np
import streamlit as st

from dashboard.components import text
from dashboard.components.charts import MUTED
from dashboard.views.compare import choosing, tables
from engine.groups import Disagreement, Recommendation


def draw(results: Mapping[str, Recommendation], advised: str) -> None:
    """The satisfaction grid, and under it the lists."""
    threshold = results[advised].threshold
    if len(results) == 2:
        st.html(f'<p class="aside">{escape(Disagreement(*results.values()).sentence)}</p>')
    rows = [tables.strategy_heading(key, key == advised) for key in results]
    satisfied = np.array([result.satisfied for result in results.values()])
    tables.grid(tables.term_heading("satisfaction", "Satisfaction"), rows, satisfied, threshold)
    st.caption(
        f"▼ is unhappy: under the threshold of {text.percent(threshold)}. Bold is the best in its "
        "column. In the lists, ×2 means that two of them have it, and dashes that only one does."
    )
    st.html(_side_by_side(results))
    choosing.group_link(advised)


def _side_by_side(results: Mapping[str, Recommendation]) -> str:
    """A line joins an item in neighbouring lists, and hovering lights it up in all of them."""
    lists = [result.positions.tolist() for result in results.values()]
    titles = next(iter(results.values())).ballot.data.labels
    counts = Counter(item for items in lists for item in items)

    def entry(item: int) -> str:
        title = escape(titles[item])
        tally = f"<i>×{counts[item]}</i>" if counts[item] > 1 else ""
        kind = f"shared i{item}" if tally else ""
        return f'<li class="{kind}" title="{title}"><span>{title}</span>{tally}</li>'

    columns = [
        f"<header>{tables.strategy_heading(key)}<small>{escape(choosing.summary(key))}</small>"
        f"</header><ol>{''.join(map(entry, items))}</ol>"
        for key, items in zip(results, lists, strict=True)
    ]
    gaps = [_links(left, right) for left, right in pairwise(lists)]
    body = "".join(column + gap for column, gap in zip(columns, [*gaps, ""], strict=True))
    lit = ",".join(f".lists:has(.i{i}:hover) .i{i}" for i, count in counts.items() if count > 1)
    style = f"<style>{lit}{{background:rgba(230,159,0,.45)}}</style>" if lit else ""
    return (
        f'<div class="lists" tabindex="0" role="group" aria-label="The lists">{body}{style}</div>'
    )


def _links(left: list[int], right: list[int]) -> str:
    """An image of curves, one row high for each place, because pages may not hold inline SVG."""
    rows = max(len(left), len(right))
    curves = "".join(
        f"M0 {start}.5C.5 {start}.5 .5 {right.index(item)}.5 1 {right.index(item)}.5"
        for start, item in enumerate(left)
        if item in right
    )
    image = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 {rows}" '
        f'preserveAspectRatio="none"><path d="{curves}" fill="none" stroke="{MUTED}" '
        'stroke-width="1.5" vector-effect="non-scaling-stroke"/></svg>'
    )
    source = f"data:image/svg+xml;base64,{b64encode(image.encode()).decode()}"
    return f'<div></div><img alt="" src="{source}" style="height:calc({rows} * var(--row))">'
