"""Pieces of formulas, with numbers put in."""

from collections.abc import Iterable, Sequence

APART, TIMES = r" \qquad ", r"\times"
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}$&#%_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


def name(*words: str) -> str:
    """Names as plain text, whatever signs they hold, separated by commas."""
    return rf"\text{{{', '.join(words).translate(_ESCAPES)}}}"


def number(value: float, places: int = 2) -> str:
    """A factor in a product: rounded, and in brackets if negative."""
    text = f"{round(float(value), places):zg}"
    return f"({text})" if text.startswith("-") else text


def row(values: Iterable[float]) -> str:
    """Numbers in brackets."""
    return "(" + r",\, ".join(map(number, values)) + ")"


def total(terms: Sequence[str], most: int = 6) -> str:
    """A sum, which trails off after `most` terms."""
    return " + ".join([*terms[:most], r"\cdots"] if len(terms) > most else terms) or "0"


def fraction(above: object, below: object) -> str:
    """One thing over another."""
    return rf"\frac{{{above}}}{{{below}}}"


def mean(values: Iterable[float], places: int = 2) -> str:
    """A mean, written out."""
    terms = [number(value, places) for value in values]
    return fraction(total(terms, 8), len(terms))


def share(value: float) -> str:
    """A whole percentage."""
    return rf"{100 * value:.0f}\%"
