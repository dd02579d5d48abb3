"""The sparsity paper's Figures 2 to 4: its method against plain CF, for groups of every kind."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.grid import evaluate
from engine.evaluation.intervals import Estimate, difference, mean_of, summarise
from engine.evaluation.measures import GROUP_MEASURES, label
from engine.evaluation.studies.bestsellers import BASELINE
from engine.evaluation.studies.outcome import STUDIES, UNMEASURED, Claim, Outcome, tally, verdict
from engine.text.grammar import listed
from engine.text.nouns import words

METHOD, PLAIN = "sparse-cf", "pearson-cf"
SIZES, KS = (3, 5, 10), (5, 10, 15, 20)
MEASURES = ("own_satisfaction", "own_dissatisfaction", "ndcg")
MIN_RATINGS = 15
LEVEL = 0.02
"""Satisfaction counts as staying level if it moves by less than this."""
_ANSWERS = {
    "holds": "yes",
    "fails": "no",
    "mixed": "only in some settings",
    "tied": "they are equal",
    "unclear": "it is too close to call",
}
_SETTING = ["size", "k", "cohesion", "strategy"]
_PRINTED_SPARSITY = ((0.31, 0.55, 0.77), (0.52, 0.68, 0.80), (0.58, 0.72, 0.84))


@STUDIES.register(
    "figures-2-4",
    label="Gap filling for groups",
    summary="Its gap filling against plain collaborative filtering (CF), for groups of every kind.",
    source="Sparsity paper, Figures 2–4",
)
def group_figures(
    data: Dataset, *, groups: int = 50, half_rule: bool = False, seed: int = 0
) -> Outcome:
    """One grid serves all three figures. `half_rule` draws groups by the paper's 0.5 rule."""
    kinds = (*(("above-half", "below-half") if half_rule else ("similar", "dissimilar")), "random")
    sizes = [size for size in SIZES if size <= len(data.users)]
    if not sizes:
        raise InputError(
            f"The paper's smallest groups have {SIZES[0]} people; this data has fewer."
        )
    # Only four fifths of a history are trained on, and the count must not look at the rest.
    least = round(0.8 * MIN_RATINGS)
    enough = (data.user_counts >= MIN_RATINGS).sum() >= 2 * sizes[-1]
    runs = evaluate(
        data,
        [METHOD, PLAIN, BASELINE],
        ["average", "least-misery"],
        size=sizes,
        k=KS,
        cohesion=kinds,
        groups=groups,
        min_ratings=least if enough else 1,
        seed=seed,
    )
    if not enough:
        runs.attrs["notes"].append(
            f"Too few people have the paper's {MIN_RATINGS} {words(data).records}, "
            "so anyone may be drawn."
        )
    means = runs[runs["k"] == 10].groupby("predictor")[["own_satisfaction", "ndcg"]].mean()
    runs = runs[runs["predictor"] != BASELINE]
    claims = [*_claims(runs, kinds)]
    own, held_out = (_ANSWERS[claim.verdict] for claim in claims[:2])
    ours, plain = means.loc[METHOD], means.loc[PLAIN]
    finding = (
        f"Does gap filling serve groups better than plain CF, as the paper says? By each model's "
        f"own scores, {own} (satisfaction {ours.iloc[0]:.0%} against {plain.iloc[0]:.0%}). "
        f"By hidden {words(data).records}, {held_out} "
        f"(nDCG {_written('ndcg', ours.iloc[1])} against "
        f"{_written('ndcg', plain.iloc[1])}; bestsellers score "
        f"{_written('ndcg', means.at[BASELINE, 'ndcg'])})."
    )
    for kind in kinds[:2] * half_rule:
        if missing := sorted({*sizes} - {*runs.loc[runs["cohesion"] == kind, "size"]}):
            which = "similar" if kind == kinds[0] else "dissimilar"
            finding += f" Its 0.5 rule finds no {which} groups of {listed([*map(str, missing)])}."
    summary = summarise(runs, ["predictor", *_SETTING], MEASURES)
    remark = (
        f"In a table of members × the {data.noun}s that any of them knows, sparsity is the share "
        "of empty cells and density the rest. The paper's own values are beside them."
    )
    tables = {"sparsity": _sparsity(runs, kinds)}
    return Outcome(finding, summary, runs, claims, tables, {"sparsity": remark})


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
        pooled, means = difference(runs, key, *sides), runs.groupby(self.column)[key].mean()
        evidence = (
            f"{GROUP_MEASURES[key].label} {_written(key, means.get(self.first))} against "
            f"{_written(key, means.get(self.second))} ({GROUP_MEASURES[key].gap(pooled)}). "
            f"{tally(gaps)}"
        )
        found = evidence if pooled.runs else UNMEASURED
        return Claim(where, said, verdict(gaps, expected, pooled), found)


def _claims(runs: pd.DataFrame, kinds: tuple[str, ...]) -> Iterator[Claim]:
    similar, _, random = kinds
    against_plain = _Contrast("predictor", METHOD, PLAIN).claim
    top_ten, largest = runs[runs["k"] == 10], runs[runs["size"] == runs["size"].max()]
    higher = "In most cases it gives higher satisfaction than plain CF."
    tested = "Our test: it also leads on what was hidden."
    yield against_plain("Figure 2", higher, top_ten, "own_satisfaction", 1)
    yield against_plain("Figure 2", tested, top_ten, "ndcg", 1)
    alike = top_ten.query("cohesion == @similar and predictor == @METHOD and strategy == 'average'")
    if alike["size"].nunique() > 1:
        small, *_, large = (mean_of(g, g["own_satisfaction"]) for _, g in alike.groupby("size"))
        change = large.minus(small)
        level, moved = np.abs(change[1:3]).max() < LEVEL, np.abs(change[1:3]).min() > LEVEL
        yield Claim(
            "Figure 2",
            f"Satisfaction stays level (within {LEVEL * 100:.0f} points) as similar groups grow.",
            "holds" if level else "fails" if moved and change.sign else "unclear",
            f"From the smallest to the largest: {GROUP_MEASURES['own_satisfaction'].gap(change)}.",
        )

    yield against_plain(
        "Figure 3", "It leads whatever the length of the list.", largest, MEASURES[0], 1
    )
    yield against_plain("Figure 3", tested, largest, "ndcg", 1)
    longer = _Contrast("k", KS[-1], KS[0]).claim
    said = f"Satisfaction is lower for a list of {KS[-1]} than for one of {KS[0]}."
    yield longer("Figure 3", said, largest, MEASURES[0], -1)
    by_average = _Contrast("strategy", "average", "least-misery").claim
    said = "Average leaves fewer unhappy than least misery."
    yield by_average("Figure 3", said, largest, "own_dissatisfaction", -1)

    said = "It leaves fewer unhappy in dissimilar and random groups."
    unlike = top_ten[top_ten["cohesion"] != similar]
    yield against_plain("Figure 4", said, unlike, "own_dissatisfaction", -1)
    gains: dict[object, Estimate] = {
        kind: difference(part, "own_satisfaction", "predictor", METHOD, PLAIN)
        for kind, part in largest.query("k == 10 and strategy == 'average'").groupby("cohesion")
    }
    if similar in gains and random in gains:
        extra = gains[random].minus(gains[similar])
        yield Claim(
            "Figure 4",
            "Its lead is larger in random groups than in similar ones.",
            verdict([extra]) if gains[random].sign >= 0 else "fails",
            f"In the largest groups it leads by {gains[random].mean * 100:+.1f} points against "
            f"{gains[similar].mean * 100:+.1f}.".replace("-", "−"),
        )


def _sparsity(runs: pd.DataFrame, kinds: tuple[str, ...]) -> pd.DataFrame:
    table = runs.groupby(["cohesion", "size"], sort=False)["sparsity"].mean().reset_index()
    rows, columns = table["cohesion"].map(kinds.index), table["size"].map(SIZES.index)
    table = table.assign(
        cohesion=[label("cohesion", kind) for kind in table["cohesion"]],
        density=1 - table["sparsity"],
        paper=np.array(_PRINTED_SPARSITY)[rows, columns],
    )
    return table.iloc[np.lexsort((columns, rows))].reset_index(drop=True)


def _written(key: str, value: float | None) -> str:
    return GROUP_MEASURES[key].written(np.nan if value is None else value)
