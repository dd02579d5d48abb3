"""Each layout that people bring."""

import gzip
import shutil

import numpy as np
import pandas as pd
import pytest

import engine
from engine.io.options import Question

RATED = {("Ann", "Heat"): 4.5, ("Ann", "Up"): 2, ("Bo", "Up"): 5}
FRAME = pd.DataFrame([(*pair, r) for pair, r in RATED.items()], columns=["user", "item", "rating"])


@pytest.mark.parametrize(
    "text",
    [
        "user,item,rating\nAnn,Heat,4.5\nAnn,Up,2\nBo,Up,5\n",
        "Stars,Movie Title,Person\n4.5,Heat,Ann\n2,Up,Ann\n5,Up,Bo\n",
        "kto,co,ocena\nAnn,Heat,4.5\nAnn,Up,2\nBo,Up,5\n",
        ",userId,movieId,rating\n0,Ann,Heat,4.5\n1,Ann,Up,2\n2,Bo,Up,5\n",
        "Ann,Heat,4.5\nAnn,Up,2\nBo,Up,5\n",
        "4.5|Ann|Heat\n2|Ann|Up\n5|Bo|Up\n",
        "Ann  Heat 4.5\nAnn  Up   2\nBo   Up   5\n",
        "name,Heat,Up\nAnn,4.5,2\nBo,,5\n",
        ",Heat,Up\nAnn,4.5,2\nBo,,5\n",
        "name,Heat,Up,Total\nAnn,4.5,2,6.5\nBo,-,5,5\nAverage,4.5,3.5,\n",
        "film,Ann,Bo\nHeat,4.5,\nUp,2,5\n",
    ],
)
def test_long_and_wide_tables(reading, cells, text):
    data = reading(text).data
    assert (cells(data), data.kind, data.scale) == (RATED, "ratings", (1, 5))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.tsv", lambda path: FRAME.to_csv(path, sep="\t", index=False)),
        ("a.csv.gz", lambda path: FRAME.to_csv(path, index=False)),
        (
            "a.zip",
            lambda path: FRAME.to_csv(path, compression={"method": "zip", "archive_name": "a.csv"}),
        ),
        ("a.xlsx", lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1)),
        ("a.parquet", lambda path: FRAME.astype({"user": "category"}).to_parquet(path)),
        (
            "wide.parquet",
            lambda path: FRAME.pivot(index="user", columns="item", values="rating").to_parquet(
                path
            ),
        ),
        ("a.jsonl", lambda path: FRAME.to_json(path, orient="records", lines=True)),
        ("a.json", lambda path: FRAME.to_json(path, orient="records", indent=2)),
    ],
)
def test_file_formats(tmp_path, cells, name, save):
    save(tmp_path / name)
    assert cells(engine.load(tmp_path / name)) == RATED


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.set_index(["user", "item"]),
        FRAME.set_axis([7, 3, 5]),
        FRAME.pivot(index="user", columns="item", values="rating"),
        FRAME.pivot(index="user", columns="item", values="rating").rename_axis(index=None),
    ],
)
def test_data_frames(cells, frame):
    before = frame.copy()
    assert cells(engine.load(frame)) == RATED
    pd.testing.assert_frame_equal(frame, before)


def test_a_data_sets_own_table_reads_back(classroom):
    pd.testing.assert_frame_equal(engine.load(classroom.ratings).ratings, classroom.ratings)


FLAGS = "|0|1|0|0|0|0|0|0|0|0|0|0|0|0|0|1|0|0|0"
MOVIELENS = {
    "100k": {
        "u.data": b"1\t7\t4\t881250949\n2\t9\t3\t881250950\n",
        "u.item": f"7|Matrix, The (1999)|||{FLAGS}\n9|Léon (1994)|||{FLAGS}\n".encode("latin-1"),
        "README": b"Terms",
    },
    "1m": {
        "ratings.dat": b"1::7::4::881250949\n2::9::3::881250950\n",
        "movies.dat": "7::Matrix, The (1999)::Action|Sci-Fi\n9::Léon (1994)::Crime\n".encode(
            "latin-1"
        ),
        "users.dat": b"1::F::1::10::48067\n",
    },
    "latest": {
        "ratings.csv": b"userId,movieId,rating,timestamp\n1,7,4.0,881250949\n2,9,3.0,881250950\n",
        "movies.csv": 'movieId,title,genres\n7,"Matrix, The (1999)",Action|Sci-Fi\n'
        "9,Léon (1994),Crime\n",
        "tags.csv": b"userId,movieId,tag,timestamp\n1,7,fun,881250949\n",
        "links.csv": b"movieId,imdbId,tmdbId\n7,0133093,603\n",
    },
}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("edition", MOVIELENS)
def test_movielens(write, tmp_path, cells, edition, zipped):
    for name, content in MOVIELENS[edition].items():
        write(content, f"ml/{name}")
    source = (
        shutil.make_archive(tmp_path / "ml", "zip", tmp_path, "ml") if zipped else tmp_path / "ml"
    )
    data = engine.load(source)
    assert cells(data) == {("1", "7"): 4, ("2", "9"): 3}
    assert data.labels.tolist() == ["The Matrix (1999)", "Léon (1994)"]
    assert data.details["genres"].iloc[0] == ("Action", "Sci-Fi")
    assert (data.name, data.noun, data.times[0]) == ("ml", "film", np.datetime64(881250949, "s"))


def test_million_song(write, tmp_path, cells):
    one, two, user = "SOAKIMP12A8C130995", "SOBBMDR12A8C13253B", "b80344d063b5ccb3212f76538f3d"
    write(f"{user}\t{one}\t1\n{user}\t{two}\t2\n", "train_triplets.txt")
    write(
        f"song_id,title,release,artist_name,year\n{one},Cove,Sea,Jo,0\n{two},Dos,Flor,Al,1976\n",
        "songs.csv",
    )
    write(f"song_id,similar_song_id,similarity\n{one},{two},0.25\n", "similars.csv")
    data = engine.load(tmp_path)
    assert (data.kind, cells(data)) == ("plays", {(user, one): 1, (user, two): 2})
    assert sorted(data.labels) == ["Cove", "Dos (1976)"]
    assert data.details.loc[two, ["release", "artist"]].tolist() == ["Flor", "Al"]
    assert data.similar_pairs.to_numpy().tolist() == [[one, two, 0.25]]


def test_lastfm(write, tmp_path, cells):
    write("userID\tartistID\tweight\r\n2\t51\t13883\r\n3\t52\t4\r\n", "user_artists.dat")
    write('id\tname\turl\n51\tBjörk\thttp://a\n52\t"Weird" Al\thttp://b\n', "artists.dat")
    write("tagID\ttagValue\n1\tpop\n2\tfrançais\n".encode("latin-1"), "tags.dat")
    write("userID\tartistID\ttagID\n2\t51\t1\n2\t51\t2\n3\t51\t2\n", "user_taggedartists.dat")
    write("userID\tfriendID\n2\t3\n", "user_friends.dat")
    data = engine.load(tmp_path)
    assert (data.kind, data.times, cells(data)) == (
        "plays",
        None,
        {("2", "51"): 13883, ("3", "52"): 4},
    )
    assert data.labels.tolist() == ["Björk", '"Weird" Al']
    assert data.details["genres"].tolist() == [("français", "pop"), ()]


def test_a_google_form(reading, cells):
    data = reading(
        "Timestamp,Your name,Rate these [Heat],Rate these [Up],Rate these [Jaws],Comments\n"
        "2024/03/04 9:15:02 PM GMT+1,Ann,4.5,2,Haven't seen it,fun\n"
        "2024/03/04 9:16:00 PM GMT+1,Bo,Haven't seen it,5,,\n"
    ).data
    assert cells(data) == RATED
    assert data.times[0] == np.datetime64("2024-03-04T20:15:02")
    assert "'Comments'" in data.notes[-1]


def test_a_form_with_no_names_and_unsettled_dates_still_gives_its_ratings(reading, cells):
    data = reading("Timestamp,Q [Heat],Q [Up]\n3/4/2024 9:15:02,5,\n3/4/2024 9:16:02,3,4\n").data
    assert cells(data) == {("1", "Heat"): 5, ("2", "Heat"): 3, ("2", "Up"): 4}
    assert data.times is None
    assert "'Timestamp'" in " ".join(data.notes)


def test_a_sheet_of_films_that_are_named_like_columns(reading):
    data = reading("name,Heat,Time,1917,Stars\nAnn,5,,3,2\nBo,3,4,1,\n").data
    assert sorted(data.labels) == ["1917", "Heat", "Stars", "Time"]


def test_who_picked_what(reading, cells):
    data = reading("customer;product\nc1;Tea\nc1;Jam\nc2;Tea\n").data
    assert (data.kind, data.noun, len(cells(data))) == ("picks", "product", 3)
    assert data.ratings["rating"].between(*data.scale).all()


def test_purchases_add_up_and_a_price_is_never_a_rating(reading, cells):
    data = reading("Kunde;Artikel;Preis\nc1;Tee;2,50\nc1;Tee;2,50\nc2;Tee;4,00\n").data
    assert (data.kind, cells(data)) == ("plays", {("c1", "Tee"): 2, ("c2", "Tee"): 1})


def test_details_names_and_groups_are_found_or_named(write, tmp_path):
    ratings = write(gzip.compress(b"user,item,rating\n1,7,4\n2,7,3\n3,9,5\n"), "ratings.csv.gz")
    extras = {
        "details": write(
            "id,title,year,genre\n9,Up,2009,Family; Comedy\n7,Heat,1995,\n", "films.csv"
        ),
        "names": write("user_id,name\n1,Ann\n2,Bo\n3,Bo\n", "people.csv"),
        "groups": write("household,user\nNorth,1\nNorth,3\nSouth,2\nSouth,99\n", "homes.csv"),
    }
    for data in engine.load(tmp_path), engine.load(ratings, **extras):
        assert data.labels.tolist() == ["Heat (1995)", "Up (2009)"]
        assert data.details["genres"].tolist() == [(), ("Family", "Comedy")]
        assert data.user_names == {"1": "Ann", "2": "Bo (2)", "3": "Bo (3)"}
        assert data.groups == {"North": ("1", "3"), "South": ("2", "99")}
    with pytest.raises(engine.InputError, match="holds ids of the items"):
        engine.load(ratings, details=pd.DataFrame({"id": [50], "title": ["Jaws"]}))


def test_remakes_stay_apart(reading):
    data = reading("user,title,year,rating\na,Dune,1984,2\na,Dune,2021,5\na,Up,2009,3\n").data
    assert data.observed.nnz == 3
    assert sorted(data.labels) == ["Dune (1984)", "Dune (2021)", "Up (2009)"]


def test_train_and_test_are_joined_but_rivals_are_a_question(write, tmp_path):
    write("user,item,rating\na,x,4\n", "parts/train.csv")
    write("user,item,rating\nb,x,2\n", "parts/test.csv")
    assert engine.load(tmp_path / "parts").observed.nnz == 2
    write("user,item,rating\nc,x,1\n", "parts/old.csv")
    with pytest.raises(Question, match="Which table"):
        engine.load(tmp_path / "parts")
    assert engine.load(tmp_path / "parts", table="old.csv").users.tolist() == ["c"]


@pytest.mark.parametrize(
    ("name", "kind", "counts", "more"),
    [
        ("ml-100k", "ratings", (100_000, 943, 1682), {}),
        ("ml-1m-half", "ratings", (487_650, 2999, 3615), {}),
        ("lastfm-2k", "plays", (92_834, 1892, 17_632), {}),
        ("msd-plays", "plays", (45_323, 2159, 5574), {}),
        ("msd-plays/triplets_head.txt", "plays", (42_739,), {}),
        ("msd-features", "plays", (2007,), {"catalogue": 10_000, "similar_pairs": 9215}),
        ("camra2011", "ratings", (116_344, 602), {"groups": 290}),
    ],
)
def test_published_sets_load_as_they_lie(outside_data, name, kind, counts, more):
    data = engine.load(outside_data(name))
    assert (data.kind, (data.observed.nnz, *data.observed.shape)[: len(counts)]) == (kind, counts)
    assert {part: len(getattr(data, part)) for part in more} == more
    assert sum(map(len, data.groups.values())) == (602 if data.groups else 0)


def test_blocks_under_an_id_are_refused_not_read_as_picks(reading):
    with pytest.raises(engine.InputError, match="in blocks under ids such as '1:'"):
        reading("1:\n7,3,2005-09-06\n8,5,2005-05-13\n2:\n7,4,2005-09-05\n", "combined.txt")


@pytest.mark.parametrize("options", [{}, {"roles": {"100": "ignore"}}])
def test_jester(reading, cells, options):
    rows = [["2", "-7.82", "0", *["99"] * 98], ["1", "99", "9.5", *["99"] * 98]]
    data = reading("\n".join(map(",".join, rows)), "jester-data-1.csv", **options).data
    assert cells(data) == pytest.approx({("1", "1"): -7.82, ("1", "2"): 0, ("2", "2"): 9.5})
    assert (len(data.items), data.scale) == (100 - len(options), (-10, 10))
