import re

import psutil
from playwright.sync_api import expect

from tests.support.browser import DASHBOARD, serving, settle

TITLES = [
    "M*A*S*H",
    "<b>x</b>",
    "=1+1",
    "$5 or $10",
    "![](http://127.0.0.1:9/x) :smile: -> :red[a] www.example.com",
]


def rows(page):
    return page.locator(".heat").first.locator("tbody tr")


def test_controls_reach_the_link_survive_a_change_of_page_and_go_back(open_page):
    page = open_page("/?k=3")
    expect(rows(page)).to_have_count(3)
    first = page.locator(".finding").inner_text()
    page.get_by_text("Dissimilar", exact=True).click()
    expect(page).to_have_url(re.compile("preset=dissimilar"))
    expect(page.locator(".finding")).not_to_have_text(first)
    second = page.locator(".finding").inner_text()
    expect(open_page(page.url).locator(".finding")).to_have_text(second)

    page.go_back()
    expect(page.locator(".finding")).to_have_text(first)
    page.get_by_role("link", name="Compare").click()
    expect(page).to_have_url(re.compile(r"/compare\?.*k=3"))
    expect(page.locator(".compare-grid")).to_be_visible()
    expect(page.get_by_role("slider", name="List length")).to_have_value("3")
    page.get_by_role("link", name="Group").click()
    expect(page.locator(".finding")).to_have_text(first)


def test_a_click_on_the_map_changes_the_group(open_page, click_point):
    page = open_page("/?tab=members&size=2")
    point = page.locator(".scatterlayer .trace").first.locator(".point").nth(40)
    assert "User" in click_point(point)
    expect(page.locator(".heat").first.locator("thead .dot")).to_have_count(3)


def test_nothing_spills_over_a_phones_width(open_page):
    page = open_page("/?size=20", phone=True, dark=True)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_served_data_stays_text_and_on_loopback(open_page, tmp_path):
    lines = [f"{user},{item},{1 + (u + i) % 5}" for u, user in enumerate(TITLES)
             for i, item in enumerate(TITLES) if i != u]  # fmt: skip
    (tmp_path / "odd.csv").write_text("\n".join(["user,item,rating", *lines]))
    with serving([*DASHBOARD, "odd.csv"], cwd=tmp_path) as server:
        page = open_page(server.url + "/?rated=1")
        page.get_by_text("Weights", exact=True).click()
        expect(page.get_by_test_id("stSlider")).to_have_count(3 + len(TITLES))
        settle(page)
        labels = page.get_by_test_id("stSidebar").inner_text().replace("\u2060", "")
        ticks = page.locator(".satisfaction dt").all_text_contents()
        for title in TITLES:
            assert title in " ".join(rows(page).all_inner_texts())
            assert title in labels
            assert title in ticks
        sockets = psutil.Process(server.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
