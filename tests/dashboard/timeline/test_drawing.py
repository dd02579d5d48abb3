import json
from itertools import combinations, pairwise

import numpy as np
import pytest

from dashboard.views.timeline import payload as payloads
from dashboard.views.timeline.alluvial import MOST_BANDS, REST, streams
from dashboard.views.timeline.layout import CANVAS


def drawn(drawing):
    """For each frame: itself, the community of each item id, and the links as sets of two ids."""
    scene = json.loads(payloads.payload(drawing).content)
    for frame in scene["frames"]:
        ids = [scene["ids"][item] for item in frame["items"]]
        links = {frozenset((ids[a], ids[b])) for a, b in np.reshape(frame["links"], (-1, 2))}
        yield frame, dict(zip(ids, frame["community"], strict=True)), links


def test_the_player_is_given_the_engines_graphs(story, drawing):
    for snapshot, (frame, communities, links) in zip(story, drawn(drawing), strict=True):
        assert communities == snapshot.communities
        assert links == set(map(frozenset, snapshot.graph.edges))
        assert frame["modularity"] == snapshot.modularity


def test_a_large_graph_is_cut_to_its_most_popular_and_keeps_its_totals(story, drawing, monkeypatch):
    monkeypatch.setattr(payloads, "MOST_ITEMS", 10)
    monkeypatch.setattr(payloads, "MOST_LINKS", 5)
    snapshot, (frame, _, links) = story[0], next(drawn(drawing))
    assert frame["ratings"] == sorted(snapshot.popularity, reverse=True)[:10]
    assert len(links) == 5
    assert links <= set(map(frozenset, snapshot.graph.edges))
    assert (frame["itemTotal"], frame["linkTotal"]) == (24, len(snapshot.edges))


def test_no_colour_is_shared_or_carries_on_from_one_community_to_the_next(film_drawing):
    colours = film_drawing.colours
    for old, new in pairwise(film_drawing.timeline):
        used = [colours[c] for c in old.sizes | new.sizes if c in colours]
        assert len(used) == len(set(used))
        assert next(iter(new.sizes)) in colours


def test_the_alluvial_stacks_hold_every_item_in_few_bands(film_drawing):
    found = streams(film_drawing)
    assert 0 < len(found["bands"]) <= MOST_BANDS
    for snapshot, stack in zip(film_drawing.timeline, found["bars"], strict=True):
        assert sum(share for *_, share in stack) == pytest.approx(1, abs=1e-3)
        assert all(a[1] + a[2] < b[1] for a, b in pairwise(stack))
        sizes = {c: round(share * len(snapshot.items)) for c, _, share in stack if c != REST}
        assert sizes == {c: size for c, size in snapshot.sizes.items() if c in found["bands"]}


def test_an_item_moves_only_when_it_changes_community(film_drawing):
    placed = zip(film_drawing.timeline, film_drawing.layout.positions, strict=True)
    for (old, then), (new, now) in pairwise(placed):
        _, a, b = np.intersect1d(old.item_positions, new.item_positions, return_indices=True)
        stayed = old.community[a] == new.community[b]
        assert np.array_equal((then[a] == now[b]).all(axis=1), stayed)


def test_communities_are_separate_discs_on_the_canvas(film_drawing):
    for snapshot, places, discs in zip(film_drawing.timeline, *film_drawing.layout, strict=True):
        assert ((places > 0) & (places < CANVAS)).all()
        assert len(np.unique(places, axis=0)) == len(places)
        homes = np.array([discs[community] for community in snapshot.community])
        assert (np.hypot(*(places - homes[:, :2]).T) < homes[:, 2]).all()
        for (x, y, r), (u, v, s) in combinations(discs.values(), 2):
            assert np.hypot(x - u, y - v) > r + s
