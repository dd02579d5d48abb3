"""The default predictor: what a person is likely to choose, and then to like."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors import ease
from engine.predictors.histories import refill, spread, stack
from engine.predictors.model import PREDICTORS
from engine.predictors.ranking_model import RankingModel, interest
from engine.predictors.succession import successions

IP, UP, SS, POPULARITY = 0.1, 0.35, 0.15, 0.5


@PREDICTORS.register(
    "match",
    label="Taste match",
    summary="How likely each person is to choose an item and like it. 1 is their best match.",
    formula=r"e_{uj} = \sum_{i \text{ rated}} w(r_{ui})\,B_{ij}, \quad "
    r"B = \arg\min_{\mathrm{diag}(B) = 0} \lVert X - XB \rVert^2 + \lambda \lVert B \rVert^2",
    source="After Steck 2019 (EASE)",
    family="Ranking",
)
class Match(RankingModel):
    """EASE on signed interest, plus links between items that are rated in succession."""

    def __init__(
        self,
        data: Dataset,
        *,
        regularization: Annotated[
            float, Parameter("Caution", "Higher leans on broad, popular patterns.", 1, 5000)
        ] = 350.0,
    ) -> None:
        super().__init__(data)
        cells, n_items = data.observed, len(data.items)
        interests = interest(data, data.matrix.data)
        # Heavy users and famous items say less about any one pair of items.
        self._rarity = ((data.item_counts + 5.0) ** -IP).astype(np.float32)
        weights = spread(cells, ((data.user_counts + 5.0) ** -UP).astype(np.float32))
        weights *= self._rarity[cells.indices]
        weights *= interests / np.sqrt(np.square(weights).mean() if cells.nnz else 1)
        self._ease = ease.solve(refill(cells, weights), regularization)
        self._successions = successions(data, interests)

        likes = np.bincount(cells.indices, np.maximum(interests, 0), n_items) * self._rarity
        typical = sparse.csr_array(likes[None] / max(cells.nnz, 1), dtype=np.float32)
        self._prior = POPULARITY * np.maximum(self._ease.apply(typical)[0], 0)
        if isinstance(self._ease, ease.ByItem) and n_items > ease.LARGEST_SIDE:
            self.notes.append(
                f"The {ease.LARGEST_SIDE:,} most rated {data.noun}s are modelled in full. Each of "
                f"the rest is scored through its {ease.TAIL_LINKS} closest links to them."
            )

    def evidence(self, people: Sequence[Person]) -> np.ndarray:
        broad, close, balance = self._parts(people)
        return broad + balance * close + self._prior

    def evidence_from(self, person: Person, item: int) -> np.ndarray:
        broad = self._rarity[person.items] * self._ease.weights(person.items, item)
        close = self._successions[person.items][:, [item]].toarray()[:, 0]
        balance = self._parts([person])[2].item()
        return interest(self.data, person.ratings) * (broad + balance * close)

    def _parts(self, people: Sequence[Person]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Evidence from EASE and from successions, and what brings the second to its share."""
        ratings = stack(people, len(self.data.items))
        interests = interest(self.data, ratings.data)
        broad = self._ease.apply(refill(ratings, interests * self._rarity[ratings.indices]))
        close = (refill(ratings, interests) @ self._successions).toarray()
        broad_size, close_size = (np.linalg.norm(e, axis=1, keepdims=True) for e in (broad, close))
        return broad, close, SS * broad_size / np.where(close_size > 0, close_size, 1)
