"""A table of means and intervals as LaTeX."""

from collections.abc import Sequence
from math import isnan

from engine.text.studies.terms import Measure

_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a row it would be read as the last row's argument
        "−": "$-$",
        "–": "--",
        "…": r"\ldots{}",
        "“": "``",
        "”": "''",
        **dict.fromkeys(map(chr, (*range(32), *range(0x202A, 0x202F))), " "),  # controls
    }
)


def escaped(text: str) -> str:
    r"""Text that LaTeX prints as it is.

    >>> print(escaped("R&D_1: 5%"))
    R\&D\_1: 5\%
    """
    return text.translate(_ESCAPES)


def table(
    headings: Sequence[str],
    measures: Sequence[Measure],
    rows: Sequence[tuple[Sequence[str], Sequence[Sequence[float]]]],
    basis: str,
) -> str:
    """Each row is its names, and then a mean, low and high for each measure."""

    def line(cells: Sequence[str]) -> str:
        return "    " + " & ".join(cells) + r" \\"

    body = [
        line([*map(escaped, names), *map(_cell, measures, estimates)]) for names, estimates in rows
    ]
    caption = escaped(f"Means, with 95% intervals in brackets. {basis}")
    lines = [
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{caption}}}",
        rf"  \begin{{tabular}}{{{'l' * len(headings)}{'r' * len(measures)}}}",
        r"    \toprule",
        line([escaped(name) for name in (*headings, *(m.label for m in measures))]),
        r"    \midrule",
        *body,
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cell(measure: Measure, estimate: Sequence[float]) -> str:
    mean, low, high = (escaped(measure.written(value)) for value in estimate)
    return mean if isnan(estimate[1]) else rf"{mean} {{\footnotesize [{low}, {high}]}}"
