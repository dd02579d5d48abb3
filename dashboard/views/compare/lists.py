"""Who gets how much under each strategy, and the lists side by side."""

from base64 import b64encode
from collections.abc import Mapping
from itertools import pairwise

import htpy as h
import numpy as np

from dashboard.components.charts import MUTED
from dashboard.components.text import percent, shortened, term
from dashboard.markup import render, show
from dashboard.session.state import settings
from dashboard.views.compare import choosing, tables
from engine.groups import Disagreement, Recommendation
from engine.text.groups_advice import one_of_their_top


def draw(results: Mapping[str, Recommendation], advised: str | None) -> None:
    """The satisfaction table, and under it the lists."""
    usual = next(iter(results.values()))
    rivals = settings().rivals
    if len(rivals) == 2 and set(rivals) <= results.keys() <= {*rivals, choosing.in_use()}:
        show(h.p(".aside")[Disagreement(*(results[key] for key in rivals)).sentence])
    meaning = f"Members who have {one_of_their_top(usual.favourites)} on the list."
    served = np.array([result.served.sum() for result in results.values()])
    found = term("Find a favourite", meaning), tables.count_cells(served, len(usual.members))
    satisfaction = {key: result.satisfied for key, result in results.items()}
    tables.satisfaction_table(satisfaction, usual.threshold, [found], advised)
    summary = usual.rule.measure.summary
    under = h.span(".under")[f"Under {percent(usual.threshold)}"]
    show(
        h.p(".key")[
            f"Each percentage is {summary[0].lower()}{summary[1:]} ", under, ", they give up a lot."
        ],
        h.h3(".lists-heading")["What each strategy would list"],
        _side_by_side(results),
    )


def _side_by_side(results: Mapping[str, Recommendation]) -> h.Element:
    """A line joins an item in neighbouring lists. What the list in use lacks is bold."""
    lists = [result.positions.tolist() for result in results.values()]
    titles = next(iter(results.values())).ballot.data.labels
    columns = []
    for key, items in zip(results, lists, strict=True):
        entries = []
        for item in items:
            title = shortened(titles[item])
            kind = None if item in lists[0] else "new"
            entries.append(h.li(class_=kind, title=title)[h.bdi[title]])
        header = h.header[h.bdi[choosing.short_label(key)], h.small[_difference(items, lists[0])]]
        columns.append([header, h.ol[entries]])
    links = [_links(left, right) for left, right in pairwise(lists)]
    box = h.div(".lists", tabindex="0", role="group", aria_label="The lists")
    return box[list(zip(columns, [*links, None], strict=True))]


def _difference(items: list[int], usual: list[int]) -> h.Node:
    if items is usual:
        return "The list in use"
    if new := len(set(items) - set(usual)):
        return h.b[f"{new} not on the list in use"]
    return "The same list" if items == usual else "The same, in another order"


def _links(left: list[int], right: list[int]) -> h.Node:
    """An image of curves, one row high for each place, because pages may not hold inline SVG."""
    rows = max(len(left), len(right))
    curves = "".join(
        f"M0 {start}.5C.5 {start}.5 .5 {right.index(item)}.5 1 {right.index(item)}.5"
        for start, item in enumerate(left)
        if item in right
    )
    drawing = h.svg(
        xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 1 {rows}", preserveAspectRatio="none"
    )[h.path(d=curves, fill="none", stroke=MUTED, vector_effect="non-scaling-stroke")]
    source = f"data:image/svg+xml;base64,{b64encode(render(drawing).encode()).decode()}"
    return [h.div, h.img(alt="", src=source, style=f"height:calc({rows} * var(--row))")]
