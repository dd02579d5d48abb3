"""`tastemates recommend`: one group's list, and who gives up most for it."""

from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np
import pandas as pd

import engine
from dashboard.commands import Output, add_parameters, choices
from dashboard.sources import open_source
from engine.cache import stored
from engine.data import Dataset, Person
from engine.groups import MEASURES, STRATEGIES, Recommendation, is_sheet
from engine.groups.forming import COHESIONS
from engine.groups.outcomes import Outcome
from engine.groups.tastes import taste_summary
from engine.methods import number_or_text
from engine.predictors import PREDICTORS
from engine.text.grammar import listed
from engine.text.groups import score_text

_USUAL_SIZE = 5
_WHOLE_SHEET = 20
"""A sheet of up to this many people is one group, unless a size or members are given."""


def add_arguments(parser: ArgumentParser) -> None:
    """The options that mirror the Group page's controls."""
    add = parser.add_argument
    who = parser.add_mutually_exclusive_group().add_argument
    who("--members", nargs="+", metavar="ID", help="user ids (default: draw a group)")
    who("--group", metavar="ID", help="one of the data's own groups, with its past choices")
    add("--size", type=int, help="of the drawn group (default: 5, or everyone on a small sheet)")
    add("--cohesion", type=number_or_text, default="random", help=f"0 to 1, {choices(COHESIONS)}")
    add("--seed", type=int, default=0, help="another seed draws another group")
    add("--predictor", default="match", help=choices(PREDICTORS))
    add_parameters(parser, "--fit", "predictor")
    add("-k", "--k", type=int, help="the length of the list (default: 10, or 3 on a small sheet)")
    add_deciding(parser)
    add("--among", nargs="+", metavar="ID", help="only these item ids")
    add("--genres", nargs="+", default=(), metavar="GENRE", help="only items in any of these")
    add("--years", type=int, nargs=2, metavar=("FROM", "TO"), help="only items from these years")
    add("--veto", nargs="+", default=(), metavar="ID", help="item ids to rule out")
    add(
        "--include-rated",
        action="store_true",
        default=None,
        help="allow items that a member has rated (a small, nearly full sheet always does)",
    )


def add_deciding(parser: ArgumentParser) -> None:
    """The options that say how a group decides, which `vote` has too."""
    add = parser.add_argument
    add("--strategy", default="average", help=choices(STRATEGIES))
    add_parameters(parser, "--decide", "strategy")
    add("--measure", default="share", help=f"of satisfaction: {choices(MEASURES)}")
    add("--threshold", type=float, help="dissatisfied under this (default: 0.5; 0.6 with paper)")
    add("--weights", type=float, nargs="+", metavar="W", help="one for each member, in order")


def deciding(args: Namespace) -> dict[str, Any]:
    """Those options as keyword arguments."""
    parameters = dict(args.decide)
    STRATEGIES[args.strategy].check(parameters)
    shared = {name: getattr(args, name) for name in ("measure", "threshold", "weights")}
    return {"strategy": args.strategy, **shared, **parameters}


def run(args: Namespace) -> Output:
    """Recommend, and lay out the list and the members."""
    data = open_source(args.data)
    people, options = _members(data, args), deciding(args)
    PREDICTORS[args.predictor].check(dict(args.fit))
    model = stored(engine.fit, data, args.predictor, **dict(args.fit))
    result = engine.recommend(
        model,
        people,
        k=args.k,
        among=args.among,
        genres=args.genres,
        years=args.years,
        exclude=args.veto,
        include_rated=args.include_rated,
        **options,
    )
    notes = [*result.notes, *data.notes, *result.ballot.model.notes]
    tastes = [taste_summary(data, person) for person in people]
    scored_by = "Their own ratings" if result.ballot.as_given else PREDICTORS[args.predictor].label
    parts = [f"{data.name}, {scored_by}, {result.label}", _list_table(result)]
    judged = result.top_pick if result.is_a_ranking else result
    if not judged.lists_everything:  # or else it is 100% for all, however little they like it
        parts += [_members_table(judged, tastes), _verdict(judged)]
    titles = data.labels_of(result.items)
    items = [
        {
            "item": item,
            "title": titles[item],
            "scores": result.scores[item].to_dict(),
            "ranks": result.ranks[item].to_dict(),
            "given": result.given[item].to_dict(),
        }
        for item in result.items
    ]
    members = pd.DataFrame({"user": result.members, "name": result.names, "taste": tastes})
    members = members.assign(**member_figures(result), little_known=result.ballot.little_known)
    whole = {"items": items, "tied": result.tied, "members": members, **group_figures(result)}
    return Output("\n\n".join([*parts, *notes]), whole | {"notes": notes})


def member_figures(result: Outcome) -> dict[str, np.ndarray]:
    """Each member's satisfaction and its two sums, for JSON."""
    return {"satisfaction": result.satisfied, "got": result.got, "possible": result.possible}


def group_figures(result: Outcome) -> dict[str, Any]:
    """The group's figures and what they were measured by, for JSON."""
    names = "measure", "threshold", "group_satisfaction", "dissatisfaction", "gives_up_most"
    return {name: getattr(result, name) for name in names}


def _members(data: Dataset, args: Namespace) -> list[Person]:
    if args.group is not None:
        return data.group(args.group)
    if args.members:
        return data.people(args.members)
    size = args.size
    if size is None and is_sheet(data) and len(data.users) <= _WHOLE_SHEET:
        return data.people(data.users)
    if size is None:
        size = min(_USUAL_SIZE, int(np.count_nonzero(data.user_counts)))
    return data.people(engine.form_group(data, size, args.cohesion, args.seed))


def _list_table(result: Recommendation) -> str:
    """The list × members of scores, and what they mean."""
    ballot = result.ballot
    in_ratings = ballot.model.predicts_ratings
    cells = result.scores.map(score_text, in_ratings=in_ratings)
    if ballot.as_given:
        cells = cells.where(result.given, "~" + cells)
        key = f"Ratings run from {ballot.data.scale}; ~ marks a prediction."
    elif in_ratings:
        key = f"Scores are predicted ratings, from {ballot.data.scale}."
    else:
        key = "Scores are out of 100, which is the member's own top pick."
    titles = ballot.data.labels_of(result.items)
    table = cells.T.rename(index=titles).set_axis(result.names, axis=1)
    if result.tied:
        key += f" {listed(list(ballot.data.labels_of(result.tied).values()))} tie for first place."
    return f"{table.to_string()}\n{key}"


def _members_table(result: Recommendation, tastes: list[str]) -> str:
    in_ratings = result.ballot.model.predicts_ratings
    columns = {
        "taste": tastes,
        "gets": [score_text(total, in_ratings) for total in result.got],
        "out of": [score_text(total, in_ratings) for total in result.possible],
        "satisfaction": [f"{points}%" for points in result.points],
    }
    return pd.DataFrame(columns, index=result.names).to_string()


def _verdict(result: Recommendation) -> str:
    under, chosen = int(result.unhappy.sum()), "list" if len(result.items) > 1 else "top pick"
    return (
        f"Group satisfaction with the {chosen} is {result.group_satisfaction:.0%}; {under} of "
        f"{len(result.members)} members {'is' if under == 1 else 'are'} under "
        f"{result.threshold:.0%}.\nSatisfaction: {result.rule.measure.summary}"
    )
