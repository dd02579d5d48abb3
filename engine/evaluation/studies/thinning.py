"""The sparsity paper's premise: as the data thins, its method should overtake plain CF."""

from collections.abc import Sequence

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.evaluation.choices import choose, choose_predictors
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.measures import OWN_MEAN, RATING_MEASURES, label
from engine.evaluation.studies.group_figures import METHOD, PLAIN
from engine.evaluation.studies.outcome import STUDIES, Outcome, estimated, judged_claim
from engine.evaluation.validation import validate
from engine.methods import Registry
from engine.predictors import Model, Scores

KEPT = (1.0, 0.5, 0.25, 0.1, 0.05)
MEASURES = ("rmse", "coverage", "ndcg")
_SPARSE = 0.1
_CLAIMS = (
    (f"On sparse data ({_SPARSE:.0%} kept) it predicts better than plain CF.", _SPARSE, PLAIN),
    ("It is still better where plain CF has enough data (all kept).", 1.0, PLAIN),
    ("Implied: on sparse data it beats guessing each user's mean.", _SPARSE, OWN_MEAN),
)
_FLOORS: Registry[Model] = Registry("baseline")


@_FLOORS.register(
    OWN_MEAN, label=label("predictor", OWN_MEAN), summary="What any method must beat."
)
class OwnMean(Model):
    """Guesses each person's mean rating for every item."""

    def score(self, people: Sequence[Person]) -> Scores:
        known = np.array([len(person.ratings) > 0 for person in people])
        overall = self.data.matrix.data.mean()
        means = np.array([p.ratings.mean() if len(p.ratings) else overall for p in people])
        width = len(self.data.items)
        return Scores(means[:, None].repeat(width, 1), ~known[:, None].repeat(width, 1))


@STUDIES.register(
    "sparsity",
    label="Thinning the data",
    summary="Accuracy and coverage as the training data is thinned, on one hidden test set.",
    source="Sparsity paper, its premise",
)
def thinning(data: Dataset, *, seed: int = 0) -> Outcome:
    """Rating error, coverage and each person's own top ten, at five densities."""
    choices = choose_predictors(data, [METHOD, PLAIN, "stars"]) + choose(_FLOORS, OWN_MEAN)
    runs = validate(data, choices, "holdout", KEPT, ranked=True, seed=seed)
    runs = runs[runs["items"] == "all"].drop(columns="items")
    runs.loc[runs["predictor"] == OWN_MEAN, "ndcg"] = np.nan  # it puts items in no order
    at = {share: runs[runs["kept"] == share] for share in KEPT}
    error = RATING_MEASURES["rmse"]
    claims = [
        judged_claim("Conclusion", said, at[kept], ("predictor", METHOD, other), "rmse", error)
        for said, kept, other in _CLAIMS
    ]
    signs = {kept: difference(at[kept], "rmse", "predictor", METHOD, PLAIN).sign for kept in KEPT}
    summary = summarise(runs, ["predictor", "kept"], MEASURES)
    return Outcome(_crossover(signs) + estimated(data), summary, runs, claims)


def _crossover(signs: dict[float, int]) -> str:
    """Where the paper's method has the lower error (-1), and where plain CF has (1)."""
    ours, plain = "the paper's gap filling", "plain collaborative filtering"
    wins, losses = ([kept for kept in KEPT if signs[kept] == sign] for sign in (-1, 1))
    if wins and losses and max(wins) < min(losses):
        return (
            f"The lines cross: {plain} predicts better with {min(losses):.0%} of the training "
            f"data, and {ours} once only {max(wins):.0%} is left."
        )
    if not wins and not losses:
        return f"At no density is there a clear difference between {ours} and {plain}."
    return (
        (
            f"Thinning the data does not turn the order in the paper's favour: {ours} predicts "
            f"clearly better at {len(wins)} of {len(KEPT)} densities, and {plain} at {len(losses)}."
        )
        if losses
        else (
            f"Plain collaborative filtering is never ahead: {ours} predicts clearly better at "
            f"{len(wins)} of {len(KEPT)} densities."
        )
    )
