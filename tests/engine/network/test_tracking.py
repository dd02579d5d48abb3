import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import normalized_mutual_info_score

import engine
from engine.data import Dataset
from engine.data.generate import MERGE, SPLIT, generate_music
from engine.network import OUTSIDE


def staged(*days, **known):
    """A timeline with a snapshot for each day, in which the given ranges of items are cliques."""
    rows = [
        (f"u{day}-{number}", item, 5, pd.Timestamp(2020, 1, 1 + day))
        for day, cliques in enumerate(days)
        for number, clique in enumerate(cliques)
        for item in clique
    ]
    data = Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating", "time"]), **known)
    return engine.timeline(data, window=1, step=1, minimum=1, links=0)


@pytest.mark.parametrize(
    ("before", "after", "kind", "words"),
    [
        ([], [range(6)], "birth", "appears, with 6 items"),
        ([range(6)], [range(12)], "growth", "grows from 6 to 12"),
        ([range(12)], [range(6)], "shrinking", "shrinks from 12 to 6"),
        ([range(8), range(8, 14)], [range(14)], "merge", "merges into"),
        ([range(14)], [range(8), range(8, 14)], "split", "splits off from"),
        ([range(6)], [], "death", "had 6 items, dissolves"),
    ],
)
def test_each_kind_of_event(before, after, kind, words):
    steady = range(50, 60)
    timeline = staged([steady, *before], [steady, *after])
    (event,) = timeline.events
    assert (event.step, event.kind) == (1, kind)
    assert words in event.sentence
    assert all(timeline.names[c] in event.sentence for c in (event.community, *event.others))
    assert timeline[0].communities["50"] == timeline[1].communities["50"] != event.community


def test_the_larger_part_keeps_the_id_and_an_id_is_never_reused():
    timeline = staged([range(14)], [range(5), range(5, 14)], [range(20, 26)])
    assert [timeline.history(item) for item in (0, 13, 14)] == [
        [0, 1, None],
        [0, 0, None],
        [None, None, 2],
    ]
    assert [snapshot.stability for snapshot in timeline] == [None, 9 / 14, None]


def test_flows_account_for_every_item(films_timeline):
    for step, flows in films_timeline.flows.groupby("step"):
        for side, snapshot in (
            ("source", films_timeline[step - 1]),
            ("target", films_timeline[step]),
        ):
            assert (
                dict(flows[flows[side] != OUTSIDE].groupby(side)["items"].sum()) == snapshot.sizes
            )


def test_a_name_tells_what_sets_a_community_apart():
    catalogue = pd.DataFrame(
        {
            "title": [f"Title {letter}" for letter in "ABCDEFGHIJKL"],
            "year": [1994.0] * 4 + [1950.0, 1960.0, 1970.0, 1980.0] * 2,
            "genres": [("Drama",)] + [("Drama", "Horror")] * 3 + [("Drama",)] * 8,
        },
        index=[str(item) for item in range(12)],
    )
    cliques = [range(4), range(4, 8), range(8, 12)]
    names = staged(cliques, cliques, catalogue=catalogue).names
    assert list(names.values()) == ["1990s Horror · Title B", "Around Title E", "Around Title I"]


def test_names_are_distinct(films_timeline):
    names = films_timeline.names
    assert len(set(names.values())) == len(names) == 1 + max(films_timeline[-1].sizes)
    titles = [names[community].split(" · ")[-1] for community in films_timeline[0].sizes]
    assert len(set(titles)) == len(titles)


def test_the_planted_scenes_and_their_split_and_merge_are_recovered():
    music = generate_music()
    timeline = engine.timeline(music.data)
    for snapshot in timeline:
        planted = music.scene_at(snapshot.start + (snapshot.end - snapshot.start) / 2)
        assert normalized_mutual_info_score(planted[snapshot.items], snapshot.community) >= 0.8

    def main_scene(snapshot, community):
        return np.bincount(music.scenes[snapshot.members(community)]).argmax()

    split, merge = timeline.events
    assert (split.kind, merge.kind) == ("split", "merge")
    for event, moment, apart, scenes in (split, SPLIT, 0, {2, 3}), (merge, MERGE, 1, {0, 1}):
        seen = timeline[event.step]
        assert moment < seen.end < moment + 1.3 * (seen.end - seen.start)
        parts = event.community, *event.others
        assert {main_scene(timeline[event.step - apart], part) for part in parts} == scenes
