import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path, PureWindowsPath
from unittest.mock import Mock

import pandas as pd
import pytest

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.workspace import Workspace, database
from engine.workspace.invitations import admit, end_invitation, guest_on, invitation_token, invite


def test_only_its_id_opens_a_workspace(tmp_path):
    workspace_id, workspace = Workspace.create()
    workspace.add_guest("films", "Ana")
    assert len(Workspace.open(workspace_id).guests("films")) == 1
    assert Workspace.create()[1].guests("films") == {}
    assert workspace_id not in workspace.path.name
    assert workspace_id.encode() not in workspace.path.read_bytes()
    for wrong in "", workspace_id[:-1], workspace.path.stem, "../" + workspace.path.stem:
        with pytest.raises(InputError, match="not on this server"):
            Workspace.open(wrong)
    assert len(list(tmp_path.rglob("*.sqlite"))) == 2


@pytest.mark.parametrize("name", ["shop", "classroom", "films"])
def test_an_upload_comes_back_the_same(workspace, request, name):
    data = request.getfixturevalue(name)
    key = workspace.keep_upload(data)
    assert workspace.keep_upload(data) == key
    assert workspace.uploads() == {key: data.name}
    assert workspace.open_upload(key).fingerprint == data.fingerprint
    assert workspace.open_upload(key).notes == data.notes
    with pytest.raises(InputError, match="not in this workspace"):
        Workspace.create()[1].open_upload(key)


def test_an_upload_keeps_its_groups_choices_people_and_those_with_no_ratings(workspace):
    club = Dataset.build(
        pd.DataFrame({"user": ["a", "b"], "item": "x", "rating": [4, 2]}),
        users=["new member"],
        items=["unseen"],
        groups={"7": ["b", "a"]},
        choices={"7": ["chosen", "x"]},
        people_details=pd.DataFrame({"age": [31, None], "town": ["Łódź", "NA"]}, index=["a", "b"]),
    )
    again = workspace.open_upload(workspace.keep_upload(club))
    assert again == club
    assert ("new member" in again.users, "unseen" in again.items) == (True, True)
    assert again.people_details.equals(club.people_details)


def test_a_damaged_upload_is_named_and_can_be_deleted(workspace, films):
    key = workspace.keep_upload(films)
    ((good,),) = workspace.select("SELECT content FROM parts WHERE name = 'ratings.parquet'")
    flips = [
        good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :]
        for place in range(len(good) // 10, len(good) * 9 // 10, len(good) // 5)
    ]
    for bad in b"", good[:-100], *flips:
        workspace.change("UPDATE parts SET content = ? WHERE name = 'ratings.parquet'", bad)
        with pytest.raises(InputError, match="“films” is damaged"):
            workspace.open_upload(key)
    workspace.delete_upload(key)
    assert workspace.uploads() == {}


def test_scores_and_names_go_with_their_upload(workspace, shop):
    key, scores = workspace.keep_upload(shop), pd.DataFrame({"score": [1.0]})
    for data in key, "films":
        assert workspace.keep_scores(data, "a.csv", scores) == workspace.keep_scores(
            data, "b", scores
        )
        workspace.name_community(data, "1", " Space  operas ")
        workspace.name_community(data, "2", "Oops")
        workspace.name_community(data, "2", "")
    workspace.delete_upload(key)
    assert workspace.score_files(key) == workspace.community_names(key) == {}
    assert list(workspace.score_files("films").values()) == ["a.csv"]
    assert workspace.community_names("films") == {"1": "Space operas"}


def test_play_counts_are_kept_as_counts(workspace):
    table = pd.DataFrame({"user": ["a", "a"], "item": ["x", "y"], "rating": [300, 2]})
    plays = Dataset.build(table, kind="plays")
    assert workspace.open_upload(workspace.keep_upload(plays)) == plays


def test_guests_keep_their_latest_answers(workspace):
    ana, other = workspace.add_guest("films", "  Ana "), workspace.add_guest("films", "ana")
    workspace.rate(ana, {"1": 4, "2": None, "3": 0})
    workspace.rate(ana, {"1": 2})
    workspace.unrate(ana, "2")
    assert list(workspace.answers(ana).items()) == [("3", 0), ("1", 2)]
    assert [guest.name for guest in workspace.guests("films").values()] == ["Ana", "ana 2"]
    assert workspace.answers(other) == workspace.guests("music") == {}
    with pytest.raises(InputError, match="Type a name"):
        workspace.add_guest("films", " ")


def test_a_deleted_guest_leaves_no_trace(workspace):
    guest = workspace.add_guest("films", "Wilhelmina")
    workspace.rate(guest, {"1": 4})
    workspace.add_edit("films", guest, "1", 2)
    workspace.add_round("films", [guest, "7"], "1")
    group = workspace.save_group("films", "Friday", [guest, "7"])
    workspace.delete_guest(guest)
    assert workspace.groups("films")[group].members == ("7",)
    assert b"Wilhelmina" not in workspace.path.read_bytes()
    assert guest.encode() not in workspace.path.read_bytes()
    with pytest.raises(InputError, match="deleted"):
        workspace.rate(guest, {"1": 4})


def test_a_round_counts_when_most_of_the_group_was_there(workspace):
    workspace.add_round("films", "abc", "1")
    workspace.add_round("films", "ade", "2")

    def picks(members):
        return [past.item for past in workspace.rounds("films", members)]

    assert (picks("cba"), picks("abd"), picks("axyz")) == (["1"], ["1", "2"], [])
    assert picks("abcxyz") == ["1"], "newcomers do not wipe the slate"
    workspace.undo_round(workspace.rounds("films", "abc")[0].number)
    assert picks("abd") == ["2"]


def test_an_invitation_opens_one_group_until_it_is_ended():
    workspace_id, workspace = Workspace.create()
    host = workspace.add_guest("films", "Host")
    group = workspace.save_group("films", "Friday", [host])
    assert invitation_token(workspace, group) is None
    invite(workspace, group)
    token = invitation_token(workspace, group)
    invitation = admit(token)
    guest = invitation.join("Ben")
    assert workspace.groups("films")[group].members == (host, guest)
    assert (invitation.guest(guest).name, invitation.guest(host)) == ("Ben", None)
    assert workspace_id not in token
    for part in token, token[:32], token[32:]:
        with pytest.raises(InputError):
            Workspace.open(part)
    for wrong in "", token[:32] + "0" * 32, "0" * 64, "../" + token[3:]:
        with pytest.raises(InputError, match="has ended"):
            admit(wrong)
    end_invitation(workspace, group)
    with pytest.raises(InputError, match="has ended"):
        admit(token)


def test_a_phone_is_known_again_under_a_later_invitation(workspace):
    invitations = []
    for name in "Friday", "Sunday":
        invite(workspace, group := workspace.save_group("films", name, []))
        invitations.append(admit(invitation_token(workspace, group)))
    friday, sunday = invitations
    ana = friday.join("Ana", "her-phone")
    sunday.join("Ben", "his-phone")
    assert guest_on(workspace, "films", "her-phone").id == ana
    assert guest_on(workspace, "music", "her-phone") is guest_on(workspace, "films", "new") is None
    sunday.rejoin(ana)
    sunday.join("Cy")
    assert [guest.name for guest in workspace.guests("films").values()] == ["Ben", "Ana", "Cy"]
    assert ana in workspace.groups("films")[sunday.id].members
    assert b"her-phone" not in workspace.path.read_bytes()


def test_a_full_group_turns_a_guest_away_and_keeps_nothing_of_them(workspace):
    group = workspace.save_group("films", "Class", map(str, range(20)))
    with pytest.raises(InputError, match="group is full"):
        workspace.add_guest("films", "Late", invited_to=group)
    assert workspace.guests("films") == {}
    workspace.seat(group, ["3", "x"], only=True)
    assert workspace.groups("films")[group].members == ("3", "x")


def python(code, workspace):
    opening = "import sys, pathlib; from engine.workspace import Workspace, database\n"
    opening += "workspace = Workspace(pathlib.Path(sys.argv[1]))\n"
    return subprocess.Popen(
        [sys.executable, "-c", opening + code, workspace.path],
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )


def test_threads_and_processes_saving_at_once_lose_nothing(workspace):
    shared = workspace.add_guest("films", "Shared")
    group = workspace.save_group("films", "Friday", [])
    code = f"print(flush=True)\nfor i in range(40): workspace.rate({shared!r}, {{f'p{{i}}': 1}})"

    def arrive(number):
        guest = workspace.add_guest("films", "Sam", invited_to=group)
        for item in range(5):
            workspace.rate(guest, {str(item): number})
            workspace.rate(shared, {f"{number}-{item}": 1})
        return guest

    with python(code, workspace) as other, ThreadPoolExecutor(6) as pool:
        other.stdout.readline()
        guests = list(pool.map(arrive, range(6)))
    assert len(workspace.answers(shared)) == 40 + 6 * 5
    assert set(workspace.groups("films")[group].members) == set(guests)
    assert len({guest.name for guest in workspace.guests("films").values()}) == 7
    assert [list(workspace.answers(g).values()) for g in guests] == [[n] * 5 for n in range(6)]


def test_a_kill_in_mid_write_leaves_what_was_saved(workspace):
    guest = workspace.add_guest("films", "Ana")
    workspace.rate(guest, {"1": 4})
    size = workspace.path.stat().st_size
    code = f"""with database.writing(workspace.path) as db:
        db.execute("UPDATE ratings SET rating = 1")
        rows = [({guest!r}, str(i) * 200, 2) for i in range(2, 9000)]
        db.executemany("INSERT INTO ratings VALUES (?, ?, ?)", rows)
        print(flush=True)
        import time; time.sleep(60)"""
    with python(code, workspace) as writer:
        writer.stdout.readline()
        assert workspace.path.stat().st_size > size, "the half-done write has reached the file"
        writer.kill()
    assert workspace.answers(guest) == {"1": 4}
    assert workspace.select("PRAGMA integrity_check") == [("ok",)]


def test_a_full_store_refuses_and_drops_nothing(workspace, films, shop, monkeypatch):
    key = workspace.keep_upload(shop)
    guest = workspace.add_guest(key, "Ana")
    monkeypatch.setenv("TASTEMATES_STORAGE_MB", "1")
    others = []
    with pytest.raises(InputError, match="no room"):
        for _ in range(100):
            others.append(Workspace.create()[1])
    with pytest.raises(InputError, match="no room"):
        workspace.keep_upload(films)
    workspace.rate(guest, {str(item): 3 for item in range(200)})
    assert sum(each.path.stat().st_size for each in [workspace, *others]) <= 2**20
    assert list(workspace.uploads()) == [key]
    assert len(workspace.answers(guest)) == 200
    others[0].delete()
    others[1].delete()
    assert Workspace.create()[1].uploads() == {}


def test_one_workspace_cannot_take_the_others_room(workspace, films, monkeypatch):
    monkeypatch.setattr(database, "_default_quota", None)  # so that it is put back afterwards
    database.set_default_quota(2)
    workspace.keep_upload(films)
    with pytest.raises(InputError, match="may hold 2 MB"):
        for number in range(5):
            workspace.keep_upload(films, f"copy {number}")
    workspace.add_guest("films", "Still fits")
    assert workspace.path.stat().st_size <= 2 * 2**20
    assert Workspace.create()[1].keep_upload(films)
    monkeypatch.setenv("TASTEMATES_WORKSPACE_MB", "50")
    assert workspace.keep_upload(films, "one more")


def test_deleting_needs_no_room_for_a_journal(workspace, shop, tmp_path):
    key = workspace.keep_upload(shop)
    # As on a full disk, the file can be changed in place, and no other can be made beside it.
    workspace.path.with_name(f"{workspace.path.name}-journal").symlink_to(tmp_path / "no" / "room")
    with pytest.raises(InputError, match="disk may be full"):
        workspace.add_guest(key, "Ana")
    workspace.delete_upload(key)
    assert (workspace.uploads(), workspace.select("PRAGMA integrity_check")) == ({}, [("ok",)])
    workspace.delete()
    assert not list(workspace.path.parent.iterdir())


def test_a_workspace_that_cannot_be_written_leaves_no_file(workspace):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(InputError, match=r"full|no room"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1024, usual[1]))
            Workspace.create()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert list(workspace.path.parent.iterdir()) == [workspace.path]


def test_deleting_waits_for_a_reader_and_says_if_another_program_holds_the_file(
    workspace, monkeypatch
):
    """Windows refuses to delete a file that is open."""
    with monkeypatch.context() as windows, pytest.raises(InputError, match="being used"):
        windows.setattr(Path, "unlink", Mock(side_effect=PermissionError(13, "It is being used")))
        workspace.delete()
    with ThreadPoolExecutor(1) as pool, database.reading(workspace.path):
        deletion = pool.submit(workspace.delete)
        assert not wait([deletion], timeout=0.1).done
    assert not workspace.path.exists()


def test_sqlite_takes_the_form_of_address_that_a_windows_share_gets(workspace):
    share = PureWindowsPath(f"/{workspace.path.as_posix()}")  # //tmp/x/… reads as \\tmp\x\…
    assert share.as_uri().startswith(f"file://{workspace.path.parts[1]}/")
    with closing(sqlite3.connect(database.address(share), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM guests").fetchone() == (0,)


@pytest.mark.parametrize("whole", [True, False])
def test_deleting_leaves_no_trace(workspace, shop, whole):
    key = workspace.keep_upload(shop)
    workspace.add_guest(key, "Ana")
    if whole:
        workspace.delete()
        with pytest.raises(InputError, match="deleted"):
            workspace.add_guest("films", "Late")
        assert not workspace.path.exists()
    else:
        workspace.delete_upload(key)
        assert workspace.uploads() == workspace.guests(key) == {}
        assert b"PAR1" not in workspace.path.read_bytes()


def test_a_newer_format_is_refused_untouched():
    workspace_id, workspace = Workspace.create()
    with closing(sqlite3.connect(workspace.path)) as db:
        db.execute("PRAGMA user_version = 3")
    before = workspace.path.read_bytes()
    for attempt in lambda: Workspace.open(workspace_id), lambda: workspace.add_guest("a", "b"):
        with pytest.raises(InputError, match=r"format 3.*Upgrade"):
            attempt()
    assert workspace.path.read_bytes() == before


def test_a_damaged_file_gets_a_message(workspace):
    workspace.path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="could not be used"):
        workspace.uploads()
