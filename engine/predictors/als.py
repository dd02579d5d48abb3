"""Matrix factorisation of who chose what."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy import sparse

from engine._sparse import with_data
from engine.data import plays
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors.model import PREDICTORS, unit_ratings
from engine.predictors.ranking_model import Link, RankingModel, interest


@PREDICTORS.register(
    "als",
    label="Hidden tastes (ALS)",
    summary="Sums up each person and item in a few numbers, learnt from what was played or liked.",
    formula=r"\min_{x, y} \sum_{u, i} c_{ui}\,(p_{ui} - x_u^\top y_i)^2 + "
    r"\lambda\,(\lVert x \rVert^2 + \lVert y \rVert^2)",
    source="Hu, Koren and Volinsky 2008; the sparsity paper, Eq. 4–6",
    family="Ranking",
)
class ALS(RankingModel):
    """Implicit ALS. A rating counts as plays in step with its interest, and a dislike as none."""

    link = Link(scale=0.25, cubic=1.8, damping=0.12)

    def __init__(
        self,
        data: Dataset,
        *,
        factors: Annotated[
            int, Parameter("Taste dimensions", "How many numbers describe each taste.", 1, 256)
        ] = plays.FACTORS,
        alpha: Annotated[
            float, Parameter("Trust in plays α", "How far a play outweighs silence.", 0, 100)
        ] = plays.ALPHA,
        regularization: Annotated[
            float | None,
            Parameter("Caution", "Higher leans on broad, popular patterns.", 0.01, 1000),
        ] = None,
    ) -> None:
        super().__init__(data)
        recorded = data.observed
        self._usual_plays = 1.0
        if data.kind == "ratings":
            interests = interest(unit_ratings(data, recorded.data), data.kind)
            counts = with_data(recorded, self._as_plays(interests)).copy()
            counts.eliminate_zeros()
        else:
            counts = recorded
            self._usual_plays = float(np.median(counts.data)) if counts.nnz else 1.0
        self._factors = plays.fit_factors(
            counts, factors=factors, alpha=alpha, regularization=regularization
        )
        self._average_taste = self._factors.users.mean(axis=0)

    def evidence(self, people: Sequence[Person], weights: sparse.csr_array) -> np.ndarray:
        tastes = []
        for person, own in zip(people, np.split(weights.data, weights.indptr[1:-1]), strict=True):
            counts = self._plays(person, own)
            played = counts > 0
            if played.any():
                tastes.append(self._factors.fold_in(person.item_positions[played], counts[played]))
            else:
                tastes.append(self._average_taste)
        return np.array(tastes) @ self._factors.items.T

    def _evidence_terms(self, person: Person, position: int) -> np.ndarray:
        counts = self._plays(person, self.weights([person]).data)
        played, terms = counts > 0, np.zeros(len(counts))
        shares = self._factors.shares(person.item_positions[played], counts[played])
        terms[played] = self._factors.items[position] @ shares
        return terms

    def _plays(self, person: Person, interests: np.ndarray) -> np.ndarray:
        implied = self._as_plays(interests)
        return implied if person.plays is None else person.plays * (implied > 0)

    def _as_plays(self, interests: np.ndarray) -> np.ndarray:
        return self._usual_plays * np.maximum(interests, 0) ** 2
