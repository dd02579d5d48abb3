import networkx as nx
import numpy as np
import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.data.dataset import Scale
from engine.predictors import community, item_cf

KEYS = "item-cf", "static-community", "temporal-community"
AS_PRINTED = {"form": "literal", "outside": 0}


@pytest.fixture(scope="module")
def drifting():
    """Everyone rates six neighbours on a ring of 36 items in a day. Halfway, the ring changes."""
    rng = np.random.default_rng(0)
    rows = []
    for user in range(600):
        items = (rng.integers(36) + np.arange(6)) * (1 if user < 300 else 5) % 36
        time = pd.Timestamp("2020") + pd.Timedelta(hours=4 * user)
        rows += [(user, item, rng.choice([2, 4, 4, 4]), time) for item in items]
    table = pd.DataFrame(rows, columns=["user", "item", "rating", "time"])
    return Dataset.build(table, scale=Scale(1, 5))


def trusted(snapshot, limit):
    """Items × items: whether they are in one community, at most `limit` links apart."""
    groups = snapshot.communities
    assert len(groups) == len(snapshot.ids)
    near = dict(nx.all_pairs_shortest_path_length(snapshot.graph, limit or None))
    return np.array([[j in near[i] and groups[i] == groups[j] for j in groups] for i in groups])


def assert_equation_1(model, trust, tolerance=1e-4):
    data = model.data
    similarity = np.corrcoef(data.matrix.toarray().T).clip(min=0) * trust
    for person in data.people(data.users[::60]):
        values, fallback = (part[0] for part in model.score([person]))
        np.testing.assert_array_equal(values[person.item_positions], person.ratings)
        for item in np.setdiff1d(np.arange(len(data.items)), person.item_positions):
            weights = similarity[item, person.item_positions]
            assert fallback[item] == (not weights.any())
            if weights.any():
                expected = weights @ person.ratings / weights.sum()
                assert values[item] == pytest.approx(expected, abs=tolerance)


def test_item_cf_is_equation_1_over_all_items(drifting):
    assert_equation_1(engine.fit(drifting, "item-cf", form="literal"), 1)


@pytest.mark.parametrize("limit", [0, 1, 2])
def test_static_is_equation_1_over_trusted_items(drifting, limit):
    model = engine.fit(drifting, "static-community", trust_limit=limit, **AS_PRINTED)
    assert_equation_1(
        model, trusted(engine.timeline(drifting, rule="paper", static=True)[0], limit)
    )


def test_a_given_snapshot_replaces_the_default_network(drifting, classroom):
    first = engine.timeline(drifting, rule="paper")[0]
    model = engine.fit(drifting, "static-community", network=first, **AS_PRINTED)
    assert_equation_1(model, trusted(first, 3))
    with pytest.raises(engine.InputError, match="same items"):
        engine.fit(classroom, "static-community", network=first)


@pytest.mark.parametrize(("memory", "all_time"), [(0, 0), (1, 0), (0.9, 0.5)])
def test_temporal_pools_the_snapshots(drifting, memory, all_time):
    each = [trusted(snapshot, 3) for snapshot in engine.timeline(drifting, rule="paper")]
    pooled = np.average(each, axis=0, weights=[memory**age for age in range(len(each))][::-1])
    lasting = trusted(engine.timeline(drifting, rule="paper", static=True)[0], 3)
    options = {"memory": memory, "all_time": all_time, **AS_PRINTED}
    model = engine.fit(drifting, "temporal-community", **options)
    # Trust is kept to one part in 255.
    assert_equation_1(model, (1 - all_time) * pooled + all_time * lasting, tolerance=0.03)


@pytest.mark.parametrize("key", KEYS)
def test_contributions_add_up_to_the_score(drifting, key):
    model = engine.fit(drifting, key)
    person, nobody = drifting.person(7), drifting.guest("New", {})
    scores, usual = model.score([person, nobody]).values
    unrated = np.setdiff1d(np.arange(36), person.item_positions)
    explained = np.array(
        [
            sum(model.contributions(person, item).ratings.values())
            for item in drifting.items[unrated]
        ]
    )
    assert np.ptp(explained) > 0.01
    assert np.ptp((scores - usual)[unrated] - explained) < 1e-4


@pytest.mark.parametrize("key", KEYS[1:])
def test_a_cold_item_joins_through_a_weak_link_or_its_details(key):
    rows = [(f"fan{n}", f"horror{i}", 5) for n in range(4) for i in range(4)]
    rows += [(f"pal{n}", f"comedy{i}", 5) for n in range(4) for i in range(4)]
    rows += [(f"fan{n}", "comedy0", 1) for n in range(2)]
    rows += [(f"fan{n}", "weak", 4.5) for n in range(2)] + [("fan3", "weak", 4)]
    rows += [("x", "described", 3), ("y", "unknown", 3)]
    genres = {f"{g}{i}": (g,) for g in ("horror", "comedy") for i in range(4)}
    catalogue = pd.Series(genres | {"described": ("comedy",)}).to_frame("genres")
    table = pd.DataFrame(rows, columns=["user", "item", "rating"])
    data = Dataset.build(table, catalogue=catalogue)
    assert set(engine.timeline(data, rule="paper")[0].communities) == set(genres)

    guests = [data.guest(g, {f"{g}{i}": 5 for i in range(4)}) for g in ("horror", "comedy")]
    cold = data.positions(["weak", "described", "unknown"])
    fallback = engine.fit(data, key).score(guests).fallback[:, cold]
    assert fallback.tolist() == [[False, True, True], [True, False, True]]


def test_a_shortlist_and_a_sample_are_disclosed(drifting, monkeypatch):
    monkeypatch.setattr(item_cf, "MOST_ITEMS", 20)
    monkeypatch.setattr(item_cf, "MOST_USERS", 100)
    shortlist, sample = engine.fit(drifting, "temporal-community").notes
    assert "20 most popular" in shortlist
    assert "100 users" in sample


def test_as_printed_trusts_the_whole_community_of_the_latest_snapshot(drifting):
    model = engine.fit(drifting, "temporal-community", **community.AS_PRINTED["temporal-community"])
    assert_equation_1(model, trusted(engine.timeline(drifting, rule="paper")[-1], 0))


@pytest.mark.parametrize("as_printed", [False, True])
def test_fitting_the_three_together_and_scoring_single_cells_change_nothing(drifting, as_printed):
    users, items = np.random.default_rng(0).integers([[600], [36]], size=(2, 300))
    for key, together in community.fit_table_4(drifting, as_printed=as_printed).items():
        alone = engine.fit(drifting, key, **community.AS_PRINTED[key] if as_printed else {})
        values, fallback = alone.score(drifting.people(drifting.users))
        cells = together.score_pairs(users, items)
        np.testing.assert_allclose(cells.values, values[users, items], atol=1e-4)
        np.testing.assert_array_equal(cells.fallback, fallback[users, items])
