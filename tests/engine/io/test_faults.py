"""Inputs that are easy to misread. Each gives the right data, or a message that names the cause."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.data.profile import profile
from engine.io import safe_csv
from engine.io.files import Upload
from engine.io.options import Question

HEADER = "user,item,rating\n"
CLEAN = 'user,item,rating,date\nJosé,"Me, Myself",4.5,2021-03-25\nZoë,Amélie,2,2021-04-03\n'
GERMAN = "user;item;rating;date\r\nJosé;Me, Myself;4,5;25.03.2021\r\nZoë;Amélie;2;03.04.2021\r\n"
SAVED = {
    "semicolons and decimal commas": GERMAN,
    "windows-1252": GERMAN.encode("cp1252"),
    "utf-16": GERMAN.replace(";", "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Our ratings, 2021\n\n" + CLEAN,
    "padded title": "Our ratings;;;\n;;;\n" + GERMAN + ";;;\n",
    "sep line": "sep=;\n" + GERMAN,
    "header again": CLEAN.replace("Zoë", "user,item,rating,date\nZoë"),
    "total": CLEAN + "Total,,6.5,\n",
    "spaces": GERMAN.replace(";", " ; "),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "units": CLEAN.replace("4.5,", "4.5 stars,").replace(",2,", ",2 stars,"),
    "american dates": CLEAN.replace("2021-03-25", "3/25/21").replace("2021-04-03", "4/3/21"),
    "month names": CLEAN.replace("2021-03-25", "25 March 2021").replace("2021-04-03", "3-Apr-21"),
    "day numbers": CLEAN.replace("2021-03-25", "44280").replace("2021-04-03", "44289"),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way_gives_the_same_data(reading, way):
    assert reading(SAVED[way]).data.ratings.to_numpy().tolist() == [
        ["José", "Me, Myself", 4.5, pd.Timestamp("2021-03-25")],
        ["Zoë", "Amélie", 2, pd.Timestamp("2021-04-03")],
    ]


def test_a_title_above_a_table_with_no_header(reading, cells):
    assert cells(reading("My ratings\n1,10,4\n1,11,3\n").data) == {("1", "10"): 4, ("1", "11"): 3}


def test_a_late_accent_decides_the_encoding(reading):
    text = HEADER + f"{'a' * 1000},x,4\n" * 1100 + "José,Amélie,3\n"
    assert "José" in reading(text.encode("cp1252")).data.users


def test_a_guessed_encoding_is_noted_and_can_be_set(reading):
    polish = (HEADER + "Łukasz,Człowiek z żelaza,4\n").encode("cp1250")
    assert "accents" in reading(polish).data.notes[0]
    assert reading(polish, encoding="cp1250").data.users.tolist() == ["Łukasz"]


@pytest.mark.parametrize("fault", ["", "\n", "a,b,4,extra\n", "short\n", '"two\nlines",b,4\n'])
def test_lines_are_counted_as_a_spreadsheet_shows_them(reading, fault):
    count = 300
    rows = "".join(f"{n:050},0{n % 7},{n % 5 + 1}\n" for n in range(count))
    read = reading(f"Title\n{HEADER}{rows}{fault}last,x,oops\n")
    assert read.data.observed.nnz == count + fault.startswith('"')
    assert read.ledger.rows()["line"].iloc[-1] == count + 3 + bool(fault)


def test_a_short_row_keeps_its_place(reading, cells):
    filler = "".join(f"{n:050},y,3,\n" for n in range(300))
    found = cells(reading(f"user,item,rating,comment\na,x,1\nb,x,1,\n{filler}a,x,2,\nb,x,2\n").data)
    assert (found["a", "x"], found["b", "x"]) == (2, 2)


def test_ids(reading, cells):
    data = reading(HEADER + '1,0120735,4\n"1",NA,3\n1.0,120735,2\nNA,NA,5\n').data
    assert cells(data) == {("1", "0120735"): 4, ("1", "NA"): 3, ("1", "120735"): 2, ("NA", "NA"): 5}
    frame = pd.DataFrame({"user": [1, "1", 1.0], "item": [7.0, 8.0, np.nan], "rating": [1, 2, 3]})
    assert cells(engine.load(frame)) == {("1", "7"): 1, ("1", "8"): 2}


def test_spellings_of_a_name_are_one_but_codes_and_ids_are_exact(reading):
    names = HEADER + "Ann,x,4\nann,y,3\nAnn,z,1\nO'Neil,x,2\nO’Neil,y,2\n"
    assert reading(names).data.users.tolist() == ["Ann", "O'Neil"]
    assert len(reading(names, exact_names=True).data.users) == 4
    assert len(reading(names.replace("user", "user_id")).data.users) == 4
    assert len(reading(HEADER + "aX3,x,4\nAx3,x,3\n").data.users) == 2


def test_the_latest_rating_wins_and_is_counted(reading, cells):
    read = reading("user,item,rating,timestamp\na,x,4,200\na,x,5,100\nb,x,1,100\n")
    assert cells(read.data) == {("a", "x"): 4, ("b", "x"): 1}
    assert read.ledger.rows()[["line", "outcome", "rating"]].to_numpy().tolist() == [
        [3, "Merged", "5"]
    ]
    assert cells(reading(HEADER + "a,x,4\na,x,5\n").data) == {("a", "x"): 5}


def test_play_counts_add_up_and_load_says_so(write, cells, caplog):
    data = engine.load(write("user,song,plays\na,x,4\na,x,5\n"))
    assert cells(data) == {("a", "x"): 9}
    assert data.notes[0].startswith("Merged 1 row")
    assert data.notes[0] in caplog.text


def test_every_row_is_kept_or_accounted_for(reading):
    read = reading(
        HEADER + "a,x,4\n,x,3\nb,,3\nb,x,\nb,y,oops\nb,z,9\nc,Me, Myself,2\nc,x,1\n", scale=(1, 5)
    )
    assert read.data.observed.nnz == 2
    assert dict(read.ledger.rows()[["line", "reason"]].to_numpy()) == {
        3: "No user",
        4: "No item",
        5: "No rating",
        6: "Not a number",
        7: "Outside the scale of 1 to 5",
        8: "More cells than there are columns",
    }
    assert read.ledger.summary()["rows"].sum() == 6


@pytest.mark.parametrize("values", [(0, 10, 7), (-10, 10, 0), (0, 100, 55), (0, 1, 1)])
def test_zeros_and_unusual_scales_are_ratings(reading, values):
    data = reading(HEADER + "a,x,{}\na,y,{}\nb,x,{}\n".format(*values)).data
    assert (data.ratings["rating"].tolist(), data.scale) == (list(values), values[:2])


@pytest.mark.parametrize(("gap", "unseen"), [("0", True), ("", False)])
def test_zero_in_a_sheet_is_shown_and_can_be_switched(reading, cells, gap, unseen):
    sheet = f",Heat,Up\nAnn,0,4\nBo,3,{gap}\n"
    read, switched = reading(sheet), reading(sheet, zero_is_unseen=not unseen)
    assert read.plan.options.zero_is_unseen is unseen
    assert f"read as {'not seen' if unseen else 'a rating'}" in " ".join(read.data.notes)
    assert cells(read.data).get(("Ann", "Heat")) == (None if unseen else 0)
    assert cells(switched.data).get(("Ann", "Heat")) == (0 if unseen else None)


def test_equal_ratings_and_lone_ratings_give_finite_scores(reading, recwarn):
    data = reading(HEADER + "a,x,4\na,y,4\nb,x,4\nb,z,4\n").data
    assert np.isfinite(engine.fit(data).predict(["a", "b"])).all(axis=None)
    assert not recwarn.list


@pytest.mark.parametrize(
    "times",
    [
        ("1600000000", "1600000001"),
        ("1600000000000", "1600000001000"),
        ("2020-09-13T12:26:40", "2020-09-13 12:26:41"),
        ("2020-09-13T14:26:40+02:00", "2020-09-13T12:26:41Z"),
        ("13/09/2020 12:26:40", "13/09/2020 12:26:41"),
        ("Sun 13/09/2020 12:26:40", "12:26:41 13/09/2020"),
        ("Sep 13 2020 12:26:40", "13 September 2020 12:26:41"),
        ("9/13/2020 12:26:40 PM", "9/13/2020 12:26:41 PM"),
    ],
)
def test_times_one_second_apart(reading, times):
    data = reading("user,item,rating,time\na,x,1,{}\na,y,2,{}\n".format(*times)).data
    assert data.times.astype("datetime64[s]").astype(int).tolist() == [1600000000, 1600000001]


def test_a_bad_time_costs_the_time_but_not_the_rating(reading):
    data = reading("user,item,rating,date\na,x,1,2021-02-30\na,y,2,2021-02-03\n").data
    assert np.isnat(data.times).tolist() == [True, False]
    assert data.notes[0].startswith("Left undated 1 row, at line 2")


@pytest.mark.parametrize(
    ("text", "option", "named"),
    [
        ("user,item,rating,seen on\na,x,1,03/04/2021\n", "dates", "'seen on'"),
        ("user,item,rating,date\na,x,1,13/04/2021\na,y,1,04/13/2021\n", "dates", "04/13/2021"),
        ("user,item,rating,date\na,x,2,Sat 03/04/2021\n", "dates", "03/04/2021"),
        ("user,item,rating,date\na,x,2,21-03-04\n", "dates", "21-03-04"),
        ("user,item,rating,day\na,x,2,7\n", "time", "'day'"),
        ("user;item;plays\na;x;1.500\n", "decimal", "1.500"),
        ("1,1,0\n1,2,100\n2,1,5\n", "kind", "0 to 100"),
        ("Ann,Heat\nBo,Up\nBo,Jaws\n", "header", "Ann, Heat"),
        ("user,item,a1,a2\na,x,1,2\nb,x,5,3\n", "rating", "ratings or counts"),
        (HEADER + "".join(f"u{n},x,{n % 5 + 1}\n" for n in range(20)) + "z,x,55\n", "scale", "55"),
    ],
)
def test_what_is_ambiguous_is_a_question_whose_every_answer_works(reading, text, option, named):
    with pytest.raises(Question, match=named) as asked:
        reading(text)
    assert asked.value.option == option
    answers = asked.value.answers.values()
    assert len({reading(text, **{option: answer}).data for answer in answers}) == len(answers)


def test_the_answer_about_dates_is_followed(reading):
    text = "user,item,rating,date\na,x,2,03/04/2021\n"
    assert reading(text, dates="day-first").data.times[0] == np.datetime64("2021-04-03")
    assert reading(text, dates="month-first").data.times[0] == np.datetime64("2021-03-04")


@pytest.mark.parametrize("name", ["classroom", "music"])
def test_the_order_of_rows_changes_nothing(name):
    table = engine.load(name).ratings.head(2000)
    table = table.drop(columns="rating") if "plays" in table else table
    first, second = engine.load(table), engine.load(table.sample(frac=1, random_state=0))
    assert first.fingerprint == second.fingerprint
    pd.testing.assert_frame_equal(first.ratings, second.ratings)


def test_titles_stay_as_typed_through_reading_and_export(reading):
    titles = ["$5 or $10", "-1", "<b>x</b>", "=1+1", "@home", "M*A*S*H"]
    data = reading(HEADER + "".join(f"a,{title},3\n" for title in titles)).data
    assert sorted(data.labels) == titles
    exported = safe_csv(data.ratings)
    written = [row[1] for row in csv.reader(io.StringIO(exported.decode("utf-8-sig")))][1:]
    assert not any(cell.startswith(tuple("=+-@")) for cell in written)
    assert sorted(reading(exported).data.labels) == titles


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "is empty"),
        (HEADER, "a.csv", "no rows"),
        ("user\nAnn\n", "a.csv", "only one column"),
        ("item,rating\nx,4\n", "a.csv", "says who"),
        (HEADER + "a,x,good\nb,x,bad\n", "a.csv", "line 2 has 'good'"),
        (HEADER + 'a,"Heat,4\nb,y,3\nc,z,1\n', "a.csv", "Line 2 .* never closed"),
        (HEADER + "1.23457E+15,x,4\n", "a.csv", "rounded away"),
        ("Date,Name,Year,Letterboxd URI,Rating\n2021-01-01,Up,2009,u,4\n", "a.csv", "for a guest"),
        (bytes(range(256)), "a.csv", "not a table"),
        ('{"user": 1, "item": 2}\n{"user"\n', "a.jsonl", "Line 2"),
        *[(HEADER, f"a.{kind}", "damaged") for kind in ("zip", "xlsx", "xls", "parquet", "csv.gz")],
        (HEADER, "a.pdf", "Save it as CSV"),
    ],
)
def test_refusals_name_the_cause(reading, content, name, cause):
    with pytest.raises(engine.InputError, match=cause):
        reading(content, name)


@pytest.mark.parametrize(
    "option",
    [
        {"colour": 1},
        {"user": "nobody"},
        {"kind": "likes"},
        {"scale": "5 to 1"},
        {"header": "maybe"},
        {"encoding": "runes"},
    ],
)
def test_a_bad_option_is_refused(reading, option):
    with pytest.raises(engine.InputError):
        reading(CLEAN, **option)


CELLS = [
    "",
    "user",
    "item",
    "rating",
    "date",
    "name",
    "a",
    "B",
    "0",
    "1",
    "4.5",
    "-3",
    "1e400",
    '"',
    "2021-02-03",
]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=4), min_size=2, max_size=5))
def test_any_table_is_read_or_refused(rows):
    try:
        data = engine.load(Upload("a.csv", "\n".join(map(",".join, rows)).encode()))
    except engine.InputError as refusal:
        assert "\n" not in str(refusal)
    else:
        assert np.isfinite(data.observed.data).all()
        assert data.observed.has_canonical_format
        assert profile(data).distribution.sum() > 0
