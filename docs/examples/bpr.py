"""A plug-in that puts implicit's BPR in every menu and subcommand.

tastemates --plugin docs/examples/bpr.py
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from implicit.cpu.bpr import BayesianPersonalizedRanking
from scipy import sparse

import engine
from engine.methods import Parameter
from engine.predictors import Model, Scores
from engine.progress import report


@engine.PREDICTORS.register(
    "bpr",
    label="BPR",
    summary="Learns to rank what a person chose above what they did not.",
    formula=r"\max_{x, y} \sum_{u, i, j} \ln \sigma(x_u^\top y_i - x_u^\top y_j)",
    source="Rendle et al. 2009",
    family="Ranking",
)
class BPR(Model):
    """Bayesian personalised ranking of who rated what, whatever the rating."""

    predicts_ratings = False  # so its scores must run from 0 to 1

    def __init__(
        self,
        data: engine.Dataset,
        *,
        # A keyword with a `Parameter` gets a control on the page, and is checked for you.
        factors: Annotated[
            int, Parameter("Taste dimensions", "How many numbers describe each taste.", 1, 256)
        ] = 32,
        epochs: Annotated[int, Parameter("Epochs", "Passes over the data.", 1, 500)] = 100,
    ) -> None:
        super().__init__(data)
        # The data's own arrays are read-only, and implicit wants to own its input.
        chosen = sparse.csr_matrix(data.observed, copy=True)
        chosen.data[:] = 1
        # With one thread, the same seed gives the same model.
        bpr = BayesianPersonalizedRanking(factors, iterations=epochs, num_threads=1, random_state=0)
        # Reporting draws the progress bar, and lets a visitor press Stop.
        bpr.fit(
            chosen,
            show_progress=False,
            callback=lambda epoch, *_: report((epoch + 1) / epochs, "Fitting BPR"),
        )
        self._users, self._items = bpr.user_factors, bpr.item_factors

    def score(self, people: Sequence[engine.Person]) -> Scores:
        """People × items, each row as a share of that person's top unrated item."""
        values = np.array([self._taste(person) for person in people]) @ self._items.T
        for row, person in zip(values, people, strict=True):
            row[person.item_positions] = row.min()
            row[:] = np.exp(row - row.max())  # BPR's differences are log odds
            row[person.item_positions] = self.as_scores(person.ratings)
        is_unknown = np.array([len(person.ratings) == 0 for person in people])
        return Scores(values, fallback=is_unknown[:, None] | (self.data.item_counts == 0))

    def _taste(self, person: engine.Person) -> np.ndarray:
        """BPR knows only its own users, so a guest borrows from those who rated what they like."""
        if person.row is not None and len(person.ratings):
            return self._users[person.row]
        liked = person.item_positions[person.ratings >= self.data.scale.liked]
        shared = np.diff(self.data.observed[:, liked].indptr)
        return np.average(self._users, axis=0, weights=shared**2 if shared.any() else None)
