import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.data.generate import generate_ratings
from engine.network import corating

PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "window": "Y"}


def literal_counts(table, snapshot, same_time, same_rating):
    table = table[(table["time"] >= snapshot.start) & (table["time"] < snapshot.end)]
    alike = {
        "equal": table["rating"],
        "close": table["rating"].clip(upper=4.5),
        "any": table["user"],
    }
    when = table["time"].dt.to_period(PERIODS[same_time])
    counts = Counter()
    for _, items in table["item"].astype(str).groupby([table["user"], when, alike[same_rating]]):
        counts.update(map(frozenset, combinations(items, 2)))
    return counts, Counter(table["item"].astype(str))


def counted(snapshot, what="interactions"):
    return {frozenset((a, b)): value for a, b, value in snapshot.graph.edges(data=what)}


@pytest.mark.parametrize("same_time", PERIODS)
@pytest.mark.parametrize(("same_rating", "minimum"), [("equal", 1), ("close", 2), ("any", 3)])
def test_links_match_a_literal_count(diary, same_time, same_rating, minimum):
    table = diary()
    rule = {"same_time": same_time, "same_rating": same_rating, "minimum": minimum}
    timeline = engine.timeline(Dataset.build(table), window=80, step=45, links=0, **rule)
    assert len(timeline) == 2
    for snapshot in timeline:
        counts, _ = literal_counts(table, snapshot, same_time, same_rating)
        assert counted(snapshot) == {pair: n for pair, n in counts.items() if n >= minimum} != {}


@pytest.mark.parametrize("links", [1, 3, 50])
def test_each_item_keeps_its_strongest_links(diary, monkeypatch, links):
    monkeypatch.setattr(corating, "_CELLS_AT_ONCE", 200)
    table = diary()
    rule = {"same_time": "week", "same_rating": "any", "minimum": 2}
    (snapshot,) = engine.timeline(Dataset.build(table), window=200, links=links, **rule)
    counts, ratings = literal_counts(table, snapshot, "week", "any")
    strength = {p: n / np.prod([ratings[i] for i in p]) ** 0.5 for p, n in counts.items() if n >= 2}
    kept = counted(snapshot, "strength")
    assert kept == pytest.approx({pair: strength[pair] for pair in kept})
    assert len(kept) <= links * len(ratings)
    for item in ratings:
        ours, best = (
            sorted((s for pair, s in found.items() if item in pair), reverse=True)[:links]
            for found in (kept, strength)
        )
        assert ours == pytest.approx(best)


def test_play_counts_are_compared_as_recorded():
    table = pd.DataFrame({"user": 1, "item": list("abcd"), "rating": [4, 4, 7, 8]})
    data = Dataset.build(table, kind="plays")
    for same_rating, linked in ("equal", "ab"), ("close", "abc"), ("any", "abcd"):
        (snapshot,) = engine.timeline(data, minimum=1, same_rating=same_rating)
        assert list(snapshot.communities) == list(linked)


def test_a_shortlist_and_a_sample_are_disclosed(diary, monkeypatch):
    data = Dataset.build(diary())
    options = {"static": True, "same_time": "window", "same_rating": "any", "minimum": 1}
    whole = engine.timeline(data, **options)
    assert whole.notes == []
    for limit, most in ("MOST_RATINGS", 300), ("MOST_PAIRS", 4_000):
        with monkeypatch.context() as patch:
            patch.setattr(corating, limit, most)
            sampled = engine.timeline(data, **options)
        assert "a sample of the users" in sampled.notes[0]
        assert 0 < sampled[0].links.counts.mean() < 0.75 * whole[0].links.counts.mean()
    monkeypatch.setattr(corating, "MOST_ITEMS", 10)
    short = engine.timeline(data, **options)
    assert "only its 10 most popular" in short.notes[0]
    assert sorted(short[0].popularity) == sorted(data.item_counts)[-10:]


def test_ten_thousand_ratings_in_a_day_take_little_memory():
    """Their 50 million pairs would take 800 MB as a list."""
    data = generate_ratings(110_000, 1_000, 20_000)
    assert data.user_counts.max() == 10_000
    options = {"static": True, "minimum": 1, "same_time": "day", "same_rating": "any"}
    tracemalloc.start()
    try:
        (snapshot,) = engine.timeline(data, **options)
        with pytest.raises(engine.InputError, match="Keep fewer links"):
            engine.timeline(data, links=0, **options)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(snapshot.items) > 4_000
    assert peak < 200e6
