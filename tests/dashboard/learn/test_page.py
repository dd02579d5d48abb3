"""The Learn page, its reference, and the links in the teaching guide."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

import engine
from dashboard.components.glossary import GLOSSARY
from dashboard.session.settings import Settings
from dashboard.views.learn import reference
from dashboard.views.learn.lessons import LESSONS

GUIDE = (Path(__file__).parents[3] / "docs/guide/teaching.md").read_text("utf-8")
LINKS = {
    url: [cell.strip() for cell in line.split("|")]
    for line in GUIDE.splitlines()
    for url in re.findall(r"]\(http://localhost:8501(.*?)\)", line)
}


def finding(app):
    bodies = [element.proto.body for element in app.get("html")]
    return re.sub("<.*?>", "", next(body for body in bodies if 'class="finding"' in body))


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def view(url):
    return Settings.from_query(parse_qs(urlsplit(url).query))[0]


def step_of(url):
    lesson = LESSONS.get(view(url).lesson) if url.startswith("/learn") else None
    return lesson and lesson.steps[view(url).part - 1]


@pytest.mark.parametrize("url", LINKS)
def test_every_link_in_the_guide_opens_as_written(visit, url):
    query = parse_qs(urlsplit(url).query)
    app = visit(urlsplit(url).path.strip("/") or "group", **query)
    assert view(url).to_query() == query
    assert app.title
    assert not app.toast and not app.info
    assert "data_tab=upload" in url or finding(app)
    if step := step_of(url):
        assert step.text in [text.value for text in app.markdown]
        assert step.answer() in LINKS[url]


def test_the_guide_reaches_every_step():
    assert set(map(step_of, LINKS)) >= {s for lesson in LESSONS.values() for s in lesson.steps}


def test_the_demos_groups_behave_as_the_guide_says(films, films_match):
    def lists(url):
        now = view(next(link for link in LINKS if url in link))
        group = engine.form_group(films, now.size, now.preset, now.seed)
        keys = "average", "fairest", "least-misery"
        return [engine.recommend(films_match, group, strategy=key, k=now.k) for key in keys]

    average, fairest, _ = lists("strategy=fairest")
    assert (average.unhappy.sum(), fairest.unhappy.sum()) == (1, 0)
    assert average.group_satisfaction - fairest.group_satisfaction < 0.025
    average, _, cautious = lists("trade-off")
    assert cautious.worst_off < average.worst_off
    assert cautious.group_satisfaction < average.group_satisfaction


def test_a_link_holds_edits_and_reset_drops_them(visit):
    app = visit("learn", lesson="deciding", edit="Ann.Grease:5")
    assert "Grease (Average" in finding(app)
    assert "Dune (Average" in finding(press(app, "Reset"))
    assert "edit" not in app.query_params


def test_a_guess_in_a_link_makes_the_change(visit):
    assert "Grease (Average" in finding(visit("learn", lesson="deciding", edit="guess:Up"))
    assert "Dune (Average" in finding(visit("learn", lesson="deciding", edit="guess:Jaws"))


def test_next_and_back_cross_between_lessons(visit):
    app = visit("learn", part=2, edit="kept:0.5")
    assert press(app, "Next").title[0].value == LESSONS["plays"].question
    assert "9 of the 105 pairs" in finding(press(app, "Back"))


def test_a_mangled_link_opens_a_lesson(visit):
    app = visit("learn", lesson="<b>", part=9, edit=["", ":", "kept", "a:b:c"])
    assert app.title[0].value == LESSONS["sparsity"].question


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lessons_terms_and_link_exist(lesson):
    assert set(lesson.terms) <= set(GLOSSARY)
    there = Settings().changed(**lesson.link.changes)
    assert Settings.from_query(there.to_query()) == (there, [])
    assert (reference.DOCUMENT.parents[2] / f"dashboard/app_pages/{lesson.link.page}.py").exists()


def test_the_reference_is_current():
    assert reference.DOCUMENT.read_text("utf-8") == reference.document(), (
        "run: python -m dashboard.views.learn.reference"
    )


def test_the_reference_holds_every_tooltip_and_method():
    document = reference.document()
    assert [term for term in GLOSSARY.values() if term.meaning not in document] == []
    for registry in engine.PREDICTORS, engine.STRATEGIES, engine.DETECTORS:
        assert all(f"`{m.key}`: {m.summary}" in document for m in registry.methods())


def test_the_glossary_and_methods_can_be_searched(visit):
    for page, typed, count in ("glossary", "VETO", "1 term"), ("methods", "(((", "0 methods"):
        app = visit("learn", lesson=page)
        assert finding(app.text_input[0].set_value(typed).run()).startswith(count)
