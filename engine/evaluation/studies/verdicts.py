"""How a paper's claim gets its verdict."""

from collections.abc import Sequence

import pandas as pd

from engine.evaluation.intervals import Estimate, difference
from engine.evaluation.studies.outcome import Claim
from engine.text.studies import papers as say
from engine.text.studies.terms import Measure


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


def judged_claim(
    where: str, said: str, runs: pd.DataFrame, sides: tuple[str, str, str], key: str, by: Measure
) -> Claim:
    """The claim that, of a column's two values in `sides`, the first does better on a measure."""
    column, first, second = sides
    gap = difference(runs, key, *sides)
    evidence = say.UNMEASURED
    if gap.runs:
        means = runs.groupby(column)[key].mean()
        other = runs.attrs.get("labels", {}).get(column, {}).get(second, second)
        evidence = say.evidence(by, means[first], means[second], gap, other)
    return Claim(where, said, verdict([gap], by.better), evidence)
