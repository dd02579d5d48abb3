import re

import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import settle


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value


def test_a_bar_opens_a_tested_group_and_back_returns_to_the_same_brief(
    open_page, browser, tmp_path
):
    page = open_page("/experiments?data=classroom&predictor=stars&size=3&groups=10")
    expect(page.get_by_text("Pooled over 5 tests")).to_be_visible(timeout=120_000)
    settle(page)
    finding = page.locator(".finding").text_content()

    downloaded(page, "One-page document").save_as(tmp_path / "brief.html")
    document = browser.new_page()
    document.goto((tmp_path / "brief.html").as_uri())
    assert document.locator("h1").text_content() == finding
    for paper in "A4", "Letter":
        assert len(re.findall(rb"/Type\s*/Page\b", document.pdf(format=paper))) == 1
    document.close()

    page.get_by_role("button", name="Download the numbers").click()
    runs = pd.read_csv(downloaded(page, "Every run (CSV)").path())
    groups = set(
        runs.query("strategy == 'average'").groupby(["split", "group"])["member"].agg(tuple)
    )
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Bestsellers").click()
    expect(page).to_have_url(re.compile("predictor=popular"))
    assert tuple(re.findall(r"members=(\w+)", page.url)) in groups
    expect(page.locator(".finding").first).not_to_have_text(finding)
    page.go_back()
    expect(page.locator(".finding")).to_have_text(finding)
    assert "predictor=stars" in page.url


def test_a_long_run_stops_after_a_reload_and_a_short_one_then_arrives_on_a_phone(open_page):
    page = open_page("/experiments?data=classroom&study=custom&groups=1000&sweep=kept", phone=True)
    expect(page.get_by_test_id("stProgress")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped before the end.")).to_be_visible()
    page.get_by_text("Reproduce the papers").click()
    page.get_by_text("Thinning the data").click()
    expect(page.locator(".claims")).to_contain_text("On sparse data", timeout=120_000)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
