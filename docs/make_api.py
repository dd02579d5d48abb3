"""`python -m docs.make_api` rewrites docs/api.md from the engine's docstrings."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

import engine
from engine.methods import Registry

DOCUMENT = Path(__file__).with_name("api.md")
PARTS = ("data", "io", "predictors", "groups", "guests", "evaluation", "network", "workspace")
FURTHER_PARTS = ("tasks", "methods", "cache")
_FIRST = ("load", "fit", "form_group", "recommend", "vote", "aggregate", "evaluate", "timeline")


def sections(docstring: str) -> dict[str, str]:
    """A numpydoc docstring by heading. The description's heading is the empty string."""
    description, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.M)
    return {"": description} | dict(zip(rest[::2], rest[1::2], strict=True))


def public_calls() -> Iterator[tuple[str, Any]]:
    """Each public function and class, once, under its shortest dotted name."""
    seen = set()
    for module in engine, *(import_module(f"engine.{part}") for part in PARTS + FURTHER_PARTS):
        for name in dict.fromkeys([*_FIRST, *dir(engine)] if module is engine else module.__all__):
            value = getattr(module, name)
            if (inspect.isfunction(value) or inspect.isclass(value)) and value not in seen:
                seen.add(value)
                yield f"{module.__name__}.{name}", value


def document() -> str:
    """The top-level calls in full, and a line for each of the others."""
    calls = dict(public_calls())
    blocks = [
        "# Python API",
        "The distribution is `tastemates`, and the package to import is `engine`. This page is "
        "made from its docstrings, and `help()` shows the same for every name here.",
        sections(inspect.getdoc(engine) or "")[""].split("\n\n", 1)[1].strip(),
    ]
    blocks += [_in_full(name, call) for name, call in calls.items() if name.count(".") == 1]
    registries = [name for name in dir(engine) if isinstance(getattr(engine, name), Registry)]
    blocks += [
        "## Registries",
        f"{', '.join(f'`engine.{name}`' for name in registries)} map keys to methods. The "
        "[glossary](methods/glossary.md) lists them all, with their formulas and parameters.",
    ]
    for part in PARTS + FURTHER_PARTS:
        rows = [
            f"| `{name.rpartition('.')[2]}` | {_summary(call)} |"
            for name, call in calls.items()
            if name.startswith(f"engine.{part}.")
        ]
        if rows:
            blocks += [
                f"## engine.{part}",
                "\n".join(["| Name | What it is |", "|---|---|", *rows]),
            ]
    return "\n\n".join(blocks) + "\n"


def _in_full(name: str, call: Any) -> str:
    blocks = [f"## {name}"]
    if inspect.isfunction(call):
        signature = inspect.signature(call)
        bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
        blocks.append(
            f"`{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}`"
        )
    for heading, body in sections(inspect.getdoc(call) or "").items():
        if heading == "Examples":
            blocks.append(f"```pycon\n{body.strip()}\n```")
        elif heading in ("Parameters", "Attributes", "Returns", "Raises"):
            blocks += [f"**{heading}**", _entries(body)]
        else:
            blocks.append(f"**{heading}.** {body.strip()}" if heading else body.strip())
    if inspect.isclass(call):
        methods = [
            f"- `{key}()`: {_summary(value)}"
            for key, value in inspect.getmembers(call, inspect.isroutine)
            if key in vars(call) and key[0] != "_" and not inspect.ismethoddescriptor(value)
        ]
        blocks += ["**Methods**", "\n".join(methods)] if methods else []
    return "\n\n".join(blocks)


def _entries(body: str) -> str:
    """Each `name : type` and its indented description, as an item of a list."""
    items = []
    for head, text in re.findall(r"^(\S.*)\n?((?:^(?: +.*)?\n?)*)", dedent(body), flags=re.M):
        name, _, kind = head.partition(" : ")
        about = " ".join(text.split())
        items.append(
            f"- `{name}`" + (f" ({kind})" if kind else "") + (f": {about}" if about else "")
        )
    return "\n".join(items)


def _summary(call: Any) -> str:
    return " ".join((inspect.getdoc(call) or "").split("\n\n")[0].split()).replace("|", r"\|")


if __name__ == "__main__":
    DOCUMENT.write_text(document(), "utf-8")
