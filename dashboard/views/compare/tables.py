"""Tables with a row for each strategy. A click on a row adopts that strategy."""

from collections.abc import Iterable, Mapping, Sequence

import htpy as h
import numpy as np

from dashboard.components.controls.clicks import clickable
from dashboard.components.glossary import tip
from dashboard.components.tables import cell, member_label, row, table
from dashboard.components.text import percent, shortened, term
from dashboard.markup import show
from dashboard.session import current
from dashboard.views.compare import choosing
from engine.groups import metrics
from engine.text.groups import percentages

ADOPT = "adopt"
"""The name under which the page hears of clicks on rows."""

_ROOMY = 8
"""Up to this many members have room for their tastes under their names."""
_LONGEST_NAME = 24
_LEAST_RANGE = 0.2
"""Shading spans at least this much satisfaction, so that small differences look small."""

Column = tuple[h.Node, Sequence[h.Node]]
"""A heading, and a cell for each row."""


def strategy_table(
    keys: Sequence[str], columns: Sequence[Column], totals: int, advised: str | None = None
) -> None:
    """Draw the columns, of which the first `totals` are about the whole group."""
    headings = [heading for heading, _ in columns]
    by_row = zip(*(cells for _, cells in columns), strict=True)
    rows = [_row(key, cells, key == advised) for key, cells in zip(keys, by_row, strict=True)]
    crowded = len(columns) - totals > _ROOMY
    box = h.div(class_=["compare-grid", {"crowded": crowded}], style=f"--totals:{totals}")
    show(box[table("Strategy", headings, rows)])


def _row(key: str, cells: Iterable[h.Node], advised: bool) -> h.Element:
    name = h.span(".name", title=choosing.summary(key))[
        h.bdi[choosing.labels()[key]],
        h.small(".advised")["Advised for this group"] if advised else None,
    ]
    if key == choosing.in_use():
        return row([name, h.span(".state")["In use"]], cells, aria_current="true")
    use = h.button(aria_label=f"Use {choosing.labels()[key]}")[h.span(".state")["Use"]]
    return row([name, use], cells, **clickable(ADOPT, key))


def figure_cells(
    texts: Sequence[str], merits: np.ndarray, shades: np.ndarray | None = None
) -> list[h.Element]:
    """A cell for each text. The one of highest merit is bold, unless all read the same."""
    best = texts[int(merits.argmax())] if len(set(texts)) > 1 else None
    return [
        cell(h.b[text] if text == best else text, None if shades is None else float(shades[place]))
        for place, text in enumerate(texts)
    ]


def count_cells(counts: np.ndarray, size: int, fewer_is_better: bool = False) -> list[h.Element]:
    """A cell for each number of members."""
    texts = [f"{count} of {size}" for count in counts]
    return figure_cells(texts, -counts if fewer_is_better else counts)


def satisfaction_table(
    satisfaction: Mapping[str, np.ndarray],
    threshold: float,
    more: Sequence[Column] = (),
    advised: str | None = None,
) -> None:
    """Each member's satisfaction under each strategy, after the group's figures and any `more`."""
    people, satisfied = current.people(), np.array(list(satisfaction.values()))
    unhappy, points = metrics.unhappy(satisfied, threshold), percentages(satisfied, threshold)
    means = satisfied.mean(axis=1)
    totals = [
        (
            term("Group average", tip("group-satisfaction")),
            figure_cells(list(map(percent, means)), means),
        ),
        (
            term(f"Under {percent(threshold)}", tip("dissatisfaction")),
            count_cells(unhappy.sum(axis=1), len(people), fewer_is_better=True),
        ),
        *more,
    ]
    distances = np.abs(satisfied - threshold)
    shades = distances / max(distances.max(), _LEAST_RANGE)
    members = []
    for place, person in enumerate(people):
        taste = current.taste(person) if len(people) <= _ROOMY else None
        heading = member_label(place, shortened(person.name, _LONGEST_NAME), taste)
        own = zip(points[:, place], unhappy[:, place], shades[:, place], strict=True)
        members.append((heading, [_member_cell(*figures) for figures in own]))
    strategy_table(list(satisfaction), [*totals, *members], len(totals), advised)


def _member_cell(points: int, unhappy: bool, shade: float) -> h.Element:
    if unhappy:  # outlined as well as coloured, for those who cannot tell the colours apart
        return cell(
            f"{points}%", float(shade), class_="under", aria_label=f"{points}%, dissatisfied"
        )
    return cell(f"{points}%", 0.1 + 0.7 * float(shade))
