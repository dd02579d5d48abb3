import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import engine
from engine.data import Dataset
from engine.data.generate import MERGE, SPLIT, generate_music
from engine.network.links import OUTSIDE
from engine.network.quality import adjusted_rand
from engine.network.tracking import changes
from tests.support.audiences import SHAPES, START, audiences

YEARLY = {"window": 365.25, "step": 365.25 / 2}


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
    ("before", "after", "kinds"),
    [
        ([], [range(6)], ["birth"]),
        ([range(6)], [range(12)], ["growth"]),
        ([range(12)], [range(6)], ["shrinking"]),
        ([range(8), range(8, 14)], [range(14)], ["merge"]),
        ([range(14)], [range(8), range(8, 14)], ["split"]),
        ([range(6)], [], ["death"]),
        ([range(8), range(8, 16)], [range(0, 16, 2), range(1, 16, 2)], ["merge", "split"]),
    ],
)
def test_each_kind_of_change_is_seen_but_one_persons_word_is_not_told(before, after, kinds):
    steady = range(50, 60)
    timeline = staged([steady, *before], [steady, *after])
    found = list(changes(timeline))
    assert [(change.step, change.kind) for change in found] == [(1, kind) for kind in kinds]
    assert timeline[0].communities["50"] == timeline[1].communities["50"] != found[0].community
    assert (timeline.reliability.verdict, timeline.events) == ("thin", [])


def test_a_community_ends_with_the_last_of_its_founders():
    timeline = staged([range(8)], [range(4, 12)], [range(8, 16)])
    assert [list(snapshot.sizes) for snapshot in timeline] == [[0], [0], [1]]


def test_the_larger_part_keeps_the_id_and_an_id_is_never_reused():
    timeline = staged([range(14)], [range(5), range(5, 14)], [range(20, 26)])
    assert [timeline.history(item) for item in ("0", "13", "20")] == [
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


def test_names_are_distinct_and_true_in_every_snapshot(films, films_timeline):
    names, details = films_timeline.names, films.details
    assert len(set(names.values())) == len(names) == 1 + max(max(s.sizes) for s in films_timeline)
    for snapshot in films_timeline:
        words = [names[c].split(" · ")[0] for c in snapshot.sizes]
        assert len(set(words)) == len(words)
        for community in snapshot.sizes:
            members = details.loc[snapshot.members(community)]
            traits, _, title = names[community].removeprefix("Around ").rpartition(" · ")
            assert members["title"].str.startswith(title.removesuffix("…")).any()
            for trait in traits.replace("&", "").split():
                decade = (members["year"] // 10 * 10).map("{:.0f}s".format)
                has_it = (decade == trait) | members["genres"].map({trait}.issubset)
                assert has_it.mean() > 1 / 3


def test_the_adjusted_rand_index_is_scikit_learns():
    rng = np.random.default_rng(0)
    first = rng.integers(0, 5, 200)
    second = np.where(rng.random(200) < 0.5, first, rng.integers(0, 8, 200))
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_the_planted_scenes_and_their_split_and_merge_are_recovered():
    music = generate_music(n_users=500, songs_a_scene=40)
    timeline = engine.timeline(music.data, **YEARLY)
    for snapshot in timeline:
        planted = music.scene_at(snapshot.start + (snapshot.end - snapshot.start) / 2)
        found = normalized_mutual_info_score(planted[snapshot.item_positions], snapshot.community)
        assert found >= 0.8

    def main_scene(snapshot, community):
        return np.bincount(music.scenes[snapshot.member_positions(community)]).argmax()

    split, merge = timeline.events
    assert (split.kind, merge.kind) == ("split", "merge")
    for event, moment, apart, scenes in (split, SPLIT, 0, {2, 3}), (merge, MERGE, 1, {0, 1}):
        assert event.start <= moment < event.end <= event.start + pd.Timedelta(days=550)
        parts = event.community, *event.others
        assert {main_scene(timeline[event.step - apart], part) for part in parts} == scenes
        assert all(timeline.names[part] in event.sentence for part in parts)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("change", ["merge", "split"])
def test_a_planted_change_is_told_once_with_dates_that_hold_it(shape, change):
    data, moment = audiences(SHAPES[shape], seed=100, change=change)
    (event,) = (event for event in engine.timeline(data, **YEARLY).events if event.others)
    assert event.kind == change
    assert event.start <= moment < event.end


def test_at_most_one_steady_timeline_in_ten_tells_of_a_merge_or_split():
    shapes = [*SHAPES.values()] * 3
    steady = (audiences(shapes[n], seed=200 + n)[0] for n in range(10))
    timelines = [engine.timeline(data, window=365.25, step=365.25) for data in steady]
    assert sum(any(event.others for event in timeline.events) for timeline in timelines) <= 1
    for timeline in timelines:
        assert timeline.reliability.verdict == "clear"
        assert (timeline.table()["modularity"] > timeline.table()["baseline"]).all()
        assert min(timeline.reliability.firmness[-1].values()) > 0.5
        assert timeline.trends().empty


@pytest.mark.parametrize(
    ("users", "items", "size", "verdict"),
    [
        (1, 300, 200, "thin"),
        (3, 100, 200, "thin"),
        (30, 30, 81, "thin"),
        (300, 100, 5_000, "noise"),
    ],
)
@pytest.mark.parametrize("rule", ["taste", "paper"])
def test_uniform_noise_is_not_called_structure(users, items, size, verdict, rule):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers([0, 0, 1], [users, items, 6], (size, 3)))
    table.columns = ["user", "item", "rating"]
    table["time"] = START + pd.to_timedelta(rng.integers(0, 1_000, size), "D")
    data = Dataset.build(table.drop_duplicates(["user", "item"]))
    timeline = engine.timeline(data, rule=rule, window=300, step=300)
    assert timeline.reliability.verdict in {verdict, "noise"}
    assert timeline.events == []


def test_a_community_that_arrives_is_told_and_listed_as_a_rise():
    data, _ = audiences(SHAPES["bursts"], seed=0)
    table, arrival = data.ratings, START + pd.Timedelta(days=731)
    newcomers = table["item"].astype(int) < 40
    data = Dataset.build(table[~newcomers | (table["time"] >= arrival)])
    timeline = engine.timeline(data, **YEARLY)
    (birth,) = timeline.events
    assert birth.kind == "birth" and birth.start <= arrival < birth.end
    assert timeline[-1].communities["0"] == birth.community
    rose = timeline.trends().iloc[0]
    last = table[table["time"] >= timeline[-1].start]
    assert (rose.name, rose["before"]) == (birth.community, 0)
    assert rose["after"] == pytest.approx(newcomers[last.index].mean(), abs=0.005)
