import pickle
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.evaluation.splits import thin
from engine.network import CANVAS, DETECTORS, OPTIONS, community_correlations, neighbours


def assert_readable(timeline):
    assert len(timeline) >= 6
    assert np.median([len(snapshot.items) for snapshot in timeline]) >= 100
    assert np.median([snapshot.modularity for snapshot in timeline]) >= 0.45
    assert max(snapshot.largest for snapshot in timeline if len(snapshot.items) >= 100) <= 0.5


def contents(timeline):
    return [(s.start, s.communities, sorted(s.graph.edges), s.modularity) for s in timeline]


def test_the_defaults_suit_the_films(films_timeline):
    assert_readable(films_timeline)
    table = films_timeline.table()
    assert table["modularity"].median() > table["baseline"].median() + 0.03


def test_the_defaults_suit_a_few_sparse_months(films):
    months = (films.times >= np.datetime64("2015-01")) & (films.times < np.datetime64("2015-09"))
    assert_readable(engine.timeline(films.subset(months)))


@pytest.mark.parametrize(("name", "share"), [("ml-100k", 1), ("ml-100k", 0.1), ("ml-1m-half", 1)])
def test_the_defaults_suit_other_data(outside_data, name, share):
    assert_readable(engine.timeline(thin(engine.load(outside_data(name)), share)))


def test_short_steps_do_not_let_one_label_flood(films):
    year = (films.times >= np.datetime64("1999-11")) & (films.times < np.datetime64("2001-03"))
    assert_readable(engine.timeline(films.subset(year), window=365, step=4))


def test_a_snapshots_graph_gives_its_modularity(films_timeline):
    snapshot = films_timeline[3]
    parts = [set(snapshot.ids[snapshot.members(community)]) for community in snapshot.sizes]
    assert snapshot.modularity == pytest.approx(nx.community.modularity(snapshot.graph, parts))
    assert all(nx.is_connected(snapshot.graph.subgraph(part)) for part in parts)


@pytest.mark.parametrize("detector", list(DETECTORS))
def test_the_order_of_the_rows_does_not_matter(diary, detector):
    one, other = (
        engine.timeline(Dataset.build(table), detector=detector, step=20)
        for table in (diary(), diary().sample(frac=1, random_state=0))
    )
    assert contents(one) == contents(other)
    assert (one.names, one.events) == (other.names, other.events)


def test_later_ratings_change_nothing(films, films_timeline):
    """The earlier data is loaded afresh, so that later users and items are not even numbered."""
    table = films.ratings
    past = Dataset.build(table[table["time"] < films_timeline[4].end])
    same = {name: getattr(films_timeline.options, name) for name in OPTIONS}
    assert contents(engine.timeline(past, **same)) == contents(films_timeline[:5])


def test_another_detector_can_reuse_the_links(diary):
    data = Dataset.build(diary())
    again = engine.timeline(data).redetected("labelrank", inflation=2)
    fresh = engine.timeline(data, detector="labelrank", inflation=2)
    pd.testing.assert_frame_equal(again.table(), fresh.table())
    assert contents(pickle.loads(pickle.dumps(again))) == contents(fresh)


def test_whole_years_follow_the_calendar(films_timeline):
    assert [s.label for s in films_timeline] == [f"{y} – {y + 3}" for y in range(1995, 2014)]
    assert [s.end for s in films_timeline] == [pd.Timestamp(y, 1, 1) for y in range(1999, 2018)]


def test_a_step_is_never_finer_than_the_times(diary):
    table = diary()
    table["time"] = table["time"].dt.to_period("M").dt.start_time
    labels = [snapshot.label for snapshot in engine.timeline(Dataset.build(table))]
    assert labels == ["Jan 2020", "Feb 2020", "Mar 2020", "Apr 2020"]


def test_stray_and_missing_times_are_left_out_and_counted(diary):
    table = diary()
    table.loc[table.index[:2], "time"] = [pd.Timestamp(0), pd.NaT]
    timeline = engine.timeline(Dataset.build(table))
    assert timeline[0].start.year == 2020
    assert "stray time: 2 of" in timeline.notes[0]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda table: table.drop(columns="time"), "no times"),
        (lambda table: table.assign(time=pd.Timestamp("2020")), "too few distinct times"),
    ],
)
def test_data_without_a_history_gives_one_snapshot_and_says_why(diary, change, why):
    timeline = engine.timeline(Dataset.build(change(diary())), window=7)
    assert (len(timeline), timeline.static, len(timeline[0].items)) == (1, True, 30)
    assert why in timeline.notes[0]


@pytest.mark.parametrize("detector", list(DETECTORS))
def test_snapshots_without_links_have_no_modularity(diary, detector):
    data = Dataset.build(diary())
    empty = engine.timeline(data, minimum=500, detector=detector)
    assert empty.table()[["modularity", "baseline"]].isna().all(axis=None)
    assert (empty.names, empty.events, empty.discs[0], empty[0].shares.nnz) == ({}, [], {}, 0)
    assert "Lower the minimum" in empty.notes[0]
    patchy = engine.timeline(data, window=0.5, step=6, minimum=1, detector=detector)
    assert 0 < patchy.table()["modularity"].isna().sum() < len(patchy)
    assert [len(places) for places in patchy.positions] == [len(s.items) for s in patchy]
    assert {"birth", "death"} & {event.kind for event in patchy.events}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": 0}, "window"),
        ({"step": float("nan")}, "step"),
        ({"step": 0.001}, "Take a longer step"),
        ({"minimum": 1.5}, "whole number"),
        ({"same_time": "era"}, "minute"),
        ({"detector": "best"}, "louvain"),
        ({"colour": "red"}, "no parameter 'colour'"),
    ],
)
def test_bad_options_are_refused(diary, options, cause):
    with pytest.raises(engine.InputError, match=cause):
        engine.timeline(Dataset.build(diary()), **options)


def test_memberships_overlap_and_add_up(films_timeline):
    snapshot = films_timeline[0]
    np.testing.assert_allclose(snapshot.shares.sum(axis=1), 1)
    found = [snapshot.memberships(item) for item in snapshot.items[:200]]
    assert [next(iter(shares)) for shares in found] == snapshot.community[:200].tolist()
    assert 0.05 < np.mean([len(shares) > 1 for shares in found]) < 0.5
    assert set().union(*found) <= set(snapshot.sizes)


def test_neighbours_and_correlations_come_from_the_window(films, films_timeline):
    snapshot = films_timeline[0]
    table = films.ratings
    wide = table[table["time"] < snapshot.end].pivot(index="user", columns="item", values="rating")
    community = next(iter(snapshot.sizes))
    members = snapshot.members(community)
    expected = wide[films.items[members[:20]]].fillna(0).corr()
    np.testing.assert_allclose(community_correlations(films, snapshot, community), expected)

    near, item = neighbours(films, snapshot, members[0], limit=40), films.items[members[0]]
    ids = films.items[near["item"]]
    steps = nx.shortest_path_length(snapshot.graph, item)
    assert near["distance"].tolist() == [steps[i] for i in ids] == sorted(steps.values())[1:41]
    expected = wide[ids].fillna(0).corrwith(wide[item].fillna(0))
    np.testing.assert_allclose(near["correlation"], expected)
    assert neighbours(films, snapshot, len(films.items) - 1).empty


def test_an_item_moves_only_when_it_changes_community(films_timeline):
    for (old, then), (new, now) in pairwise(
        zip(films_timeline, films_timeline.positions, strict=True)
    ):
        _, a, b = np.intersect1d(old.items, new.items, return_indices=True)
        stayed = old.community[a] == new.community[b]
        assert np.array_equal((then[a] == now[b]).all(axis=1), stayed)


def test_communities_are_separate_discs_on_the_canvas(films_timeline):
    timeline = films_timeline
    for snapshot, places, discs in zip(timeline, timeline.positions, timeline.discs, strict=True):
        assert ((places > 0) & (places < CANVAS)).all()
        assert len(np.unique(places, axis=0)) == len(places)
        homes = np.array([discs[community] for community in snapshot.community])
        assert (np.hypot(*(places - homes[:, :2]).T) < homes[:, 2]).all()
        for (x, y, r), (u, v, s) in combinations(discs.values(), 2):
            assert np.hypot(x - u, y - v) > r + s
