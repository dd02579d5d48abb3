"""The temporal paper's Tables 1 and 2."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import engine
from engine.network.correlation import correlations, distances
from engine.network.links import Links
from engine.network.quality import modularity


@pytest.fixture(scope="module")
def printed(worked_example):
    return pd.read_csv(worked_example / "table_2a_distances.csv", index_col=0)


@pytest.fixture(scope="module")
def graph(printed):
    return nx.from_pandas_adjacency(printed == 1)


def test_the_distances_of_table_2a(printed):
    pairs = np.argwhere(np.triu(printed == 1))
    links = Links.between(pairs, np.ones(len(pairs)), np.ones(len(pairs)))
    np.testing.assert_array_equal(distances(links, np.arange(15)), printed)


def test_table_2c_holds_the_correlations_of_the_users(worked_example, classroom):
    expected = pd.read_csv(worked_example / "table_2c_correlations.csv", index_col=0)
    expected = expected.loc[classroom.users, classroom.users]
    np.testing.assert_allclose(correlations(classroom.matrix.T.tocsr()), expected, atol=1e-5)


@pytest.mark.parametrize("key", list(engine.DETECTORS))
def test_the_three_communities(printed, graph, key):
    found = engine.detect_communities(graph, key)
    sizes = Counter(found.values())
    assert [sizes[found[film]] for film in ("Toy Story", "Jumanji", "The Matrix")] == [6, 5, 4]
    community = np.array([found[film] for film in printed])
    score = modularity(np.argwhere(np.triu(printed == 1)), community)
    assert score == pytest.approx(0.4839, abs=5e-5)


def test_the_papers_rule_gives_most_of_its_links(classroom, graph):
    (snapshot,) = engine.timeline(classroom, minimum=1, same_rating="equal", links=0)
    shared = nx.intersection(snapshot.graph, graph)
    assert [len(g.edges) for g in (snapshot.graph, graph, shared)] == [28, 29, 26]
