"""What a study hands back, and how a claim gets its verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.evaluation.intervals import Estimate, difference
from engine.evaluation.measures import Measure, label
from engine.methods import Registry
from engine.text.grammar import counted, listed
from engine.text.nouns import words

VERDICTS = {
    "holds": "Holds",
    "fails": "Does not hold",
    "mixed": "Mixed",
    "tied": "No difference",
    "unclear": "Cannot tell",
}
UNMEASURED = "There is nothing here to measure it on."


class Claim(NamedTuple):
    """What a paper said, and what was found. `where` is the figure or table that it is about."""

    where: str
    said: str
    verdict: str
    evidence: str


@dataclass(frozen=True, eq=False)
class Outcome:
    """`runs` has a row for each group, fold or pair, and `summary` their means and intervals."""

    finding: str
    summary: pd.DataFrame
    runs: pd.DataFrame
    claims: Sequence[Claim] = ()
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    """A sentence on each of the `tables`, and on each measure where the reader chooses one."""

    @property
    def notes(self) -> list[str]:
        """Sentences that qualify the result."""
        return self.runs.attrs["notes"]

    def typical(self, point: Mapping[str, Any]) -> pd.Series:
        """Of the groups behind a row of the summary, the one that scored nearest to its mean."""
        settings = [name for name in point if name in self.runs]
        behind = self.runs[(self.runs[settings] == [point[name] for name in settings]).all(axis=1)]
        distance = (behind[point["measure"]] - point["mean"]).abs()
        return behind.iloc[distance.fillna(np.inf).argmin()]


STUDIES: Registry[Outcome] = Registry("preset")


def verdict(gaps: Sequence[Estimate], expected: int = 1, pooled: Estimate | None = None) -> str:
    """Whether differences have the `expected` sign, counting only those clear of their interval.

    Exact ties are set aside. A claim holds if most of the rest agree with it, and fails if most go
    the other way. Where they are only too noisy to tell, the `pooled` difference decides.
    """
    signs = [gap.sign for gap in gaps if not gap.tied]
    if gaps and not signs:
        return "tied"
    agree, against = signs.count(expected), signs.count(-expected)
    if 2 * max(agree, against) > len(signs):
        return "holds" if agree > against else "fails"
    if agree and against:
        return "mixed"
    return verdict([pooled], expected) if pooled and pooled.sign else "unclear"


def tally(gaps: Sequence[Estimate]) -> str:
    """How several comparisons fell, as a phrase."""
    signs = [gap.sign for gap in gaps]
    fell = {
        "clearly higher": signs.count(1),
        "clearly lower": signs.count(-1),
        "equal": sum(gap.tied for gap in gaps),
        "too close to call": sum(not (gap.sign or gap.tied) for gap in gaps),
    }
    parts = [f"{how} in {count}" for how, count in fell.items() if count]
    return f"Of {counted(len(gaps), 'setting')}: {listed(parts, len(fell)) or 'none tested'}."


def compared(gap: Estimate, higher: str, lower: str, level: str) -> str:
    """The wording that a difference and its interval allow."""
    return {1: higher, -1: lower, 0: level}[gap.sign]


def judged_claim(
    where: str, said: str, runs: pd.DataFrame, sides: tuple[str, str, str], key: str, by: Measure
) -> Claim:
    """The claim that, of a column's two values in `sides`, the first does better on a measure."""
    column, first, second = sides
    gap = difference(runs, key, *sides)
    means = runs.groupby(column)[key].mean().map(by.written)
    found = (
        f"{by.label} {means[first]} against {means[second]} for {label(column, second)} "
        f"({by.gap(gap)})."
    )
    evidence = found if gap.runs else UNMEASURED
    return Claim(where, said, verdict([gap], by.better), evidence)


def estimated(data: Dataset) -> str:
    """What a finding on rating errors must add where the data has no real ratings."""
    return f" The ratings here are only estimated from {words(data).records}." * (
        data.kind != "ratings"
    )


def exported(table: pd.DataFrame) -> pd.DataFrame:
    """A table for a CSV file, in which a group's members are one cell of text."""
    return table.assign(members=table["members"].map("; ".join)) if "members" in table else table
