"""Whether ten ratings, an imported history and a second round serve guests well."""

from collections.abc import Iterator

import numpy as np

import engine
from benchmarks.harness import Row, data_sets
from engine import groups
from engine.data import Dataset
from engine.evaluation.ranking import ranking
from engine.guests import Titles, telling_items
from engine.predictors import PREDICTORS, Model

_ASKED = 10
_NEWCOMERS = 200
_COMPARED = 100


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
    films = sets[0][1]
    for name, other in sets[1:]:
        yield _matching(films, name, other)
    for name, data in data_sets("films", "music"):
        for predictor in PREDICTORS if name == "films" else ["match"]:
            yield _as_guest(name, data, predictor)
    yield _second_round(films)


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


def _as_guest(name: str, data: Dataset, predictor: str) -> Row:
    """How much of a user's own top ten they get when their ratings are entered as a guest's."""
    model, shared = engine.fit(data, predictor), []
    users = np.random.default_rng(0).choice(data.users, _COMPARED, replace=False)
    for person in data.people(users):
        guest = data.guest(
            "Guest", dict(zip(data.items[person.items], person.ratings, strict=True))
        )
        own, theirs = (set(engine.recommend(model, [who]).items) for who in (person, guest))
        shared.append(len(own & theirs))
    work, note = f"Own top ten as a guest, {predictor}", f"least {min(shared)}"
    return Row(work, name, float(np.mean(shared)), "as a user", 10, 0.8, "items", False, note)


def _second_round(data: Dataset) -> Row:
    """Groups of five take the top pick. What does the next one give whoever got the least?"""
    model, got = engine.fit(data), []
    for seed in range(_COMPARED):
        ballot = groups.ballot(model, engine.form_group(data, 5, "random", seed))
        first = groups.decide(ballot, k=1)
        nexts = (
            groups.decide(ballot, key, 1, earlier=[first.items]) for key in ("sdaa", "average")
        )
        got.append([(n.satisfied[first.satisfied.argmin()], n.group_satisfaction) for n in nexts])
    (ours, our_mean), (theirs, their_mean) = np.mean(got, axis=0).tolist()
    note = f"the group's mean: {our_mean:.3f} against {their_mean:.3f}"
    work = "The loser's satisfaction in the next round"
    return Row(work, data.name, ours, "Average", theirs, None, "share", False, note)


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
