"""Each link of the lab, the demo and the worksheet's key opens on what its row says it shows."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from markupsafe import Markup

from dashboard.session.settings import Settings

GUIDES = Path(__file__).parents[3] / "docs/guide"
LINK = r"]\(http://localhost:8501(.*?)\)"


def rows(name):
    lines = (GUIDES / name).read_text("utf-8").splitlines()
    return [(url, line) for line in lines for url in re.findall(LINK, line)]


SCRIPTS = rows("teaching.md") + rows("worksheet-key.md")


def squeezed(text):
    """Without spacing or case, which differ between a page's markup and how it looks."""
    return "".join(text.split()).casefold()


def words(app):
    texts = [element.proto.body for element in app.get("html")]
    texts += [e.value for e in [*app.title, *app.markdown, *app.caption, *app.subheader]]
    texts += [widget.label for widget in [*app.button, *app.text_input]]
    for component in app.get("bidi_component"):
        data = json.loads(component.proto.json or "{}")
        texts += [
            v for v in (data.values() if isinstance(data, dict) else [data]) if type(v) is str
        ]
    return squeezed(Markup(" ".join(texts)).striptags())


@pytest.mark.parametrize(("url", "row"), SCRIPTS, ids=[url[:60] for url, _ in SCRIPTS])
def test_a_link_opens_on_what_its_row_claims(visit, url, row):
    query = parse_qs(urlsplit(url).query)
    assert not Settings.from_query(query)[1]
    app = visit(urlsplit(url).path.strip("/") or "group", **query)
    assert not (app.toast or app.warning)
    claims = re.findall("“(.*?)”", row) + re.findall(r"\*\*(.*?)\*\*", row)
    if "guess:" in url:
        claims.append("Right.")
    shown = words(app)
    assert [claim for claim in claims if squeezed(claim) not in shown] == []


def test_the_key_answers_the_worksheets_steps_in_order():
    def steps(name):
        views = [Settings.from_query(parse_qs(urlsplit(url).query))[0] for url, _ in rows(name)]
        return [(view.lesson, view.part) for view in views]

    assert steps("worksheet.md") == steps("worksheet-key.md")
