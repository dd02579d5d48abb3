import io
import zipfile

import pandas as pd
import pytest

from engine.data.dataset import Dataset, Scale
from engine.errors import InputError
from engine.guests import Titles, read_history

CATALOGUE = {
    "matrix": ("Matrix, The", 1999, ""),
    "old-dune": ("Dune", 1984, ""),
    "new-dune": ("Dune", 2021, ""),
    "amelie": ("Amelie", 2001, "Le fabuleux destin d'Amélie Poulain"),
    "seven": ("Seven", 1995, "Se7en"),
    "empire": ("Star Wars: Episode V - The Empire Strikes Back", 1980, ""),
    "scream": ("Scream 2", 1997, ""),
    "mash": ("M*A*S*H", 1970, ""),
    "1917": ("1917", 2019, ""),
}
LETTERBOXD = "Date,Name,Year,Letterboxd URI,Rating\n"
IMDB = "Const,Your Rating,Date Rated,Title,Original Title,URL,IMDb Rating,Year\n"
GOODREADS = (
    "Book Id,Title,Author,My Rating,Average Rating,Year Published,Original Publication Year\n"
)


def shelf(scale=Scale(0.5, 5), **more):  # noqa: B008
    catalogue = pd.DataFrame(CATALOGUE.values(), list(CATALOGUE), ["title", "year", "aka"])
    table = pd.DataFrame({"user": "1", "item": list(CATALOGUE), "rating": 3})
    return Dataset.build(table, scale=scale, catalogue=catalogue.assign(**more), noun="film")


def read(text, data=None, encoding="utf-8"):
    return read_history(text.encode(encoding), "ratings.csv", data or shelf())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_letterboxd_matches_by_title_and_year_and_lists_the_misses(encoding):
    rows = """2020-01-01,The Matrix,1999,u,4.5
2020-01-01,Dune,2021,u,0.5
2020-01-01,Amélie,2002,u,5
2020-01-01,Se7en,1995,u,4
2020-01-01,The Empire Strikes Back,1980,u,3
2020-01-01,1917,2019,u,2
2020-01-01,Dune,,u,3
2020-01-01,Seven,1979,u,1
2020-01-01,Scream 3,1997,u,1
2020-01-01,M*A*S*H,1970,u,
2020-01-01,M*A*S*H,1970,u,9
"""
    history = read(LETTERBOXD + rows, encoding=encoding)
    assert history.site == "Letterboxd"
    matched = {"matrix": 4.5, "new-dune": 0.5, "amelie": 5, "seven": 4, "1917": 2}
    assert history.ratings == matched
    assert history.misses[["Title", "Why"]].to_numpy().tolist() == [
        ["The Empire Strikes Back", "Only a similar title is in this data"],
        ["Dune", "Could be any of 2 films"],
        ["Seven", "Not in this data"],
        ["Scream 3", "Not in this data"],
        ["M*A*S*H", "Not rated"],
        ["M*A*S*H", "9 is not a Letterboxd rating"],
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_of_repeated_ratings_counts(order):
    rows = ["2021-05-01,Dune,1984,u,2\n", "2019-01-01,Dune,1984,u,5\n"][::order]
    assert read(LETTERBOXD + "".join(rows)).ratings == {"old-dune": 2}


@pytest.mark.parametrize(
    ("scale", "expected"), [((0.5, 5), [5, 0.5]), ((0, 100), [100, 0]), ((-10, 10), [10, -10])]
)
def test_imdb_gives_their_own_rating_on_our_scale(scale, expected):
    rows = """tt0133093,10,2020-01-01,The Matrix,The Matrix,u,8.7,1999
tt0211915,1,2020-01-02,Die fabelhafte Welt,Le fabuleux destin d'Amélie Poulain,u,8.3,2001
"""
    history = read(IMDB + rows, shelf(Scale(*scale)))
    assert history.ratings == dict(zip(["matrix", "amelie"], expected, strict=True))


def test_goodreads_zero_is_unrated_and_authors_tell_namesakes_apart():
    books = shelf(year=None, artist=["", "Frank Herbert", "Ann Other", *[""] * 6])
    rows = """1,"Dune (Dune, #1)",Frank Herbert,4,4.27,2019,1965
2,Seven,Someone,0,3.9,2001,1995
"""
    history = read(GOODREADS + rows, books)
    assert (history.site, history.ratings) == ("Goodreads", {"old-dune": 4})
    assert history.misses["Why"].tolist() == ["Not rated"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Name,Year,Letterboxd URI\n2020-01-01,Dune,1984,u\n", "no 'Rating' column"),
        ("user,item,rating\n1,2,3\n", "does not have the columns"),
        ("", "empty"),
        (LETTERBOXD, "no titles"),
    ],
)
def test_other_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("matirx", "The Matrix (1999)"),
        ("pulp ficton", "Pulp Fiction (1994)"),
        ("shawshenk", "The Shawshank Redemption (1994)"),
        ("godfather", "The Godfather (1972)"),
        ("toy story 2", "Toy Story 2 (1999)"),
        ("AMÉLIE", "Amelie (2001)"),
        ("se7en", "Seven (1995)"),
        ("jurasic prak", "Jurassic Park (1993)"),
        ("up", "Up (2009)"),
        ("king kong 1933", "King Kong (1933)"),
    ],
)
def test_search_forgives(films, film_titles, query, label):
    assert films.labels[films.positions(film_titles.search(query))][0] == label


@pytest.mark.parametrize("query", ["", "  ", "qqqxzzzj", "(*[\\"])
def test_search_finds_nothing_for_nonsense(film_titles, query):
    assert film_titles.search(query) == []


@pytest.fixture(scope="module")
def film_titles(films):
    return Titles(films)


def test_items_without_titles_are_found_by_id(classroom):
    assert Titles(classroom).search(classroom.labels[2])[0] == classroom.items[2]


def test_a_resaved_export_reads_as_the_clean_one():
    text = "My films\r\n\r\ndate;NAME;year;letterboxd_uri;rating\r\n"
    text += "25/01/2020;Amélie;2001,0;u;4,5\r\n24/02/2019;Amélie;2001;u;1\r\n;;;;\r\n"
    assert read(text, encoding="cp1252").ratings == {"amelie": 4.5}


def test_a_repeat_that_no_date_settles_is_listed_not_guessed():
    history = read(LETTERBOXD + "03/04/2021,Dune,1984,u,2\n04/03/2021,Dune,1984,u,5\n")
    assert not history.ratings
    assert history.misses["Why"].str.contains("Rated twice").tolist() == [True, True]


def test_a_near_title_never_displaces_the_exact_one():
    rows = "2020-01-01,Dune,2021,u,5\n2022-01-01,Dune: Behind the Scenes,2021,u,1\n"
    assert read(LETTERBOXD + rows).ratings == {"new-dune": 5}


def test_an_episode_is_not_the_film_that_it_is_named_after():
    text = "Const,Your Rating,Title,Title Type,Year\ntt1,9,A Series: Seven,TV Episode,1995\n"
    assert read(text).misses["Why"].tolist() == ["An episode of a series"]


def test_letterboxds_zip_is_taken_whole():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("diary.csv", LETTERBOXD + "2020-01-01,Dune,1984,u,1\n" * 9)
        archive.writestr("ratings.csv", LETTERBOXD + "2020-01-01,Dune,1984,u,4\n")
    assert read_history(content.getvalue(), "export.zip", shelf()).ratings == {"old-dune": 4}


@pytest.mark.parametrize(
    ("title", "kind", "year", "offers"),
    [
        ("Dune: Behind the Scenes", "video", 2021, ("new-dune",)),
        ("The Matrixx", "Movie", 1999, ("matrix",)),
        ("Seven", "TV Series", 1995, ()),
        ("Seven", "Épisode télévisé", 1995, ()),
        ("Seven", "Videospiel", 1995, ()),
        ("Seven", "映画", 1995, ("seven",)),
        ("Scream 3", "Movie", 1997, ()),
    ],
)
def test_what_is_not_sure_is_only_offered(title, kind, year, offers):
    history = read(f"Const,Your Rating,Title,Title Type,Year\ntt1,10,{title},{kind},{year}\n")
    (row,) = history.rows
    assert (history.ratings, row.title, row.rating, row.offers) == ({}, title, 5, offers)


def test_a_series_never_replaces_the_films_rating():
    rows = "tt1,10,2020-01-01,Seven,Film,1995\ntt2,2,2024-01-01,Seven,tvSeries,1996\n"
    history = read("Const,Your Rating,Date Rated,Title,Title Type,Year\n" + rows)
    assert (history.ratings, [row.item for row in history.rows]) == ({"seven": 5}, ["seven", None])


def test_a_book_that_was_read_again_gets_the_later_rating():
    rows = "1,Dune,F. Herbert,5,1999,2023/08/14\n2,Dune,F. Herbert,3,1999,2015/03/01\n"
    text = "Book Id,Title,Author,My Rating,Original Publication Year,Date Read\n" + rows
    books = shelf(artist=["", "F. Herbert, Ann Other", "Someone", *[""] * 6])
    assert read(text, books).ratings == {"old-dune": 5}


def test_a_letterboxd_zip_with_many_lists_gives_the_real_ratings():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in "watched.csv", "lists/ratings.csv", *(f"lists/{n}.csv" for n in range(250)):
            archive.writestr(name, LETTERBOXD + "2020-01-01,Dune,1984,u,1\n" * 3)
        archive.writestr("ratings.csv", LETTERBOXD + "2020-01-01,Dune,1984,u,4\n")
    assert read_history(content.getvalue(), "export.zip", shelf()).ratings == {"old-dune": 4}


@pytest.mark.parametrize(
    ("typed", "sure", "offered"),
    [
        ("Star Wars: The Force Awakens", "Star Wars: Episode VII - The Force Awakens (2015)", None),
        ("heat (1995)", "Heat (1995)", None),
        ("The Heat", "The Heat (2013)", None),
        ("2012", "2012 (2009)", None),
        ("King Kong", None, "King Kong (1933)"),
        ("Inception: The Cobol Job", None, "Inception (2010)"),
        ("Dune 2021", None, None),
    ],
)
def test_typed_titles(films, film_titles, typed, sure, offered):
    item, offers = film_titles.find(typed)
    labels = films.labels_of(filter(None, [item, *offers]))
    assert labels.get(item) == sure
    assert offered in labels.values() if offered else not offers
