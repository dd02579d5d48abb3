"""What each column of results is called, which judge it comes from and which way is better."""

from math import inf
from typing import NamedTuple

from engine.evaluation.group_samples import HALF_RULES
from engine.evaluation.intervals import Estimate
from engine.groups import STRATEGIES
from engine.groups.forming import COHESIONS
from engine.predictors import PREDICTORS


class Judge(NamedTuple):
    """One way to tell how good a list is."""

    label: str
    summary: str

    def named(self, records: str) -> str:
        """The label for data that holds these: ratings, plays, purchases or picks."""
        return self.label.replace("ratings", records)


JUDGES = {
    "held-out": Judge(
        "Hidden ratings",
        "Part of everyone's history is hidden from the models, and a list is good if it holds what "
        "people liked in that part (held-out data).",
    ),
    "common": Judge(
        "One common model", "The same model scores every list. It favours its own lists."
    ),
    "own": Judge(
        "Its own scores",
        "Each model scores its own lists, as in the sparsity paper. "
        "One that gives every item the same score gets 100%.",
    ),
}


class Measure(NamedTuple):
    """`style` is a format specification. `better` is 1 if more is better and -1 if less is."""

    label: str
    summary: str
    judge: str = "held-out"
    style: str = ".3f"
    better: int = 1

    @property
    def bounds(self) -> tuple[float, float]:
        """The values that it can take, beyond which an interval is not drawn."""
        share = self.style.endswith("%")
        return -1 if self.style.startswith("+") else 0, 1 if share else inf

    def written(self, value: float) -> str:
        """A value as sentences and tables show it."""
        unsigned_zero = self.style.replace(".", "z.")
        text = "–" if value != value else format(value, unsigned_zero).replace("-", "−")
        return text.replace("%", " points") if self.style.startswith("+") else text

    def gap(self, gap: Estimate) -> str:
        """A difference with its interval. Differences between shares are in percentage points."""
        if gap.tied:
            return "equal in every run"
        points = self.style.endswith("%")
        digits = 4 if 0 < abs(gap.mean) < 0.005 else 3
        mean, low, high = (f"{v * 100:+z.1f}" if points else f"{v:+.{digits}f}" for v in gap[:3])
        interval = f"95% interval {low} to {high}" if gap.low == gap.low else "too few to tell"
        return f"{mean}{' points' * points}, {interval}".replace("-", "−")


def _by_scores(judge: str) -> dict[str, Measure]:
    return {
        f"{judge}_satisfaction": Measure(
            "Group satisfaction", "The mean of the members' satisfaction.", judge, ".1%"
        ),
        f"worst_{judge}_satisfaction": Measure(
            "Worst-off member's satisfaction", "The lowest in each group.", judge, ".1%"
        ),
        f"{judge}_dissatisfaction": Measure(
            "Unhappy members", "The share under the threshold (dissatisfaction).", judge, ".1%", -1
        ),
    }


GROUP_MEASURES = {
    "ndcg": Measure(
        "Ranking quality (nDCG)", "1 if a member's hidden likes top the list, 0 if none is on it."
    ),
    "recall": Measure(
        "Likes found (recall)", "The share of hidden likes on the list.", style=".1%"
    ),
    "hit_rate": Measure(
        "Members served (hit rate)", "The share with a hidden like on the list.", style=".0%"
    ),
    "hits": Measure(
        "Likes on the list", "How many hidden likes it holds for a member.", style=".2f"
    ),
    "worst_ndcg": Measure("Worst-off member's nDCG", "The lowest nDCG in each group."),
    "worst_recall": Measure(
        "Worst-off member's recall", "The lowest recall in each group.", style=".1%"
    ),
    "worst_hit_rate": Measure(
        "Groups with everyone served", "The worst-off member's hit rate.", style=".0%"
    ),
    **_by_scores("common"),
    **_by_scores("own"),
}
RATING_MEASURES = {
    "rmse": Measure("Rating error (RMSE)", "The typical miss; large ones count more.", better=-1),
    "mae": Measure("Mean error (MAE)", "The average miss.", better=-1),
    "precision": Measure("Precision", "Of the ratings predicted to be likes, the share that were."),
    "recall": Measure("Recall", "Of the likes, the share that were predicted to be."),
    "f1": Measure("F1", "The harmonic mean of precision and recall."),
    "coverage": Measure("Coverage", "The share predicted without a fallback.", style=".0%"),
    "ndcg": GROUP_MEASURES["ndcg"],
}

VARIABLES = {
    "size": "Group size",
    "k": "List length",
    "cohesion": "Kind of group",
    "kept": "Training data kept",
}
OWN_MEAN = "own-mean"


def key_of(name: str) -> str:
    """A method's key, from a name that may carry its parameters."""
    return name.partition("(")[0]


def label(column: str, value: object) -> str:
    """What to call a value in one of the columns that say what was run."""
    if column in ("predictor", "strategy"):
        key = key_of(str(value))
        if key == OWN_MEAN:
            return "The user's mean"
        method = (PREDICTORS if column == "predictor" else STRATEGIES)[key]
        return f"{method.label} {str(value).removeprefix(key)}".strip()
    if column in ("cohesion", "kept") and isinstance(value, int | float):
        return f"{value:.0%}" + " alike" * (column == "cohesion")
    return (COHESIONS | HALF_RULES).get(str(value), str(value))
