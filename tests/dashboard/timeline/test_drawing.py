import json
from itertools import pairwise

import numpy as np
import pytest

from dashboard.views.timeline import payload as payloads
from dashboard.views.timeline.alluvial import REST, alluvial
from dashboard.views.timeline.colours import community_colours
from dashboard.views.timeline.words import finding


def drawn(timeline):
    """For each frame: itself, the community of each item id, and the links as sets of two ids."""
    scene = json.loads(payloads.payload(timeline).content)
    for frame in scene["frames"]:
        ids = [scene["ids"][item] for item in frame["items"]]
        links = {frozenset((ids[a], ids[b])) for a, b in np.reshape(frame["links"], (-1, 2))}
        yield frame, dict(zip(ids, frame["community"], strict=True)), links


def test_the_player_is_given_the_engines_graphs(story):
    for snapshot, (frame, communities, links) in zip(story, drawn(story), strict=True):
        assert communities == snapshot.communities
        assert links == set(map(frozenset, snapshot.graph.edges))
        assert frame["modularity"] == snapshot.modularity


def test_a_large_graph_is_cut_to_its_most_popular_and_keeps_its_totals(story, monkeypatch):
    monkeypatch.setattr(payloads, "MOST_ITEMS", 10)
    monkeypatch.setattr(payloads, "MOST_LINKS", 5)
    snapshot, (frame, _, links) = story[0], next(drawn(story))
    assert frame["ratings"] == sorted(snapshot.popularity, reverse=True)[:10]
    assert len(links) == 5
    assert links <= set(map(frozenset, snapshot.graph.edges))
    assert (frame["itemTotal"], frame["linkTotal"]) == (24, len(snapshot.edges))


def test_communities_alive_together_differ_in_colour_and_the_tiny_have_none(film_timeline):
    colours = community_colours(film_timeline)
    for snapshot in film_timeline:
        used = [colours[c] for c in snapshot.sizes if c in colours]
        assert len(used) == len(set(used))
        assert next(iter(snapshot.sizes)) in colours
    assert all(max(s.sizes.get(c, 0) for s in film_timeline) > 3 for c in colours)


def test_the_alluvial_stacks_hold_every_item_in_the_players_colours(film_timeline):
    (*_, bars), _ = alluvial(film_timeline, None)
    colours = community_colours(film_timeline)
    cells = list(
        zip(bars["customdata"], bars["base"], bars["y"], bars["marker"]["color"], strict=True)
    )
    for number, snapshot in enumerate(film_timeline):
        stack = [(c, *bar) for (step, c), *bar in cells if step == number]
        assert sum(share for _, _, share, _ in stack) == pytest.approx(1)
        assert all(a[1] + a[2] < b[1] for a, b in pairwise(stack))
        for community, _, share, colour in stack:
            if community != REST:
                assert share * len(snapshot.items) == pytest.approx(snapshot.sizes[community])
                assert colour == colours[community]


def test_the_finding_tells_of_the_planted_merge(story):
    sentence, *_ = finding(story)
    assert "clearly tighter than chance" in sentence
    assert sentence.endswith("Play to see 1 merge.")
