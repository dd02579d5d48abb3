import re
from html import escape, unescape
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

import engine
from engine.evaluation.studies import study


@pytest.fixture
def share(visit, monkeypatch):
    """Opens the Share menu, and gives the page, the report and the CSV."""
    files = {}
    monkeypatch.setattr(
        "streamlit.download_button", lambda label, data, *_, **__: files.update({label: data})
    )

    def share_(hidden=False, test=False, **query):
        app = visit(**query)
        for wanted in {}, {"Hide names": hidden, "Test against bestsellers": test}:
            for toggle in app.toggle:
                toggle.set_value(wanted.get(toggle.label, toggle.value))
            app.session_state["share"] = True
            assert not app.run().exception
        return app, files["Download report"](), files["List as CSV"].decode("utf-8-sig")

    return share_


@pytest.fixture(scope="module")
def purchases():
    rows = [
        (f"Customer{user}", "=1+1" if item == 0 else f"<i>{item}")
        for user in range(40)
        for item in range(24)
        if item % 4 == user % 4 and (user * 7 + item) % 5
    ]
    return engine.load(pd.DataFrame(rows, columns=["customer", "product"]))


def test_a_report_on_purchases_says_who_loses_and_asks_for_nothing(share, mine, purchases):
    key, workspace = mine
    group = ["Customer0", "Customer4", "Customer1"]
    query = {"workspace": key, "data": workspace.keep_upload(purchases), "members": group}
    app, report, csv = share(test=True, k=2, **query)
    result = engine.recommend(engine.fit(purchases), group, k=2)
    assert purchases.kind == "picks"
    assert f"does least for {result.satisfaction.idxmin()}" in report
    outcome = study(purchases, size=[3], k=[2])
    assert outcome.finding in unescape(report)
    assert outcome.remarks["members"] in unescape(report)
    assert all(escape(label) in report for label in purchases.labels[result.positions])
    assert not re.search(f"<i>|<script|src=|url\\(|https?:|{key}", report)
    assert key in app.code[0].value
    assert "Customer4" in csv

    _, report, csv = share(hidden=True, rated=1, k=24, **query)
    assert "Customer" not in report + csv
    assert "Member 3" in report and "Member 3" in csv
    assert ",'=1+1," in csv


def test_a_samples_link_carries_no_key_and_gives_the_same_report(share, mine):
    app, report, _ = share(workspace=mine[0], data="classroom", size=2, strategy="borda", k=2)
    address = unescape(re.search('href="(.*?)"', report)[1])
    assert address == app.code[0].value
    assert mine[0] not in address
    assert share(**parse_qs(urlsplit(address).query))[1] == report


def test_hidden_names_cover_guests_what_ifs_and_rounds(share, mine):
    key, workspace = mine
    guest = workspace.add_guest("films", "Wilhelmina")
    workspace.rate(guest, {"1": 5})
    workspace.add_edit("films", guest, "1", 2)
    workspace.add_round("films", [guest, "426"], "2")
    query = {"workspace": key, "members": [guest, "426"], "k": 2}
    assert "Wilhelmina on Toy Story (1995): from “5” to “2”" in share(**query)[1]
    _, report, csv = share(hidden=True, **query)
    assert "The last pick was Jumanji" in report
    assert not re.search(f"Wilhelmina|User 426|{guest}|{key}", report + csv)


def test_one_user_and_one_item_still_make_a_report(share, mine):
    key, workspace = mine
    data = engine.load(pd.DataFrame({"user": ["a"], "item": ["x"], "rating": [4]}))
    report = share(test=True, workspace=key, data=workspace.keep_upload(data), rated=1)[1]
    assert "with one member" in report
    assert "could not be tested" in report
