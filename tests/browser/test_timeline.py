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


def test_stepping_makes_no_round_trip_and_the_page_catches_up_later(open_page, link):
    page = open_page(link)
    page.evaluate("""() => {
        const { send } = WebSocket.prototype;
        window.sent = 0;
        WebSocket.prototype.send = function (message) { window.sent++; send.call(this, message); };
    }""")
    before = part(page, "canvas").evaluate("canvas => canvas.toDataURL()")
    expect(part(page, "legend").locator("li")).to_have_count(3)
    part(page, "next").click()
    expect(part(page, "slider")).to_have_value("1")
    part(page, "slider").fill("9")
    part(page, "play").click()
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("snapshot=9"))
    expect(part(page, "legend").locator("li")).to_have_count(2)
    assert part(page, "canvas").evaluate("canvas => canvas.toDataURL()") != before
    assert page.evaluate("window.sent") == 0

    page.mouse.move(700, 5)
    expect(page.get_by_text(f"This step · {part(page, 'period').inner_text()}")).to_be_attached()
    assert page.evaluate("window.sent") > 0
    part(page, "changes").click()
    expect(part(page, "key")).to_contain_text("new link")
    part(page, "group").click()
    expect(part(page, "key")).to_contain_text("Satisfaction")
    part(page, "legend").get_by_role("button").first.click()
    expect(page.locator(".st-key-timeline_details")).to_contain_text("16 items")
    expect(part(page, "slider")).to_have_value("9")

    bar = page.locator(".st-key-alluvial .bars .point").nth(4)
    settle(page)
    bar.scroll_into_view_if_needed()
    bar.hover(force=True)
    bar.click(force=True, delay=100)
    expect(part(page, "slider")).to_have_value("1")
    expect(page.locator(".st-key-timeline_details")).to_contain_text("8 items")


def test_markup_in_a_title_stays_text_in_the_player_and_the_exports(open_page, link, tmp_path):
    page = open_page(link + "&timeline_tab=export")
    part(page, "query").fill("m*a*s*h")
    expect(part(page, "matches")).to_contain_text(MARKUP)
    part(page, "query").press("Enter")
    expect(part(page, "card").locator("strong")).to_have_text(MARKUP)
    expect(page.locator(".st-key-timeline_details h3")).to_contain_text('<img src=x onerror="')
    x, y = page.locator(".player").evaluate("""({ player: { painter, item } }) =>
        [painter.x[item], painter.y[item]]""")
    part(page, "canvas").hover(position={"x": x, "y": y})
    expect(part(page, "tooltip").locator("strong")).to_have_text(MARKUP)
    assert not page.locator('img[src="x"], .player a').count()

    with Image.open(saved(page, "Picture (PNG)").path()) as picture:
        assert picture.width == 3200
        assert (43, 131, 198) in {c for _, c in picture.convert("RGB").getcolors(2**20)}

    saved(page, "Web page (HTML)").save_as(tmp_path / "network.html")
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


def test_a_slider_keeps_its_value_when_its_range_grows(open_page, link):
    page = open_page(link + "&timeline_tab=export")
    minimum = page.get_by_role("slider", name="Minimum")
    top = minimum.get_attribute("max")
    minimum.press("End")
    expect(minimum).not_to_have_attribute("max", top)
    expect(minimum).to_have_value(top)
