"""`tastemates recommend`: one group's list, and who is satisfied with it."""

from argparse import ArgumentParser, Namespace

import pandas as pd

import engine
from dashboard.commands import Output, add_parameters, choices
from dashboard.sources import open_source
from engine.cache import stored
from engine.groups import STRATEGIES, THRESHOLD
from engine.groups.forming import COHESIONS
from engine.groups.tastes import taste_summary
from engine.methods import number_or_text
from engine.predictors import PREDICTORS


def add_arguments(parser: ArgumentParser) -> None:
    """The options that mirror the Group page's controls."""
    add = parser.add_argument
    add("--members", nargs="+", metavar="ID", help="user ids (default: draw a group)")
    add("--size", type=int, default=5, help="of the drawn group (default: 5)")
    add("--cohesion", type=number_or_text, default="random", help=f"0 to 1, {choices(COHESIONS)}")
    add("--seed", type=int, default=0, help="another seed draws another group")
    add("--predictor", default="match", help=choices(PREDICTORS))
    add_parameters(parser, "--fit", "predictor")
    add("--strategy", default="average", help=choices(STRATEGIES))
    add_parameters(parser, "--decide", "strategy")
    add("-k", "--k", type=int, default=10, help="the length of the list (default: 10)")
    add("--threshold", type=float, default=THRESHOLD, help="unhappy under (default: %(default)s)")
    add("--weights", type=float, nargs="+", metavar="W", help="one for each member")
    add("--genres", nargs="+", default=(), metavar="GENRE", help="only items in any of these")
    add("--years", type=int, nargs=2, metavar=("FROM", "TO"), help="only items from these years")
    add("--veto", nargs="+", default=(), metavar="ID", help="item ids to rule out")
    add("--include-rated", action="store_true", help="allow items that a member has rated")


def run(args: Namespace) -> Output:
    """Recommend, and lay out the list and the members."""
    data = open_source(args.data)
    group = args.members or engine.form_group(data, args.size, args.cohesion, args.seed)
    people = data.people(group)
    PREDICTORS[args.predictor].check(dict(args.fit))
    STRATEGIES[args.strategy].check(dict(args.decide))
    model = stored(engine.fit, data, args.predictor, **dict(args.fit))
    options = {
        "threshold": args.threshold,
        "weights": args.weights,
        "genres": args.genres,
        "years": args.years,
        "exclude": args.veto,
        "include_rated": args.include_rated,
    }
    result = engine.recommend(model, people, args.strategy, args.k, **options | dict(args.decide))
    notes = [*data.notes, *result.notes, *model.notes]
    titles = data.labels[result.positions]
    members = pd.DataFrame(
        {
            "user": [person.id for person in people],
            "name": [person.name for person in people],
            "taste": [taste_summary(data, person) for person in people],
            "satisfaction": result.satisfaction.to_numpy(),
        }
    )
    scores = result.scores.T.set_axis(titles).set_axis(members["name"].tolist(), axis=1)
    shown = members.set_index("name").rename_axis(None)[["taste"]]
    shown["satisfaction"] = [f"{points}%" for points in result.points]
    text = [
        f"{data.name}, {PREDICTORS[args.predictor].label}, {STRATEGIES[args.strategy].label}",
        scores.to_string(float_format="{:.2f}".format),
        shown.to_string(),
        f"Group satisfaction {result.group_satisfaction:.0%}; "
        f"{result.dissatisfaction:.0%} of members are under {args.threshold:.0%}.",
        *notes,
    ]
    items = [
        {"item": item, "title": title, "scores": result.scores[item].to_dict()}
        for item, title in zip(result.items, titles, strict=True)
    ]
    return Output(
        "\n\n".join(text),
        {
            "items": items,
            "members": members,
            "group_satisfaction": result.group_satisfaction,
            "dissatisfaction": result.dissatisfaction,
            "notes": notes,
        },
    )
