import re
from urllib.parse import urlencode

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import DASHBOARD, serving, settle
from tests.support.planted import MARKUP, QUERY, planted


@pytest.fixture(scope="module")
def link(browser, tmp_path_factory):
    file = tmp_path_factory.mktemp("timeline") / "planted.csv"
    planted().to_csv(file, index=False)
    with serving([*DASHBOARD, str(file)]) as server:
        yield f"{server.url}/timeline?{urlencode(QUERY)}"


def part(page, name):
    return page.locator(f'.player [data-part="{name}"]')


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value


@pytest.fixture
def checked(open_page, link):
    """Opens the page, and waits for the resampling behind it."""

    def open_(query="", **options):
        page = open_page(link + query, **options)
        expect(page.get_by_role("button", name="Show me")).to_be_visible()
        settle(page)
        return page

    return open_


def test_the_story_is_told_followed_and_compared(checked):
    page = checked()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_role("button", name="Show me").click()
    expect(part(page, "caption")).to_contain_text("merges into")
    expect(part(page, "otherCanvas")).to_be_visible()
    expect(part(page, "legend").locator("li")).to_have_count(2)
    part(page, "compare").click()
    expect(page).not_to_have_url(re.compile("beside"))

    chart = page.locator(".st-key-timeline_alluvial")
    expect(chart.locator(".name")).to_have_count(3)
    gone = part(page, "caption").inner_text().split("”")[0].removeprefix("“")
    bar = chart.locator(".bar", has_text=gone).first
    settle(page)  # the chart's bars are replaced as the page answers
    bar.scroll_into_view_if_needed()
    place = bar.bounding_box()
    bar.click()
    expect(part(page, "slider")).to_have_value("0")
    expect(page.locator(".st-key-timeline_details")).to_contain_text("8 items")
    settle(page)
    assert bar.bounding_box() == pytest.approx(place, abs=2)
    expect(bar).to_have_class("bar")
    expect(chart.locator(".name.dimmed")).to_have_count(2)

    part(page, "slider").fill("9")
    expect(part(page, "card")).to_contain_text(re.compile("It ended after .*8 in "))
    part(page, "changes").click()
    expect(part(page, "key")).to_contain_text("new link")
    part(page, "group").click()
    expect(part(page, "key")).to_contain_text("Satisfaction")


def test_a_search_marks_the_items_path_and_leads_to_its_community(checked):
    page = checked()
    part(page, "query").fill("titel12")
    part(page, "query").press("Enter")
    expect(part(page, "card").locator("strong")).to_have_text("Title 12")
    expect(part(page, "card")).to_contain_text("than expected")
    expect(page.locator(".st-key-timeline_alluvial .stop")).to_have_count(11)
    part(page, "card").get_by_title("Show this community").click()
    expect(part(page, "card")).to_contain_text("16 items")


def test_the_link_and_the_exports_keep_up_during_play(checked):
    page = checked("&snapshot=0&timeline_tab=export")
    part(page, "play").click()
    expect(page).to_have_url(re.compile("snapshot=2"))
    exported = saved(page, "Web page (HTML)").path().read_text()
    assert int(re.search(r"show\((\d+)\);", exported)[1]) >= 1
    expect(part(page, "play")).to_have_attribute("aria-label", "Pause")


def test_markup_in_a_title_stays_text_in_the_player_and_the_exports(open_page, link, tmp_path):
    page = open_page(link + "&timeline_tab=export")
    part(page, "query").fill("m*a*s*h")
    expect(part(page, "matches")).to_contain_text(MARKUP)
    part(page, "query").press("Enter")
    expect(part(page, "card").locator("strong")).to_have_text(MARKUP)
    x, y = page.locator(".player").evaluate("""({ player: { painter, item } }) =>
        [painter.x[item], painter.y[item]]""")
    part(page, "canvas").hover(position={"x": x, "y": y})
    expect(part(page, "tooltip").locator("strong")).to_have_text(MARKUP)
    assert not page.locator('img[src="x"], .player a').count()

    with Image.open(saved(page, "Picture (PNG)").path()) as picture:
        assert picture.width == 3200
        assert (43, 131, 198) in {c for _, c in picture.convert("RGB").getcolors(2**20)}

    saved(page, "Web page (HTML)").save_as(tmp_path / "network.html")
    part(page, "card").get_by_role("button", name="Details").click()
    expect(page.locator(".st-key-timeline_details h3")).to_contain_text('<img src=x onerror="')
    page.goto((tmp_path / "network.html").as_uri())
    place = page.evaluate("network.canvasToDOM(network.getPosition(0))")
    page.locator("canvas").hover(position=place)
    expect(page.locator(".vis-tooltip")).to_have_text(MARKUP)
    assert not page.locator("img, a").count()
    page.locator("#slider").fill("9")
    expect(page.locator("#legend li")).to_have_count(2)


def test_a_link_restores_the_view_on_a_phone(open_page, link):
    page = open_page(link + "&snapshot=4&item=5", phone=True, dark=True)
    expect(part(page, "slider")).to_have_value("4")
    expect(part(page, "card")).to_contain_text("Title 5")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    part(page, "fullScreen").click()
    expect(page.locator(".player:fullscreen")).to_be_visible()
