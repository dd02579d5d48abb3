import pickle
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import engine
from engine.data import Dataset
from engine.data.counts import ratings_from_counts

TABLE = pd.DataFrame(
    {"user": ["u10", "u2", "u2"], "item": [7, 7, 30], "rating": [4, 2, 5], "time": pd.Timestamp(0)}
)


def club(**more):
    known = {
        "catalogue": pd.DataFrame({"title": ["Up"], "year": [2009.0]}, ["7"]),
        "people_details": pd.DataFrame({"age": [31.0]}, ["u2"]),
        "user_names": {"u2": "Bo"},
        "groups": {"home": ["u2", "new"]},
        "choices": {"home": [9]},
    }
    return Dataset.build(TABLE, **known | more)


WRITES = {
    "matrix": lambda d: d.matrix.data.fill(1),
    "scaling": lambda d: d.matrix.__imul__(2),
    "another array": lambda d: setattr(d.observed, "data", np.zeros(3)),
    "resizing": lambda d: d.observed.resize((1, 1)),
    "times": lambda d: d.times.fill("2000"),
    "labels": lambda d: d.labels.fill("x"),
    "counts": lambda d: d.item_counts.fill(0),
    "a person": lambda d: d.person("u2").ratings.fill(1),
    "a column": lambda d: d.catalogue.__setitem__("title", "x"),
    "a cell": lambda d: d.details.loc.__setitem__(("7", "year"), 1),
    "a frame's array": lambda d: d.people_details["age"].to_numpy().fill(0),
    "dropping": lambda d: d.people_details.pop("age"),
    "an index's name": lambda d: setattr(d.users, "name", "x"),
    "names": lambda d: d.user_names.update(u2="x"),
    "groups": lambda d: d.groups.clear(),
    "choices": lambda d: d.choices.__setitem__("home", ()),
}


def seen(data):
    frames = data.ratings, data.details, data.catalogue, data.people_details
    rest = data.labels, data.item_counts, data.users, data.user_names, data.groups, data.choices
    return [frame.to_csv() for frame in frames], repr(rest), data.person("u2").ratings.tolist()


@pytest.mark.filterwarnings("ignore::pandas.errors.ChainedAssignmentError")
@pytest.mark.parametrize("unpickled", [False, True])
@pytest.mark.parametrize("write", WRITES)
def test_no_write_reaches_a_data_set(write, unpickled):
    data = club()
    before = seen(data)
    data = pickle.loads(pickle.dumps(data)) if unpickled else data
    with suppress(ValueError, TypeError):  # it is refused, or changes only the caller's copy
        WRITES[write](data)
    assert seen(data) == before


def test_later_changes_to_what_it_was_built_from_stay_out():
    catalogue, groups = pd.DataFrame({"title": ["Up"]}, ["7"]), {"home": ["u2"]}
    data = club(catalogue=catalogue, groups=groups)
    catalogue.loc["7", "title"] = "Down"
    groups["home"].append("u10")
    assert (data.labels[0], data.groups) == ("Up", {"home": ("u2",)})


def test_it_holds_people_and_items_with_no_ratings():
    data = club(items=["100"])
    assert (data.users.tolist(), data.user_counts.tolist()) == (["new", "u2", "u10"], [0, 2, 1])
    assert data.items.tolist() == ["7", "9", "30", "100"]
    assert [member.name for member in data.group("home")] == ["Bo", "new"]
    assert data.group("home")[0].choice_positions == (1,)
    with pytest.raises(engine.InputError, match="no group 'away'"):
        data.group("away")


def test_choices_and_peoples_details_are_part_of_its_identity():
    data = club()
    others = replace(data, choices={}), replace(data, people_details=pd.DataFrame())
    assert len({data, club(), *others}) == 3


def test_a_repeated_pair_is_refused_not_summed():
    with pytest.raises(engine.InputError, match="more than one row"):
        Dataset.build(pd.concat([TABLE, TABLE]))


def test_ratings_from_counts_against_ranks_taken_one_person_at_a_time():
    dense = np.random.default_rng(0).geometric(0.4, (30, 12)) - 1
    dense[4] = 0
    ratings = ratings_from_counts(sparse.csr_array(dense), 1, 5).toarray()
    for counts, own in zip(dense, ratings, strict=True):
        ranks = stats.rankdata(counts[counts > 0])
        assert own[counts > 0] == pytest.approx(1 + 4 * ranks / ranks.max(initial=1))


def test_every_listeners_most_played_song_is_liked():
    table = engine.load("music").ratings
    favourites = table.loc[table.groupby("user")["plays"].idxmax()]
    assert (favourites["rating"] >= engine.load("music").scale.liked).all()
