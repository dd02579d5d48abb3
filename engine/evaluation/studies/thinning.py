"""The sparsity paper's premise: as the data thins, its method should overtake plain CF."""

from collections.abc import Sequence

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.studies import charts
from engine.evaluation.studies.group_figures import METHOD, PLAIN, check_size
from engine.evaluation.studies.outcome import PAPERS, STUDIES, Outcome
from engine.evaluation.studies.verdicts import judged_claim
from engine.evaluation.validation import evaluate_ratings
from engine.methods import Registry
from engine.predictors import Model, Scores
from engine.predictors.model import mean_rating
from engine.text.nouns import words
from engine.text.studies import notes
from engine.text.studies import papers as say
from engine.text.studies.groups import judged_by
from engine.text.studies.terms import RATING_MEASURES

KEPT = (1.0, 0.5, 0.25, 0.1, 0.05)
MEASURES = {key: RATING_MEASURES[key] for key in ("rmse", "coverage", "ndcg")}
OWN_MEAN = "own-mean"
_SPARSE = 0.1
"""The share of the data at which it counts as sparse. The paper names none."""
_FLOORS: Registry[Model] = Registry("baseline")


@_FLOORS.register(OWN_MEAN, label="Each person's mean", summary="What any method must beat.")
class OwnMean(Model):
    """Guesses each person's mean rating for every item."""

    def score(self, people: Sequence[Person]) -> Scores:
        known = np.array([len(person.ratings) > 0 for person in people])
        overall = mean_rating(self.data)
        means = np.array([p.ratings.mean() if len(p.ratings) else overall for p in people])
        width = len(self.data.items)
        return Scores(means[:, None].repeat(width, 1), ~known[:, None].repeat(width, 1))


@STUDIES.register(
    "sparsity",
    label="Thinning the data",
    summary="Whether gap filling overtakes plain collaborative filtering as ratings get scarce.",
    source=f"{say.SPARSITY_PAPER}, the premise",
    family=PAPERS,
)
def thinning(data: Dataset, *, seed: int = 0) -> Outcome:
    """Rating error, coverage and each person's own top ten, at five densities."""
    check_size(data)
    predictors = [METHOD, PLAIN, "stars", _FLOORS[OWN_MEAN]]
    runs = evaluate_ratings(data, predictors, "holdout", kept=KEPT, ranked=True, seed=seed)
    runs = runs[runs["items"] == "all"].drop(columns="items")
    runs.loc[runs["predictor"] == OWN_MEAN, "ndcg"] = np.nan  # it puts items in no order
    at = {share: runs[runs["kept"] == share] for share in KEPT}
    tested = ("sparse", _SPARSE, PLAIN), ("dense", 1.0, PLAIN), ("mean", _SPARSE, OWN_MEAN)
    claims = [
        judged_claim(
            "Conclusion",
            say.CLAIMS[claim].format(kept=kept),
            at[kept],
            ("predictor", METHOD, other),
            "rmse",
            MEASURES["rmse"],
        )
        for claim, kept, other in tested
    ]
    signs = {kept: difference(at[kept], "rmse", "predictor", METHOD, PLAIN).sign for kept in KEPT}
    summary = summarise(runs, ["predictor", "kept"], list(MEASURES))
    labels, records = runs.attrs["labels"], words(data).records
    return Outcome(
        data=data,
        finding=say.crossover(signs) + say.estimated(data),
        runs=runs,
        summary=summary,
        measures=MEASURES,
        charts={
            key: charts.method_lines(
                summary[summary["measure"] == key], labels, "kept", m, judged_by(m, records)
            )
            for key, m in MEASURES.items()
        },
        basis=f"{notes.data_basis(data)} {notes.split_basis(runs.attrs['hidden'], 1)}",
        claims=claims,
    )
