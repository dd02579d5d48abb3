"""The baseline that knows nothing about the person."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine.data.person import Person
from engine.predictors.model import PREDICTORS
from engine.predictors.ranking_model import RankingModel


@PREDICTORS.register(
    "popular",
    label="Most popular",
    summary="The same list for everyone: whatever the most people have rated.",
    formula=r"s_i = n_i / \max_{j \text{ unrated}} n_j",
    source="Cremonesi, Koren and Turrin 2010",
    family="Baselines",
    traits=["impersonal"],
)
class Popular(RankingModel):
    """Scores an item by how many users rated it."""

    def evidence(self, people: Sequence[Person], ratings: sparse.csr_array) -> np.ndarray:
        return np.tile(np.sqrt(self.data.item_counts), (len(people), 1))

    def evidence_from(self, person: Person, item: int) -> np.ndarray:
        return np.zeros(len(person.ratings))
