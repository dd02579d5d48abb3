"""The pieces of a scene, as HTML. A control's `name` is the edit that it makes."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from math import isnan
from typing import NamedTuple

from dashboard.components.charts import ACCENT
from dashboard.views.learn.inputs import Dial
from engine.groups import STRATEGIES


class Bar(NamedTuple):
    """`text` is printed beside the bar, and a `strong` one is the one to look at."""

    label: str
    value: float
    text: str
    colour: str = ACCENT
    strong: bool = False


def panel(heading: str, *body: str, width: float = 1) -> str:
    """A column of the scene; `width` is its share of the room."""
    return f'<section style="flex-grow:{width}"><h2>{escape(heading)}</h2>{"".join(body)}</section>'


def note(sentence: str) -> str:
    """Small print."""
    return f'<p class="note">{escape(sentence)}</p>'


def explained(words: str, tip: str) -> str:
    """Words with a tooltip."""
    return f'<abbr title="{escape(tip)}">{escape(words)}</abbr>'


def signed(value: float) -> str:
    """A number with its sign, which is plus for anything that rounds to zero."""
    return f"{value:+z.2f}".replace("-", "−")


def button(name: str, value: str, label: str, pressed: bool = False, tip: str = "") -> str:
    """Sets the edit `name` to `value`."""
    return (
        f'<button name="{escape(name)}" value="{escape(value)}" title="{escape(tip)}" '
        f'aria-pressed="{str(pressed).lower()}">{escape(label)}</button>'
    )


def choices(
    name: str,
    options: Mapping[str, str] | Sequence[str],
    chosen: str,
    label: str = "",
    tips: Mapping[str, str] | None = None,
) -> str:
    """A row of buttons, from values or from values and their labels."""
    labels = options if isinstance(options, Mapping) else {value: value for value in options}
    buttons = "".join(
        button(name, value, text, value == chosen, (tips or {}).get(value, ""))
        for value, text in labels.items()
    )
    caption = f"<span>{escape(label)}</span>" if label else ""
    group = f'role="group" aria-label="{escape(label or name)}"'
    return f'<div class="choices" {group}>{caption}{buttons}</div>'


def strategies(keys: Iterable[str], chosen: str) -> str:
    """A choice between strategies, with their descriptions as tooltips."""
    labels = {key: STRATEGIES[key].label for key in keys}
    return choices(
        "strategy", labels, chosen, tips={key: STRATEGIES[key].summary for key in labels}
    )


def slider(dial: Dial, value: float) -> str:
    """A dial, with its value beside it."""
    return (
        f'<label class="dial" title="{escape(dial.tip)}"><span>{escape(dial.label)}</span>'
        f'<input type="range" name="{dial.name}" min="{dial.low}" max="{dial.high}" '
        f'step="{dial.step}" value="{value:g}"><b>{value:{dial.form}}</b></label>'
    )


def bars(rows: Iterable[Bar], high: float = 1, low: float = 0, line: float | None = None) -> str:
    """Bars that start from zero on a scale from `low` to `high`, with a dashed `line` across."""

    def along(value: float) -> float:
        return 100 * (min(max(value, low), high) - low) / (high - low)

    rule = "" if line is None else f'<u style="left:{along(line):.1f}%"></u>'
    body = ""
    for label, value, text, colour, strong in rows:
        left, right = sorted([along(0), along(0 if isnan(value) else value)])
        fill = f'<i style="left:{left:.1f}%;width:{right - left:.1f}%;background:{colour}"></i>'
        body += (
            f'<li class="{"strong" * strong}"><span>{escape(label)}</span>'
            f"<div>{fill}{rule}</div><span>{escape(text)}</span></li>"
        )
    return f'<ul class="bars">{body}</ul>'


def figures(values: Mapping[str, str]) -> str:
    """Large numbers under their labels."""
    pairs = (f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in values.items())
    return f'<dl class="results">{"".join(pairs)}</dl>'
