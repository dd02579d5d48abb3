import re

from playwright.sync_api import expect

from tests.support.browser import settle


def test_ticking_strategies_adopting_one_and_finding_a_disagreement(open_page):
    page = open_page("/compare?k=5")
    lists = page.locator(".lists ol")
    page.get_by_role("button", name="Strategies").click()
    for count, label in enumerate(["Borda count", "Consensus"], lists.count() + 1):
        page.get_by_test_id("stPopoverBody").get_by_text(label, exact=True).click()  # still open
        expect(lists).to_have_count(count)
        settle(page)
    page.keyboard.press("Escape")
    settle(page)

    first = lists.last.locator("li").first.inner_text()
    page.get_by_role("button", name="Use Consensus").click()
    expect(page.locator("tr[aria-current]")).to_contain_text("Consensus")
    expect(page).to_have_url(re.compile("strategy=consensus"))
    expect(lists.first.locator("li").first).to_have_text(first)
    settle(page)

    page.get_by_role("button", name="Find a disagreement").click()
    page.get_by_role("button", name="Find a group where").click()
    expect(page.locator(".aside")).to_contain_text("Consensus and Average share")
    expect(page).to_have_url(re.compile("members="))


def test_a_click_on_the_frontier_shows_that_list(open_page, click_point):
    page = open_page("/compare?compare_tab=trade-off&size=4&seed=2&k=6")
    trade = page.locator("div.frontier-list")
    expect(trade).to_contain_text("Compared with list 1")
    highest_mean = page.locator(".scatterlayer .trace").nth(1).locator(".point").first
    for _ in range(2):  # the second time, the point was the last one clicked
        click_point(highest_mean)
        expect(trade).to_contain_text("No list has a higher group average")
        settle(page)
        page.get_by_role("slider", name="From the highest average").press("ArrowRight")
        expect(trade).to_contain_text("Compared with list 1")
        settle(page)


def test_on_a_phone_five_members_fit_and_the_link_leads_to_the_same_list(open_page):
    page = open_page("/compare?strategy=fairest&seed=1", phone=True, dark=True)
    for part in page.get_by_test_id("stMain"), page.locator(".compare-grid .heat-scroll"):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")
    first = page.locator(".lists li").first.inner_text()
    page.get_by_role("link", name="See why Fairest").click()
    expect(page.locator(".pick .title")).to_have_text(first)
