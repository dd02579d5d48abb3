"""The default links, against the definitions written out."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.network import taste
from engine.network.evidence import Margins
from engine.network.records import Records
from engine.network.windows import period_edges
from tests.support.audiences import SHAPES, audiences


@pytest.fixture(scope="module")
def data():
    return audiences(SHAPES["bursts"], seed=0)[0]


def test_the_association_is_the_product_of_the_residuals(monkeypatch):
    monkeypatch.setattr(taste, "_SHRINKAGE", 0)
    table = np.random.default_rng(0).choice([0, 0.5, 1.2], (30, 8)).astype(np.float32)
    totals = np.outer(table.sum(axis=1), table.sum(axis=0))
    residuals = (table - totals / table.sum()) / np.sqrt(totals)
    np.testing.assert_allclose(taste._association(table)[0], residuals.T @ residuals, atol=1e-5)


def test_the_covariance_is_that_of_one_persons_pairs_of_likes_in_one_period():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(9, 2))
    likes = pd.DataFrame(rng.integers(0, [9, 6, 3], (60, 3)), columns=["item", "row", "period"])
    own = pd.DataFrame(scores[likes["item"]])
    own = (own - own.groupby(likes["period"]).transform("mean")).to_numpy()
    baskets = [b for b in likes.groupby(["row", "period"]).indices.values() if len(b) > 1]
    pairs = sum(
        np.outer(own[i], own[j]) / (len(b) - 1) for b in baskets for i in b for j in b if i != j
    )
    between, total = taste._covariances(scores, *likes.to_numpy().T)
    np.testing.assert_allclose(between, pairs / sum(map(len, baskets)), atol=1e-6)
    np.testing.assert_allclose(total, own.T @ own / len(own), atol=1e-6)


def test_a_links_people_are_those_who_liked_both_by_then(data):
    snapshot, table = engine.timeline(data, window=400, step=400)[1], data.ratings
    past = table[table["time"] < snapshot.end]
    fans = past[past["rating"] > 2].groupby("item")["user"].agg(set)
    for a, b, people in snapshot.graph.edges(data="interactions"):
        assert people == len(fans[a] & fans[b]) > 0
    evidence = snapshot.evidence("0")
    assert set(evidence.index) == set(snapshot.graph["0"])
    assert (evidence["people"] > evidence["expected"]).all()
    assert snapshot.people == past.loc[past["time"] >= snapshot.start, "user"].nunique()
    assert snapshot.people + snapshot.earlier_people == past["user"].nunique()


def test_the_expected_people_are_what_tasteless_raters_give():
    """Keen raters and bestsellers make many pairs by chance, which independence would miss."""
    rng = np.random.default_rng(0)
    odds = np.outer(rng.lognormal(-1, 1.2, 4_000), rng.lognormal(0, 1, 40))
    liked = (rng.random(odds.shape) < odds / (1 + odds)).astype(int)
    pairs = np.argwhere(np.triu(np.ones((40, 40)), 1))
    found = (liked.T @ liked)[tuple(pairs.T)]
    expected = Margins(np.bincount(liked.sum(axis=1)), np.arange(40), liked.sum(axis=0)).expected(
        pairs
    )
    assert np.median(expected / found) == pytest.approx(1, abs=0.05)
    assert np.median(liked.sum(axis=0)[pairs].prod(axis=1) / len(liked) / found) < 0.8


def test_one_liking_shared_by_all_links_nothing():
    users, items = np.divmod(np.arange(300), 10)
    data = Dataset.build(pd.DataFrame({"user": users, "item": items, "rating": 4}))
    timeline = engine.timeline(data)
    assert not len(timeline[0].edges)
    assert "more often than chance" in timeline.notes[-1]


def test_a_shortlist_and_a_sample_are_disclosed(data, monkeypatch):
    monkeypatch.setattr(taste, "MOST_ITEMS", 50)
    monkeypatch.setattr(taste, "MOST_PEOPLE", 500)
    timeline = engine.timeline(data, static=True)
    assert sorted(timeline[0].popularity) == sorted(data.item_counts)[-50:]
    assert ["50 most popular" in timeline.notes[0], "sample" in timeline.notes[1]] == [True, True]


def test_halves_share_nobody_and_a_shuffle_keeps_each_rating_in_its_period(data):
    records = Records.of(data)
    one, other, next_one = (set(records.half(*which).users) for which in [(0, 0), (0, 1), (1, 0)])
    assert not one & other and len(one | other) == len(data.users)
    assert len(one & next_one) / len(data.users) == pytest.approx(0.25, abs=0.05)
    edges = period_edges([s.window for s in engine.timeline(data, window=700, step=700)])
    late = (records.periods(edges) > 1) == (records.items >= 100)
    records = records.only(late)  # the first hundred items are rated early, and the others late
    shuffled = records.shuffled(edges)
    assert ((shuffled.periods(edges) > 1) == (shuffled.items >= 100)).all()
    pairs = [set(zip(r.users, r.items, strict=True)) for r in (records, shuffled)]
    assert len(pairs[1]) == len(shuffled.items) > 0.85 * len(records.items)
    assert len(pairs[0] & pairs[1]) < 0.3 * len(records.items)
