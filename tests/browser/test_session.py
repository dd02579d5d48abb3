"""What a browser keeps, and what a slow link must not undo."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from engine.workspace import Workspace
from tests.support.browser import LAPTOP, settle


def with_a_guest(name):
    key, workspace = Workspace.create()
    guest = workspace.add_guest("films", name)
    workspace.rate(guest, {"1": 5, "296": 2})
    return key, workspace, guest


def shows(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)


def remembers(page, key):
    page.wait_for_function("key => JSON.stringify(localStorage).includes(key)", arg=key)


def test_the_key_leaves_the_address_and_the_browser_keeps_it(open_page, server):
    key, _, guest = with_a_guest("Wilhelmina")
    page = open_page(f"/?workspace={key}&members={guest}&members=15")
    shows(page, "Wilhelmina")
    remembers(page, key)
    address = page.url
    assert key not in address + page.content()
    assert not [cookie for cookie in page.context.cookies() if key in cookie["value"]]

    other_key, other, other_guest = with_a_guest("Bartholomew")
    page.goto(f"{server}/?workspace={other_key}&members={other_guest}")
    shows(page, "Bartholomew")
    remembers(page, other_key)
    other_address = page.url
    page.goto(address)  # a bookmark finds the workspace that it needs
    shows(page, "Wilhelmina")
    page.goto(other_address)
    shows(page, "Bartholomew")

    other.delete()
    page.evaluate("sessionStorage.clear()")  # as when the browser is closed
    page.goto(server)
    shows(page, "Wilhelmina")
    assert page.url == address

    stranger = open_page(address)
    shows(stranger, "cannot be found")
    assert "Wilhelmina" not in stranger.content()


def test_a_click_while_the_sliders_load_resets_nothing(browser, server):
    """The link is so slow that the sliders' own script has not come by the time of the click."""
    query, held = "members=73&members=212&members=15", []
    with browser.new_page(viewport=LAPTOP) as page:
        page.route("**/static/js/Slider.*", lambda request: held.append(request))
        page.goto(f"{server}/?{query}")
        expect(page.locator(".st-key-set_k")).to_be_attached()
        page.get_by_text("Filters").click()
        expect(page.locator(".st-key-set_genres")).to_be_attached()
        assert held
        for request in held:
            request.continue_()
        settle(page)
        expect(page.locator(".st-key-set_k input")).to_have_value("10")
        page.get_by_text("Look closer").click()
        page.get_by_role("tab", name="Who they are").click()
        settle(page)
        assert parse_qs(urlsplit(page.url).query) == parse_qs(f"{query}&tab=members")
