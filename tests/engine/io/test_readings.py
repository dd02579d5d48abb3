"""What clubs and firms really have: the right reading, or a question that leads to it."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import engine
from engine.io import Question, read_scores, read_votes
from engine.io.files import Upload

CLUB = pd.DataFrame(
    {
        "Wren": [5, 2, np.nan, 4, 1],
        "Idris": [4, np.nan, 3, 5, 2],
        "Tove": [2, 3, 5, np.nan, 4],
        "Kit": [3, 4, 1, 2, np.nan],
    },
    pd.Index(["Ember", "Low Water", "Marrow", "Northlight", "Quarry"], name="Title"),
)
RATED = {(person, title): value for (title, person), value in CLUB.stack().dropna().items()}
BESIDE = {
    "avg_member_score": CLUB.mean(axis=1).round(2),
    "Verdict": CLUB.mean(axis=1).round(1),
    "Club score": [3.7, 3, 3, 3.7, 2.3],
    "Tally": CLUB.sum(axis=1),
    "Goodreads average": [3.91, 4.12, 3.75, 4.05, 3.66],
    "Pages": [312, 280, 541, 199, 420],
    "Meeting": [1, 2, 3, 4, 5],
    "Finished?": ["Yes", "No", "Yes", "Yes", "No"],
}


def long(values, name="rating"):
    rows = (f"u{n // 3},film {n % 3},{value}\n" for n, value in enumerate(values))
    return f"user,item,{name}\n" + "".join(rows)


def asked(reading, *args, **options):
    with pytest.raises(Question) as question:
        reading(*args, **options)
    return question.value


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


@pytest.mark.parametrize("extra", BESIDE)
def test_a_column_beside_the_members_is_left_out_and_named(reading, cells, extra):
    data = reading(CLUB.assign(**{extra: BESIDE[extra]}).to_csv()).data
    assert (cells(data), data.scale) == (RATED, (1, 5))
    assert repr(extra) in data.notes[-1]


@pytest.mark.parametrize("extra", ["avg_member_score", "Verdict", "Goodreads average", "Pages"])
def test_a_row_beside_the_members_is_left_out_and_can_be_kept(reading, cells, extra):
    sheet = CLUB.assign(**{extra: BESIDE[extra]}).T.rename_axis("Member").to_csv()
    data = reading(sheet).data
    assert (cells(data), data.notes[0][:25]) == (RATED, "Dropped 1 row, at line 6.")
    assert extra in reading(sheet, rows={6: "keep"}, scale=(1, 600)).data.users


def test_an_average_stays_out_when_a_member_is_left_out(reading):
    sheet = CLUB.assign(Verdict=BESIDE["Verdict"])
    by_column = reading(sheet.to_csv(), roles={"Kit": "ignore"}).data
    by_row = reading(sheet.T.rename_axis("Member").to_csv(), rows={5: "skip"}).data
    assert by_column.users.tolist() == by_row.users.tolist() == ["Idris", "Tove", "Wren"]


@pytest.mark.parametrize("values", [[4.3, 3.9, 4.6, 4.1, 3.7], [8, 7, 9, 6, 8]])
def test_a_column_that_may_be_a_critics_is_asked_about(reading, cells, values):
    sheet = CLUB.assign(Gazette=values).to_csv()
    question = asked(reading, sheet)
    assert "'Gazette'" in question.question
    assert cells(reading(sheet, roles=question.answers["No, leave it out"]).data) == RATED


@pytest.mark.parametrize(
    "title", ["Total Recall", "Mean Girls", "The Score", "Dr. No", "Song", "Band"]
)
def test_a_film_named_like_a_column_is_a_film(reading, write, title):
    sheet = CLUB.rename({"Ember": title}).T.rename_axis("Name").to_csv()
    groups = write("group,member\nUpstairs,Wren\nUpstairs,Kit\n", "groups.csv")
    data = engine.load([write(sheet, "club.csv"), groups])
    assert (data.observed.nnz, data.groups) == (16, {"Upstairs": ("Kit", "Wren")})


@pytest.mark.parametrize(
    "sheet",
    [
        ",Wren,Kit\nThe Long Field,4,5\nA Year of Salt,2,\nEmber,1,3\n",
        "Name,Laura,Tom\nEmber,4,5\nMarrow,2,\nQuarry,1,3\n",
    ],
)
def test_which_side_is_the_people_is_asked_when_it_looks_reversed(reading, sheet):
    question = asked(reading, sheet)
    assert [len(reading(sheet, layout=a).data.users) for a in question.answers.values()] == [2, 3]


def test_authors_show_that_rows_are_books(reading, cells):
    sheet = CLUB.assign(Author=list("VWXYZ")).rename_axis("Name").to_csv()
    data = reading(sheet).data
    assert (cells(data), data.details["artist"].tolist()) == (RATED, list("VWXYZ"))


def test_people_and_items_with_no_ratings_stay(reading):
    sheet = CLUB.assign(Newcomer=np.nan).reindex([*CLUB.index, "Next month"])
    rows = "user,item,rating\nAnn,Up,4\nAnn,Heat,1\nBo,Jaws,\n"
    for text, idle in (sheet.to_csv(), ("Newcomer", "Next month")), (rows, ("Bo", "Jaws")):
        data = reading(text).data
        assert (*data.users[data.user_counts == 0], *data.items[data.item_counts == 0]) == idle


@pytest.mark.parametrize(
    "text",
    [
        "game,rating,plays,own,minplayers\nAzul,8,12,1,2\nHive,6,3,1,2\nRoot,9,21,0,3\n",
        "Title,Authors,Read Count,Star Rating\nEmber,A. Ash,1,4.5\nQuarry,B. Elm,2,3\n",
        "watched_at,type,title,rating\n2024-01-13,movie,Ember,8\n2024-01-14,show,Salt,5\n",
        "Title,Date\nEmber,1/13/24\nQuarry,1/14/24\n",
    ],
)
def test_one_persons_list_is_no_sheet(reading, text):
    with pytest.raises(engine.InputError, match="one person's"):
        reading(text)


def test_a_table_of_facts_is_not_read_as_ratings_in_silence(reading):
    text = "Name,Rooms,Baths,Rent,Area\nElm,3,1,1200,74\nOak,2,4,950,51\nAsh,4,2,1800,102\n"
    assert "share no scale" in asked(reading, text).question


@pytest.mark.parametrize(
    "question", ["How much do you like {}?", "Please rate these films - {}", "{} rating"]
)
def test_a_surveys_question_is_no_part_of_a_title(reading, question):
    columns = ",".join(question.format(title) for title in ("Ember", "Low Water"))
    data = reading(f"Respondent,Are you a fan?,{columns}\n7,Yes,4,2\n9,No,N/A,5\n").data
    assert data.items.tolist() == ["Ember", "Low Water"]


def test_a_sheet_with_no_header_and_a_code_for_unrated(reading):
    text = "2,99,-3.1,99,9.5,99\n3,4.2,99,0.3,-9.8,99\n5,1.1,2.2,3.3,4.4,5.5\n1,99,99,99,99,7.7\n"
    question = asked(reading, text)
    assert "99" in question.question
    data = reading(text, scale=next(iter(question.answers.values()))).data
    assert (data.observed.nnz, data.observed.shape, data.scale) == (11, (4, 5), (-10, 10))


@pytest.mark.parametrize(
    ("low", "high", "step"), [(0, 2, 1), (1, 3, 1), (1, 4, 1), (1, 6, 1), (1, 7, 1), (0.5, 4, 0.5)]
)
def test_the_scale_is_the_files_own(reading, low, high, step):
    values = np.tile(np.arange(low, high + step, step), 3)
    assert reading(long(values)).data.scale == (low, high)


def test_a_stray_rating_is_pointed_at(reading):
    question = asked(reading, CLUB.replace({"Tove": {3: 6}}).to_csv())
    assert "line 3, under 'Tove', has 6" in question.question
    assert list(question.answers.values()) == [(1, 5), (1, 6)]


@pytest.mark.parametrize(
    "text", [long([0, 0, 7, 0, 9, 0, 10, 6, 0]), "Name,A,B,C\nAnn,0,7,10\nBo,3,0,8\nCy,5,6,1\n"]
)
def test_zeros_that_may_mean_unrated_are_asked_about(reading, text):
    assert asked(reading, text).option == "zero_is_unseen"
    assert reading(text, zero_is_unseen=False).data.observed.nnz == 9
    assert reading(text, zero_is_unseen=True).data.observed.data.min() > 0


@pytest.mark.parametrize("name", ["views", "Page views", "n_clicks", "Hours played"])
def test_small_counts_add_up(reading, cells, name):
    data = reading(f"user,item,{name}\na,x,2\na,x,3\nb,x,1\n").data
    assert (data.kind, cells(data)["a", "x"]) == ("plays", 5)


def test_a_vague_name_goes_by_its_numbers(reading):
    assert reading(long([4.5, 3, 1, 2], "weight")).data.kind == "ratings"
    assert reading(long([273, 0.5, 14, 1200], "value")).data.kind == "plays"


def test_a_log_with_run_together_names_is_no_sheet(reading, cells):
    text = (
        "timestamp,visitorid,event,itemid,basket\n1433221332,25,view,35,\n1433224214,99,view,24,\n"
    )
    assert cells(reading(text).data) == {("25", "35"): 1, ("99", "24"): 1}


def test_a_sheet_of_one_film_is_not_read_as_picks(reading, cells):
    text = "Name,Ember\nWren,4\nKit,2\n"
    data = reading(text, layout=asked(reading, text).answers["Ratings"]).data
    assert cells(data) == {("Wren", "Ember"): 4, ("Kit", "Ember"): 2}


def test_returns_are_netted(reading, cells):
    rows = "a,jam,500\na,jam,-500\na,tea,6\na,tea,(2)\nb,oats,-1\n"
    assert cells(reading("customer,product,quantity\n" + rows).data) == {("a", "tea"): 4}


@pytest.mark.parametrize(
    "text", ["user,item,rating\nAnn,It,4\nAnn,IT,1\n", ",It,IT\nAnn,4,\nBo,,1\n"]
)
def test_capitals_never_cost_a_rating(reading, text):
    data = reading(text).data
    assert (data.observed.nnz, sorted(data.items)) == (2, ["IT", "It"])


def test_counts_under_two_spellings_add_up(reading, cells):
    assert cells(reading("user,item,quantity\na,Tea,2\na,TEA,1\nb,Tea,1\n").data)["a", "Tea"] == 3


def test_an_answer_that_would_fail_is_not_offered(reading):
    text = "user,item,mood,spare\na,x,4,\na,y,2,\nb,x,5,12:30\n"
    assert list(asked(reading, text).answers.values()) == ["mood", "none"]


@pytest.mark.parametrize("text", ["1 10\t4\n1\t11 2\n2  10\t5\n", "1 10\t4\n1 11\t2\n2 10\t5\n"])
def test_columns_split_by_spaces_and_tabs(reading, cells, text):
    try:
        data = reading(text, "a.txt").data
    except Question as question:
        data = reading(text, "a.txt", separator=question.answers["Spaces and tabs"]).data
    assert cells(data) == {("1", "10"): 4, ("1", "11"): 2, ("2", "10"): 5}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *[(name, "cp1252") for name in ("Zoë", "Michèle", "Søren", "Nuño", "João", "Jürgen")],
        *[(name, "cp1250") for name in ("Łukasz", "Michał", "Małgorzata", "Wąsik")],
        *[("Ирина", "cp1251"), ("王伟", "gb18030"), ("さくら", "cp932")],
    ],
)
def test_one_foreign_name_among_plain_rows(reading, name, encoding):
    content = (long([1, 5] * 20) + f"{name},film 1,4\n").encode(encoding)
    try:
        assert name in reading(content).data.users
    except Question as question:
        assert encoding != "cp1252"
        assert any(name in label and own == encoding for label, own in question.answers.items())


def test_a_hidden_sheet_is_left_out(tmp_path, cells):
    book = openpyxl.Workbook()
    for sheet, rating in (book.active, 4), (book.create_sheet("Sheet2"), 1):
        sheet.append(["user", "item", "rating"])
        sheet.append(["Ann", "Up", rating])
    sheet.sheet_state = "veryHidden"
    book.save(tmp_path / "a.xlsx")
    data = engine.load(tmp_path / "a.xlsx")
    assert cells(data) == {("Ann", "Up"): 4}
    assert "hidden sheet 'Sheet2'" in data.notes[0]


def test_roles_and_rows_read_any_table(reading, cells):
    text = "Old,Score,Who,Thing,Desk\n1,4,Up,Ann,North\n2,9,Up,Bo,South\n3,2,Heat,Ann,North\n"
    roles = {"Who": "item", "Thing": "person", "Old": "ignore", "Desk": "detail"}
    typed = "Who: item; Thing: person; Old: ignore; Desk: detail"
    for options in {"roles": roles, "rows": {3: "skip"}}, {"roles": typed, "rows": "3: skip"}:
        data = reading(text, **options).data
        assert cells(data) == {("Ann", "Up"): 4, ("Ann", "Heat"): 2}
        assert data.people_details["Desk"].to_dict() == {"Ann": "North"}


@pytest.mark.parametrize(
    "option", [{"dates": "day-first"}, {"zero_is_unseen": True}, {"rows": {9: "skip"}}]
)
def test_an_option_that_could_do_nothing_is_refused(reading, option):
    with pytest.raises(engine.InputError, match=r"no effect|no row"):
        reading("user,item\na,x\nb,y\n", **option)


def test_peoples_names_never_become_titles(reading):
    text = "respondent_id,first_name,age,film,genre\n1,Wren,31,Ember,Drama\n2,Kit,45,Quarry,Crime\n"
    data = reading(text).data
    assert (data.labels.tolist(), data.user_names) == (
        ["Ember", "Quarry"],
        {"1": "Wren", "2": "Kit"},
    )
    assert data.people_details["age"].tolist() == [31, 45]


FOLDERS = {
    "RecBole": {
        "a.inter": "user_id:token\titem_id:token\n1\t1\n1\t2\n2\t1\n",
        "a.item": "item_id:token\tmovie_title:token_seq\tclass:token_seq\n"
        "1\tEmber\tDrama War\n2\tLow Water\tCrime\n",
    },
    "goodbooks": {
        "ratings.csv": "user_id,book_id,rating\n1,1,5\n1,2,1\n2,1,3\n",
        "book_tags.csv": "goodreads_book_id,tag_id,count\n2,30,160\n",
        "to_read.csv": "user_id,book_id\n2,2\n",
        "books.csv": "book_id,goodreads_book_id,authors,original_title,title\n"
        "1,2,A. Ash,Glut,Ember\n2,1,B. Elm,Ebbe,Low Water\n",
    },
    "linked ids": {
        "ratings.csv": "userId,movieId,rating\n1,1,5\n1,2,1\n2,1,3\n",
        "links.csv": "movieId,imdbId,tmdbId\n1,0900001,80\n2,0900002,90\n",
        "movies_metadata.csv": "id,release_date,title\n80,,Ember\n90,,Low Water\n2,,Another\n",
    },
}


@pytest.mark.parametrize("layout", FOLDERS)
def test_titles_come_from_the_right_table_and_every_file_is_accounted_for(layout):
    data = engine.load(Upload("set.zip", zipped(FOLDERS[layout])))
    assert (data.observed.nnz, data.labels.tolist()) == (3, ["Ember", "Low Water"])
    assert all(name in " ".join(data.notes) for name in list(FOLDERS[layout])[1:])


def test_another_sites_ids_are_not_taken_for_ours(write):
    ratings, _, details = (write(text, name) for name, text in FOLDERS["linked ids"].items())
    with pytest.raises(engine.InputError, match="holds ids of the items"):
        engine.load(ratings, details=details)


def test_groups_keep_their_members_and_report_what_is_unknown():
    data = engine.load(
        pd.DataFrame({"user": [1, 2], "item": ["a", "b"]}),
        groups=pd.DataFrame({"group": [7, 7, 8], "user": [1, 3, 4]}),
        choices=pd.DataFrame({"group": [7, 7, 9], "item": ["c", "a", "b"], "rank": [2, 1, 1]}),
    )
    assert (data.groups, data.choices) == ({"7": ("1", "3"), "8": ("4",)}, {"7": ("a", "c")})
    assert [len(member.ratings) for member in data.group(7)] == [1, 0]
    said = "2 of their 3 members", "In 1 of the 2 groups", "1 row with an unknown group", "'c'"
    assert all(part in " ".join(data.notes) for part in said)


def test_netflix_trailers_are_no_viewings(reading, cells):
    data = reading(
        "Profile Name,Start Time,Duration,Title,Supplemental Video Type,Bookmark\n"
        "Kit,2024-03-01 20:00:00,00:44:10,Ember,,00:44:10\n"
        "Kit,2024-03-02 20:00:00,00:00:05,Trailer: Quarry,TRAILER,00:00:05\n"
    ).data
    assert (data.kind, cells(data), len(data.items)) == ("plays", {("Kit", "Ember"): 1}, 1)


LETTERBOXD = (
    "Date,Name,Year,Letterboxd URI,Rating\n2024-01-01,Dune,{},u,{}\n2024-01-02,Up,2009,u,3\n"
)
PLAY = {"endTime": "2024-03-01 08:02", "artistName": "Elm", "trackName": "Rust", "msPlayed": 9}
EXPORTS = {
    "Letterboxd": ("a.csv", LETTERBOXD.format(1984, 4)),
    "BoardGameGeek": ("a.csv", "objectname,objectid,rating,numplays,own\nHive,26,8,3,1\n"),
    "Spotify": ("a.json", json.dumps([PLAY])),
    "scrobbles": ("a.csv", "date,artist,track,album\n2024-03-01,Elm,Rust,Fields\n"),
}


@pytest.mark.parametrize("site", EXPORTS)
def test_one_persons_export_is_named_and_two_make_a_data_set(site):
    name, text = EXPORTS[site]
    with pytest.raises(engine.InputError, match=f"one person's .*{site}"):
        engine.load(Upload(name, text.encode()))
    data = engine.load(
        [Upload(name.replace("a", who, 1), text.encode()) for who in ("Kit", "Wren")]
    )
    assert (data.users.tolist(), data.item_counts.min()) == (["Kit", "Wren"], 2)


def test_exports_from_two_sites_share_titles_and_a_scale(cells):
    letterboxd = {
        "ratings.csv": LETTERBOXD.format(1984, 4),
        "diary.csv": LETTERBOXD.format(1984, 1),
    }
    imdb = "Const,Your Rating,Date Rated,Title,Year\ntt1,10,2024-01-01,Dune,2021\ntt2,2,,Up,2009\n"
    data = engine.load([Upload("Kit.zip", zipped(letterboxd)), Upload("Wren.csv", imdb.encode())])
    assert sorted(data.labels) == ["Dune (1984)", "Dune (2021)", "Up (2009)"]
    assert data.observed.nnz == 4
    assert data.person("Wren").ratings.min() / data.scale.high == pytest.approx(0.2, abs=0.1)


def test_votes_keep_their_order_their_gaps_and_their_vetoes(write):
    votes, scale = read_votes(write("Name,Thai,Pizza,Soup\nWren,4,Veto,\nKit,2,3,\nTove,,,\n"))
    assert (votes.index.tolist(), scale) == (["Wren", "Kit", "Tove"], (1, 5))
    assert votes.astype(object).fillna("").loc["Wren"].to_dict() == {
        "Thai": 4,
        "Pizza": "veto",
        "Soup": "",
    }


def test_scores_are_read_for_known_users_and_items(write, classroom):
    user, (one, two) = classroom.users[0], classroom.items[:2]
    rows = f"{user};{one};0,9;abc\nnobody;{one};0,1;abc\n{user};{two};;abc\n"
    table, notes = read_scores(write("user;item;score;split\n" + rows), classroom)
    assert table.to_numpy().tolist() == [[user, one, pytest.approx(0.9), "abc"]]
    assert ["unknown user" in notes[0], "no score" in notes[1]] == [True, True]
    with pytest.raises(engine.InputError, match="three columns"):
        read_scores(write("user,item\n1,1\n"), classroom)


@pytest.mark.parametrize(
    ("folder", "users", "groups", "choices"),
    [("mafengwo", 5275, 995, 3595), ("tourism", 282, 79, 160), ("camra2011", 602, 290, 0)],
)
def test_published_groups(outside_data, folder, users, groups, choices):
    data = engine.load(outside_data(folder))
    made = sum(map(len, data.choices.values()))
    assert (len(data.users), len(data.groups), made) == (users, groups, choices)


def test_a_film_down_the_side_may_be_named_like_a_fact(reading):
    assert "Country" in reading(CLUB.rename({"Ember": "Country"}).to_csv()).data.items


def test_a_list_of_members_gives_both_their_names_and_their_groups(write):
    ratings = write("member,film,rating\n1,Ember,4\n2,Ember,1\n")
    members = (
        "member_id,first_name,last_name,team\n1,Wren,Ash,Red\n2,Kit,Elm,Red\n3,Tove,Oak,Blue\n"
    )
    data = engine.load([ratings, write(members, "members.csv")])
    assert data.user_names == {"1": "Wren Ash", "2": "Kit Elm", "3": "Tove Oak"}
    assert data.groups == {"Blue": ("3",), "Red": ("1", "2")}
