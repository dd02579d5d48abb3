"""Which rule do real groups follow? Each strategy is scored against the choices that they made."""

from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation import parallel
from engine.evaluation.grid import evaluate
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.methods import Named, named_predictors, named_strategies
from engine.evaluation.splits import choice_folds, hide_choices
from engine.evaluation.studies import charts, pooling
from engine.evaluation.studies.outcome import STUDIES, Outcome
from engine.figures.charts import ACCENT, MUTED
from engine.groups import STRATEGIES
from engine.text.studies import brief, notes
from engine.text.studies import groups as say
from engine.text.studies.terms import CHOICE_MEASURES

CHANCE, MOST_CHOSEN = "chance", "most-chosen"
TASTES, HISTORY = "tastes", "tastes and choices"
"""What the model knew: the members' own ratings alone, or the groups' other choices too."""
FOLDS = 5


@STUDIES.register(
    "choices",
    label="Which rule do real groups follow?",
    summary="Each strategy's top pick, checked against what real groups went on to choose.",
)
def real_choices(
    data: Dataset,
    *,
    predictors: Named = "match",
    strategies: Named | None = None,
    groups: Any = None,
    k: Any = 1,
    seed: int = 0,
) -> Outcome:
    """First every choice is hidden, so that a rule has only the members' own tastes to go on.

    Then each choice is hidden once, in five folds, and the model learns from the others. The
    default `strategies` are all that need no earlier rounds. Ties go at random.
    """
    if not (data.choices and data.groups):
        raise InputError(say.no_choices(data))
    predictor, *others = named_predictors(data, predictors)
    if others:
        raise InputError("This preset tests one predictor. Use custom to compare several.")
    if strategies is None:
        strategies = [key for key, rule in STRATEGIES.items() if "past" not in rule.arguments]
    rules, k = named_strategies(strategies), pooling.only(k, "list length")
    tests: dict[str, Any] = {TASTES: hide_choices(data, data.choices, "all choices")}
    choices = sum(len(set(items)) for items in data.choices.values())
    if choices >= FOLDS and not predictor.ready_made:
        tests[HISTORY] = choice_folds(data, FOLDS, seed)
    tables = []
    for done, (known, test) in enumerate(tests.items()):
        tested = [*rules, MOST_CHOSEN] if known == HISTORY else rules
        with parallel.step(done, len(tests)):
            made = evaluate(data, predictor, tested, groups=groups, test=test, k=k, seed=seed)
        tables += [made.assign(known=known), _chance(made).assign(known=known)]
    runs = pd.concat(tables, ignore_index=True)
    runs.attrs = made.attrs
    labels = runs.attrs["labels"]["strategy"]
    labels[CHANCE] = say.CHANCE

    measure = say.followed(k)
    measures = {"hit_rate": measure, "ndcg": CHOICE_MEASURES["ndcg"]}
    summary = summarise(runs, ["known", "strategy"], list(measures))
    names = [rule.name for rule in rules]
    rates, best, drawn = {}, {}, {}
    for known, name, title in (
        (TASTES, "tastes", say.FROM_TASTES),
        (HISTORY, "history", say.WITH_HISTORY),
    ):
        if known in tests:
            rows = summary[(summary["known"] == known) & (summary["measure"] == "hit_rate")]
            rows = rows.sort_values("mean", ascending=False, kind="stable")
            rates[known] = rows.set_index("strategy")["mean"]
            best[known] = rates[known][names].idxmax()
            points = [
                charts.point(
                    labels[r.strategy], r, measure, ACCENT if r.strategy in names else MUTED
                )
                for r in rows.itertuples()
            ]
            drawn[name] = charts.bars(measure, measure.summary, points, title)

    alone, top = runs[runs["known"] == TASTES], best[TASTES]
    leads = {
        name: difference(alone, "hit_rate", "strategy", top, name) for name in rates[TASTES].index
    }
    level = [
        labels[name]
        for name, lead in leads.items()
        if name in names and name != top and not lead.sign
    ]
    rate = rates[TASTES]
    remarks = {}
    if HISTORY in tests:
        figures = rates[HISTORY][[best[HISTORY], MOST_CHOSEN, CHANCE]]
        remarks["history"] = say.history_helps(k, labels[best[HISTORY]], *figures)
    sizes = alone["size"].unique().tolist()
    basis = [
        notes.data_basis(data),
        notes.groups_basis(alone["group"].nunique(), sizes, ["real"], [k]),
        say.choices_basis(choices),
        brief.predictor_basis(predictor.label),
    ]
    return Outcome(
        data=data,
        finding=say.rule_followed(k, labels[top], rate[top], rate[CHANCE], leads[CHANCE], level),
        runs=runs,
        summary=summary,
        measures=measures,
        charts=drawn,
        basis=" ".join(basis),
        remarks=remarks,
    )


def _chance(runs: pd.DataFrame) -> pd.DataFrame:
    """One strategy's rows again, with what a list picked at random would score on average."""
    rows = runs[runs["strategy"] == runs["strategy"].iloc[0]]
    chosen, candidates = (rows[name].to_numpy(float)[:, None] for name in ("likes", "candidates"))
    places = np.arange(min(rows["k"].iloc[0], candidates.max()))
    listed = places < candidates
    misses = np.where(listed, 1 - chosen / np.maximum(candidates - places, 1), 1).clip(0)
    discounts = 1 / np.log2(places + 2)
    ideal = (places < chosen) @ discounts
    ndcg = (listed * chosen / candidates) @ discounts / np.where(ideal, ideal, np.nan)
    about = ["predictor", "k", "kept", "size", "cohesion", "group", "members", "data", "split"]
    hit_rate = np.where(ideal, 1 - misses.prod(axis=1), np.nan)
    return rows[about].assign(strategy=CHANCE, hit_rate=hit_rate, ndcg=ndcg)
