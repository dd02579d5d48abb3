import re

from playwright.sync_api import expect

from tests.support.browser import free_port, serving
from tests.support.phones import vote_together

OPTIONS = ["Thai", "<b>M*A*S*H</b>", "Sushi"]


def button(page, label):
    return page.get_by_role("button", name=re.compile(f"{label}$")).filter(visible=True).first


def start(page, how):
    page.locator("textarea").fill("\n".join(OPTIONS))
    button(page, how).click()


def give_name(page, name):
    page.locator(".st-key-guest_name input").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".option")).to_have_count(len(OPTIONS))


def tap(page, marks):
    for option, mark in marks.items():
        page.locator(".option").nth(option).locator(f"button[value='{mark}']").click()


def pressed(page):
    return [
        mark.get_attribute("value") for mark in page.locator(".option [aria-pressed=true]").all()
    ]


def test_people_take_turns_on_one_device_and_never_see_the_last_ballot(open_page):
    page = open_page("/vote", phone=True)
    start(page, "Vote on this device")
    for name, marks in ("Ana", {0: 5, 1: 4, 2: 5}), ("", {0: 1, 1: 4, 2: "veto"}):
        give_name(page, name)
        assert pressed(page) == []
        tap(page, marks)
        if name:
            expect(page.locator(".ballot output")).to_have_text("3 of 3 answered · Saved")
            page.reload()
            expect(page.locator(".option .label")).to_have_text(OPTIONS)
            assert pressed(page) == ["5", "4", "5"]
        button(page, "Done").click()
        expect(page.get_by_text("Who is next?")).to_be_visible()
    button(page, "Reveal the result").click()
    expect(page.locator(".vote-winner li")).to_have_text([OPTIONS[1]])
    expect(page.locator(".vote-result")).to_contain_text("Ruled out by a veto: Sushi")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "workspace" not in page.url


def test_a_phones_votes_survive_a_killed_server_even_those_tapped_while_it_was_down(
    open_page, monkeypatch
):
    port = free_port()
    monkeypatch.setattr("tests.support.browser.free_port", lambda: port)
    with serving() as first:
        host = open_page(f"{first.url}/vote")
        start(host, "Vote on phones")
        link = host.get_by_test_id("stCode").inner_text().strip()
        phone = open_page(f"{first.url}/join{link.partition('/join')[2]}", phone=True)
        give_name(phone, "Ana")
        tap(phone, {0: 2})
        expect(phone.locator(".ballot output")).to_have_text("1 of 3 answered · Saved")
    tap(phone, {2: 5})
    expect(phone.locator(".ballot output")).to_have_text("2 of 3 answered · Saving…")
    with serving():
        expect(phone.locator(".ballot output")).to_have_text(
            "2 of 3 answered · Saved", timeout=90_000
        )
        button(phone, "Done").click()
        host.reload()
        expect(host.locator(".vote-roll p")).to_have_text("1 of 1 has voted")
        button(host, "Reveal the result").click()
        expect(phone.locator(".vote-winner")).to_contain_text("5, against 2 for Thai")


def test_sixty_phones_at_once_lose_nothing_cross_nothing_and_see_only_their_own(server):
    turnout = vote_together(server, phones=60, options=2, pause=(0, 0.1))
    assert len(turnout.tapped) == len(turnout.host_lags) == 60
    assert turnout.counted == turnout.tapped
    for name, seen in turnout.seen_before_the_reveal.items():
        assert set(re.findall(r"Phone \d+", seen)) == {name}
