import sqlite3
from contextlib import closing

import pytest

from dashboard.launch import PUBLIC_WORKSPACE_MB, LaunchConfig, configure
from dashboard.session import store
from dashboard.session.links import reachable
from engine.workspace import Workspace, database


@pytest.mark.parametrize("page", ["group", "learn"])
def test_no_secret_stays_in_a_hosts_address(visit, page):
    key, _ = Workspace.create()
    app = visit(page, data="classroom", workspace=key, invitation="a" * 64, me="guest-1")
    assert app.session_state["_access"].workspace == key
    assert not {"workspace", "invitation", "me"} & set(app.query_params)


@pytest.mark.parametrize(
    ("config", "quota", "warned"),
    [
        (LaunchConfig(public_url="https://films.example"), PUBLIC_WORKSPACE_MB, True),
        (
            LaunchConfig(public_url="https://films.example", promises_disk=True),
            PUBLIC_WORKSPACE_MB,
            False,
        ),
        (LaunchConfig(), None, False),
    ],
)
def test_a_public_server_has_a_quota_and_may_lose_its_disk(visit, config, quota, warned):
    configure(config)
    app = visit("learn", workspace=Workspace.create()[0])
    assert database.quota_megabytes() == quota
    assert any("download it" in warning.value for warning in app.sidebar.warning) == warned


def test_a_damaged_workspace_can_still_be_deleted(visit):
    key, workspace = Workspace.create()
    with closing(sqlite3.connect(workspace.path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'uploads'").fetchone()
        (page_size,) = db.execute("PRAGMA page_size").fetchone()
    with workspace.path.open("r+b") as file:
        file.seek((page - 1) * page_size)
        file.write(b"\xff" * 64)
    app = visit("data", data="classroom", data_tab="workspace", workspace=key)
    assert len(app.toast) == 1
    next(button for button in app.button if "Delete" in button.label).click().run()
    assert not workspace.path.exists()


def test_served_files_with_one_name_do_not_share_guests():
    keys = set()
    for folder in "shop", "library":
        configure(LaunchConfig(data=f"/{folder}/ratings.csv"))
        keys.add(store.data_key("served"))
        assert store.data_setting(store.data_key("served")) == "served"
    assert len(keys) == 2


@pytest.mark.parametrize(
    ("origin", "host", "expected"),
    [
        ("http://localhost:8501", "127.0.0.1", []),
        ("http://localhost:8501", "laptop.test", ["http://laptop.test:8501"]),
        ("http://localhost:8501", "0.0.0.0", ["http://192.0.2.7:8501"]),
        ("https://class.test/films", "127.0.0.1", ["https://class.test/films"]),
    ],
)
def test_a_link_for_others_names_an_address_that_they_reach(monkeypatch, origin, host, expected):
    monkeypatch.setattr("dashboard.session.links.own_addresses", lambda: ["192.0.2.7"])
    assert reachable(origin, host) == expected
