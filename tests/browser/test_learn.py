import json
import re

from playwright.sync_api import expect

from engine.tasks import mark


def test_typing_guessing_reset_and_next(open_page):
    page = open_page("/learn")
    finding, cell = page.locator(".finding"), page.get_by_label("Ann, Grease")
    predict = page.locator(".predict")
    page.get_by_label("Ann, Up").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("9")
    expect(page.get_by_role("alert")).to_contain_text("needs a number from 1 to 5")
    page.keyboard.press("Backspace")
    page.keyboard.type("4,5", delay=200)
    expect(finding).to_contain_text("Grease wins under Average")
    expect(page).to_have_url(re.compile(r"lesson=deciding.*Ann\.Grease%3A4%2C5"))
    expect(cell).to_be_focused()
    expect(predict).to_contain_text("answering undoes your changes")

    page.get_by_role("button", name="Up", exact=True).click()
    expect(predict).to_contain_text("The answer: Grease.")
    expect(cell).to_have_value("5")
    cell.fill("2")
    expect(predict).not_to_contain_text("The answer")
    page.get_by_role("button", name="Reset").click()
    expect(cell).to_have_value("1")

    # The next step has a cell of this name too, into which the edit could leak.
    page.get_by_label("Cho, Up").fill("5")
    page.get_by_role("button", name="Next").click()
    expect(finding).to_contain_text("Cho is honest")
    page.wait_for_timeout(600)
    expect(page).not_to_have_url(re.compile("edit"))
    expect(page.get_by_label("Cho, Up")).to_have_value("4")


def test_a_phone_has_next_at_hand_and_a_task_is_handed_in(open_page):
    page = open_page("/learn?lesson=gaps", phone=True, dark=True)
    cell = page.get_by_label("Ann, Coco")
    cell.click()
    expect(page.locator(".finding")).to_contain_text("Would Ann like Coco?")
    assert min(cell.bounding_box()[side] for side in ("width", "height")) >= 32
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.locator(".predict").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport()

    page = open_page("/learn?lesson=tasks&student=s1", phone=True)
    page.get_by_label("Dev, Coco").fill("2,5")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name="Task 2")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    content = download.value.path().read_bytes()
    assert mark(content)[0] == "s1" and json.loads(content)["tables"]["borda"][3][3] == 2.5


def test_presenting_by_keyboard_with_everything_on_one_screen(open_page):
    page = open_page("/learn?lesson=communities&part=3&present=1&edit=guess:It rises")
    for part in ".finding", ".panels", ".predict", ".st-key-lesson .katex-html":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Rambo").press("Enter")
    page.get_by_role("group", name="Move Rambo to").get_by_role("button", name="B").press("Space")
    expect(page.locator(".finding")).to_contain_text("25 of 28 links")

    page.get_by_role("button", name="Next").click()
    page.get_by_label("Shuffle number").press("ArrowRight")
    expect(page.locator(".finding")).to_contain_text("In shuffled links")
    page.get_by_role("link", name="communities of real films").click()
    expect(page).to_have_url(re.compile("/timeline.*present=1"))
