import re

from playwright.sync_api import expect


def test_typing_guessing_reset_and_the_link(open_page):
    page = open_page("/learn?lesson=deciding")
    finding, cell = page.locator(".finding"), page.get_by_label("Ann, Grease")
    page.get_by_label("Ann, Up").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("9")
    expect(page.get_by_role("alert")).to_contain_text("needs a number from 1 to 5")
    page.keyboard.press("Backspace")
    page.keyboard.type("4.5", delay=200)
    expect(finding).to_contain_text("Grease (Average")
    expect(page).to_have_url(re.compile(r"Ann\.Grease%3A4\.5"))
    expect(cell).to_be_focused()
    expect(cell).to_have_value("4.5")

    page.get_by_role("button", name="Up", exact=True).click()
    expect(page.locator(".predict")).to_contain_text("The answer: Grease.")
    expect(cell).to_have_value("5")
    page.get_by_role("button", name="Reset").click()
    expect(cell).to_have_value("1")
    expect(page.locator(".predict")).not_to_contain_text("The answer")


def test_a_click_follows_a_cell_and_the_lesson_leads_to_real_data(open_page):
    page = open_page("/learn?lesson=gaps", phone=True, dark=True)
    page.get_by_label("Ann, Coco").click()
    expect(page.locator(".finding")).to_contain_text("Would Ann like Coco?")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.get_by_role("button", name="Back").click()
    page.get_by_role("link", name="generated play counts").click()
    expect(page).to_have_url(re.compile("data=music.*predictor=als"))


def test_presenting_by_keyboard_with_everything_on_one_screen(open_page):
    page = open_page("/learn?lesson=communities&part=3&present=1&edit=guess:It rises")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    for part in ".finding", ".panels", ".predict", ".st-key-lesson_sums .katex-html":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator(".predict").evaluate("p => parseFloat(getComputedStyle(p).fontSize)") > 21
    page.get_by_role("button", name="Rambo").press("Enter")
    page.get_by_role("group", name="Move Rambo to").get_by_role("button", name="B").press("Space")
    expect(page.locator(".finding")).to_contain_text("25 of 28 links")

    page.get_by_role("button", name="Next").click()
    page.get_by_label("Shuffle number").press("ArrowRight")
    expect(page.locator(".finding")).to_contain_text("In shuffled links")
    page.get_by_role("button", name="Exit").click()
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
