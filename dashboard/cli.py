"""The `tastemates` command: open the dashboard, or run one subcommand."""

import argparse
import errno
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn

from dashboard.commands import add_parameters
from dashboard.launch import LaunchConfig, configure, public_url
from dashboard.plugins import load_plugin, plugin_failure
from engine import progress
from engine.errors import InputError

COMMANDS = {
    "inspect": "show how a data set is read and what is in it",
    "recommend": "recommend a list to a group",
    "network": "find the item communities over time",
    "experiment": "evaluate predictors and strategies over many groups",
    "vote": "decide from a sheet of people's votes",
    "mark": "mark students' answers to the Learn page's tasks",
    "cache": "show what the disk cache holds, or clear it",
}
_WITHOUT_DATA = "vote", "mark", "cache"
"""These declare all their own arguments. The others take DATA and `--read`."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


class _ProgressLine:
    """Shows a long job's progress on one line of a terminal."""

    def __init__(self) -> None:
        self.quiet_until = monotonic() + 1

    def __call__(self, fraction: float, doing: str) -> None:
        if sys.stderr.isatty() and monotonic() > self.quiet_until:
            self.quiet_until = monotonic() + 0.1
            print(f"\033[K{doing} {fraction:.0%}", end="\r", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if sys.stderr.isatty():
            print("\033[K", end="", file=sys.stderr, flush=True)


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit status: 2 for bad input, with one line that says why."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot carry every title
        sys.stdout.reconfigure(errors="backslashreplace")
    line = _ProgressLine()
    try:
        with progress.listening(line), _plugins(argv) as argv:
            if argv and argv[0] in COMMANDS:
                printed = _subcommand(argv[0], argv[1:])
                line.clear()
                _print(printed)
            else:
                _dashboard(argv)
    except InputError as refusal:
        line.clear()
        print(f"tastemates: {' '.join(str(refusal).splitlines())}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 130
    return 0


def _print(text: str) -> None:
    """Print, or raise `BrokenPipeError` if the reader has quit, as `head` does."""
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's word for it
            raise InputError(f"The output cannot be written: {error.strerror}.") from None
        sys.stdout = io.StringIO()  # or Python would try again as it exits
        raise BrokenPipeError from None


@contextmanager
def _plugins(argv: list[str]) -> Iterator[list[str]]:
    """Load the plug-ins before any menu is built, and give the other arguments."""
    parser = _Parser(prog="tastemates", add_help=False, allow_abbrev=False)
    _add_plugin(parser)
    args, rest = parser.parse_known_args(argv)
    for path in args.plugin:
        load_plugin(path)
    try:
        yield rest
    except InputError:
        raise
    except Exception as error:
        if failure := plugin_failure(error):
            raise failure from error
        raise


def _add_plugin(parser: argparse.ArgumentParser) -> None:
    about = "a Python file that registers predictors, strategies or detectors; may be repeated"
    parser.add_argument(
        "--plugin", type=Path, action="append", default=[], metavar="FILE", help=about
    )


def _dashboard(argv: list[str]) -> None:
    parser = _Parser(
        prog="tastemates",
        description="Open the Tastemates dashboard in a browser.",
        epilog="subcommands, each with its own --help:\n"
        + "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    _add_data(parser, nargs="?")
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    parser.add_argument(
        "--host",
        metavar="H",
        help="serve every page on this address, and listen on no other (default: loopback, and the "
        "network for invited phones)",
    )
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help="where visitors reach it through a proxy; each then has a quota of storage and work",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_plugin(parser)
    parser.add_argument("--version", action="version", version=version("tastemates"))
    args = _parse(parser, argv)
    usual = LaunchConfig.from_environment()
    configure(
        replace(
            usual,
            data=_pinned(args.data) if args.data else usual.data,
            read=dict(args.read),
            host=args.host or usual.host,
            has_door=not (args.host or args.public_url or usual.public_url),
            port=args.port,
            open_browser=not args.no_browser,
            public_url=public_url(args.public_url or usual.public_url),
        )
    )

    from dashboard.server import serve

    serve()


def _pinned(source: str) -> str:
    """A path in full, since a workspace files the guests of served data under it."""
    from engine.data import SAMPLES

    is_path = source not in SAMPLES and Path(source).exists()
    return str(Path(source).resolve()) if is_path else source


def _subcommand(name: str, argv: list[str]) -> str:
    command = import_module(f"dashboard.commands.{name}")
    parser = _Parser(prog=f"tastemates {name}", description=f"{COMMANDS[name].capitalize()}.")
    if name not in _WITHOUT_DATA:
        _add_data(parser)
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    command.add_arguments(parser)
    _add_plugin(parser)
    args = _parse(parser, argv)
    configure(replace(LaunchConfig.from_environment(), read=dict(getattr(args, "read", ()))))
    output = command.run(args)
    if not args.json:
        return output.text
    # JSON has no NaN or infinity; reading the text back turns each into null.
    plain = json.loads(json.dumps(output.json, default=_plain), parse_constant=lambda _: None)
    return json.dumps(plain, indent=2)


def _add_data(parser: argparse.ArgumentParser, **options: Any) -> None:
    about = "a sample (films, music, classroom), a file or a folder"
    parser.add_argument("data", metavar="DATA", help=about, **options)
    add_parameters(parser, "--read", "file reader, such as dates=day-first", convert=str)


def _parse(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    args = parser.parse_args(argv)
    if args.plugin:  # an abbreviation, which the first pass did not take for it
        parser.error("spell out --plugin in full")
    return args


def _plain(value: Any) -> Any:
    if hasattr(value, "columns"):
        return json.loads(value.to_json(orient="records", date_format="iso"))
    return value.tolist() if hasattr(value, "tolist") else str(value)


if __name__ == "__main__":
    sys.exit(main())
