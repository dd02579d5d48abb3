"""A lesson on the page, and the ways from one step to the next."""

from collections.abc import Mapping

import htpy as h
import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import GLOSSARY
from dashboard.session.settings import Settings
from dashboard.session.state import bind, link_params, settings, update
from dashboard.views.learn import board, own_table, reference
from dashboard.views.learn.board import Place
from dashboard.views.learn.inputs import from_link, to_link
from dashboard.views.learn.lesson import GUESS, Lesson, Link
from dashboard.views.learn.lessons import LESSONS
from dashboard.views.learn.parts import choices

CONTENTS = {
    **{key: f"{n}\\. {lesson.title}" for n, (key, lesson) in enumerate(LESSONS.items(), 1)},
    "tasks": "Tasks to hand in",
    "glossary": "Glossary",
    "methods": "Methods",
}
_ROUTE = [Place(key, n + 1) for key, lesson in LESSONS.items() for n in range(len(lesson.steps))]


def opened(view: Settings) -> str:
    """The key of the entry that a link opens."""
    if view.lesson in CONTENTS:
        return view.lesson
    # Links once left out the lesson on sparsity, as the first. A step or an edit gives them away.
    unnamed = not view.lesson and (view.part > 1 or view.edit)
    return "sparsity" if unnamed else _ROUTE[0].lesson


def contents() -> str:
    """The table of contents, and the key of the entry that is open."""
    chosen = bind("lesson", shown=opened(settings()), part=1, edit=(), table="")
    return st.sidebar.radio("Lessons", list(CONTENTS), format_func=CONTENTS.__getitem__, **chosen)


def show_lesson(lesson: Lesson) -> None:
    """One step of a lesson, and below it what the whole lesson comes to."""
    here = Place(lesson.key, min(settings().part, len(lesson.steps)))
    step, edits = lesson.steps[here.part - 1], from_link(settings().edit)
    inputs = step.inputs(edits, own_table.in_use(step.example))
    scene = step.draw(inputs)

    def go(to: Place) -> None:
        if to in _ROUTE:
            table = settings().table if to.lesson == lesson.key else ""
            update(lesson=to.lesson, part=to.part, edit=(), table=table)

    content = [
        board.heading(lesson.question, [s.title for s in lesson.steps], here, _ROUTE, bool(edits)),
        h.p(".text")[step.text],
        board.example(scene, inputs),
        question(here, edits) if inputs.own_table is None else None,
    ]
    with st.container(gap=None, key="lesson"):
        board.board(
            here,
            content,
            edits,
            store=lambda new: update(lesson=lesson.key, edit=to_link(new)),
            go=go,
        )
        if scene.formula:
            st.latex(scene.formula)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Takeaway.** {lesson.takeaway}")
        _real_data(lesson.link)
    words = st.expander("Words and formulas used here", key="lesson_words", on_change="rerun")
    if words.open:
        words.markdown(reference.definitions(GLOSSARY[key] for key in lesson.terms))
        words.markdown("\n\n".join(map(reference.in_brief, lesson.methods)))
    if step.example:
        own = st.expander("Use your own people and items", key="lesson_table", on_change="rerun")
        if own.open:
            with own:
                own_table.editor(step.example, inputs.table(step.example))


def question(here: Place, edits: Mapping[str, str]) -> h.Element:
    """The step's question. Its answer shows only while the example is just as the guess left it."""
    asked = LESSONS[here.lesson].steps[here.part - 1].question
    guess, verdict = edits.get(GUESS, ""), h.fragment[None]
    if edits.keys() - {GUESS}:
        guess = ""
        verdict = h.fragment[
            "This asks about the example as it started, so answering undoes your changes."
        ]
    elif guess in asked.options:
        answer = cached(_answer, here)
        opening = "Right." if guess == answer else f"The answer: {answer}."
        verdict = h.fragment[h.b[opening], " ", asked.because]
    return h.div(".predict")[
        h.p[h.b["Predict first."], " ", asked.text],
        choices(GUESS, asked.options, guess),
        h.p(role="status")[verdict],
    ]


def _answer(here: Place) -> str:
    return LESSONS[here.lesson].steps[here.part - 1].answer()


def _real_data(link: Link) -> None:
    """Opens a view that owes nothing to earlier visits, and keeps the learner's place and work."""
    names = "present", "lesson", "part", "table", "student", "answers"
    kept = {name: getattr(settings(), name) for name in names}
    view = Settings(data="films", **kept).changed(**link.changes)
    st.page_link(
        f"app_pages/{link.page}.py",
        label=link.label,
        icon=":material/arrow_outward:",
        query_params=link_params(**vars(view)),
    )
