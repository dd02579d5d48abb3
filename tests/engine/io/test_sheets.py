"""Files as film clubs, forms and databases save them."""

import pytest

from engine import InputError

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
