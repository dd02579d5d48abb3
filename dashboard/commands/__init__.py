"""The subcommands. Each module has `add_arguments(parser)` and `run(args) -> Output`."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.methods import number_or_text


class Output(NamedTuple):
    """A result as a person reads it, and as `--json` prints it (frames become lists of rows)."""

    text: str
    json: Any


def add_parameters(
    parser: ArgumentParser, flag: str, owner: str, convert: Callable[[str], Any] = number_or_text
) -> None:
    """A repeatable `--flag NAME=VALUE`; `dict(args.flag)` gives the keyword arguments."""

    def assignment(text: str) -> tuple[str, Any]:
        name, equals, value = text.partition("=")
        if not equals:
            raise ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
        return name.replace("-", "_"), convert(value)

    about = f"a parameter of the {owner}; may be repeated"
    parser.add_argument(
        flag, type=assignment, action="append", default=[], metavar="NAME=VALUE", help=about
    )


def choices(keys: Iterable[str]) -> str:
    """Help text for an option whose values come from a registry."""
    return f"{', '.join(keys)} (default: %(default)s)"


def new_file(text: str) -> Path:
    """An argument that names a file to write. It is refused before any work, if it exists."""
    path = Path(text)
    if os.path.lexists(path):
        raise ArgumentTypeError(f"{path} exists, and is left as it is; name a new file")
    if not os.access(path.parent, os.W_OK):
        raise ArgumentTypeError(f"{path} cannot be written: its folder is missing or read-only")
    return path


def write_new(path: Path, content: bytes) -> None:
    """Write a file without ever replacing one."""
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
