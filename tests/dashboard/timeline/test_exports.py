from io import BytesIO

import networkx as nx
import pandas as pd
import pytest

import engine
from dashboard.views.timeline import exports
from tests.support.planted import FORMULA, MARKUP


def test_gexf_shows_each_snapshot_on_the_day_its_window_ends(story):
    content = exports.gexf(story)
    assert b'timeformat="date"' in content
    graph = nx.read_gexf(BytesIO(content))
    assert graph.graph["mode"] == "dynamic"
    for snapshot in story:
        day = f"{snapshot.end:%Y-%m-%d}"
        communities = [
            (item, community)
            for item, spells in graph.nodes(data="community")
            for community, start, end in spells
            if start <= day <= end
        ]
        links = [
            frozenset(link)
            for *link, spells in graph.edges(data="spells")
            if any(start <= day <= end for start, end in spells)
        ]
        assert sorted(communities) == sorted(snapshot.communities.items())
        assert set(links) == set(map(frozenset, snapshot.graph.edges))
    assert graph.nodes["0"]["label"] == MARKUP


def test_gexf_of_data_without_times_is_a_plain_graph(classroom):
    timeline = engine.timeline(classroom)
    graph = nx.read_gexf(BytesIO(exports.gexf(timeline)))
    assert graph.graph["mode"] == "static"
    assert dict(graph.nodes(data="community")) == timeline[0].communities


def test_memberships_sum_to_one_and_start_no_formula(story):
    table = pd.read_csv(BytesIO(exports.memberships(story)), dtype={"item": str})
    assert table.groupby(["snapshot", "item"])["share"].sum().tolist() == pytest.approx(
        [1] * sum(len(snapshot.items) for snapshot in story), abs=1e-3
    )
    for number, rows in table[table["main"]].groupby("snapshot"):
        assert rows.set_index("item")["community"].to_dict() == story[number - 1].communities
    assert table.loc[table["item"] == "1", "title"].iloc[0].startswith("'" + FORMULA[:-1])


def test_a_network_without_links_still_exports(classroom):
    empty = engine.timeline(classroom, minimum=99)
    assert not nx.read_gexf(BytesIO(exports.gexf(empty)))
    assert pd.read_csv(BytesIO(exports.memberships(empty))).empty
    assert b'"itemTotal": 0' in exports.page(empty)
