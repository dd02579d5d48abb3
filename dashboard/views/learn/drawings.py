"""Small networks and curves as SVG, which scales with the text around it."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import htpy as h
import numpy as np
import pandas as pd

from dashboard.components.charts import ACCENT, MUTED, colour

Place = tuple[float, float]
Pair = frozenset[str]


class Spot(NamedTuple):
    """Where a film is drawn, and whether its name goes above it or below."""

    x: float
    y: float
    above: bool = False


def network(
    places: Mapping[str, Spot],
    links: Iterable[Pair],
    groups: Mapping[str, int],
    *,
    size: Place,
    strong: Collection[Pair] = (),
    chosen: str | None = None,
) -> h.Element:
    """Films at fixed `places`, each with its group's colour and letter.

    If one is `chosen`, clicking another sets the edit "film".
    """
    lines = []
    for link in sorted(links, key=lambda link: (link in strong, sorted(link))):
        start, end = (places[film] for film in sorted(link))
        lines.append(_line(start[:2], end[:2], ["link", {"strong": link in strong}]))
    nodes = []
    for film, (x, y, above) in places.items():
        group = groups.get(film)
        node = h.g(transform=f"translate({x} {y})")
        if chosen:
            node = h.g(
                {"role": "button", "tabindex": "0", "name": "film", "value": film},
                transform=f"translate({x} {y})",
                aria_label=film,
                aria_pressed="true" if film == chosen else "false",
            )
        nodes.append(
            node[
                h.circle(r=13, fill=MUTED if group is None else colour(group)),
                h.text(".mark", y=5)[None if group is None else letter(group)],
                h.text(y=-19 if above else 30)[film],
            ]
        )
    return _picture(size, "Films and the links between them", h.g[lines], h.g[nodes])


def letter(group: int) -> str:
    """A community's name, so that colour is not all that tells two apart."""
    return chr(ord("A") + group)


def curve(x: np.ndarray, y: np.ndarray, dots: Iterable[Place], across: str, up: str) -> h.Element:
    """A line from 0 to 1 high over `x`, which starts at zero, with dots."""

    def at(a: float, b: float) -> Place:
        return round(60 + 480 * a / x[-1], 1), round(165 - 155 * b, 1)

    points = " ".join("{},{}".format(*at(a, b)) for a, b in zip(x, y, strict=True))
    ticks = [
        [
            _text((at(share * x[-1], 0)[0], 186), f"{share * x[-1]:g}"),
            _text((42, at(0, share)[1] + 5), f"{share:g}"),
        ]
        for share in (0, 0.5, 1)
    ]
    return _picture(
        (560, 215),
        f"{up} against {across}",
        h.path(".link", d="M60 10V165H540"),
        h.polyline(points=points),
        ticks,
        _text((300, 208), across),
        h.text(transform="translate(16 88) rotate(-90)")[up],
        [_dot(at(*dot), colour(1)) for dot in dots],
    )


def factor_map(people: pd.DataFrame, items: pd.DataFrame, chosen: str) -> h.Element:
    """People as arrows and items as dots, by their two factors. Both axes have one scale."""
    points = np.vstack([people, items, [0, 0]])
    low, high = points.min(axis=0), points.max(axis=0)
    scale = np.min(np.array([400, 250]) / np.maximum(high - low, 1e-6))

    def at(point: np.ndarray) -> Place:
        x, y = (point - (low + high) / 2) * scale
        return round(280 + float(x), 1), round(150 - float(y), 1)

    origin, taken = at(np.zeros(2)), list[Place]()

    def label(place: Place, name: str, style: str) -> h.Element:
        """To the right of its point, and moved down past any label that is already there."""
        x, y = place[0] + 11, place[1] + 5
        for other_x, other_y in sorted(taken, key=lambda other: other[1]):
            if abs(x - other_x) < 75 and abs(y - other_y) < 17:
                y = other_y + 17
        taken.append((x, y))
        return _text((x, y), name, ["beside", style])

    shapes: list[h.Node] = [
        _line((40, origin[1]), (520, origin[1]), "axis"),
        _line((origin[0], 10), (origin[0], 290), "axis"),
        _text((520, origin[1] - 6), "Factor 1", "axis"),
        _text((origin[0], 6), "Factor 2", "axis"),
    ]
    names = []
    for name, point in zip(people.index, people.to_numpy(), strict=True):
        shapes.append(_line(origin, at(point), ["link", {"strong": name == chosen}]))
        names.append((at(point), name, "person"))
    for name, point in zip(items.index, items.to_numpy(), strict=True):
        shapes.append(_dot(at(point), ACCENT))
        names.append((at(point), name, "item"))
    labels = [label(*entry) for entry in sorted(names, key=lambda entry: entry[0][1])]
    return _picture((560, 320), "Listeners and songs by their two factors", shapes, labels)


def _line(start: Place, end: Place, style: h.Attribute) -> h.Element:
    ends = zip(("x1", "y1", "x2", "y2"), (*start, *end), strict=True)
    return h.line({name: f"{value:g}" for name, value in ends}, class_=style)


def _dot(place: Place, fill: str) -> h.Element:
    return h.circle(r=7, cx=f"{place[0]:g}", cy=f"{place[1]:g}", fill=fill)


def _text(place: Place, text: str, style: h.Attribute = None) -> h.Element:
    return h.text(x=f"{place[0]:g}", y=f"{place[1]:g}", class_=style)[text]


def _picture(size: Place, label: str, *body: h.Node) -> h.Element:
    width, height = size
    style = f"max-height:{height / 18.7:.1f}rem"  # its text is then about as large as the page's
    return h.svg(viewBox=f"0 0 {width} {height}", style=style, role="group", aria_label=label)[body]
