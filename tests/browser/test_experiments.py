import re

import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import settle


def test_a_click_opens_one_of_the_groups_that_the_download_lists(open_page, click_point):
    page = open_page("/experiments?size=3&k=5&groups=20")
    with page.expect_download() as download:
        page.get_by_role("button", name="Every run (CSV)").click()
    groups = set(pd.read_csv(download.value.path())["members"])
    bar = page.locator(".st-key-served .barlayer .point").nth(1)
    settle(page)
    assert "95% interval" in click_point(bar)
    expect(page.get_by_role("heading", name="What should this group pick?")).to_be_visible()
    expect(page).to_have_url(re.compile("predictor=popular"))
    assert "; ".join(re.findall(r"members=(\d+)", page.url)) in groups


def test_a_long_run_stops_and_a_short_one_then_arrives_on_a_phone(open_page):
    page = open_page("/experiments?study=table-4&groups=10", phone=True)
    expect(page.get_by_test_id("stProgress")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    page.get_by_text("Your own", exact=True).click()
    expect(page.locator(".finding")).to_contain_text("Judged by hidden ratings", timeout=120_000)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
