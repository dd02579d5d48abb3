import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import engine
from engine import progress
from engine.data import Dataset
from engine.network import DETECTORS, OPTIONS, building
from engine.network.neighbours import community_correlations, neighbours

RULES = OPTIONS["rule"].choices


def contents(timeline):
    return [(s.start, s.communities, sorted(s.graph.edges), s.modularity) for s in timeline]


def test_short_steps_do_not_let_one_label_flood(films):
    year = (films.times >= np.datetime64("1999-11")) & (films.times < np.datetime64("2001-03"))
    timeline = engine.timeline(films.subset(year), rule="paper", window=365, step=6)
    assert max(snapshot.largest for snapshot in timeline) <= 0.5


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({}, "taste"),
        ({"links": 4}, "taste"),
        ({"links": 0}, "paper"),
        ({"minimum": 2}, "paper"),
        ({"same_time": "day"}, "paper"),
        ({"same_rating": "any"}, "paper"),
    ],
)
def test_an_option_of_the_papers_rule_asks_for_that_rule(classroom, options, rule):
    implied, named = (engine.timeline(classroom, **options, **r) for r in ({}, {"rule": rule}))
    assert implied.options.rule == rule
    assert contents(implied) == contents(named)


def test_a_snapshot_and_its_graph_have_one_default_detector(films_timeline):
    first = films_timeline[0]
    found = engine.detect_communities(first.graph)
    assert len({(found[item], c) for item, c in first.communities.items()}) == len(first.sizes)
    assert len(set(found.values())) == len(first.sizes)


def test_items_go_by_id_and_unknown_ones_are_refused(films, films_timeline):
    snapshot, toy_story = films_timeline[0], "1"
    home = snapshot.communities[toy_story]
    assert (
        next(iter(snapshot.memberships(toy_story))) == films_timeline.history(toy_story)[0] == home
    )
    assert snapshot.memberships(1) == snapshot.memberships(toy_story)
    assert toy_story in snapshot.members(home)
    assert list(snapshot.items) == list(snapshot.graph)
    assert snapshot.memberships(films.items[-1]) == {}
    for call in snapshot.memberships, snapshot.evidence, snapshot.members, films_timeline.history:
        with pytest.raises(engine.InputError, match="There is no"):
            call("nothing")
    with pytest.raises(engine.InputError, match="no snapshot 99"):
        films_timeline.trends(0, 99)


def test_a_snapshots_graph_gives_its_modularity(films_timeline):
    snapshot = films_timeline[3]
    parts = [set(snapshot.members(community)) for community in snapshot.sizes]
    assert snapshot.modularity == pytest.approx(nx.community.modularity(snapshot.graph, parts))
    assert all(nx.is_connected(snapshot.graph.subgraph(part)) for part in parts)


@pytest.mark.parametrize("rule", RULES)
def test_the_order_of_the_rows_does_not_matter(diary, rule):
    one, other = (
        engine.timeline(Dataset.build(table), rule=rule, step=20)
        for table in (diary(), diary().sample(frac=1, random_state=0))
    )
    assert contents(one) == contents(other)
    assert (one.names, vars(one.reliability)) == (other.names, vars(other.reliability))


@pytest.mark.parametrize("rule", RULES)
def test_later_ratings_change_nothing(films, rule):
    """The earlier data is loaded afresh, so that later users and items are not even numbered."""
    whole, table = engine.timeline(films, rule=rule, step=1461), films.ratings
    past = Dataset.build(table[table["time"] < whole[2].end])
    same = {name: getattr(whole.options, name) for name in OPTIONS}
    assert contents(engine.timeline(past, **same)) == contents(whole[:3])


def test_another_detector_can_reuse_the_links(diary):
    data = Dataset.build(diary())
    again = engine.timeline(data, step=40).redetected("labelrank", inflation=2)
    fresh = engine.timeline(data, step=40, detector="labelrank", inflation=2)
    pd.testing.assert_frame_equal(again.table(), fresh.table())
    assert contents(pickle.loads(pickle.dumps(again))) == contents(fresh)


def test_whole_years_follow_the_calendar(films_timeline):
    assert [s.label for s in films_timeline] == [f"{y} – {y + 3}" for y in range(1995, 2014)]
    assert [s.end for s in films_timeline] == [pd.Timestamp(y, 1, 1) for y in range(1999, 2018)]


def test_a_step_longer_than_the_window_still_ends_with_the_data(films):
    timeline = engine.timeline(films, window=365.25 / 2, step=5 * 365.25)
    assert timeline[-1].label == "May 2016 – Oct 2016"
    assert timeline[-1].people > 0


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
    empty = engine.timeline(data, minimum=500, step=40, detector=detector)
    assert empty.table()[["modularity", "baseline"]].isna().all(axis=None)
    assert (empty.names, empty.events, empty[0].shares.nnz) == ({}, [], 0)
    assert empty.trends().empty and empty[0].bridges().empty
    assert "Lower the minimum" in empty.notes[0]
    patchy = engine.timeline(data, window=0.5, step=6, minimum=1, detector=detector)
    assert 0 < sum(snapshot.modularity is None for snapshot in patchy) < len(patchy)


@pytest.mark.parametrize("seed", range(12))
def test_scraps_of_data_give_a_timeline_that_calls_itself_thin(diary, seed):
    data = Dataset.build(diary(seed, size=1 + seed * 3), kind=("ratings", "plays")[seed % 2])
    timeline = engine.timeline(data, step=45)
    assert (timeline.reliability.verdict, timeline.events) == ("thin", [])
    assert len(timeline.table()) == len(timeline)


def test_too_much_work_is_refused_after_three_windows(diary, monkeypatch):
    data, reports = Dataset.build(diary()), []
    for limit, cause in ("MOST_LINKS_IN_ALL", "links in all"), ("MOST_PAIRS_IN_ALL", "many pairs"):
        with (
            monkeypatch.context() as patch,
            progress.listening(lambda done, _: reports.append(done)),
        ):
            patch.setattr(building, limit, 500)
            with pytest.raises(engine.InputError, match=cause):
                engine.timeline(data, minimum=1, step=2)
    assert set(reports) == {0}


def test_resampling_reports_its_progress_and_can_be_stopped(diary):
    timeline, reports = engine.timeline(Dataset.build(diary()), step=40), []

    def stop_at_the_tenth(done, _):
        reports.append(done)
        if len(reports) == 10:
            raise KeyboardInterrupt

    with progress.listening(stop_at_the_tenth), pytest.raises(KeyboardInterrupt):
        timeline.table()
    assert reports == sorted(reports) and 0 < reports[-1] < 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"window": 0}, "window"),
        ({"step": float("nan")}, "step"),
        ({"step": 0.001}, "Take a longer step"),
        ({"minimum": 1.5}, "whole number"),
        ({"same_time": "era"}, "minute"),
        ({"rule": "taste", "minimum": 2}, "minimum belongs to the paper's rule"),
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
    assert any(len(shares) > 1 for shares in found)
    assert set().union(*found) <= set(snapshot.sizes)


def test_neighbours_and_correlations_come_from_the_window(films, films_timeline):
    snapshot = films_timeline[0]
    table = films.ratings
    wide = table[table["time"] < snapshot.end].pivot(index="user", columns="item", values="rating")
    community = next(iter(snapshot.sizes))
    members = snapshot.members(community)
    expected = wide[members[:20]].fillna(0).corr()
    np.testing.assert_allclose(community_correlations(snapshot, community), expected)

    near, item = neighbours(snapshot, members[0], limit=40), members[0]
    steps = nx.shortest_path_length(snapshot.graph, item)
    assert (
        near["distance"].tolist() == [steps[i] for i in near.index] == sorted(steps.values())[1:41]
    )
    expected = wide[near.index].fillna(0).corrwith(wide[item].fillna(0))
    np.testing.assert_allclose(near["correlation"], expected)
    assert near["people"].notna().tolist() == (near["distance"] == 1).tolist()
    assert neighbours(snapshot, films.items[-1]).empty


def test_a_bridge_has_a_third_of_its_links_to_one_other_community(films_timeline):
    snapshot = films_timeline[-1]
    graph, homes, expected = snapshot.graph, snapshot.communities, {}
    for item, own in homes.items():
        outward = pd.Series([homes[other] for other in graph[item] if homes[other] != own])
        across = outward.value_counts().max() if len(outward) else 0
        if across >= max(2, graph.degree(item) / 3):
            expected[item] = across
    assert snapshot.bridges()["across"].to_dict() == expected != {}
