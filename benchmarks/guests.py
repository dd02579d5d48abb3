"""Whether a guest's first ten ratings, and an imported history, serve them well."""

from collections.abc import Iterator

import numpy as np

import engine
from benchmarks.harness import Row, data_sets
from engine.data import Dataset
from engine.evaluation.ranking import ranking
from engine.guests import Titles, telling_items
from engine.predictors import Model

_ASKED = 10
_NEWCOMERS = 200


def run() -> Iterator[Row]:
    """Newcomers are users whom the model never saw, answering with their real ratings."""
    sets = data_sets("films", "ml-100k", "ml-1m-half")
    for name, data in sets:
        rng = np.random.default_rng(0)
        newcomers = rng.choice(len(data.users), _NEWCOMERS, replace=False)
        train = data.subset(~np.isin(data.rows, newcomers))
        model = engine.fit(train)
        telling = data.positions(telling_items(train))
        most_rated = np.argsort(-train.item_counts, kind="stable")[: len(telling)]
        ours, popular, nothing = (
            _quality(model, data, newcomers, order, telling)
            for order in (telling, most_rated, telling[:0])
        )
        for beside, theirs in ("the most rated items", popular), ("no answers", nothing):
            work = "NDCG@10 after ten telling items"
            yield Row(work, name, ours, beside, theirs, unit="NDCG", lower_is_better=False)
    for name, other in sets[1:]:
        yield _matching(sets[0][1], name, other)


def _quality(
    model: Model, data: Dataset, newcomers: np.ndarray, order: np.ndarray, pool: np.ndarray
) -> float:
    """Each is asked in order until ten are rated. Whatever any order asks is never judged."""
    scores = []
    for person in data.people(data.users[newcomers]):
        own = dict(zip(person.items.tolist(), person.ratings.tolist(), strict=True))
        answered = [item for item in order.tolist() if item in own][:_ASKED]
        guest = data.guest("Guest", {data.items[item]: own[item] for item in answered})
        wanted = np.zeros(len(data.items), dtype=bool)
        wanted[person.items[person.ratings >= data.scale.liked]] = True
        values = model.score([guest]).values[0].copy()
        values[pool], wanted[pool] = -np.inf, False
        hits = wanted[np.argsort(-values, kind="stable")[:10]]
        scores.append(ranking(hits[None], wanted.sum()[None], 10).ndcg[0])
    return float(np.nanmean(scores))


def _matching(data: Dataset, name: str, other: Dataset) -> Row:
    """Another catalogue's titles and years stand in for an export's."""
    titles, exact = Titles(data), set(data.labels)
    found = [
        titles.match(title, year) for title, year in other.details[["title", "year"]].to_numpy()
    ]
    matched = sum(len(items) == 1 for items in found)
    same = sum(label in exact for label in other.labels)
    note = f"of {len(found):,}"
    work = "Titles matched to the film sample"
    return Row(work, name, matched, "exact title and year", same, None, "titles", False, note)
