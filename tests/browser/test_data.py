import numpy as np
from playwright.sync_api import expect

from tests.support.browser import settle


def test_a_semicolon_file_of_purchases_becomes_a_groups_list(open_page, tmp_path):
    rng = np.random.default_rng(0)
    rows = [f"K{n % 30};<b>Käse</b> *{rng.integers(40)}*;0{n % 9 + 1}.03.2024" for n in range(200)]
    file = tmp_path / "shop.csv"
    file.write_text("\n".join(["Kunde;Artikel;Datum", ";Tee;", *rows]), encoding="cp1252")

    page = open_page("/data?data=classroom&data_tab=upload")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Does the day or the month come first?")).to_be_visible()
    page.get_by_role("button", name="Day first").click()
    expect(page.locator(".finding")).to_contain_text("by 30 people")
    page.get_by_role("tab", name="Profile").click()
    expect(page.get_by_text("57 ratings")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Bring your own").click()
    expect(page.get_by_text("1 row dropped")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these rows").click()
    assert "2,Dropped,No user" in download.value.path().read_text("utf-8-sig")

    page.get_by_role("button", name="Use this data").click()
    expect(page.get_by_text("<b>Käse</b> *").first).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("<b>Käse</b> *").first).to_be_visible()
    settle(page)
