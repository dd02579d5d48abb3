"""Small networks and curves as SVG, which scales with the text around it."""

from collections.abc import Collection, Iterable, Mapping
from html import escape
from typing import NamedTuple

import numpy as np

from dashboard.components.charts import MUTED, colour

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
) -> str:
    """Films at fixed `places`, each with its group's colour and letter.

    If one is `chosen`, clicking another sets the edit "film".
    """
    body = ""
    for link in sorted(links, key=lambda link: (link in strong, sorted(link))):
        (x1, y1, _), (x2, y2, _) = (places[film] for film in sorted(link))
        style = "link strong" if link in strong else "link"
        body += f'<line class="{style}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'
    nodes = ""
    for film, (x, y, above) in places.items():
        group, name = groups.get(film), escape(film)
        fill, mark = (MUTED, "") if group is None else (colour(group), letter(group))
        press = (
            f'role="button" tabindex="0" name="film" value="{name}" aria-label="{name}" '
            f'aria-pressed="{str(film == chosen).lower()}"'
        )
        nodes += (
            f'<g transform="translate({x} {y})" {press if chosen else ""}>'
            f'<circle r="13" fill="{fill}"/><text class="mark" y="5">{mark}</text>'
            f'<text y="{-19 if above else 30}">{name}</text></g>'
        )
    return _svg(size, "Films and the links between them", f"<g>{body}</g><g>{nodes}</g>")


def letter(group: int) -> str:
    """A community's name, so that colour is not all that tells two apart."""
    return chr(ord("A") + group)


def curve(x: np.ndarray, y: np.ndarray, dots: Iterable[Place], across: str, up: str) -> str:
    """A line from 0 to 1 high over `x`, which starts at zero, with dots."""

    def at(a: float, b: float) -> Place:
        return round(60 + 480 * a / x[-1], 1), round(165 - 155 * b, 1)

    points = " ".join("{},{}".format(*at(a, b)) for a, b in zip(x, y, strict=True))
    body = '<path class="link" d="M60 10V165H540"/>' + f'<polyline points="{points}"/>'
    for share in 0, 0.5, 1:
        body += f'<text x="{at(share * x[-1], 0)[0]}" y="186">{share * x[-1]:g}</text>'
        body += f'<text x="42" y="{at(0, share)[1] + 5}">{share:g}</text>'
    body += f'<text x="300" y="208">{across}</text>'
    body += f'<text transform="translate(16 88) rotate(-90)">{up}</text>'
    for dot in dots:
        body += '<circle r="7" cx="{}" cy="{}" fill="{}"/>'.format(*at(*dot), colour(1))
    return _svg((560, 215), f"{up} against {across}", body)


def _svg(size: Place, label: str, body: str) -> str:
    box = f'viewBox="0 0 {size[0]} {size[1]}" style="max-height:{size[1] / 18.7:.1f}rem"'
    return f'<svg {box} role="group" aria-label="{label}">{body}</svg>'
