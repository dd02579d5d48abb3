import json

import pytest

from dashboard.cli import main
from engine.workspace import Workspace

pytest_plugins = ["tests.support.grouplens"]

PURCHASES = "Kunde;Artikel;Datum\nc1;Tee;03.04.2021\nc1;Tee;05.04.2021\nc2;Käse;03.04.2021\n;Tee;\n"


def finding(app):
    return next(html.body for html in app.get("html") if "finding" in html.body[:30])


def press(app, label):
    app = next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


@pytest.fixture
def upload(visit):
    def upload_(**files):
        app = visit("data", data="classroom", data_tab="upload")
        chosen = [(f"{name}.csv", text.encode(), "text/csv") for name, text in files.items()]
        return app.file_uploader("upload").set_value(chosen).run()

    return upload_


@pytest.mark.parametrize(
    ("sample", "said", "charts"),
    [
        ("films", "98.4% empty", 3),
        ("music", "generated play counts", 3),
        ("classroom", "57 ratings", 2),
    ],
)
def test_the_profile(visit, sample, said, charts):
    app = visit("data", data=sample)
    assert said in finding(app)
    assert len(app.get("plotly_chart")) == charts


def test_columns_and_scale_can_be_corrected_and_a_bad_correction_undone(upload):
    app = upload(a="a,b,score\nAnn,Up,4\nAnn,Heat,2\nAnn,Jaws,9\n")
    assert "3 ratings of 3 items by 1 user" in finding(app)
    app.selectbox("set_read_user").select("b").run()
    assert "3 ratings of 1 item by 3 users" in finding(app)
    app.number_input("set_read_high").set_value(5.0).run()
    assert "1 dropped" in finding(app)
    app.number_input("set_read_high").set_value(0.0).run()
    assert "lowest rating" in app.warning[0].value
    assert "3 items by 1 user" in finding(press(app, "Undo"))


def test_zero_in_a_sheet_can_be_switched(upload):
    app = upload(a=",Heat,Up\nAnn,0,4\nBo,3,0\n")
    assert "2 ratings" in finding(app)
    assert "4 ratings" in finding(app.toggle("set_read_zero_is_unseen").set_value(False).run())


def test_a_file_that_cannot_be_read_says_why(upload):
    assert "only one column" in upload(a="names\nAnn\n").warning[0].value


def test_an_upload_is_kept_with_its_groups(upload, visit):
    app = upload(
        ratings="user,item,rating\n1,x,4\n2,y,3\n3,z,1\n",
        homes="household,user\nNorth,1\nNorth,2\n",
    )
    now = press(app, "Use this data").session_state["_settings"]
    assert Workspace.open(now.workspace).open_upload(now.data).groups == {"North": ("1", "2")}
    link = visit("data", data=now.data, workspace=now.workspace).get("page_link")[0]
    assert "members=1&members=2" in link.proto.query_string


def test_movielens_is_fetched_only_on_a_click_and_then_shown(visit, grouplens):
    app = visit("data", data="classroom", data_tab="movielens")
    assert not grouplens.requests
    assert any("commercial" in text.value for text in app.markdown)
    grouplens.status = 503
    assert "503" in app.button("fetch_ml-1m").click().run().warning[0].value
    grouplens.status = 200
    assert "2 ratings of 2 films" in finding(app.button("fetch_ml-1m").click().run())


def test_inspect_asks_then_reports_and_writes_the_dropped_rows(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("TASTEMATES_READ", "{}")
    file, dropped = tmp_path / "shop.csv", tmp_path / "dropped.csv"
    file.write_text(PURCHASES, encoding="cp1252")
    assert main(["inspect", str(file)]) == 2
    assert "dates='day-first'" in capsys.readouterr().err

    command = ["inspect", str(file), "--read", "dates=day-first"]
    assert main([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [printed[key] for key in ("ratings", "users", "items", "kind")] == [2, 2, 2, "plays"]
    assert [row["outcome"] for row in printed["rows_changed"]] == ["Dropped", "Merged"]

    assert main([*command, "--dropped", str(dropped)]) == 0
    text = capsys.readouterr().out
    assert all(said in text for said in ("semicolons", "Käse", "05 Apr 2021", "Genre filters"))
    assert len(dropped.read_text("utf-8-sig").splitlines()) == 3
    assert main([*command, "--dropped", str(file)]) == 2
    assert file.read_text("cp1252") == PURCHASES
