import io
import json
import pickle
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from engine.errors import InputError
from engine.workspace import Poll, Workspace, archive, download, parquet, reopen
from engine.workspace.invitations import invitation_token, invite, open_invitations

HERE = Path(__file__).parent


def assert_format_1_contents(workspace, shop):
    ((key, label),) = workspace.uploads().items()
    assert label == "shop"
    assert workspace.open_upload(key) == shop
    (guest,) = workspace.guests(key).values()
    assert (guest.name, workspace.answers(guest.id)) == ("Zoë", {"1": 8.0, "é": None})
    assert [group[1:] for group in workspace.groups(key).values()] == [("Home", ("007", guest.id))]
    assert [edit[1:] for edit in workspace.edits(key)] == [("007", "1", 9.0)]
    assert [past.item for past in workspace.rounds(key, ["007", guest.id])] == ["é"]


@pytest.fixture
def old(workspace):
    """Never regenerate format_1.sql or format_1.zip: they stand for what users already have."""
    workspace.path.unlink()
    with closing(sqlite3.connect(workspace.path)) as db:
        db.executescript((HERE / "format_1.sql").read_text(encoding="utf-8"))
    return workspace


def schema(workspace):
    with closing(sqlite3.connect(workspace.path)) as db:
        tables = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
        columns = {name: db.execute(f"PRAGMA table_info({name})").fetchall() for name, _ in tables}
        return db.execute("PRAGMA user_version").fetchone(), columns


def test_a_format_1_database_is_read_and_downloaded_whole_and_untouched(old, shop):
    before = old.path.read_bytes()
    assert_format_1_contents(old, shop)
    assert (Poll.all(old), old.score_files("films"), old.community_names("films")) == ({}, {}, {})
    assert_format_1_contents(reopen(download(old))[1], shop)
    assert old.path.read_bytes() == before


def test_the_first_write_migrates_it_to_what_a_new_one_would_be(old, shop):
    invitations = open_invitations(old)
    poll = Poll.create(old, ["Tea", "Coffee"])
    assert schema(old) == schema(Workspace.create()[1])
    assert_format_1_contents(old, shop)
    assert (list(Poll.all(old)), open_invitations(old)) == ([poll.id], invitations)
    assert old.select("PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("limit", ["TASTEMATES_STORAGE_MB", "TASTEMATES_WORKSPACE_MB"])
def test_with_no_room_to_migrate_it_stays_whole_and_can_be_emptied(old, shop, monkeypatch, limit):
    before = old.path.read_bytes()
    monkeypatch.setenv(limit, "0")
    with pytest.raises(InputError, match="no room"):
        old.add_guest("films", "Ana")
    assert old.path.read_bytes() == before
    assert_format_1_contents(old, shop)
    old.delete_upload(*old.uploads())
    assert (old.uploads(), old.select("SELECT * FROM ratings")) == ({}, [])


def test_a_download_holds_every_table_but_the_invitations(workspace, shop):
    key = workspace.keep_upload(shop)
    scores = pd.DataFrame({"user": ["007"], "item": ["é"], "score": [0.5], "split": ["a"]})
    scores_key = workspace.keep_scores(key, "ours.csv", scores)
    workspace.name_community(key, "3", "War films")
    workspace.add_round(key, ["007", "NA"], "1", {"007": 1, "NA": 0.25})
    content = download(workspace)
    _, copy = reopen(content)
    assert copy.score_files(key) == {scores_key: "ours.csv"}
    assert copy.open_scores(scores_key).equals(scores)
    assert copy.community_names(key) == {"3": "War films"}
    assert copy.rounds(key)[0].satisfaction == (("007", 1), ("NA", 0.25))
    index = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("workspace.json"))
    left_out = schema(workspace)[1].keys() - index.keys()
    assert left_out == {"invitations", "poll_invitations", "parts", "sqlite_sequence"}


def test_a_format_1_download_still_reopens_and_downloads_again(shop):
    first_id, first = reopen((HERE / "format_1.zip").read_bytes())
    (group,) = first.groups(*first.uploads())
    invite(first, group)
    second_id, second = reopen(download(first))
    assert first_id != second_id
    assert_format_1_contents(second, shop)
    assert invitation_token(second, group) is None


def tampered(index=(), **parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(HERE / "format_1.zip") as good, zipfile.ZipFile(buffer, "w") as bad:
        bad.writestr("workspace.json", json.dumps(json.loads(good.read("workspace.json")) | index))
        for name in good.namelist()[1:]:
            bad.writestr(name, parts.get(Path(name).stem, good.read(name)))
        bad.writestr("../../escaped.txt", "x")
    return buffer.getvalue()


def ratings(*rows):
    return pd.DataFrame(rows, columns=["user", "item", "rating"]).to_parquet()


EDIT = {"number": 1, "data": "films", "person": "1", "item": "1"}
BAD = {
    "no zip": (b"hello", "not a downloaded workspace"),
    "cut short": (tampered({})[:-200], "damaged"),
    "newer": (tampered({"format": 3}), "Upgrade"),
    "path as key": (tampered({"uploads": ["../.."]}), "damaged"),
    "text as rating": (tampered({"edits": [EDIT | {"rating": "x"}]}), "damaged"),
    "endless rating": (tampered({"edits": [EDIT | {"rating": float("inf")}]}), "damaged"),
    "orphans": (tampered({"guests": []}), "FOREIGN KEY"),
    "pickle": (tampered({}, ratings=pickle.dumps([1])), "damaged"),
    "repeats": (tampered({}, ratings=ratings(("a", "1", 2), ("a", "1", 3))), "more than one row"),
    "off scale": (tampered({}, ratings=ratings(("a", "1", 99))), "off their scale"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_archive_is_refused_and_leaves_nothing(tmp_path, fault):
    content, message = BAD[fault]
    with pytest.raises(InputError, match=message):
        reopen(content)
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]


def test_names_in_an_archive_never_become_files(tmp_path):
    workspace = reopen(tampered({}))[1]
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [workspace.path]


@pytest.mark.parametrize(
    ("module", "limit"), [(archive, "MOST_UNPACKED_BYTES"), (parquet, "MOST_TABLE_BYTES")]
)
def test_an_archive_may_not_unfold_past_the_limits(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 50)
    with pytest.raises(InputError, match="unpacks to more than"):
        reopen(tampered({}))


def test_a_download_that_was_unzipped_and_zipped_again_reopens(shop):
    buffer = io.BytesIO()
    with zipfile.ZipFile(HERE / "format_1.zip") as good, zipfile.ZipFile(buffer, "w") as again:
        for name in good.namelist():
            again.writestr(f"my workspace/{name}", good.read(name))
        again.writestr("__MACOSX/my workspace/._workspace.json", "")
    workspace = reopen(buffer.getvalue())[1]
    assert_format_1_contents(workspace, shop)
    (key,) = workspace.uploads()
    assert workspace.latest() == (key, ("007", *workspace.guests(key)))
