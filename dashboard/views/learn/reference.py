"""The glossary and the methods reference, from the same words as the tooltips and the menus.

`python -m dashboard.views.learn.reference` rewrites docs/methods/glossary.md.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.components.glossary import GLOSSARY, Term
from dashboard.components.text import finding
from engine.groups import STRATEGIES
from engine.methods import Method, Parameter, Registry
from engine.network import DETECTORS, OPTIONS
from engine.predictors import PREDICTORS
from engine.text.grammar import counted

DOCUMENT = Path(__file__).parents[3] / "docs/methods/glossary.md"
REGISTRIES: dict[str, Registry[Any]] = {
    "Predictors": PREDICTORS,
    "Strategies": STRATEGIES,
    "Community detectors": DETECTORS,
}
NOTATION = r"""| Symbol | Meaning |
|---|---|
| $u, v$ and $i, j$ | People and items |
| $r_{ui}$, $\hat r_{ui}$ | A rating or score, and a prediction of one |
| $\bar r_u$, $r_u^{*}$ | A person's mean rating, and their best score among the candidates |
| $w_u$, $\theta$ | A member's weight, and the threshold |
| $L$, $k$ | The list, and its length |
| $A$, $P$ | The network's links, and each item's shares of the labels |
| $m$, $m_c$, $d_c$ | The number of links: in all, inside a community, and link ends in it |"""


def terms() -> list[Term]:
    """The glossary and the network's options, in alphabetical order."""
    options = {o.label: Term(o.label, o.summary) for o in OPTIONS.values()}
    by_label = options | {term.label: term for term in GLOSSARY.values()}
    return sorted(by_label.values(), key=lambda term: term.label.casefold())


def definitions(chosen: Iterable[Term]) -> str:
    """Terms as Markdown."""
    return "\n".join(f"- **{term.label}.** {term.meaning}" for term in chosen)


def in_brief(method: Method[Any]) -> str:
    """A method's name, description and formula, as Markdown."""
    return f"**{method.label}.** {method.summary}\n\n$$\n{method.formula}\n$$"


def entry(method: Method[Any]) -> str:
    """A method as Markdown: what it does, its formula, its parameters and its source."""
    blocks = [f"### {method.label}", f"`{method.key}`: {method.summary}"]
    if method.formula:
        blocks.append(f"$$\n{method.formula}\n$$")
    if method.parameters:
        rows = [
            f"| `{name}` | {p.label}. {p.summary} | {p.allowed} | {_default(p)} |"
            for name, p in method.parameters.items()
        ]
        head = ["| Parameter | Meaning | Values | Default |", "|---|---|---|---|"]
        blocks.append("\n".join(head + rows))
    if method.source:
        blocks.append(f"Source: {method.source.rstrip('.')}.")
    return "\n\n".join(blocks)


def document() -> str:
    """The whole of docs/methods/glossary.md."""
    blocks = [
        "# Glossary and methods",
        "This page is generated from the descriptions that the dashboard's tooltips and menus "
        "show. After changing one, run `python -m dashboard.views.learn.reference`.",
        "## Glossary",
        definitions(terms()),
        "## Notation",
        NOTATION,
    ]
    for heading, registry in REGISTRIES.items():
        blocks += [f"## {heading}", *map(entry, registry.values())]
    return "\n\n".join(blocks) + "\n"


def show_glossary() -> None:
    """Every term, with a search box. A search finds methods too."""
    st.title("What does that word mean?")
    wanted = _search("Find a term")
    found = [term for term in terms() if wanted in " ".join(term).casefold()]
    if wanted:
        methods = [method for registry in REGISTRIES.values() for method in registry.values()]
        found += [
            Term(method.label, method.summary)
            for method in methods
            if wanted in f"{method.key} {method.label} {method.summary} {method.source}".casefold()
        ]
    finding(f"{counted(len(found), 'entry', 'entries')}, in the same words as the tooltips.")
    half = (len(found) + 1) // 2
    for column, part in zip(st.columns(2), (found[:half], found[half:]), strict=True):
        column.markdown(definitions(part))


def show_methods() -> None:
    """Every registered method, with a search box."""
    st.title("What does each method do?")
    wanted = _search("Find a method")
    found = {
        heading: [text for text in map(entry, registry.values()) if wanted in text.casefold()]
        for heading, registry in REGISTRIES.items()
    }
    finding(f"{counted(sum(map(len, found.values())), 'method')}, as they describe themselves.")
    with st.expander("Notation"):
        st.markdown(NOTATION)
    if found := {f"{heading} ({len(texts)})": texts for heading, texts in found.items() if texts}:
        for tab, texts in zip(st.tabs(list(found)), found.values(), strict=True):
            tab.markdown("\n\n---\n\n".join(texts))


def _search(label: str) -> str:
    typed = st.text_input(label, placeholder=label, label_visibility="collapsed", width=420)
    return typed.strip().casefold()


def _default(parameter: Parameter) -> str:
    return "from the data" if parameter.default is None else f"`{parameter.default}`"


if __name__ == "__main__":
    DOCUMENT.write_text(document(), "utf-8")
