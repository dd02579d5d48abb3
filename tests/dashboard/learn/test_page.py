"""The Learn page and its reference."""

import json

import pytest
from markupsafe import Markup

import engine
from dashboard.components.glossary import GLOSSARY
from dashboard.session.settings import Settings
from dashboard.views.learn import own_table, reference
from dashboard.views.learn.examples import SPARSE
from dashboard.views.learn.lessons import LESSONS


def board(app):
    """The words in the lesson's component."""
    (component,) = [
        c for c in app.get("bidi_component") if "lesson_board" in c.proto.component_name
    ]
    return Markup(json.loads(component.proto.json)["html"]).striptags()


def finding(app):
    bodies = [element.proto.body for element in app.get("html")]
    return Markup(next(body for body in bodies if 'class="finding"' in body)).striptags()


def test_the_course_opens_on_deciding_and_links_that_name_no_lesson_still_work(visit):
    assert "Which one should win?" in board(visit("learn"))
    assert "9 of the 105 pairs" in board(visit("learn", part=2))
    assert "compared with nobody" in board(visit("learn", edit="guess:Nobody"))


def test_a_guess_makes_the_change_and_its_answer_goes_with_any_other_edit(visit):
    guessed = board(visit("learn", lesson="deciding", edit="guess:Up"))
    assert "Grease wins under Average" in guessed and "The answer: Grease." in guessed
    for edits in ["guess:Grease", "Ann.Grease:1"], ["Ben.Up:4"]:
        edited = board(visit("learn", lesson="deciding", edit=edits))
        assert "Right." not in edited and "answering undoes your changes" in edited


def test_a_mangled_link_opens_a_lesson(visit):
    app = visit("learn", lesson="<b>", part=9, edit=["", ":", "kept", "a:b:c"], table="a;b")
    assert "Which one should win?" in board(app)
    assert "table was not used" in app.warning[0].value


def test_a_teachers_table_goes_into_the_link_and_has_no_question(visit):
    app = visit("learn", lesson="deciding", table=";Pizza;Sushi\nMia;4,5;1\nTom;3;4")
    assert "Pizza wins under" in board(app) and "Predict first" not in board(app)


@pytest.mark.parametrize(
    "text",
    [
        "\tA\tB\r\nx\t1\t\r\ny\t4,5\t2\r\n\t\t\r\n",
        'name,A,B\nx,1\ny,"4,5",2',
        "; A ;B\n\nx;1;\ny;4.5;2;",
    ],
)
def test_a_table_reads_the_same_however_it_is_typed_or_pasted(text):
    assert own_table.write(own_table.read(text, SPARSE)) == ";A;B\nx;1;\ny;4.5;2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0 and 0"),
        (";A;A\nx;1;2\ny;1;2", "“A” is in the table twice"),
        (";A;B\nx;1;7\ny;1;2", "x and B needs a number from 1 to 5, not “7”"),
        (";A;B\nx;1;2;3\ny;1;2", "x's row has more numbers"),
        (";A;B\n;1;2\ny;1;2", "Each name needs"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(engine.InputError, match=cause):
        own_table.read(text, SPARSE)


def test_tasks_ask_for_a_name_and_then_say_how_things_stand(visit):
    app = visit("learn", lesson="tasks")
    assert "Not yet. Under the Borda count" in board(app.text_input[0].set_value("s1").run())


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
        assert all(f"`{m.key}`: {m.summary}" in document for m in registry.values())


@pytest.mark.parametrize("typed", ["Borda", "LabelRank", "svr", "VETO"])
def test_the_glossary_finds_terms_and_methods(visit, typed):
    app = visit("learn", lesson="glossary").text_input[0].set_value(typed).run()
    assert not finding(app).startswith("0")
    assert typed.casefold() in " ".join(text.value for text in app.markdown).casefold()


def test_a_search_is_plain_text(visit):
    app = visit("learn", lesson="methods").text_input[0].set_value("(((").run()
    assert finding(app).startswith("0 methods")
