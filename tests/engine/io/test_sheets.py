"""Files as film clubs, forms and databases save them."""

import numpy as np
import pandas as pd
import pytest

from engine import InputError
from engine.io import Question

CLEAN = {("Ann", "Up"): 5, ("Ann", "Dr. No"): 3, ("Bo", "Up"): 1, ("Bo", "Dr. No"): 2}


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        ("Name,Films seen,Up,Dr. No\nAnn,2,5,3\nBo,2,1,2\n", "Films seen"),
        ("Name,Shoe,Up,Dr. No\nAnn,38,5,3\nBo,44,1,2\n", "Shoe"),
        ("ID,Name,Up,Dr. No,Heat\n1,Ann,5,3,\n2,Bo,1,2,\n", "ID"),
        ("Name,Up,Dr. No,Avg. rating\nAnn,5,3,4\nBo,1,2,1.5\nMean score,3,2.5,\n", "Avg. rating"),
        ("#,Film,Ann,Bo\n1,Up,5,1\n2,Dr. No,3,2\n", "#"),
        ("Week,Film,Ann,Bo\n1,Up,5,1\n2,Dr. No,3,2\n", "Week"),
        ("Host,Film,Ann,Bo\nAnn,Up,5,1\nAnn,Dr. No,3,2\n", "Host"),
        ("Title,IMDb rating,Ann,Bo\nUp,8.3,5,1\nDr. No,7.2,3,2\n", "IMDb rating"),
    ],
)
def test_what_stands_beside_the_ratings_is_left_out_and_named(reading, cells, text, extra):
    data = reading(text).data
    assert (cells(data), data.scale) == (CLEAN, (1, 5))
    assert f"Columns not used: {extra!r}." in data.notes


def test_a_sheet_of_counts_keeps_its_bestseller(reading):
    data = reading("Name,Milk,Tea,Jam\nAnn,38,5,3\nBo,44,1,2\n", kind="plays").data
    assert "Milk" in data.items


def test_a_sheet_of_films_gives_their_years_and_genres(reading):
    text = "Film,Year,Genre,Ann,Bo\nDune,1984,Cult,2,1\nDune,2021,Epic,5,4\nUp,2009,Family,3,\n"
    data = reading(text).data
    assert data.labels.tolist() == ["Dune (1984)", "Dune (2021)", "Up (2009)"]
    assert data.details["genres"].tolist() == [("Cult",), ("Epic",), ("Family",)]


@pytest.mark.parametrize(
    "text",
    [
        "First name,Surname,Up,Heat\nSam,Lee,4,5\nSam,Roe,2,1\n",
        "First name,Last name,Film,Rating\nSam,Lee,Up,4\nSam,Roe,Up,2\n",
        "Name,Email,Up,Heat\nSam,lee@example.org,4,5\nSam,roe@example.org,2,1\n",
        "ID,Email,Name,Up,Heat\n1,anonymous,,4,5\n2,anonymous,,2,1\n",
    ],
)
def test_two_people_are_not_merged_by_a_shared_name(reading, text):
    assert len(reading(text).data.users) == 2


@pytest.mark.parametrize("empty", ["NULL", "\\N", "nan", "#N/A", "-----"])
def test_a_missing_customer_is_nobody(reading, empty):
    data = reading(f"customer,product\nNan,Tea\n{empty},Tea\n{empty},Jam\n").data
    assert data.users.tolist() == ["Nan"]
    assert "No user" in data.notes[0]


def test_a_list_of_picks_is_split_but_a_title_is_not(reading, cells):
    listed = reading('Name,Films\nAnn,"Up, Heat"\nBo,"Jaws, Up"\n').data
    assert {*cells(listed)} == {("Ann", "Up"), ("Ann", "Heat"), ("Bo", "Jaws"), ("Bo", "Up")}
    bought = reading('customer,product\nAnn,"Hat, red"\nAnn,"Hat, blue"\nBo,"Hat, red"\n').data
    assert bought.items.tolist() == ["Hat, blue", "Hat, red"]


def test_a_column_of_scores_for_each_person(reading):
    data = reading("Film,Ann's score,Bo's score\nUp,5,3\nHeat,,2\n").data
    assert (len(data.users), data.items.tolist()) == (2, ["Heat", "Up"])


def test_a_shops_order_number_is_not_its_product(reading):
    text = "Name,Email,Lineitem name\n#1,a@example.org,Hat\n#1,a@example.org,Cap\n"
    assert reading(text).data.labels.tolist() == ["Cap", "Hat"]


def test_half_stars(reading):
    data = reading("user,item,rating\na,x,★★½\na,y,4½\na,z,½\nb,x,★★★\n").data
    assert data.observed.data.tolist() == [2.5, 4.5, 0.5, 3]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("user,item,rating\na,x,-1\na,y,10\nb,x,7\n", "a.csv", "1 to 10, but line 2 has -1"),
        ("user,item,rating\na,x,-7\na,y,99\nb,x,7\n", "a.csv", "but line 3 has 99"),
        ("user,item,rating\na,x,4,5\nb,x,3,0\n", "a.csv", "more cells than there are columns"),
        ('{"Ann": {"Up": 5}, "Bo": {"Up": 2}}', "a.json", "not a JSON record"),
    ],
)
def test_what_would_be_misread_is_refused(reading, text, name, cause):
    with pytest.raises(InputError, match=cause):
        reading(text, name)


MEMBERS = pd.DataFrame(
    np.random.default_rng(0).integers(1, 6, (14, 5)).astype(float),
    pd.Index([f"Reel {letter}" for letter in "ABCDEFGHIJKLMN"], name="Film"),
    ["Oskar", "Thandi", "Mei", "Rafael", "Ines"],
).mask(np.random.default_rng(1).random((14, 5)) < 0.2)
UNUSUALLY_NAMED = {
    "two summaries": {"Gezien": MEMBERS.count(axis=1), "Gemiddelde": MEMBERS.mean(axis=1).round(2)},
    "extremes": {"Top": MEMBERS.max(axis=1), "Flop": MEMBERS.min(axis=1)},
    "median": {"Consensus": MEMBERS.median(axis=1)},
    "rank": {"Plats": range(1, 15)},
    "year": {"Årtal": range(1990, 2004)},
    "partly off the scale": {"Evenings": [2, 12, 1, 7, 4, 3, 9] * 2},
}


def answered(reading, text):
    """The data, taking the first answer to every question."""
    options = {}
    while True:
        try:
            return reading(text, **options).data
        except Question as question:
            options[question.option] = next(iter(question.answers.values()))


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("extra", UNUSUALLY_NAMED)
def test_totals_and_facts_are_known_by_their_numbers(reading, cells, extra, turned):
    sheet = MEMBERS.assign(**UNUSUALLY_NAMED[extra])
    data = answered(reading, (sheet.T.rename_axis("Member") if turned else sheet).to_csv())
    assert cells(data) == MEMBERS.T.stack().dropna().to_dict()


def test_a_column_far_below_a_long_scale_is_asked_about(reading):
    with pytest.raises(Question, match="'Strength' has far smaller numbers"):
        reading((MEMBERS * 4 + 75).assign(Strength=[12, 13.5] * 7).to_csv())


def test_an_unknown_word_over_the_rows_does_not_make_them_people(reading):
    text = MEMBERS.rename_axis("Filmtitel").to_csv()
    with pytest.raises(Question, match="Which are the people"):
        reading(text)
    assert "read as people: Oskar, Thandi, Mei, Rafael, Ines." in answered(reading, text).notes[0]


def test_rows_of_facts_under_the_titles_are_no_header(reading):
    facts = "Director,A. Ash,B. Elm,C. Oak\nSeen on,2024-01-13,2024-02-13,2024-03-13\n"
    data = reading(f",Up,Dr. No,Heat\n{facts}Ann,5,3,4\nBo,1,2,3\nCy,4,,1\n").data
    assert (sorted(data.items), sorted(data.users)) == (
        ["Dr. No", "Heat", "Up"],
        ["Ann", "Bo", "Cy"],
    )


def test_a_table_whose_titles_repeat_is_no_sheet(reading, cells):
    text = "Kto;Film;Ocena;Rok\nAnn;Up;5;2009\nBo;Up;1;2009\nAnn;Dr. No;3;1962\nBo;Dr. No;2;1962\n"
    assert cells(answered(reading, text)) == CLEAN


def test_a_sheet_of_words_is_refused_with_what_to_do(reading):
    with pytest.raises(InputError, match="write them as numbers"):
        reading("Name,Up,Heat,Jaws\nAnn,Loved,Meh,Liked\nBo,Meh,Liked,Loved\n")
