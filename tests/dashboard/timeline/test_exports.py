from io import BytesIO
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

from dashboard.views.timeline import exports
from dashboard.views.timeline.drawing import draw
from dashboard.views.timeline.gexf import gexf
from tests.support.planted import FORMULA, MARKUP


def test_gexf_shows_each_snapshot_from_its_windows_end_until_the_next(story, drawing):
    content = gexf(drawing, story.names)
    assert b'timeformat="date"' in content
    graph = nx.read_gexf(BytesIO(content))
    assert graph.graph["mode"] == "dynamic"
    for snapshot in story:
        day = f"{snapshot.end:%Y-%m-%d}"
        communities = [
            (item, community)
            for item, spells in graph.nodes(data="community")
            for community, start, end in spells
            if start <= day < end
        ]
        links = [
            frozenset(link)
            for *link, spells in graph.edges(data="spells")
            if any(start <= day < end for start, end in spells)
        ]
        assert sorted(communities) == sorted(snapshot.communities.items())
        assert set(links) == set(map(frozenset, snapshot.graph.edges))
    spells = graph.nodes["0"]["community"]
    assert all(a[2] == b[1] for a, b in pairwise(spells)), "the playhead has no gap to fall in"
    assert graph.nodes["0"]["label"] == MARKUP


def test_gexf_gives_gephi_a_weight_for_each_snapshot(story, drawing):
    (graph,) = ElementTree.fromstring(gexf(drawing, story.names))
    assert "name" not in graph.attrib
    edge = graph.find("{*}edges/{*}edge")
    ends = edge.get("source"), edge.get("target")
    written = [float(value.get("value")) for value in edge.iterfind(".//*[@for='weight']")]
    strengths = [s.graph.edges[ends]["strength"] for s in story if s.graph.has_edge(*ends)]
    assert written == pytest.approx(strengths, abs=1e-3)


def test_gexf_of_data_without_times_is_a_plain_graph(classroom):
    drawing = draw(classroom)
    graph = nx.read_gexf(BytesIO(gexf(drawing, drawing.timeline.names)))
    assert graph.graph["mode"] == "static"
    assert dict(graph.nodes(data="community")) == drawing.timeline[0].communities


def test_memberships_sum_to_one_and_start_no_formula(story):
    table = pd.read_csv(BytesIO(exports.memberships(story, story.names)), dtype={"item": str})
    assert table.groupby(["snapshot", "item"])["share"].sum().tolist() == pytest.approx(
        [1] * sum(len(snapshot.items) for snapshot in story), abs=1e-3
    )
    for number, rows in table[table["main"]].groupby("snapshot"):
        assert rows.set_index("item")["community"].to_dict() == story[number - 1].communities
    assert table.loc[table["item"] == "1", "title"].iloc[0].startswith("'" + FORMULA[:-1])


def test_a_network_without_links_still_exports(classroom):
    empty = draw(classroom, minimum=99)
    assert not nx.read_gexf(BytesIO(gexf(empty, {})))
    assert pd.read_csv(BytesIO(exports.memberships(empty.timeline, {}))).empty
    assert b'"itemTotal": 0' in exports.page(empty, {"renamed": {}, "checks": None}, 0)
