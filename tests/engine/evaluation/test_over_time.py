from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.evaluation import over_time
from engine.evaluation.over_time import GroupAtSnapshot, group_over_time, turnover
from engine.predictors import PREDICTORS

START = pd.Timestamp("2020-01-01")
GROUP = ["0", "1", "2"]
OPTIONS = {"window": 60, "step": 30, "minimum": 1, "same_time": "window", "same_rating": "any"}


@pytest.fixture(scope="module")
def table():
    """Half a year of ratings. User 2 comes in the fifth month."""
    rng = np.random.default_rng(0)
    users, items = np.nonzero(rng.random((40, 30)) < 0.4)
    days = rng.integers(np.where(users == 2, 120, 0), 180)
    times = START + pd.to_timedelta(days, "D")
    ratings = rng.integers(1, 6, len(users))
    return pd.DataFrame(
        {"user": users, "item": (items + 100).astype(str), "rating": ratings, "time": times}
    )


def moments(data, group=GROUP, **options):
    return group_over_time(engine.timeline(data, **OPTIONS), group, k=4, **options)


@pytest.mark.parametrize(
    ("kind", "predictor"),
    [("ratings", "match"), ("ratings", "temporal-community"), ("plays", "match")],
)
def test_a_snapshot_uses_nothing_that_happened_after_it(table, kind, predictor):
    later = table["time"] >= START + pd.Timedelta(days=90)
    rewritten = table.assign(rating=table["rating"].mask(later, 6 - table["rating"]))
    rewritten = rewritten[~later | (rewritten.index % 3 > 0)]
    one, other = (
        moments(Dataset.build(t, kind=kind), predictor=predictor) for t in (table, rewritten)
    )
    for a, b in zip(one[:2], other[:2], strict=True):
        assert len(a.recommended) == 4
        assert a.recommended == b.recommended
        assert a.rated == b.rated
        assert a.satisfaction.equals(b.satisfaction)
    assert not one[2].satisfaction.equals(other[2].satisfaction)


def test_a_list_is_the_most_popular_of_its_window_that_nobody_had_rated(table):
    data = Dataset.build(table)
    timeline = engine.timeline(data, **OPTIONS)
    for snapshot, moment in zip(timeline, moments(data, predictor="popular"), strict=True):
        past = table[table["time"] < snapshot.end]
        rated = set(past.loc[past["user"] < 3, "item"])
        counts = past.loc[past["time"] >= snapshot.start, "item"].value_counts()
        best = counts[~counts.index.isin(rated)].head(4)
        assert not moment.sampled
        assert set(moment.rated) == rated
        assert counts[moment.recommended].tolist() == best.tolist()


@pytest.mark.parametrize("predictor", list(PREDICTORS))
def test_a_large_window_is_cut_to_its_most_rated_items_and_says_so(table, monkeypatch, predictor):
    data = Dataset.build(table[table["time"] < START + pd.Timedelta(days=90)])
    monkeypatch.setattr(over_time, "MOST_RATINGS", 50)
    monkeypatch.setattr(over_time, "SHORTLIST", 12)
    counts = table.loc[table["time"] < START + pd.Timedelta(days=60), "item"].value_counts()
    stranger = data.guest("Guest", {str(counts.index[-1]): 5})
    vetoed = counts.index[[0, -1]].astype(str)
    first = moments(data, ["0", stranger], predictor=predictor, filters={"exclude": vetoed})[0]
    assert first.sampled
    assert len(first.recommended) == 4
    assert counts[first.recommended].min() >= counts.iloc[11]
    assert not {counts.index[0], *first.rated} & set(first.recommended)


def test_a_member_joins_with_their_first_rating_and_a_guest_is_always_there(table):
    data = Dataset.build(table)
    alone = moments(data, ["2"])
    assert alone[0].note == "No member had rated anything yet."
    assert not alone[-1].note
    mixed = moments(data, ["2", data.guest("Guest", {"103": 5})], weights=[1, 0])
    assert mixed[0].satisfaction.notna().tolist() == [False, True]
    assert mixed[-1].satisfaction.notna().all()


def test_a_snapshot_without_candidates_says_why(table):
    found = moments(Dataset.build(table), filters={"exclude": [str(i) for i in range(100, 130)]})
    assert all("Nothing is left" in moment.note for moment in found)
    assert turnover(found) is None


def test_a_shortlist_holds_in_every_snapshot_and_an_unknown_predictor_is_refused(table):
    data, among = Dataset.build(table), ["100", "101"]
    assert all(set(m.recommended) == set(among) for m in moments(data, filters={"among": among}))
    with pytest.raises(engine.InputError, match="Unknown predictor"):
        moments(data, predictor="oracle")


def test_without_times_the_one_list_is_the_usual_one(classroom):
    (moment,) = group_over_time(engine.timeline(classroom), ["u1", "u5"], k=3)
    usual = engine.recommend(engine.fit(classroom), ["u1", "u5"], k=3)
    assert moment.recommended == list(usual.items)


def test_turnover_skips_the_snapshots_without_a_list():
    blank = GroupAtSnapshot("", [], [], pd.Series())
    lists = ["ab", "", "bc", "cb"]
    assert turnover([replace(blank, recommended=list(items)) for items in lists]) == 0.25
