import re

from playwright.sync_api import expect

from tests.support.browser import serving

NAMES = ["Ana", "Ben", "<b>Cy*"]


def button(page, label):
    return page.get_by_role("button", name=re.compile(f"{label}$")).filter(visible=True)


def give_name(page, name):
    page.locator(".st-key-guest_name input").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_text("0 of 10 rated")).to_be_visible()


def tap(page, row, stars):
    page.get_by_test_id("stFeedback").nth(row).locator("button").nth(stars - 1).dispatch_event(
        "click"
    )


def members(page):
    return page.locator(".heat").first.locator("thead th:has(.dot)")


def test_film_night_on_a_phone_survives_a_refresh_and_a_killed_server(open_page, server):
    with serving() as first:
        page = open_page(first.url, phone=True)
        for number, name in enumerate(NAMES):
            button(page, "Next guest" if number else "Add a guest").click()
            give_name(page, name)
            for row in range(3):
                tap(page, row + 3 * number, 5 - row)
            expect(page.get_by_text("3 of 10 rated")).to_be_visible()
        expect(button(page, "See the list")).to_be_in_viewport()
        button(page, "See the list").click()
        expect(members(page)).to_have_text(NAMES, use_inner_text=True)
        top, history = page.locator(".finding b").first, page.locator(".st-key-history")
        vetoed = top.inner_text()
        button(page, "Veto").click()
        expect(history).to_contain_text("Vetoed")
        picked = top.inner_text()
        button(page, "We picked this").click()
        expect(history).to_contain_text(re.compile("Round 2.*leans their way"))
        finding, story = page.locator(".finding").inner_text(), history.inner_text()
        assert len({vetoed, picked, top.inner_text()}) == 3
        assert picked in story.replace("\u2060", "")

        page.reload()
        expect(page.locator(".finding")).to_have_text(finding)
        expect(history).to_have_text(story, use_inner_text=True)
        page.goto(first.url)
        way_back = page.get_by_role("link", name="Carry on").get_attribute("href")

    page.goto(f"{server}/{way_back}")
    expect(page.locator(".finding")).to_have_text(finding)
    button(page, "We picked this").click()
    expect(history).to_contain_text("Round 3")


def test_two_invited_phones_tapping_at_once_lose_nothing(open_page):
    host = open_page("/")
    button(host, "Invite").click()
    address = host.get_by_test_id("stCode").inner_text().strip()
    phones = [open_page(address, phone=True) for _ in range(2)]
    for phone in phones:
        give_name(phone, "Sam")
    for row in range(6):
        for stars, phone in enumerate(phones, 4):
            tap(phone, row, stars)
    expect(host.get_by_text("Sam (6 ratings), Sam 2 (6 ratings)")).to_be_visible()
    assert all("workspace" not in phone.url for phone in phones)

    button(host, "End invitation").click()
    expect(members(host)).to_have_count(2)
    expect(host.get_by_role("dialog")).to_have_count(0)
    tap(phones[0], 7, 1)
    expect(phones[0].get_by_test_id("stAlert")).to_contain_text("This invitation has ended")
    button(host, "Saved").click()
    expect(host.get_by_text("6 ratings")).to_have_count(2)
