"""The default predictor: what a person is likely to choose, and then to like."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy import sparse

from engine._sparse import dense_product, repeat_rows, with_data
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors import ease
from engine.predictors.content import devotees
from engine.predictors.model import PREDICTORS, stack
from engine.predictors.ranking_model import RankingModel, cross_section, interest
from engine.predictors.succession import stride, successions

POPULARITY = 0.5
"""Everyone starts as if they had given this much of an average rating."""

_ITEM_DAMPING, _USER_DAMPING = 0.1, 0.35
_SUCCESSION_SHARE = 0.35


@PREDICTORS.register(
    "match",
    label="Taste match",
    summary="How likely each person is to choose an item and like it.",
    formula=r"e_{uj} = \sum_{i \text{ rated}} w(r_{ui})\,B_{ij}, \quad "
    r"B = \arg\min_{\mathrm{diag}(B) = 0} \lVert X - XB \rVert^2 + \lambda \lVert B \rVert^2",
    source="After Steck 2019 (EASE)",
    family="Ranking",
)
class Match(RankingModel):
    """EASE on signed interest and item details, plus links between items rated in succession."""

    def __init__(
        self,
        data: Dataset,
        *,
        regularization: Annotated[
            float, Parameter("Caution", "Higher leans on broad, popular patterns.", 10, 5000)
        ] = 350.0,
    ) -> None:
        super().__init__(data)
        cells, n_items = data.observed, len(data.items)
        interests = interest(data, data.matrix.data)
        # Heavy users and famous items say less about any one pair of items.
        self._rarity = ((data.item_counts + 5.0) ** -_ITEM_DAMPING).astype(np.float32)
        weights = repeat_rows(
            cells, ((data.user_counts + 5.0) ** -_USER_DAMPING).astype(np.float32)
        )
        weights *= self._rarity[cells.indices]
        weights *= interests / np.sqrt(np.square(weights).mean() if cells.nnz else 1)
        table = sparse.vstack([with_data(cells, weights), devotees(data)], format="csr")
        self._ease = ease.solve(table, regularization)

        likes = np.bincount(cells.indices, np.maximum(interests, 0), n_items) * self._rarity
        typical = sparse.csr_array(likes[None] / max(cells.nnz, 1), dtype=np.float32)
        self._prior = POPULARITY * np.maximum(self._ease.apply(typical)[0], 0)

        links = successions(data, interests)
        if links.nnz:
            self._blend(with_data(links, links.data / repeat_rows(links, self._rarity)))
        if isinstance(self._ease, ease.ByItem) and n_items > ease.LARGEST_SIDE:
            self.notes.append(
                f"The {ease.LARGEST_SIDE:,} most rated {data.noun}s are modelled in full. Each of "
                f"the rest is scored through its {ease.TAIL_LINKS} closest links to them."
            )
        if links.nnz and stride(data) > 1:
            self.notes.append(
                f"Which {data.noun}s are rated one after another is read from one user in "
                f"{stride(data)}."
            )

    def evidence(self, people: Sequence[Person], ratings: sparse.csr_array) -> np.ndarray:
        return self._ease.apply(self._inputs(ratings)) + self._prior

    def evidence_from(self, person: Person, item: int) -> np.ndarray:
        inputs = self._inputs(stack([person], len(self.data.items)))
        return inputs.data * self._ease.weights(person.items, item)

    def _inputs(self, ratings: sparse.csr_array) -> sparse.csr_array:
        return with_data(ratings, interest(self.data, ratings.data) * self._rarity[ratings.indices])

    def _blend(self, links: sparse.csr_array) -> None:
        """Add the links to EASE's weights, scaled to their share of typical users' evidence."""
        inputs = self._inputs(stack(cross_section(self.data), len(self.data.items)))
        broad, close = map(np.linalg.norm, (self._ease.apply(inputs), dense_product(inputs, links)))
        if close:
            self._ease.add(links * (_SUCCESSION_SHARE * broad / close))
