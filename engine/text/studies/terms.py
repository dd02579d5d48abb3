"""What each column of results is called, which judge it comes from and how it is written."""

from math import inf, isnan
from typing import NamedTuple, Protocol


class Interval(Protocol):
    """A mean with the ends of its 95% interval."""

    @property
    def mean(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...
    @property
    def sign(self) -> int: ...
    @property
    def tied(self) -> bool: ...


class Judge(NamedTuple):
    """One way to tell how good a list is."""

    label: str
    summary: str

    def named(self, records: str) -> str:
        """The label for data that holds these: ratings, plays, purchases, picks or choices."""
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
        "Each model's own scores",
        "Each model scores its own lists, as in the sparsity paper. "
        "One that gives every item the same score gets 100%.",
    ),
}


class Measure(NamedTuple):
    """`style` is a format specification. `better` is 1 if more is better, -1 if less is, and 0
    if that is not known.

    A style with a plus sign is that of a change. `unit` follows a share in place of its % sign.
    An interval is not drawn beyond the `least` and the `most` that it can be.
    """

    label: str
    summary: str
    judge: str = "held-out"
    style: str = ".3f"
    better: int = 1
    unit: str = "%"
    most: float = 1
    least: float = 0

    @property
    def is_share(self) -> bool:
        """Whether it is written in hundredths."""
        return self.style.endswith("%")

    @property
    def direction(self) -> str:
        """Which way is better, as a sentence."""
        return {1: "Higher is better.", -1: "Lower is better.", 0: ""}[self.better]

    def written(self, value: float) -> str:
        """A value as sentences and tables show it. What rounds to zero has no minus sign."""
        if isnan(value):
            return "–"
        text = format(value, self.style.replace(".", "z."))
        return text.replace("-", "−").replace("%", self.unit)

    def interval(self, low: float, high: float) -> str:
        """A 95% interval in words."""
        if isnan(low):
            return "too few runs for an interval"
        return f"95% interval {self.written(low)} to {self.written(high)}"

    def gap(self, gap: Interval) -> str:
        """A difference with its interval."""
        if gap.tied:
            return "they are equal in every run"
        fine = "+.4f" if 0 < abs(gap.mean) < 0.005 else "+.3f"
        change = self._replace(style="+.1%" if self.is_share else fine, unit="")
        unit = " percentage points" if self.is_share else ""
        size = f"{change.written(gap.mean)}{unit}"
        return f"the difference is {size}, {change.interval(gap.low, gap.high)}"


def _by_scores(judge: str) -> dict[str, Measure]:
    return {
        f"{judge}_satisfaction": Measure(
            "Group satisfaction", "The mean of the members' satisfaction.", judge, ".1%"
        ),
        f"worst_{judge}_satisfaction": Measure(
            "Worst-off member's satisfaction", "The lowest in each group.", judge, ".1%"
        ),
        f"{judge}_dissatisfaction": Measure(
            "Dissatisfied members", "The share under the threshold.", judge, ".1%", -1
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
        "Members served (hit rate)", "The share with a hidden like on the list.", style=".1%"
    ),
    "hits": Measure(
        "Likes on the list", "How many hidden likes it holds for a member.", style=".2f", most=inf
    ),
    "worst_ndcg": Measure("Worst-off member's nDCG", "The lowest nDCG in each group."),
    "worst_recall": Measure(
        "Worst-off member's recall", "The lowest recall in each group.", style=".1%"
    ),
    "worst_hit_rate": Measure(
        "Groups with everyone served", "The share in which nobody finds nothing.", style=".1%"
    ),
    **_by_scores("common"),
    **_by_scores("own"),
}
CHOICE_MEASURES = {
    "ndcg": Measure(
        "Ranking quality (nDCG)",
        "1 if the group's hidden choices top the list, 0 if none is on it.",
    ),
    "recall": Measure(
        "Choices found (recall)", "The share of hidden choices on the list.", style=".1%"
    ),
    "hit_rate": Measure(
        "Lists with a real choice (hit rate)", "The share that hold a hidden choice.", style=".1%"
    ),
    **_by_scores("common"),
    **_by_scores("own"),
}
RATING_MEASURES = {
    "rmse": Measure(
        "Rating error (RMSE)", "The typical miss; large ones count more.", better=-1, most=inf
    ),
    "mae": Measure("Mean error (MAE)", "The average miss.", better=-1, most=inf),
    "precision": Measure("Precision", "Of the ratings predicted to be likes, the share that were."),
    "recall": Measure("Recall", "Of the likes, the share that were predicted to be."),
    "f1": Measure("F1", "The harmonic mean of precision and recall."),
    "coverage": Measure("Coverage", "The share predicted without a fallback.", style=".1%"),
    "ndcg": GROUP_MEASURES["ndcg"],
}

VARIABLES = {
    "size": "Group size",
    "k": "List length",
    "cohesion": "Kind of group",
    "kept": "Training data kept",
}
KINDS_OF_GROUP = {
    "similar": "Similar",
    "random": "Random",
    "dissimilar": "Dissimilar",
    "outlier": "One outsider",
    "above-half": "Similarity above 0.5",
    "below-half": "Similarity below 0.5",
    "real": "Real",
}
VERDICTS = {
    "holds": "Holds",
    "fails": "Does not hold",
    "mixed": "Mixed",
    "tied": "No difference",
    "unclear": "Cannot tell",
}


def value_label(variable: str, value: object) -> str:
    """What to call a value of one of the `VARIABLES`.

    >>> value_label("kept", 0.5), value_label("cohesion", 0.7), value_label("size", 3)
    ('50%', '70% alike', '3')
    """
    if variable in ("cohesion", "kept") and isinstance(value, int | float):
        return f"{value:.0%} alike" if variable == "cohesion" else f"{value:.0%}"
    return KINDS_OF_GROUP.get(str(value), str(value))


def cut(text: str, letters: int = 60) -> str:
    """At most so many letters of a name, so that a user's long one cannot swamp a slide."""
    return text if len(text) <= letters else text[: max(letters - 1, 0)].rstrip() + "…"


def quoted(label: str) -> str:
    """A method's name inside a sentence, where one such as Something for everyone would blur."""
    return f"“{cut(label, 100)}”"


def by_sign(gap: Interval, higher: str, lower: str, unclear: str) -> str:
    """The wording that a difference and its interval allow."""
    return {1: higher, -1: lower, 0: unclear}[gap.sign]
