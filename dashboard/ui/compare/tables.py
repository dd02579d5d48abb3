"""The satisfaction grid and the linked lists, as HTML: they repaint faster than charts."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise
from pathlib import Path

import numpy as np
import streamlit as st

from dashboard.ui import current, text
from dashboard.ui.charts import MUTED
from dashboard.ui.compare import choosing
from dashboard.ui.glossary import tip
from dashboard.ui.heat import heat_table, member_heading
from engine.groups import Recommendation, metrics

STYLE = Path(__file__).with_name("compare.css")
_ROOMY = 8


def strategy_heading(key: str, advised: bool = False) -> str:
    """A strategy's colour and name, with what it does as a tooltip."""
    dot = f'<span class="dot square" style="background:{choosing.colour(key)}"></span>'
    name = f'<span title="{escape(choosing.summary(key))}">{escape(choosing.labels()[key])}</span>'
    return dot + name + (' <span class="advised">advised</span>' if advised else "")


def grid(corner: str, rows: Sequence[str], satisfied: np.ndarray, threshold: float) -> None:
    """Rows × members of satisfaction, after the mean, the worst-off and the number unhappy."""
    people = current.people()
    unhappy = metrics.unhappy(satisfied, threshold)
    roomy = len(people) <= _ROOMY
    members = [
        member_heading(place, person.name, current.taste(person) if roomy else "")
        for place, person in enumerate(people)
    ]
    totals = {"Mean": "group-satisfaction", "Worst-off": "worst-off", "Unhappy": "dissatisfaction"}
    headings = [f'<span title="{escape(tip(term))}">{name}</span>' for name, term in totals.items()]
    summaries = zip(
        _best_in_bold(satisfied.mean(axis=1), "{:.0%}"),
        _best_in_bold(satisfied.min(axis=1), "{:.0%}"),
        _best_in_bold(unhappy.sum(axis=1), "{}", lowest=True),
        strict=True,
    )
    cells = [
        [*summary, *map(_cell, values, under)]
        for summary, values, under in zip(summaries, satisfied, unhappy, strict=True)
    ]
    lowest, highest = min(satisfied.min(), threshold), satisfied.max()
    shades = (satisfied - lowest) / max(highest - lowest, 0.2)
    clear = np.full((len(rows), len(totals)), np.nan)
    table = heat_table(corner, rows, headings + members, cells, np.c_[clear, shades])
    st.html(f'<div class="compare-grid">{table}</div>')


def _cell(value: float, unhappy: bool) -> str:
    mark = '<span class="under" role="img" aria-label="unhappy">▼</span>' if unhappy else ""
    return text.percent(value) + mark


def _best_in_bold(values: np.ndarray, form: str, lowest: bool = False) -> list[str]:
    best = form.format(values.min() if lowest else values.max())
    texts = [form.format(value) for value in values]
    return [f"<b>{t}</b>" if t == best and len(set(texts)) > 1 else t for t in texts]


def linked_lists(results: Mapping[str, Recommendation]) -> None:
    """A column for each list. A line joins an item in neighbouring lists; hovering lights it up."""
    lists = [result.positions.tolist() for result in results.values()]
    titles = next(iter(results.values())).ballot.data.labels
    counts = Counter(item for items in lists for item in items)

    def entry(item: int) -> str:
        title = escape(titles[item])
        tally = f"<i>×{counts[item]}</i>" if counts[item] > 1 else ""
        kind = f"shared i{item}" if tally else ""
        return f'<li class="{kind}" title="{title}"><span>{title}</span>{tally}</li>'

    columns = [
        f"<section><header><span>{strategy_heading(key)}</span></header>"
        f"<ol>{''.join(map(entry, items))}</ol></section>"
        for key, items in zip(results, lists, strict=True)
    ]
    gaps = [_links(left, right) for left, right in pairwise(lists)]
    body = "".join(column + gap for column, gap in zip(columns, [*gaps, ""], strict=True))
    lit = ",".join(f".lists:has(.i{i}:hover) .i{i}" for i, count in counts.items() if count > 1)
    st.html(
        f'<div class="lists" tabindex="0" role="group" aria-label="The lists">{body}'
        + (f"<style>{lit}{{background:rgba(230,159,0,.45)}}</style>" if lit else "")
        + "</div>"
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
    return f'<img alt="" src="{source}" style="height:calc({rows} * var(--row))">'
