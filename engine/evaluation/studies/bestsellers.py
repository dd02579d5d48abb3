"""Is a personal list better than the bestsellers, and who loses by it?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.choices import Named, choose
from engine.evaluation.grid import evaluate
from engine.evaluation.intervals import difference, estimate, summarise
from engine.evaluation.measures import GROUP_MEASURES, Measure, label
from engine.evaluation.studies.outcome import STUDIES, Outcome, compared
from engine.groups import THRESHOLD
from engine.predictors import PREDICTORS
from engine.text.grammar import counted, listed
from engine.text.nouns import words

BASELINE = "popular"
MEASURES = ["hit_rate", "hits", "ndcg", "recall"]
GAIN = Measure(
    "Gain in members served", "Their hit rate less the bestsellers' hit rate.", style="+.1%"
)
KINDS_OF_MEMBER = (
    "Niche and mainstream are the thirds of people whose items are least and most widely chosen. "
    "Short and long are the thirds with the fewest and most items. "
    "Predicted unhappy are those whom the model itself put under the threshold."
)
_SERVED = GROUP_MEASURES["hit_rate"]
_THIRDS = {
    "mainstream": ("Niche tastes", "Mainstream tastes"),
    "history": ("Short histories", "Long histories"),
}


@STUDIES.register(
    "bestsellers",
    label="Better than bestsellers?",
    summary="Lists for many groups against the most popular items, judged on hidden history.",
)
def bestsellers(
    data: Dataset,
    *,
    predictors: Sequence[Named] = ("match",),
    strategies: Sequence[Named] = ("average",),
    size: Sequence[int] = (5,),
    k: Sequence[int] = (10,),
    cohesion: Sequence[str | float] = ("random",),
    groups: int = 200,
    threshold: float = THRESHOLD,
    seed: int = 0,
) -> Outcome:
    """The verdict rests on one measure: how many members are offered something that they liked."""
    if any(len(chosen) != 1 for chosen in (predictors, strategies, size, k, cohesion)):
        raise InputError("The bestsellers preset tests one setting. Use custom to compare several.")
    itself = choose(PREDICTORS, predictors)[0].method.key == BASELINE
    seats = evaluate(
        data,
        ["match" if itself else predictors[0], BASELINE],
        strategies,
        size=min(size[0], len(data.users)),
        k=k,
        cohesion=cohesion,
        groups=groups,
        threshold=threshold,
        by="member",
        seed=seed,
    )
    if seats["hit_rate"].isna().all():
        raise InputError(
            f"There is too little to test on: no member has a hidden {data.noun} that they "
            f"{words(data).liked} and that is new to the rest of their group."
        )
    ours = seats["predictor"].iloc[0]
    keys = ["predictor", "strategy", "k", "size", "cohesion", "group"]
    by_group = seats.groupby(keys, sort=False)
    runs = by_group[MEASURES].mean().assign(members=by_group["member"].agg(tuple)).reset_index()
    runs.attrs = seats.attrs
    if itself:
        runs.attrs["notes"].append(
            f"{label('predictor', BASELINE)} is the bestseller list, so "
            f"{label('predictor', ours)} is tested against it."
        )
    gain = difference(runs, "hit_rate", "predictor", ours, BASELINE)
    served = runs.groupby("predictor")["hit_rate"].mean()
    answer = compared(
        gain, "Better than bestsellers", "Worse than bestsellers", "Too close to call"
    )
    finding = (
        f"{answer}: with {label('predictor', ours)}, {served[ours]:.0%} of members were offered "
        f"something that they really {words(data).liked}, against {served[BASELINE]:.0%} with a "
        f"bestseller list ({_SERVED.gap(gain)})."
    )
    if served.min() > 0.95:
        finding += " Nearly any list this long would do here, so try a shorter one."
    runs.attrs["notes"].insert(
        0,
        f"A fifth of everyone's {words(data).records} was hidden from both methods. Each then "
        f"chose {counted(k[0], data.noun)} for the same {counted(len(runs) // 2, 'group')} of "
        f"{runs['size'].iloc[0]}, and the lists were checked against what was hidden.",
    )
    kinds, losers = _who_loses(seats, ours)
    summary = summarise(runs, "predictor", MEASURES)
    return Outcome(finding, summary, runs, tables={"members": kinds}, remarks={"members": losers})


def _who_loses(seats: pd.DataFrame, ours: str) -> tuple[pd.DataFrame, str]:
    """The hit rate of each kind of member under both lists, the gain, and what stands out."""
    seats = seats.dropna(subset="hit_rate")
    own, best = (seats[seats["predictor"] == name] for name in (ours, BASELINE))
    people = own.drop_duplicates("member").set_index("member")
    kinds = {}
    for column, (low, high) in _THIRDS.items():
        rank = own["member"].map(people[column].rank(pct=True)).to_numpy()
        kinds[low], kinds[high] = rank <= 1 / 3, rank > 2 / 3
    kinds["Predicted unhappy"] = own["own_dissatisfaction"].to_numpy() > 0
    rates = own[["member"]].assign(
        ours=own["hit_rate"].to_numpy(), bestsellers=best["hit_rate"].to_numpy()
    )
    gains, rows = {}, []
    for kind, chosen in kinds.items():
        if chosen.any():
            each = rates[chosen].groupby("member").mean()  # once, however many groups they sat in
            gains[kind] = estimate((each["ours"] - each["bestsellers"]).to_numpy())
            rows.append((kind, *each.mean(), *gains[kind]))
    columns = ["kind", "hit_rate", "bestsellers", "gain", "low", "high", "people"]
    table = pd.DataFrame(rows, columns=columns)
    served, instead = own["hit_rate"].to_numpy() > 0, best["hit_rate"].to_numpy() > 0
    sentence = (
        f"{np.mean(instead & ~served):.0%} of members lose: only the bestsellers had something "
        f"for them. {np.mean(served & ~instead):.0%} gain, and "
        f"{np.mean(~served & ~instead):.0%} find nothing on either list."
    )
    worse = [kind.lower() for kind, gain in gains.items() if gain.sign < 0]
    if worse:
        sentence += f" Clearly worse off than with bestsellers: {listed(worse, len(worse))}."
    elif len(people) < 10:
        sentence += f" With {counted(len(people), 'member')} tested, little more can be said."
    else:
        sentence += " No kind of member is clearly worse off."
    return table, sentence
