"""Which rule do real groups follow? Each strategy is scored against the choices that they made."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation import parallel
from engine.evaluation.grid import evaluate
from engine.evaluation.group_samples import REAL
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.methods import Named, named_predictors, named_strategies
from engine.evaluation.splits import choice_folds, hide_choices
from engine.evaluation.studies import charts, pooling
from engine.evaluation.studies.outcome import STUDIES, Outcome
from engine.figures.charts import ACCENT, MUTED, PALETTE, Bars
from engine.groups import MAIN_STRATEGIES, STRATEGIES
from engine.text.studies import brief, notes
from engine.text.studies import groups as say
from engine.text.studies.terms import CHOICE_MEASURES

CHANCE, MOST_CHOSEN = "chance", "most-chosen"
TASTES, HISTORY = "tastes", "tastes and choices"
"""What the model knew: the members' own ratings alone, or the groups' other choices too."""
FOLDS = 5
_LISTS_A_RULE, _MOST_DRAWS = 500, 10
"""Few groups have their ties drawn again and again. Over 79 groups, one draw can move a rule's
rate by five points, which is as far as the rules lie apart."""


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
    default `strategies` are first all that need no earlier rounds, and then the main six. Ties go
    at random.
    """
    if not (data.choices and data.groups):
        raise InputError(say.no_choices(data))
    predictor, *others = named_predictors(data, predictors)
    if others:
        raise InputError("This preset tests one predictor. Use custom to compare several.")
    every_rule = [key for key, rule in STRATEGIES.items() if "past" not in rule.arguments]
    rules = {
        TASTES: named_strategies(every_rule if strategies is None else strategies),
        HISTORY: named_strategies(MAIN_STRATEGIES if strategies is None else strategies),
    }
    k = pooling.only(k, "list length")
    blind = hide_choices(data, data.choices, "all choices")
    draws = min(ceil(_LISTS_A_RULE / len(data.choices)), _MOST_DRAWS)
    tests: dict[str, Any] = {TASTES: [blind] * draws}
    choices = sum(len(set(items)) for items in data.choices.values())
    if choices >= FOLDS and not predictor.ready_made:
        tests[HISTORY] = choice_folds(data, FOLDS, seed)
    tables, labels = [], {CHANCE: say.CHANCE}
    for done, (known, test) in enumerate(tests.items()):
        tested = [*rules[known], MOST_CHOSEN] if known == HISTORY else rules[known]
        with parallel.step(done, len(tests)):
            # Every draw of the ties has the same training data, so one fit serves them all.
            scorer = {predictor.name: predictor.fit(blind.train)} if known == TASTES else predictor
            made = evaluate(data, scorer, tested, groups=groups, test=test, k=k, seed=seed)
        tables += [made.assign(known=known), _chance(made).assign(known=known)]
        labels |= made.attrs["labels"]["strategy"]
    runs = pd.concat(tables, ignore_index=True)
    runs.attrs = {
        name: list(dict.fromkeys(entry for table in tables for entry in table.attrs[name]))
        for name in ("notes", "sources")
    } | {"labels": {"strategy": labels}}
    runs.attrs["sources"].insert(0, predictor.method.source)

    measures = {"hit_rate": say.followed(k), "ndcg": CHOICE_MEASURES["ndcg"]}
    summary = summarise(runs, ["known", "strategy"], list(measures))
    ranked = summary[summary["measure"] == "hit_rate"].sort_values(
        "mean", ascending=False, kind="stable"
    )
    rows = {known: ranked[ranked["known"] == known] for known in tests}
    drawn, remarks = {"tastes": _chart(rows[TASTES], labels, k, say.FROM_TASTES)}, {}
    if HISTORY in tests:
        drawn["history"] = _chart(rows[HISTORY], labels, k, say.WITH_HISTORY)
        rates = rows[HISTORY].set_index("strategy")["mean"]
        best = rates[[rule.name for rule in rules[HISTORY]]].idxmax()
        figures = rates[[best, MOST_CHOSEN, CHANCE]]
        remarks["history"] = say.history_helps(k, labels[best], *figures)
    alone = runs[runs["known"] == TASTES]
    basis = [
        notes.data_basis(data),
        notes.groups_basis(alone["group"].nunique(), alone["size"].tolist(), [REAL], [k]),
        say.choices_basis(sum(len(set(data.choices[group])) for group in alone["group"].unique())),
        brief.predictor_basis(predictor.label),
    ]
    return Outcome(
        data=data,
        finding=_finding(alone, labels, k),
        runs=runs,
        summary=summary,
        measures=measures,
        charts=drawn,
        basis=" ".join(basis),
        remarks=remarks,
    )


def _chart(rows: pd.DataFrame, labels: Mapping[str, str], k: int, title: str) -> Bars:
    """The best rule stands out, and so do the yardsticks that it has to beat."""
    measure, colours = say.followed(k), dict.fromkeys((CHANCE, MOST_CHOSEN), PALETTE[1])
    colours[next(name for name in rows["strategy"] if name not in colours)] = ACCENT
    points = [
        charts.point(labels[row.strategy], row, measure, colours.get(row.strategy, MUTED))
        for row in rows.itertuples()
    ]
    return charts.bars(measure, measure.summary, points, title)


def _finding(runs: pd.DataFrame, labels: Mapping[str, str], k: int) -> str:
    rates = runs.groupby("strategy", sort=False)["hit_rate"].mean()
    chance, best = rates.pop(CHANCE), rates.idxmax()
    leads = {
        labels[name]: difference(runs, "hit_rate", "strategy", best, name)
        for name in (*rates.index, CHANCE)
    }
    return say.rule_followed(k, rates.rename(labels).to_dict(), labels[best], chance, leads)


def _chance(runs: pd.DataFrame) -> pd.DataFrame:
    """One strategy's rows again, with how often a list picked at random holds a choice."""
    rows = runs[runs["strategy"] == runs["strategy"].iloc[0]]
    chosen, candidates = (rows[name].to_numpy(float)[:, None] for name in ("likes", "candidates"))
    places = np.arange(min(rows["k"].iloc[0], candidates.max()))
    listed = places < candidates
    misses = np.where(listed, 1 - chosen / np.maximum(candidates - places, 1), 1).clip(0)
    about = ["predictor", "k", "kept", "size", "cohesion", "group", "members", "data", "split"]
    return rows[about].assign(strategy=CHANCE, hit_rate=1 - misses.prod(axis=1))
