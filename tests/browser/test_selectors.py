"""Streamlit may rename any part of its page. This fails when a name that we lean on has gone."""

import re
from pathlib import Path

import dashboard
from tests.support.browser import settle

SOURCE = Path(dashboard.__file__).parent
OVERRIDES = SOURCE / "components/streamlit_overrides.css"
PRIVATE = re.compile(r"""\[data-(?:testid|baseweb|test-[\w-]+)[^\]]*\]|(?<![\w)\]])\.st[A-Z]\w+""")


def selectors():
    """Each selector in the overrides, without what only says when it applies."""
    css = re.sub(r"/\*.*?\*/", "", OVERRIDES.read_text("utf-8"), flags=re.DOTALL)
    lists = re.findall(r"([^{};]+)\{", css)
    each = [part.strip() for found in lists for part in re.split(r",(?![^(]*\))", found)]
    return {re.sub(r"^& |::after$", "", part) for part in each if PRIVATE.search(part)}


def test_no_other_file_names_a_private_part_of_streamlit():
    kinds = ".py", ".css", ".js", ".html"
    files = [path for path in SOURCE.rglob("*") if path.suffix in kinds and path != OVERRIDES]
    assert [path.name for path in files if PRIVATE.search(path.read_text("utf-8"))] == []


def test_every_private_selector_still_matches(open_page):
    unmatched = selectors()
    assert unmatched

    def strike_off_what_matches():
        settle(page)
        unmatched.difference_update([each for each in unmatched if page.locator(each).count()])

    page = open_page("/?data=classroom&size=2&genres=none", phone=True)
    strike_off_what_matches()
    page.get_by_role("button", name="Members").click()
    page.get_by_role("button", name="Add a guest").click()
    page.get_by_role("textbox", name="Name").fill("Noor")
    page.keyboard.press("Enter")
    page.get_by_text("What does Noor like?").wait_for()
    strike_off_what_matches()
    assert not unmatched
