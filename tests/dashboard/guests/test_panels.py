import re

import pytest

from engine import cache
from engine.workspace import Workspace
from engine.workspace.invitations import admit, invitation_token, invite, is_open, open_invitations


@pytest.fixture
def people_button(press):
    """Presses one of the buttons in the Members popover."""

    def people_button_(app, label):
        app.session_state["picker"] = True
        app.run()
        app.session_state["picker"] = True
        press(app, label)

    return people_button_


def add_guests(workspace, **ratings):
    guests = [workspace.add_guest("films", name) for name in ratings]
    for guest, own in zip(guests, ratings.values(), strict=True):
        workspace.rate(guest, own)
    return guests


def test_a_guests_answer_is_saved_and_brings_one_more_question(
    visit, press, people_button, linked, mine
):
    key, workspace = mine
    app = visit(workspace=key, size=2)
    people_button(app, "Add a guest")
    app.text_input(key="guest_name").set_value("Ana")
    app.checkbox(key="keep_drawn").check()
    press(app, "Start rating")
    opening = [stars.key for stars in app.feedback]
    press(app, "Haven't seen it")
    rows = [stars.key for stars in app.feedback]
    assert (rows[0] in opening, rows[1:]) == (False, opening[1:])
    app.feedback[0].set_value(3).run()
    assert [stars.key for stars in app.feedback][:-1] == rows
    *users, guest = linked(app, "members")
    assert (len(users), list(workspace.answers(guest).values())) == (2, [None, 4])


def test_a_guest_with_no_ratings_is_left_out_until_they_answer(visit, words, mine):
    key, workspace = mine
    (ana,) = add_guests(workspace, Wilhelmina={})
    app = visit(workspace=key, members=["15", "73", ana])
    assert words(app).count("Wilhelmina") == 1
    assert "Wilhelmina is left out until" in words(app)
    workspace.rate(ana, {"1": 5})
    assert "left out until" not in words(app.run())


def test_a_what_if_moves_the_list_until_it_is_undone(visit, press, words):
    app = visit(data="classroom", size=2, tab="what-if", rated=1)
    table = re.search("<table.*?</table>", words(app))[0]
    next(c for c in app.button_group if c.label == "Rating").set_value("1").run()
    assert table not in words(app)
    assert "to “1”" in words(app)
    press(app, "Undo")
    assert table in words(app)


def test_whoever_lost_stays_owed_through_newcomers_and_filters(visit, press, words, mine):
    key, workspace = mine
    three = ["15", "73", "212"]
    app = visit(workspace=key, members=three)
    press(app, "We picked this")
    owed = re.search(r"\w+ got the least from it \(\d+%.*?leans their way", words(app))[0]
    (past,) = workspace.rounds("films")
    assert f"({min(dict(past.satisfaction).values()):.0%}" in owed
    guests = add_guests(workspace, Xia={"593": 5}, Yan={"1": 5}, Zoe={"260": 1})
    for view in (
        {"members": [*three, guests[0]]},
        {"members": [*three, *guests]},
        {"members": three, "genres": "Comedy"},
    ):
        assert owed in words(visit(workspace=key, strategy="sdaa", **view))
    others = words(visit(workspace=key, members=["15", *guests]))
    assert "picked before with a mostly different group" in others


def test_a_second_tap_finds_no_undo_to_take_another_round(visit, press, words, mine):
    key, workspace = mine
    for item in "1", "2":
        workspace.add_round("films", ["15", "73"], item, {"15": 1, "73": 0.5})
    app = visit(workspace=key, members=["15", "73"])
    press(app, "Undo the pick")
    assert [past.item for past in workspace.rounds("films")] == ["1"]
    assert "Jumanji (1995) was undone" in words(app)
    assert not any("Undo" in button.label for button in app.button)


def test_a_named_group_comes_back_with_its_rounds(visit, press, people_button, words, linked, mine):
    key, workspace = mine
    workspace.save_group("films", "Friday", ["1", "2"])
    workspace.add_round("films", ["1", "2"], "1")  # with no outcome, as format 1 kept it
    app = visit(workspace=key)
    people_button(app, "Saved")
    press(app, "Open")
    assert (linked(app, "members"), linked(app, "strategy")) == (["1", "2"], ["sdaa"])
    assert "The last pick was Toy Story (1995). This list leans" in words(app)


def test_ending_an_invitation_ends_the_link_that_was_handed_out(
    visit, press, people_button, words, mine
):
    key, workspace = mine
    app = visit(workspace=key, members=["15", "73"])
    people_button(app, "Invite")
    (handed_out,) = open_invitations(workspace)
    press(app, "See the list")
    press(app, "Another group")
    assert "Invitation open" in words(app)
    assert "Invitation open" in words(visit("data", workspace=key))
    people_button(app, "Invite")
    assert handed_out in words(app)
    press(app, "End invitation")
    assert not is_open(handed_out)
    assert "Invitation open" not in words(app)


def test_a_phone_is_the_same_guest_under_a_later_invitation(visit, press, words, mine):
    _, workspace = mine
    tokens = []
    for name in "Friday", "Sunday":
        invite(workspace, group := workspace.save_group("films", name, []))
        tokens.append(invitation_token(workspace, group))
    phone = visit("join", invitation=tokens[0])
    phone.text_input(key="guest_name").set_value("Ana")
    press(phone, "Start rating")
    phone.feedback[0].set_value(4).run()
    phone.query_params["invitation"] = tokens[1]
    assert "What do you like, Ana?" in words(phone.run())
    (ana,) = workspace.guests("films")
    assert (workspace.groups("films")[group].members, len(workspace.answers(ana))) == ((ana,), 1)


def test_compare_seats_whoever_joins(visit, words, linked, mine):
    key, workspace = mine
    invite(workspace, group := workspace.save_group("films", "Friday", ["15", "73"]))
    app = visit("compare", workspace=key, members=["15", "73"], party=group)
    guest = admit(invitation_token(workspace, group)).join("Wilhelmina")
    workspace.rate(guest, {"1": 5, "593": 1})
    assert "Wilhelmina" in words(app.run())
    assert linked(app, "members") == ["15", "73", guest]


def test_another_visitor_reaches_nothing_even_through_the_caches(visit, words, mine, classroom):
    key, workspace = mine
    upload = workspace.keep_upload(classroom)
    guests = [workspace.add_guest(data, "Wilhelmina") for data in (upload, "films")]
    for data, guest in zip((upload, "films"), guests, strict=True):
        assert "Wilhelmina" in words(visit(workspace=key, data=data, members=guest))
        for theirs in "", Workspace.create()[0], workspace.path.stem:
            app = visit(workspace=theirs, data=data, members=guest)
            assert "Wilhelmina" not in words(app)
            assert app.selectbox(key="set_data").value == "films"


def test_a_deleted_workspace_is_gone_from_a_page_that_is_still_open(visit, words, mine):
    key, workspace = mine
    app = visit(workspace=key, members=workspace.add_guest("films", "Wilhelmina"))
    workspace.delete()
    assert "Wilhelmina" not in words(app.run())
    assert "may have been deleted" in words(app)


def test_the_link_with_the_key_is_shown_only_on_request(visit, press, words, mine):
    key, _ = mine
    app = visit("data", data_tab="workspace", workspace=key)
    assert key not in words(app)
    press(app, "Show a link with its key")
    assert f"workspace={key}" in words(app)


def test_a_damaged_upload_is_explained_and_deleted_with_its_cached_fits(
    visit, words, linked, mine, classroom, monkeypatch
):
    key, workspace = mine
    upload, forgotten = workspace.keep_upload(classroom), []
    monkeypatch.setattr(cache, "forget", forgotten.append)
    workspace.change("UPDATE parts SET content = substr(content, 100)")
    assert "“classroom” is damaged" in words(visit(workspace=key, data=upload))
    app = visit("data", data_tab="workspace", workspace=key, data=upload)
    app.button(key=f"delete_{upload}").click().run()
    assert (workspace.uploads(), linked(app, "data")) == ({}, [])
    assert forgotten == [classroom.fingerprint]
    assert not app.button(key="delete_workspace").click().run().exception
    assert not workspace.path.exists()


def test_a_full_store_is_a_message(visit, press, words, monkeypatch):
    monkeypatch.setenv("TASTEMATES_STORAGE_MB", "0")
    app = visit()
    press(app, "We picked this")
    assert "no room left" in words(app)


def test_an_invited_phone_sees_an_uploads_items_and_no_people(visit, press, words, mine, classroom):
    key, workspace = mine
    upload = workspace.keep_upload(classroom)
    host = workspace.add_guest(upload, "Wilhelmina")
    group = workspace.save_group(upload, "Friday", [host])
    invite(workspace, group)
    token = invitation_token(workspace, group)
    app = visit("join", invitation=token, me=host)
    assert "Join “Friday”" in words(app)
    app.text_input(key="guest_name").set_value("Ben")
    press(app, "Start rating")
    assert any(label in words(app) for label in classroom.labels)
    assert not any(secret in words(app) for secret in ("Wilhelmina", key))
    _, ben = workspace.guests(upload)
    assert "What do you like, Ben?" in words(visit("join", invitation=token, me=ben)), "an old link"
    assert "has ended" in words(visit("join", invitation="mangled"))
