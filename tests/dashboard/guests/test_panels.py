import re

import pytest

import engine
from dashboard.session import store
from dashboard.session.links import reachable
from engine.workspace import Workspace, database
from engine.workspace.invitations import invitation_token, invite


def test_a_guest_joins_the_users_on_show_and_skips_the_unseen(visit, press, linked, words):
    app = visit(size=2)
    assert not linked(app, "workspace")
    press(app, "Add a guest")
    app.text_input(key="guest_name").set_value("Ana")
    app.checkbox(key="keep_drawn").check()
    press(app, "Start rating")
    press(app, "Haven't seen it")
    app.feedback[0].set_value(3).run()
    *users, guest = linked(app, "members")
    answers = Workspace.open(*linked(app, "workspace")).answers(guest)
    assert (len(users), list(answers.values())) == (2, [None, 4])


def test_a_what_if_moves_the_list_until_it_is_undone(visit, press, words):
    app = visit(data="classroom", size=2, tab="what-if", rated=1)
    table = re.search("<table.*?</table>", words(app))[0]
    next(c for c in app.button_group if c.label == "Rating").set_value("1").run()
    assert table not in words(app)
    assert "to “1”" in words(app)
    press(app, "Undo")
    assert table in words(app)


def test_after_a_pick_the_list_leans_to_whoever_lost(visit, press, words, films, films_match):
    group = engine.form_group(films, 4, "dissimilar")
    first = engine.recommend(films_match, group, k=1)
    loser = first.satisfaction.idxmin()
    plain, leaning = (
        engine.recommend(films_match, group, strategy, earlier=[first.items])
        for strategy in ("average", "sdaa")
    )
    assert leaning.satisfaction[loser] > plain.satisfaction[loser]
    app = visit(members=group)
    press(app, "We picked this")
    assert f"User {loser} got the least from it ({first.worst_off:.0%}), so this" in words(app)
    assert f"<dd>{leaning.group_satisfaction:.0%}</dd>" in words(app)
    press(app, "Undo the pick")
    assert f"The top pick is <b>{films.labels[first.positions[0]]}" in words(app)


def test_a_named_group_comes_back_with_its_rounds(visit, press, linked, mine):
    key, workspace = mine
    workspace.save_group("films", "Friday", ["1", "2"])
    workspace.add_round("films", ["1", "2"], "1")
    app = visit(workspace=key)
    press(app, "Saved")
    press(app, "Open")
    assert (linked(app, "members"), linked(app, "strategy")) == (["1", "2"], ["sdaa"])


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


def test_a_deleted_workspace_is_gone_from_a_page_that_is_still_open(visit, words, linked, mine):
    key, workspace = mine
    app = visit(workspace=key, members=workspace.add_guest("films", "Wilhelmina"))
    workspace.delete()
    assert "Wilhelmina" not in words(app.run())
    assert "may have been deleted" in words(app)
    assert not linked(app, "workspace")


def test_deleting_an_upload_and_then_the_workspace(visit, linked, mine, classroom):
    key, workspace = mine
    upload = workspace.keep_upload(classroom)
    app = visit("data", data_tab="workspace", workspace=key, data=upload)
    app.button(key=f"delete_{upload}").click().run()
    assert (workspace.uploads(), linked(app, "data")) == ({}, [])
    assert not app.button(key="delete_workspace").click().run().exception
    assert not workspace.path.exists()
    assert not linked(app, "workspace")


def test_a_repaint_reads_the_database_only_after_a_change(visit, words, mine, monkeypatch):
    key, workspace = mine
    guest = workspace.add_guest("films", "Ana")
    app = visit(workspace=key, members=guest)
    with monkeypatch.context() as patch:
        patch.setattr(database, "reading", lambda _: pytest.fail("read again"))
        assert not app.slider(key="set_k").set_value(3).run().exception
    assert "no ratings yet" in words(app)
    workspace.rate(guest, {"1": 5})
    assert "no ratings yet" not in words(app.run())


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
    app = visit("join", invitation=invitation_token(workspace, group), me=host)
    assert "Join “Friday”" in words(app)
    app.text_input(key="guest_name").set_value("Ben")
    press(app, "Start rating")
    assert classroom.labels[0] in words(app)
    assert not any(secret in words(app) for secret in ("Wilhelmina", key))
    assert "has ended" in words(visit("join", invitation="mangled"))


def test_served_files_with_one_name_do_not_share_guests(monkeypatch):
    keys = set()
    for folder in "shop", "library":
        monkeypatch.setenv("TASTEMATES_DATA", f"/{folder}/ratings.csv")
        keys.add(store.data_key("served"))
        assert store.data_setting(store.data_key("served")) == "served"
    assert len(keys) == 2


@pytest.mark.parametrize(
    ("origin", "host", "expected"),
    [
        ("http://localhost:8501", "", []),
        ("http://127.0.0.1:8501", "127.0.0.1", []),
        ("http://localhost:8501", "laptop.test", ["http://laptop.test:8501"]),
        ("http://localhost:8501", "0.0.0.0", ["http://192.0.2.7:8501"]),
        ("https://class.test/films", "", ["https://class.test/films"]),
    ],
)
def test_the_qr_code_names_an_address_that_phones_can_reach(monkeypatch, origin, host, expected):
    monkeypatch.setattr(
        "dashboard.session.links._own_addresses", lambda: ["127.0.0.1", "192.0.2.7"]
    )
    assert reachable(origin, host) == expected
