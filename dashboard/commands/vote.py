"""`tastemates vote`: one winner from a sheet of people's own votes."""

from argparse import ArgumentParser, Namespace

import pandas as pd

import engine
from dashboard.commands import Output, add_parameters
from dashboard.commands.recommend import add_deciding, deciding, group_figures, member_figures
from engine.groups import Vote
from engine.io import read_votes
from engine.text.groups_votes import MISSING_VOTE


def add_arguments(parser: ArgumentParser) -> None:
    """The sheet, and how its people decide."""
    add = parser.add_argument
    about = "a file with a row for each person and a column for each option."
    add("sheet", metavar="SHEET", help=f"{about} {MISSING_VOTE}")
    add_parameters(parser, "--read", "file reader, such as layout=wide-items", convert=str)
    add("-k", "--k", type=int, default=1, help="how many options to choose (default: 1)")
    add_deciding(parser)
    add(
        "--veto",
        nargs=2,
        action="append",
        default=[],
        metavar=("PERSON", "OPTION"),
        help="this person rules out this option; may be repeated",
    )


def run(args: Namespace) -> Output:
    """Count the votes, and tell the result."""
    options = deciding(args)
    votes, scale = read_votes(args.sheet, **dict(args.read))
    vetoes: dict[str, list[str]] = {}
    for person, option in args.veto:
        vetoes.setdefault(person, []).append(option)
    result = engine.vote(votes, k=args.k, scale=scale, vetoes=vetoes, **options)
    told = [result.headline, result.reason]
    if len(result.items) > 1:
        told.append(f"The list, by {result.label}: {'; '.join(result.items)}.")
    parts = [" ".join(told), _table(result), result.cost, "\n".join(result.otherwise)]
    members = pd.DataFrame({"name": result.members, **member_figures(result)})
    names = "strategy", "winner", "runner_up", "tied", "items", "reason", "alternatives", "notes"
    facts = {name: getattr(result, name) for name in names}
    return Output(
        "\n\n".join([*parts, *result.notes]),
        facts | {"means": result.means.to_dict(), "members": members} | group_figures(result),
    )


def _table(result: Vote) -> str:
    """A row for each option that stood, by its average vote."""
    table = pd.DataFrame(
        {
            "average vote": result.means.map("{:.2f}".format),
            "lowest": result.counted.min().map("{:g}".format),
            "votes given": result.votes.count(),
        }
    )
    return table.loc[result.means.index].to_string()
