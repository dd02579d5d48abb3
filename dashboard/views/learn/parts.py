"""The pieces of a scene. A control's `name` is the edit that it makes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import isnan
from typing import Any

import htpy as h
import pandas as pd

from dashboard.components.tables import cell, row, table
from dashboard.views.learn.examples import STARS
from dashboard.views.learn.inputs import Dial, Inputs, cell_name
from engine.groups import STRATEGIES


def bold(text: str) -> h.Element:
    """The part of a finding that the eye should land on."""
    return h.b[h.bdi[text]]


def signed(value: float) -> str:
    """A number with its sign, which is plus for anything that rounds to zero."""
    return f"{value:+z.2f}".replace("-", "−")


def panel(heading: str, *body: h.Node, width: float = 1) -> h.Element:
    """A column of the scene; `width` is its share of the room."""
    return h.section(style=f"flex-grow:{width}")[h.h2[heading], body]


def note(sentence: h.Node) -> h.Element:
    """Small print."""
    return h.p(".note")[sentence]


def button(name: str, value: str, label: str, pressed: bool = False, tip: str = "") -> h.Element:
    """Sets the edit `name` to `value`."""
    state = "true" if pressed else "false"
    return h.button(name=name, value=value, title=tip or None, aria_pressed=state)[label]


def choices(
    name: str,
    options: Mapping[str, str] | Iterable[str],
    chosen: str,
    label: str = "",
    tips: Mapping[str, str] | None = None,
) -> h.Element:
    """A row of buttons, from values or from values and their labels."""
    labels = options if isinstance(options, Mapping) else {value: value for value in options}
    buttons = [
        button(name, value, text, value == chosen, (tips or {}).get(value, ""))
        for value, text in labels.items()
    ]
    caption = h.span[label] if label else None
    return h.div(".choices", role="group", aria_label=label or name)[caption, buttons]


def strategies(keys: Sequence[str], chosen: str) -> h.Element:
    """A choice between strategies, with their descriptions as tooltips."""
    labels = {key: STRATEGIES[key].label for key in keys}
    return choices("strategy", labels, chosen, tips={key: STRATEGIES[key].summary for key in keys})


def slider(dial: Dial, value: float) -> h.Element:
    """A dial, with its value beside it."""
    limits = {"min": f"{dial.low:g}", "max": f"{dial.high:g}", "step": f"{dial.step:g}"}
    return h.label(".dial", title=dial.tip or None)[
        h.span[dial.label],
        h.input(limits, type="range", name=dial.name, value=f"{value:g}"),
        h.b[f"{value:{dial.form}}"],
    ]


def marked_cell(
    content: h.Node, shade: float | None = None, marked: bool = True, faded: bool = False
) -> h.Element:
    """A table's cell, outlined if `marked`."""
    return cell(content, shade, **{"class": {"marked": marked, "faded": faded}})


def star_shade(value: Any) -> Any:
    """The shade of a number of stars, or of an array of them. The lowest still shows."""
    return 0.12 + 0.88 * (value - STARS.low) / STARS.span


def fixed_rows(cells: pd.DataFrame) -> list[h.Element]:
    """A table's rows, of ratings that cannot be edited."""
    return [
        row(name, [cell(_text(value), star_shade(value)) for value in values])
        for name, values in zip(cells.index, cells.to_numpy().tolist(), strict=True)
    ]


def editable(
    cells: pd.DataFrame,
    inputs: Inputs,
    *,
    shades: pd.DataFrame | None = None,
    marked: Collection[str] = (),
    faded: Collection[str] = (),
    headings: Mapping[str, h.Node] | None = None,
    above: Sequence[h.Element] = (),
    pick: str = "",
    kind: str = "",
) -> h.Element:
    """A table to type in, under any rows `above`, and shaded as stars unless there are `shades`.

    `marked` names cells, and `faded` rows. `headings` are for any rows and columns that need more
    than their name. Entering an empty cell sets the edit `pick` to that cell's name.
    """
    people, items, headings = cells.index.tolist(), cells.columns.tolist(), headings or {}
    depths = star_shade(cells.to_numpy()) if shades is None else shades.to_numpy()
    first = cell_name(people[0], items[0])  # Tab reaches a table, and arrows move within it

    def field(person: str, item: str, value: float, depth: float) -> h.Element:
        name = cell_name(person, item)
        box = h.input(
            name=name,
            value=inputs.edits[name] if name in inputs.refused else _text(value),
            inputmode="decimal",
            size=1,
            maxlength=6,
            autocomplete="off",
            aria_label=f"{person}, {item}",
            aria_invalid="true" if name in inputs.refused else None,
            placeholder="?" if name in marked else None,
            data_pick=pick if pick and isnan(value) else None,
            class_={"edited": name in inputs.edits},
            tabindex="0" if name == first else "-1",
        )
        return marked_cell(box, depth, name in marked, person in faded)

    rows = [
        row(
            headings.get(person, person),
            [field(person, *entry) for entry in zip(items, values, row_depths, strict=True)],
        )
        for person, values, row_depths in zip(
            people, cells.to_numpy().tolist(), depths, strict=True
        )
    ]
    columns = [headings.get(item, item) for item in items]
    return table("", columns, [*above, *rows], kind=f"equal {kind}")


def _text(value: float) -> str:
    return "" if isnan(value) else f"{value:g}"
