"""Plain user-based collaborative filtering: the sparsity paper's baseline."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from engine._sparse import with_data
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.methods import Parameter
from engine.predictors.model import PREDICTORS, stack
from engine.predictors.neighbourhood import Items, Neighbourhood, Neighbours


@PREDICTORS.register(
    "pearson-cf",
    label="Plain collaborative filtering",
    summary="Asks the users whose ratings correlate with yours. Silent when too little overlaps.",
    formula=r"\hat r_{ui} = \bar r_u + \frac{\sum_{v \text{ rated } i} \rho_{uv}\,"
    r"(r_{vi} - \bar r_v)}{\sum_{v \text{ rated } i} |\rho_{uv}|}",
    source="Resnick et al. 1994",
    family="The sparsity paper",
)
class PearsonCF(Neighbourhood):
    """User-based collaborative filtering, with Pearson's correlation over the items both rated.

    It falls back on the person's mean where no correlated user rated the item.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        neighbours: Neighbours = 0,
        min_shared: Annotated[
            int, Parameter("Items in common", "The fewest that a correlation may rest on.", 2, 50)
        ] = 2,
    ) -> None:
        super().__init__(data, data.matrix, neighbours)
        self._min_shared = min_shared
        by_item = self._by_item
        self._deviations = with_data(by_item, by_item.data - self._means[by_item.indices])
        self._rated = with_data(by_item, 1)

    def similarities(self, people: Sequence[Person]) -> np.ndarray:
        """Pearson's correlation over the items that both rated; 0 where there is none."""
        return np.nan_to_num(self.correlations(people)[0])

    def correlations(self, people: Sequence[Person]) -> tuple[np.ndarray, np.ndarray]:
        """People × users: the correlation (NaN where undefined) and the count of shared items."""
        histories = stack(people, len(self.data.items))
        items = np.unique(histories.indices)
        x = histories[:, items].toarray().T.astype(float)
        has_x = with_data(histories, 1)[:, items].toarray().T.astype(float)
        y, has_y = self._by_item[items].T.astype(float), self._rated[items].T
        shared, sum_x, sum_xx = has_y @ has_x, has_y @ x, has_y @ x**2
        sum_y, sum_yy, sum_xy = y @ has_x, y.power(2) @ has_x, y @ x
        spread_x, spread_y = shared * sum_xx - sum_x**2, shared * sum_yy - sum_y**2
        varies = (spread_x > 1e-12 * shared * sum_xx) & (spread_y > 1e-12 * shared * sum_yy)
        scale = np.sqrt(
            np.where(varies & (shared >= self._min_shared), spread_x * spread_y, np.nan)
        )
        return ((shared * sum_xy - sum_x * sum_y) / scale).round(9).T, shared.astype(int).T

    def _split_by_rating(self, person: Person, pulls: np.ndarray) -> np.ndarray:
        users = np.flatnonzero(pulls)
        shared = self._by_item[person.item_positions][:, users].tocoo()
        products = pulls[users][shared.col]
        for ratings in person.ratings[shared.row], shared.data:
            means = np.bincount(shared.col, ratings) / np.bincount(shared.col)
            centred = ratings - means[shared.col]
            products *= centred / np.sqrt(np.bincount(shared.col, centred**2))[shared.col]
        return np.bincount(shared.row, products, len(person.item_positions))

    def _shifts(self, weights: np.ndarray, items: Items) -> tuple[np.ndarray, np.ndarray]:
        by_user = np.ascontiguousarray(weights.T, dtype=np.float32)
        return (self._deviations[items] @ by_user).T, (self._rated[items] @ np.abs(by_user)).T

    def _neighbours_for(self, item: int) -> tuple[np.ndarray, np.ndarray]:
        cells = np.arange(*self._by_item.indptr[item : item + 2])
        return self._by_item.indices[cells], cells
