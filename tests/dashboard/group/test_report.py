"""What is handed over, and what it must not give away."""

import re
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

import engine
from engine.evaluation import study
from engine.workspace import Workspace

NAMELESS = "Report, no names", "List as CSV, no names"


@pytest.fixture(scope="module")
def purchases():
    rows = [
        (f"Customer{user}", "=1+1" if item == 0 else f"<i>{item}")
        for user in range(40)
        for item in range(24)
        if item % 4 == user % 4 and (user * 7 + item) % 5
    ]
    return engine.load(pd.DataFrame(rows, columns=["customer", "product"]))


def test_a_report_tests_against_bestsellers_and_asks_for_nothing(group_page, upload, purchases):
    _, link = upload(purchases)
    page = group_page(["share"], **link, members=["Customer0", "Customer4", "Customer1"], k=2)
    report = page.report()
    outcome = study(purchases, "bestsellers", size=[3], k=[2])
    assert outcome.finding in report.text("tested")
    assert not re.search(f"<i>|<script|src=|url\\(|https?:|{link['workspace']}", report.html)
    assert "Customer4" in page.csv()


def test_a_link_holds_the_key_only_on_request(group_page, upload, purchases):
    _, link = upload(purchases)
    page = group_page(["share"], **link)
    assert link["workspace"] not in page.app.code[0].value
    next(toggle for toggle in page.app.toggle if "key" in toggle.label).set_value(True)
    assert link["workspace"] in page.run().app.code[0].value


def test_the_nameless_files_have_no_names_and_no_formulas(group_page, upload, purchases, untested):
    group = ["Customer0", "Customer4", "Customer1"]
    page = group_page(["share"], **upload(purchases)[1], members=group, rated=1, k=24)
    report, csv = page.report(NAMELESS[0]), page.csv(NAMELESS[1])
    assert "Customer" not in report.html + csv
    assert report.names == ["Member 1", "Member 2", "Member 3"]
    assert report.cells == page.doc.cells
    assert ",'=1+1," in csv


def test_the_nameless_files_cover_guests_what_ifs_and_rounds(group_page, untested):
    key, workspace = Workspace.create()
    guest = workspace.add_guest("films", "Wilhelmina")
    workspace.rate(guest, {"1": 5})
    workspace.add_edit("films", guest, "1", 2)
    workspace.add_round("films", [guest, "426"], "2", {guest: 0.1, "426": 0.9})
    page = group_page(["share"], workspace=key, members=[guest, "426"], k=2, weights=[1, 3])
    assert "Wilhelmina on Toy Story (1995): from “5” to “2”" in page.report().text()
    report = page.report(NAMELESS[0])
    assert "The last pick was Jumanji" in report.text()
    secrets = f"Wilhelmina|User 426|\\b{page.doc.names[1]}\\b|{guest}|{key}"
    assert not re.search(secrets, report.html + page.csv(NAMELESS[1]))


def test_a_samples_link_carries_no_key_and_gives_the_same_report(group_page, untested):
    key, _ = Workspace.create()
    page = group_page(["share"], workspace=key, data="classroom", size=2, strategy="borda", k=2)
    report = page.report()
    address = report.root.find(".//a").get("href")
    assert address == page.app.code[0].value
    assert key not in address
    assert group_page(["share"], **parse_qs(urlsplit(address).query)).report().html == report.html


def test_one_user_and_one_item_still_make_a_report(group_page, upload):
    data = engine.load(pd.DataFrame({"user": ["a"], "item": ["x"], "rating": [4]}))
    report = group_page(["share"], **upload(data)[1], rated=1).report()
    assert "the only item" in report.text("verdict")
    assert "could not be tested" in report.text("tested")
