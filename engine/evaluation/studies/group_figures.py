"""The sparsity paper's Figures 2 to 4: its method against plain CF, for groups of every kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.grid import evaluate, usual_split
from engine.evaluation.intervals import Estimate, difference, mean_of, summarise
from engine.evaluation.splits import Split
from engine.evaluation.studies import charts
from engine.evaluation.studies.outcome import PAPERS, STUDIES, Claim, Outcome, basis_of
from engine.evaluation.studies.pooling import largest_group
from engine.evaluation.studies.verdicts import verdict
from engine.evaluation.validation import as_ratings
from engine.figures.charts import Chart
from engine.predictors import sparse_cf
from engine.text.nouns import words
from engine.text.studies import papers as say
from engine.text.studies.groups import judged_by
from engine.text.studies.terms import GROUP_MEASURES, value_label

METHOD, PLAIN, POPULAR = "sparse-cf", "pearson-cf", "popular"
MEASURES = {key: GROUP_MEASURES[key] for key in ("own_satisfaction", "own_dissatisfaction", "ndcg")}
FIGURES = {"size": "Figure 2", "k": "Figure 3", "cohesion": "Figure 4"}
"""The paper's figure in which each variable runs along the axis."""

# The paper's own settings.
SIZES, KS, USUAL_K, MIN_RATINGS = (3, 5, 10), (5, 10, 15, 20), 10, 15
_PRINTED_SPARSITY = ((0.31, 0.55, 0.77), (0.52, 0.68, 0.80), (0.58, 0.72, 0.84))

LEVEL = 0.02
"""Satisfaction counts as staying level if it moves by less than this. The paper gives no figure."""
_SETTING = ["size", "k", "cohesion", "strategy"]


@STUDIES.register(
    "figures-2-4",
    label="Gap filling for groups",
    summary="The paper's way of filling in missing ratings, against plain collaborative filtering.",
    source=f"{say.SPARSITY_PAPER}, Figures 2–4",
    family=PAPERS,
)
def group_figures(
    data: Dataset, *, groups: int = 50, half_rule: bool = False, seed: int = 0
) -> Outcome:
    """One grid serves all three figures. Satisfaction is the paper's Eq. 13, with its 0.6.

    `half_rule` draws groups by the paper's 0.5 rule. A chart is named by what varies along it,
    what is held still, and its measure: "size-random-ndcg", "cohesion-10-own_satisfaction".
    """
    check_size(data)
    alike, unlike = ("above-half", "below-half") if half_rule else ("similar", "dissimilar")
    kinds = alike, unlike, "random"
    sizes = [size for size in SIZES if size <= largest_group(data)]
    if not sizes:
        raise InputError(
            f"The paper's smallest groups have {SIZES[0]} people, and this data has too few."
        )
    # Only four fifths of a history are trained on, and the count must not look at the rest.
    least = round(0.8 * MIN_RATINGS)
    enough = (data.user_counts >= MIN_RATINGS).sum() >= 2 * sizes[-1]
    train, test = usual_split(data, None, seed=seed)
    runs = evaluate(
        data,
        [METHOD, PLAIN, POPULAR],
        ["average", "least-misery"],
        groups=groups,
        size=sizes,
        cohesion=kinds,
        min_ratings=least if enough else 1,
        test=Split(as_ratings(train), test),
        k=KS,
        measure="paper",
        seed=seed,
    )
    if not enough:
        runs.attrs["notes"].append(say.anyone_drawn(data, MIN_RATINGS))
    usual = runs[runs["k"] == USUAL_K].groupby("predictor", sort=False)
    satisfaction, ndcg = (usual[key].mean().tolist() for key in ("own_satisfaction", "ndcg"))
    runs = runs[runs["predictor"] != POPULAR]
    claims = [*_claims(runs, kinds)]
    finding = say.gap_filling(data, claims[0].verdict, claims[1].verdict, satisfaction, ndcg)
    if half_rule:
        for kind, name in (alike, "similar"), (unlike, "dissimilar"):
            if missing := sorted({*sizes} - {*runs.loc[runs["cohesion"] == kind, "size"]}):
                finding += say.half_rule_gaps(name, missing)
    summary = summarise(runs, ["predictor", *_SETTING], list(MEASURES))
    return Outcome(
        data=data,
        finding=finding,
        runs=runs,
        summary=summary,
        measures=MEASURES,
        charts=dict(_charts(summary, runs.attrs["labels"], words(data).records)),
        basis=basis_of(data, runs),
        claims=claims,
        tables={"sparsity": _sparsity(runs, kinds)},
        remarks={"sparsity": say.sparsity_table(data)},
    )


def check_size(data: Dataset) -> None:
    """Refuse data that the paper's method cannot take. No other predictor can stand in for it."""
    if prod(data.observed.shape) > sparse_cf.MOST_CELLS:
        raise InputError(say.too_large(data, sparse_cf.MOST_CELLS))


def _charts(
    summary: pd.DataFrame, labels: charts.Labels, records: str
) -> Iterator[tuple[str, Chart]]:
    """As in the paper, lists hold ten items, and groups are the largest where lists vary."""
    largest = summary["size"].max()
    for variable in FIGURES:
        rows = summary[summary["size"] == largest if variable == "k" else summary["k"] == USUAL_K]
        held = "size" if variable == "cohesion" else "cohesion"
        for (value, key), part in rows.groupby([held, "measure"], sort=False):
            measure = MEASURES[key]
            still = {name: part[name].iloc[0] for name in FIGURES if name != variable}
            subtitle = f"{say.held_still(still)} {judged_by(measure, records)}"
            chart = charts.method_lines(part, labels, variable, measure, subtitle)
            yield f"{variable}-{value}-{key}", chart


@dataclass(frozen=True)
class _Contrast:
    """Two values of one column, compared within each setting of the others."""

    column: str
    first: str | int
    second: str | int

    def claim(self, where: str, said: str, runs: pd.DataFrame, key: str, expected: int) -> Claim:
        others = [name for name in ("predictor", *_SETTING) if name != self.column]
        sides = self.column, self.first, self.second
        gaps = [difference(part, key, *sides) for _, part in runs.groupby(others, sort=False)]
        pooled, evidence = difference(runs, key, *sides), say.UNMEASURED
        if pooled.runs:
            first, second = runs.groupby(self.column)[key].mean()[[self.first, self.second]]
            evidence = f"{say.evidence(MEASURES[key], first, second, pooled)} {say.tally(gaps)}"
        return Claim(where, said, verdict(gaps, expected, pooled), evidence)


def _claims(runs: pd.DataFrame, kinds: tuple[str, ...]) -> Iterator[Claim]:
    similar, _, random = kinds
    said = say.CLAIMS
    against_plain = _Contrast("predictor", METHOD, PLAIN).claim
    top_ten, largest = runs[runs["k"] == USUAL_K], runs[runs["size"] == runs["size"].max()]
    yield against_plain("Figure 2", said["higher"], top_ten, "own_satisfaction", 1)
    yield against_plain("Figure 2", said["hidden"], top_ten, "ndcg", 1)
    alike = top_ten.query("cohesion == @similar and predictor == @METHOD and strategy == 'average'")
    if alike["size"].nunique() > 1:
        small, *_, large = (mean_of(g, g["own_satisfaction"]) for _, g in alike.groupby("size"))
        change = large.minus(small)
        ends = np.abs([change.low, change.high])
        found = "unclear"
        if ends.max() < LEVEL:
            found = "holds"
        elif ends.min() > LEVEL and change.sign:
            found = "fails"
        yield Claim("Figure 2", said["level"].format(points=LEVEL * 100), found, say.growth(change))

    yield against_plain("Figure 3", said["any-length"], largest, "own_satisfaction", 1)
    yield against_plain("Figure 3", said["hidden"], largest, "ndcg", 1)
    longer = said["longer"].format(longest=KS[-1], shortest=KS[0])
    yield _Contrast("k", KS[-1], KS[0]).claim("Figure 3", longer, largest, "own_satisfaction", -1)
    by_average = _Contrast("strategy", "average", "least-misery").claim
    yield by_average("Figure 3", said["average"], largest, "own_dissatisfaction", -1)

    unlike = top_ten[top_ten["cohesion"] != similar]
    yield against_plain("Figure 4", said["unlike"], unlike, "own_dissatisfaction", -1)
    usual = largest[(largest["k"] == USUAL_K) & (largest["strategy"] == "average")]
    gains: dict[object, Estimate] = {
        kind: difference(part, "own_satisfaction", "predictor", METHOD, PLAIN)
        for kind, part in usual.groupby("cohesion")
    }
    if similar in gains and random in gains:
        extra = gains[random].minus(gains[similar])
        found = verdict([extra]) if gains[random].sign >= 0 else "fails"
        yield Claim(
            "Figure 4", said["random"], found, say.leads(gains[random].mean, gains[similar].mean)
        )


def _sparsity(runs: pd.DataFrame, kinds: tuple[str, ...]) -> pd.DataFrame:
    table = runs.groupby(["cohesion", "size"], sort=False)["sparsity"].mean().reset_index()
    rows, columns = table["cohesion"].map(kinds.index), table["size"].map(SIZES.index)
    table = table.assign(
        cohesion=[value_label("cohesion", kind) for kind in table["cohesion"]],
        density=1 - table["sparsity"],
        paper=np.array(_PRINTED_SPARSITY)[rows, columns],
    )
    return table.iloc[np.lexsort((columns, rows))].reset_index(drop=True)
