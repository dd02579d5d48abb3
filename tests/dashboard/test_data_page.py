import json
import re

import pandas as pd
import pytest

import engine
from dashboard.cli import main
from dashboard.data_summary import unsupported
from engine.data.downloads import downloaded
from engine.data.profile import profile
from engine.workspace import Workspace
from tests.support.browser import wait_until

pytest_plugins = ["tests.support.grouplens"]

PURCHASES = "Kunde;Artikel;Datum\nc1;Tee;03.04.2021\nc1;Tee;05.04.2021\nc2;Käse;03.04.2021\n;Tee;\n"


def finding(app):
    body = next(html.body for html in app.get("html") if "finding" in html.body[:30])
    return re.sub("<.*?>", "", body)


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
    assert sum(html.body.count("<figure") for html in app.get("html")) == charts


def test_roles_and_scale_can_be_corrected_and_a_bad_correction_undone(upload):
    app = upload(a="a,b,score\nAnn,Up,4\nAnn,Heat,2\nAnn,Jaws,9\n")
    assert "3 ratings of 3 items by 1 person" in finding(app)
    app.selectbox("set_role_1").select("person").run()
    assert "3 ratings of 1 item by 3 people" in finding(app)
    app.number_input("set_read_high").set_value(5.0).run()
    assert "1 row dropped" in finding(app)
    app.number_input("set_read_high").set_value(0.0).run()
    assert "the lower first" in app.warning[0].value
    assert "3 items by 1 person" in finding(press(app, "Undo"))
    app.selectbox("set_role_2").select("count").run()
    assert "3 pick counts" in finding(app)


def test_a_sheet_is_turned_round_and_loses_a_column_and_a_row(upload):
    app = upload(a=",Wren,Kit,Gazette\nEmber,5,1,2\nMarrow,3,,4\nQuarry,1,2,\nTotal,9,3,6\n")
    assert "7 ratings of 3 items by 3 people" in finding(app)
    app.selectbox("set_role_0").select("item").run()
    app.selectbox("set_role_3").select("ignore").run()
    assert "5 ratings of 3 items by 2 people" in finding(app)
    assert app.multiselect("set_read_rows").value == [5]
    app.multiselect("set_read_rows").select(2).run()
    assert "3 ratings of 2 items by 2 people" in finding(app)
    app.segmented_control("set_read_layout").set_value("wide").run()
    assert "3 items by 2 people" in finding(app)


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
    app = press(app, "Use this data")
    key, data = app.session_state["_workspace"][0], app.session_state["_settings"].data
    assert Workspace.open(key).open_upload(data).groups == {"North": ("1", "2")}
    assert (
        "group=North"
        in visit("data", data=data, workspace=key).get("page_link")[0].proto.query_string
    )


def test_uploaded_scores_become_the_predictor(visit, classroom):
    rows = [
        f"{user},{item},{n}" for user in classroom.users for n, item in enumerate(classroom.items)
    ]
    content = "\n".join(["user,item,score", *rows, "nobody,nothing,1"]).encode()
    app = visit("data", data="classroom", data_tab="scores")
    app.file_uploader("upload_scores").set_value(("ours.csv", content, "text/csv")).run()
    assert f"Found {len(rows)} scores" in finding(app)
    assert any("unknown user" in caption.value for caption in app.caption)
    assert press(app, "Use these").session_state["_settings"].predictor.startswith("scores-")


def test_movielens_is_fetched_only_on_a_click_and_then_shown(visit, grouplens):
    app = visit("data", data="classroom", data_tab="movielens")
    assert not grouplens.requests
    assert any("commercial" in text.value for text in app.markdown)
    grouplens.status = 404
    assert "404" in app.button("fetch_ml-1m").click().run().warning[0].value

    grouplens.status = 200
    grouplens.gate.clear()
    app.button("fetch_ml-1m").click().run()
    app.switch_page("app_pages/learn.py").run()
    grouplens.gate.set()
    wait_until(downloaded)
    app.switch_page("app_pages/data.py").run()
    assert "2 ratings of 2 films" in finding(app)
    assert len(grouplens.requests) == 2


@pytest.mark.parametrize(
    ("more", "feature", "why"),
    [
        ({}, "Change over time", "no times"),
        ({"time": "2021-03-04"}, "Change over time", "one time"),
        ({"user": "a"}, "Forming groups", "one person"),
        ({"item": [1, 2]}, "Titles", "only ids"),
        ({"plays": 3}, "Accuracy against real ratings", "counts"),
    ],
)
def test_what_cannot_be_supported_says_why(more, feature, why):
    data = engine.load(pd.DataFrame({"user": ["a", "b"], "item": ["x", "y"]} | more))
    assert why in unsupported(data, profile(data))[feature]


def test_inspect_asks_then_reports_and_writes_the_dropped_rows(tmp_path, capsys):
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
