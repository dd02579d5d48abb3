"""Is a personal list better than the bestsellers, and who loses by it?"""

from typing import Any

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.methods import Named, named_predictors, named_strategies
from engine.evaluation.studies import charts, losers, pooling
from engine.evaluation.studies.brief import MEASURES
from engine.evaluation.studies.outcome import STUDIES, Outcome, as_groups, basis_of
from engine.text.studies import brief as say

BASELINE = "popular"
GROUPS = 200


@STUDIES.register(
    "bestsellers",
    label="Better than bestsellers?",
    summary="One predictor and strategy against the most popular items, on one split.",
)
def bestsellers(
    data: Dataset,
    *,
    predictors: Named = "match",
    strategies: Named = "average",
    groups: Any = None,
    size: Any = None,
    cohesion: Any = None,
    k: Any = 10,
    measure: str = "share",
    threshold: float | None = None,
    seed: int = 0,
) -> Outcome:
    """The verdict rests on one measure: how many members are offered something that they liked."""
    ours, *other_predictors = named_predictors(data, predictors)
    strategy, *other_strategies = named_strategies(strategies)
    if other_predictors or other_strategies:
        raise InputError("The bestsellers preset tests one setting. Use custom to compare several.")
    match, popular = named_predictors(data, ["match", BASELINE])
    stands_in = ours.method.key == BASELINE
    ours = match if stands_in else ours
    options = {"groups": groups, "size": size, "cohesion": cohesion, "k": k, "seed": seed}
    options |= {"measure": measure, "threshold": threshold}
    part = pooling.one_split(
        data, GROUPS, predictors=[ours, popular], strategies=strategy, **options
    )
    members = pooling.pooled(data, [part])
    runs = as_groups(members, list(MEASURES))
    basis = basis_of(data, runs)
    served = runs.groupby("predictor")["hit_rate"].mean()
    runs.attrs["notes"] = [basis, *runs.attrs["notes"], *say.too_easy(served.tolist())]
    if stands_in:
        runs.attrs["notes"].append(say.bestsellers_stand_in(popular.label, ours.label))
    gain = difference(runs, "hit_rate", "predictor", ours.name, BASELINE)

    own, theirs = (members[members["predictor"] == each.name] for each in (ours, popular))
    kinds = losers.by_history_and_taste(own)
    kinds[say.PREDICTED_DISSATISFIED] = own["own_dissatisfaction"].to_numpy() > 0
    table = losers.gains(own, theirs, kinds).rename(columns={"instead": "bestsellers"})
    worse = [kind for kind, change in losers.estimates(table).items() if change.sign < 0]
    people = own.dropna(subset="hit_rate")["member"].nunique()
    summary = summarise(runs, "predictor", list(MEASURES))
    rows, labels = summary[summary["measure"] == "hit_rate"], runs.attrs["labels"]
    return Outcome(
        data=data,
        finding=say.against_bestsellers(
            data, ours.label, served[ours.name], served[BASELINE], gain
        ),
        runs=runs,
        summary=summary,
        measures=MEASURES,
        charts={"served": charts.method_bars(rows, labels, say.SERVED, say.served_subtitle(data))},
        basis=basis,
        tables={"members": table},
        remarks={
            "members": say.losers_to_bestsellers(*losers.served_by_one(own, theirs), worse, people)
        },
    )
