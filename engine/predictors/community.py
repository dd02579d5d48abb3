"""The temporal paper's predictors: Eq. 1 over the items that share a community."""

from typing import Annotated, Any

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.errors import InputError
from engine.methods import Parameter
from engine.network import Snapshot, Timeline, timeline
from engine.predictors.item_cf import FAMILY, FORMULA, SOURCE, Form, ItemCF, ItemCorrelations, Sums
from engine.predictors.model import PREDICTORS, Model
from engine.predictors.trust import trust

# The defaults were chosen on validation ratings from `films` and MovieLens 100K.
_TRUST_LIMIT = 3
_OUTSIDE = 0.3
_TRUST_ALONE = 0.003
"""The weight of full trust with no correlation, which is all that a cold item has to go on."""

AS_PRINTED: dict[str, dict[str, Any]] = {
    "item-cf": {"form": "literal"},
    "static-community": {"form": "literal", "trust_limit": 0, "outside": 0},
    "temporal-community": {
        "form": "literal",
        "trust_limit": 0,
        "outside": 0,
        "memory": 0,
        "all_time": 0,
    },
}
"""The parameters under which each predictor is Eq. 1 as the paper prints it."""

TrustLimit = Annotated[
    int,
    Parameter(
        "Trust limit", "The longest path to a trusted item; 0, as in Eq. 1, is any length.", 0, 10
    ),
]
Outside = Annotated[
    float, Parameter("Outsiders' weight", "What untrusted items count for; 0 in the paper.", 0, 1)
]


@PREDICTORS.register(
    "static-community",
    label="Item communities",
    summary="Like Similar items, but listens most to the item's own community in the network.",
    formula=FORMULA + r"w_{ij} \text{ is larger where } c(i) = c(j)",
    source=SOURCE,
    family=FAMILY,
)
class StaticCommunity(ItemCF):
    """Item-based filtering that weights a rated item by whether the target trusts it.

    An item trusts those in its own community of the co-rating network of all time. A score is a
    fallback when the person rated nothing that the item trusts. `network` is a snapshot to use in
    place of that network.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        form: Form = "centred",
        trust_limit: TrustLimit = _TRUST_LIMIT,
        outside: Outside = _OUTSIDE,
        network: Snapshot | None = None,
        item_correlations: ItemCorrelations | None = None,
    ) -> None:
        super().__init__(data, form=form, item_correlations=item_correlations)
        if network is not None and not (
            isinstance(network, Snapshot) and network.ids.equals(data.items)
        ):
            raise InputError("network must be a snapshot from a timeline of the same items.")
        self._trust_alone = 0 if self._literal else _TRUST_ALONE
        snapshots = self._snapshots(network)
        self._trust = trust(data, snapshots, trust_limit, self._shortlist, self._weights)
        size = len(self._shortlist)
        shares = self._trust.between(slice(size), slice(size))
        shares *= 1 - outside
        shares += outside
        self._weights = np.multiply(shares, self._weights, out=shares)

    def _snapshots(self, network: Snapshot | None) -> dict[Snapshot, float]:
        """The snapshots to listen to, with their weights."""
        return {self._timeline(static=True)[0] if network is None else network: 1.0}

    def _timeline(self, *, static: bool) -> Timeline:
        found = timeline(self.data, rule="paper", static=static)
        self.notes = list(dict.fromkeys(self.notes + found.notes))
        return found

    def _sums(self, person: Person, values: np.ndarray) -> Sums:
        weighted, weights, _ = super()._sums(person, values)
        stand_ins = self._trust.stand_ins
        places, which = np.unique(stand_ins[person.item_positions], return_inverse=True)
        terms = np.array([np.bincount(which, values), np.bincount(which)], np.float32)
        total, trusted = (terms @ self._trust.between(places, slice(None))).take(stand_ins, axis=1)
        weights += self._trust_alone * trusted
        return Sums(weighted + self._trust_alone * total, weights, (trusted > 0) & (weights > 0))

    def _pair_weights(self, person: Person, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        stand_ins = self._trust.stand_ins
        trusted = self._trust.between(stand_ins[items, None], stand_ins[person.item_positions])
        weights = super()._pair_weights(person, items)[0] + self._trust_alone * trusted
        return weights, trusted.any(axis=1) & weights.any(axis=1)


@PREDICTORS.register(
    "temporal-community",
    label="Item communities over time",
    summary="Like Item communities, but listens most to items that stayed together over time.",
    formula=FORMULA
    + r"w_{ij} \text{ grows with the share of times } t \text{ with } c_t(i) = c_t(j)",
    source=SOURCE,
    family=FAMILY,
)
class TemporalCommunity(StaticCommunity):
    """Like `StaticCommunity`, with trust pooled over the snapshots, since any one is noisy.

    `network` is a snapshot to use in place of the network of all time.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        form: Form = "centred",
        trust_limit: TrustLimit = _TRUST_LIMIT,
        outside: Outside = _OUTSIDE,
        memory: Annotated[
            float,
            Parameter(
                "Memory", "What a snapshot counts for beside the next; 0 in the paper.", 0, 1
            ),
        ] = 1.0,
        all_time: Annotated[
            float,
            Parameter(
                "All-time share", "The weight of the network of all time; 0 in the paper.", 0, 1
            ),
        ] = 0.3,
        network: Snapshot | None = None,
        item_correlations: ItemCorrelations | None = None,
    ) -> None:
        self._memory, self._all_time = memory, all_time
        super().__init__(
            data,
            form=form,
            trust_limit=trust_limit,
            outside=outside,
            network=network,
            item_correlations=item_correlations,
        )

    def _snapshots(self, network: Snapshot | None) -> dict[Snapshot, float]:
        over_time = self._timeline(static=False)
        if over_time.static:
            return {over_time[0]: 1.0}
        linked = [snapshot for snapshot in over_time if len(snapshot.item_positions)]
        weights = float(self._memory) ** np.arange(len(linked))[::-1]
        weights *= (1 - self._all_time) / max(weights.sum(), 1)
        pooled = dict(zip(linked, weights.tolist(), strict=True))
        if self._all_time:
            pooled |= dict.fromkeys(super()._snapshots(network), self._all_time)
        return pooled


def fit_table_4(data: Dataset, *, as_printed: bool = False) -> dict[str, Model]:
    """The paper's three predictors by key, sharing their correlations and the all-time network."""
    options: dict[str, dict[str, Any]] = {
        key: printed if as_printed else {} for key, printed in AS_PRINTED.items()
    }
    shared = ItemCorrelations(data, "literal" if as_printed else "centred")
    network = timeline(data, rule="paper", static=True)
    models = {
        "item-cf": PREDICTORS["item-cf"](data, item_correlations=shared, **options["item-cf"])
    }
    for key in "static-community", "temporal-community":
        model = PREDICTORS[key](data, item_correlations=shared, network=network[0], **options[key])
        model.notes = list(dict.fromkeys(model.notes + network.notes))
        models[key] = model
    return models
