"""`tastemates cache`: what the disk cache holds, and clearing it."""

from argparse import ArgumentParser, Namespace

from dashboard.commands import Output
from engine import cache
from engine.text.grammar import counted

_HOLDS = """\
It holds copies of the files that you have opened with this command, and what was computed from any
data: models, timelines and experiments. People's ratings can be worked out from these.
To delete them all, run: tastemates cache --clear"""


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument("--clear", action="store_true", help="delete it all; workspaces stay")


def run(args: Namespace) -> Output:
    """Describe the cache, or empty it."""
    found = cache.clear() if args.clear else cache.usage()
    amount = f"{counted(found.results, 'result')} ({found.size / 2**20:,.1f} MB)"
    if args.clear:
        text = f"Deleted {amount} from {found.folder}. Workspaces and downloads were left alone."
    else:
        text = f"The disk cache in {found.folder} has {amount}.\n{_HOLDS}"
    about = {"folder": found.folder, "results": found.results, "bytes": found.size}
    return Output(text, about | {"cleared": args.clear})
