"""The temporal paper's Table 4: do communities, and time, make item-based CF more accurate?"""

import pandas as pd

from engine.data.dataset import Dataset
from engine.evaluation.choices import Choice
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.measures import RATING_MEASURES
from engine.evaluation.studies.outcome import STUDIES, Outcome, compared, estimated, judged_claim
from engine.evaluation.validation import COLD, validate
from engine.predictors import PREDICTORS

PLAIN, STATIC, TEMPORAL = "item-cf", "static-community", "temporal-community"
KNOWN_AS = {PLAIN: "item-based CF", STATIC: "static", TEMPORAL: "temporal", "stars": "ours"}
MEASURES = ("rmse", "mae", "precision", "recall", "f1", "coverage")
PRINTED = pd.DataFrame(
    [(PLAIN, 1.271, 0.824, 0.716), (STATIC, 1.254, 0.857, 0.742), (TEMPORAL, 1.243, 0.912, 0.849)],
    columns=["predictor", "rmse", "precision", "recall"],
)
"""What the paper reports for MovieLens 100K."""
_AS_PRINTED: dict[str, dict[str, object]] = {
    PLAIN: {"form": "literal"},
    STATIC: {"form": "literal", "outside": 0},
    TEMPORAL: {"form": "literal", "outside": 0, "memory": 0, "all_time": 0},
}
_CLAIMS = (
    ("Static communities have a lower error than item-based CF.", "all", "rmse", STATIC, PLAIN),
    ("Temporal communities have a lower error than static ones.", "all", "rmse", TEMPORAL, STATIC),
    ("They are more precise than item-based CF.", "all", "precision", TEMPORAL, PLAIN),
    ("They also have the higher recall.", "all", "recall", TEMPORAL, PLAIN),
    (f"They help cold items (under {COLD} ratings).", "cold", "rmse", TEMPORAL, PLAIN),
)


@STUDIES.register(
    "table-4",
    label="Communities and time",
    summary="Item-based collaborative filtering (CF) with no, static and temporal communities.",
    source="Temporal paper, Table 4",
)
def communities(
    data: Dataset, *, protocol: str = "10-fold", literal: bool = False, seed: int = 0
) -> Outcome:
    """The paper's three predictors beside `stars`. `literal` runs Eq. 1 just as it is printed."""
    choices = [
        Choice(key, PREDICTORS[key], _AS_PRINTED.get(key, {}) if literal else {})
        for key in KNOWN_AS
    ]
    runs = validate(data, choices, protocol, seed=seed)
    claims = []
    for said, items, key, first, second in _CLAIMS:
        part, sides = runs[runs["items"] == items], ("predictor", first, second)
        claims.append(judged_claim("Table 4", said, part, sides, key, RATING_MEASURES[key]))
    every = runs[runs["items"] == "all"]
    errors = every.groupby("predictor")["rmse"].mean()
    gap = difference(every, "rmse", "predictor", TEMPORAL, PLAIN)
    effect = compared(gap, "less accurate than", "more accurate than", "not clearly different from")
    finding = (
        f"Here temporal communities are {effect} plain item-based CF: they miss by "
        f"{errors[TEMPORAL]:.3f} (RMSE), static ones by {errors[STATIC]:.3f} and item-based CF by "
        f"{errors[PLAIN]:.3f}. Our own predictor misses by {errors['stars']:.3f}.{estimated(data)}"
    )
    summary = summarise(runs, ["items", "predictor"], MEASURES)
    remark = (
        "The paper's own figures, for MovieLens 100K. Its formula for precision does not give "
        "its table's values, so the usual precision and recall are measured here."
    )
    return Outcome(finding, summary, runs, claims, {"printed": PRINTED}, {"printed": remark})
