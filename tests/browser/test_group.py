import re

import psutil
from playwright.sync_api import expect

from tests.support.browser import DASHBOARD, serving, settle

CONTROLS = """() => [...document.querySelectorAll(
    "button, input, textarea, select, summary, [role=slider], [role=tab]"
)].filter(control => control.checkVisibility()
    && control.closest("[data-testid=stMain], [data-testid=stSidebarUserContent]")
    && !control.closest(".listing")
).map(control => control.closest("[data-testid=stElementContainer]") ?? control)
  .filter((control, place, all) => all.indexOf(control) === place).length"""
"""How many there are on the page, in sight or below it. The rows of the list are not counted."""

TITLES = [
    "M*A*S*H",
    "<b>x</b>",
    "=1+1",
    "$5 or $10",
    "![](http://127.0.0.1:9/x) :smile: -> :red[a] www.example.com",
]


def rows(page):
    return page.locator(".listing tbody tr[data-click]")


def test_the_first_screen_has_the_answer_and_few_controls_and_a_row_gives_its_reasons(open_page):
    page = open_page("/")
    assert page.evaluate(CONTROLS) <= 15
    for part in ".tagline", ".pick .title", ".finding", ".bars", ".st-key-next_step":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    third = rows(page).nth(2).locator("bdi").inner_text()
    rows(page).nth(2).locator("td").first.click()
    expect(page.locator(".pick .title")).to_have_text(third)
    expect(page.locator(".reasons")).to_contain_text(f"{third} is number 3")
    for _ in "close", "open":
        shown = page.locator(".reasons").count()
        rows(page).nth(2).locator("button").press("Enter")
        expect(page.locator(".reasons")).to_have_count(1 - shown)
        expect(rows(page).nth(2).locator("button")).to_be_focused()
    page.get_by_role("button", name="Veto").click()
    expect(page.get_by_role("button", name=f"Undo the veto of {third[:20]}")).to_be_visible()
    expect(page.locator(".listing")).not_to_contain_text(third)

    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog").locator("code")).to_be_in_viewport()
    with page.expect_download() as download:
        page.get_by_role("button", name="List as CSV, no names").click()
    assert "Member 1" in download.value.path().read_text("utf-8")


def test_controls_reach_the_link_survive_a_change_of_page_and_go_back(open_page):
    page = open_page("/?k=3")
    first = page.locator(".listing").inner_text()
    page.get_by_role("button", name="Another group").click()
    expect(page).to_have_url(re.compile("seed=1"))
    expect(page.locator(".listing")).not_to_have_text(first, use_inner_text=True)
    page.go_back()
    expect(page.locator(".listing")).to_have_text(first, use_inner_text=True)
    page.get_by_role("link", name="Compare", exact=False).first.click()
    expect(page).to_have_url(re.compile(r"/compare\?.*k=3"))
    expect(page.get_by_role("slider", name="List length")).to_have_value("3")


def test_members_are_found_by_their_id_and_by_their_marker(open_page, click_point):
    page = open_page("/?tab=members&members=73&members=212")
    page.get_by_role("button", name="Members").first.click()
    page.get_by_role("combobox", name="Members").press_sequentially("User 15")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"members=212&members=15(&|$)"))
    page.locator(".tagline").click(position={"x": 5, "y": 5})
    settle(page)

    marker = page.locator(".scatterlayer .trace").last.locator(".point").nth(1)
    assert "User 212 " in click_point(marker)
    expect(page).to_have_url(re.compile(r"members=73&members=15(&|$)"))


def test_on_a_phone_nothing_spills_over_and_the_sidebar_makes_way(open_page):
    page = open_page("/?size=20", phone=True, dark=True)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Compare").click()
    expect(page).to_have_url(re.compile("/compare"))
    expect(page.get_by_test_id("stSidebarUserContent")).not_to_be_in_viewport()


def test_served_data_stays_text_and_on_loopback(open_page, tmp_path):
    lines = [f"{user},{item},{1 + (u + i) % 5}" for u, user in enumerate(TITLES)
             for i, item in enumerate(TITLES) if i != u]  # fmt: skip
    (tmp_path / "odd.csv").write_text("\n".join(["user,item,rating", *lines]))
    with serving([*DASHBOARD, "odd.csv"], cwd=tmp_path) as server:
        page = open_page(server.url)
        page.get_by_text("Scoring and weights").click()
        expect(page.get_by_role("slider")).to_have_count(2 + len(TITLES))
        labels = page.get_by_test_id("stSidebar").inner_text().replace("\u2060", "")
        for title in TITLES:
            assert title in " ".join(rows(page).all_inner_texts())
            assert title in labels
            assert title[:39] in page.locator(".bars").inner_text()
        sockets = psutil.Process(server.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
