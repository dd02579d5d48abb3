"""The default predictor's lists beside those of grouprec's EASE: how good, and how quick."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row, data_sets, timed
from engine.data import Dataset, Person
from engine.evaluation import HeldOut, evaluate, holdout, personal_ranking, said_against_true
from engine.evaluation.ranking import ranking
from engine.groups import form_groups
from engine.predictors import Model

K, SIZE, GROUPS, TIMED_GROUPS = 10, 5, 3000, 100
PERSONAL = "match", "als", "stars", "sparse-cf", "pearson-cf"
SEED = 0
"""Not one of the splits that the constants were tuned on."""
PEER = "grouprec EASE"

Recommender = Callable[[list[str]], np.ndarray]
"""From members' ids to the positions of their list's items."""


def ours(model: Model) -> Recommender:
    """A model's lists by average."""
    return lambda group: engine.recommend(model, group, "average", K).positions


def grouprec_ease(data: Dataset) -> Recommender:
    """The peer with its defaults, likewise kept from what any member has rated."""
    import grouprec

    table = pd.DataFrame({"user": data.rows, "item": data.observed.indices})
    users, items = map(np.arange, data.observed.shape)
    peer = grouprec.GroupRecommender(grouprec.backends.EASE(), grouprec.aggregators.get("AVG"))
    peer.fit(grouprec.Dataset(table, users=users, items=items))
    rated = np.split(data.observed.indices, data.observed.indptr[1:-1])
    row_of = {user: row for row, user in enumerate(data.users)}

    def recommend(group: list[str]) -> np.ndarray:
        rows = [row_of[user] for user in group]
        return peer.recommend(rows, K, exclude=np.concatenate([rated[r] for r in rows]).tolist())

    return recommend


def group_ndcg(recommend: Recommender, groups: list[list[str]], test: HeldOut) -> pd.Series:
    """The mean nDCG of their list to members with a hidden like: all, and the lightest third."""
    members = np.array([test.data.users.get_indexer(group) for group in groups])
    lists = np.array([recommend(group) for group in groups])
    users, items = np.broadcast_arrays(members[:, :, None], lists[:, None])
    hits = test.liked[users.ravel(), items.ravel()].reshape(users.shape)
    ndcg = ranking(hits, np.diff(test.liked.indptr)[members], K).ndcg
    counts = test.data.user_counts
    light = counts[members] <= np.quantile(counts, 1 / 3)
    return pd.Series({"all": np.nanmean(ndcg), "light": np.nanmean(ndcg[light])})


def held_out(name: str, data: Dataset) -> Iterator[Row]:
    """With a fifth of each user's ratings hidden from every model."""
    train, test = holdout(data, 0.2, SEED)
    match, popular, peer = engine.fit(train), engine.fit(train, "popular"), grouprec_ease(train)
    groups = form_groups(train, GROUPS, SIZE, "random", seed=SEED)
    found, work = group_ndcg(ours(match), groups, test), "Held-out nDCG@10 of a group's list"
    for beside, other, target in (PEER, peer, 1.08), ("popular", ours(popular), None):
        theirs = group_ndcg(other, groups, test)
        note = f"lightest third of users: {found['light']:.3f} against {theirs['light']:.3f}"
        yield Row(work, name, found["all"], beside, theirs["all"], target, "", False, note)

    plain = personal_ranking(popular, test)["ndcg"].mean()
    for key in PERSONAL:
        alone = personal_ranking(engine.fit(train, key), test)["ndcg"].mean()
        work = f"Held-out nDCG@10 of one's own list, {key}"
        yield Row(work, name, alone, "popular", plain, None, "", False)
    yield from speed(name, match, peer, groups[:TIMED_GROUPS])


def speed(name: str, model: Model, peer: Recommender, groups: list[list[str]]) -> Iterator[Row]:
    """For users, and for guests whose histories are as long but new to the model."""

    def each(recommend: Callable, asked: list) -> float:
        return timed(lambda: list(map(recommend, asked))) / len(asked)

    def as_guest(person: Person) -> Person:
        items = model.data.items[person.item_positions[1:]]
        return model.data.guest(person.id, dict(zip(items, person.ratings[1:], strict=True)))

    work, theirs = "Score and recommend for a new group", each(peer, groups)
    yield Row(work, name, each(ours(model), groups), PEER, theirs, 2)
    guests = [list(map(as_guest, model.data.people(group))) for group in groups]
    note = "the peer's members are users"
    yield Row(f"{work} of guests", name, each(ours(model), guests), PEER, theirs, 2, note=note)


def calibration(name: str, data: Dataset, predictor: str) -> Row:
    """How far said satisfaction is from true, in the fifth of members where it is furthest."""
    fifths = said_against_true(evaluate(data, predictor, groups=GROUPS, by="member", seed=SEED))
    gap = float((fifths["said"] - fifths["true"]).abs().max())
    note = ", ".join(f"{said:.2f}/{true:.2f}" for said, true in fifths[["said", "true"]].to_numpy())
    work = f"Largest gap between said and true satisfaction, {predictor}"
    return Row(work, name, gap, "the most allowed", 0.06, 1, "", note=note)


def short_histories(name: str, data: Dataset) -> Row:
    """How many ratings it takes to beat a list made with none, which `little_known` rests on."""
    train, test = holdout(data, 0.2, SEED)
    model, random = engine.fit(train), np.random.default_rng(SEED)
    people, likes = train.people(train.users), np.diff(test.liked.indptr)
    places = [random.permutation(len(person.ratings)) for person in people]
    found = {}
    for count in 0, 1, 2, 3, 5, 10:
        values = model.score(
            [p.subset(own < count) for p, own in zip(people, places, strict=True)]
        )[0]
        values[train.observed.tocoo().coords] = -1
        hits = np.take_along_axis(test.liked.toarray(), np.argsort(-values, axis=1)[:, :K], axis=1)
        found[count] = float(np.nanmean(ranking(hits, likes, K).ndcg))
    note = ", ".join(f"{count}: {ndcg:.3f}" for count, ndcg in found.items())
    work = "Own nDCG@10 from five random ratings"
    return Row(work, name, found[5], "from none", found[0], None, "", False, note)


def run() -> Iterator[Row]:
    """Most of the time goes to the peer's items × items inverse on films, which takes 3 GiB."""
    for name, data in data_sets("films", "ml-100k", "ml-1m-half"):
        for predictor in "match", "als":
            yield calibration(name, data, predictor)
        yield short_histories(name, data)
        yield from held_out(name, data)
