import re

from playwright.sync_api import expect

from tests.support.browser import settle

EXPORT = b"""Date,Name,Year,Letterboxd URI,Rating
2024-03-01,The Matrix,1999,,4.5
2024-03-02,Inception: The Cobol Job,2010,,1
2024-03-03,Parasite,2019,,5
"""


def button(page, label):
    return page.get_by_role("button", name=re.compile(f"{label}$")).filter(visible=True).first


def give_name(page, name):
    page.locator(".st-key-guest_name input").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_text("0 of 10 rated")).to_be_visible()
    expect(button(page, "seen it")).to_be_in_viewport()


def tap(page, row, stars):
    stars = page.get_by_test_id("stFeedback").nth(row).locator("button").nth(stars - 1)
    stars.dispatch_event("click")


def test_an_import_shows_what_each_title_became_and_takes_a_near_one_only_on_a_tap(open_page):
    page = open_page("/", phone=True)
    button(page, "Members").click()
    button(page, "Add a guest").click()
    give_name(page, "<b>Cy*")
    page.get_by_role("tab", name="Import").click()
    file = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": EXPORT}
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    rows = page.locator(".imported tbody tr")
    expect(rows).to_contain_text(
        [re.compile(r"The Matrix \(1999\).*Matrix"), "Left out", "Left out"]
    )
    expect(page.get_by_text("1 of 10 rated")).to_be_visible()
    page.get_by_role("dialog").get_by_text("Inception (2010)", exact=True).click()
    expect(rows.nth(1).locator("td")).to_have_text(
        ["Inception: The Cobol Job (2010)", "Inception (2010)"]
    )
    expect(page.get_by_text("2 of 10 rated")).to_be_visible()
    expect(button(page, "See the list")).to_be_in_viewport()


def test_invited_phones_rate_at_once_and_then_get_the_list_as_a_ballot(open_page, server):
    host = open_page("/")
    button(host, "Members").click()
    button(host, "Invite").click()
    link = host.get_by_test_id("stCode").inner_text().strip()
    phones = [open_page(f"/join{link.partition('/join')[2]}", phone=True) for _ in range(2)]
    for phone in phones:
        give_name(phone, "Sam")
    for row in range(4):
        for stars, phone in enumerate(phones, 4):
            tap(phone, row, stars)
    expect(host.get_by_text("Sam (4 ratings), Sam 2 (4 ratings)")).to_be_visible()
    phones[1].reload()
    expect(phones[1].get_by_text("What do you like, Sam 2?")).to_be_visible()

    button(host, "See the list").click()
    button(host, "Put it to a vote").click()
    for phone in phones:
        last = phone.locator(".option").last
        last.locator("button[value='5']").click()
        favourite = last.locator(".label").inner_text()
        phone.locator(".option").first.locator("button[value='1']").click()
        button(phone, "Done").click()
    expect(host.locator(".vote-roll p")).to_have_text("2 of 2 have voted")
    settle(host)  # the button is drawn anew when the last voter is done
    button(host, "Reveal the result").click()
    expect(host.locator(".changed")).to_contain_text(f"to {favourite}")

    button(host, "End it").click()
    expect(phones[0].get_by_test_id("stAlert")).to_contain_text("This invitation has ended")
