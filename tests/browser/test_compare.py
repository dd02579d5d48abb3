import re

from playwright.sync_api import expect

from tests.support.browser import settle


def test_adding_a_strategy_finding_a_disagreement_and_choosing_from_the_frontier(
    open_page, click_point
):
    page = open_page("/compare?k=5")
    lists = page.locator(".lists ol")
    expect(lists).to_have_count(5)
    shared = page.locator(".lists li.shared").first
    same = page.locator(".lists li", has_text=shared.locator("span").inner_text()).last
    shared.hover()
    expect(same).to_have_css("background-color", "rgba(230, 159, 0, 0.45)")

    page.get_by_role("button", name="Strategies: 5").click()
    page.get_by_text("Borda count", exact=True).click()
    expect(lists).to_have_count(6)
    page.keyboard.press("Escape")
    settle(page)

    page.get_by_role("button", name="Find a disagreement").click()
    page.get_by_role("button", name="Find a group where").click()
    expect(page.locator(".aside")).to_contain_text("Average and Fairest share")
    expect(page).to_have_url(re.compile("members="))
    settle(page)

    page.get_by_role("tab", name="Price of fairness").click()
    expect(page.locator(".frontier-list")).to_contain_text("Next to list 1")
    settle(page)
    highest_mean = page.locator(".scatterlayer .trace").nth(1).locator(".point").first
    for _ in range(2):  # the second time, the point was the last one clicked
        click_point(highest_mean)
        expect(page.locator(".frontier-list")).to_contain_text("No list has a higher mean")
        settle(page)
        page.get_by_role("slider", name="From the highest mean").press("ArrowRight")
        expect(page.locator(".frontier-list")).to_contain_text("Next to list 1")
        settle(page)
    expect(page.locator(".frontier-list li")).to_have_count(5)


def test_on_a_phone_five_members_fit_and_the_link_leads_to_the_reasons(open_page):
    page = open_page("/compare?compared=fairest&compared=least-misery", phone=True, dark=True)
    for part in page.get_by_test_id("stMain"), page.locator(".compare-grid .heat-scroll"):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
    first = page.locator(".lists li span").first.inner_text()
    page.get_by_role("link", name="See why Fairest").click()
    expect(page.locator(".finding")).to_contain_text(f"The top pick is {first}")
