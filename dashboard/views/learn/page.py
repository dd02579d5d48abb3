"""A lesson on the page, and the ways from one step to the next."""

from functools import partial

import streamlit as st

from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import finding
from dashboard.session.settings import Settings
from dashboard.session.state import bind, control, link_params, settings, update
from dashboard.views.learn import latex, reference
from dashboard.views.learn.board import board
from dashboard.views.learn.lesson import Lesson, Link
from dashboard.views.learn.lessons import LESSONS

CONTENTS = {
    **{key: f"{n}\\. {lesson.title}" for n, (key, lesson) in enumerate(LESSONS.items(), 1)},
    "glossary": "Glossary",
    "methods": "Methods",
}
_ROUTE = [(key, n + 1) for key, lesson in LESSONS.items() for n in range(len(lesson.steps))]


def contents() -> str:
    """The table of contents, and the key of the entry that is open."""
    chosen = bind("lesson", among=CONTENTS, part=1, edit=())
    return st.sidebar.radio("Lessons", list(CONTENTS), format_func=CONTENTS.__getitem__, **chosen)


def show_lesson(lesson: Lesson) -> None:
    """One step of a lesson, and below it what the whole lesson comes to."""
    part = min(settings().part, len(lesson.steps))
    step = lesson.steps[part - 1]
    inputs = step.inputs(settings().edit)
    with st.container(gap="xsmall", key="lesson"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.title(lesson.question, width="stretch")
            _steps(lesson, part)
        st.container(key="lesson_text").markdown(step.text)
        scene = step.draw(inputs)
        finding(scene.finding.replace("*", ""), *scene.finding.split("*")[1::2])
        board(step, scene, inputs)
        with st.container(
            horizontal=True,
            horizontal_alignment="center",
            vertical_alignment="center",
            key="lesson_sums",
        ):
            for formula in filter(None, scene.formula.split(latex.APART)):
                st.latex(formula, width="content")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Takeaway.** {lesson.takeaway}")
        _real_data(lesson.link)
    with st.expander("Words and formulas used here"):
        st.markdown(reference.definitions(GLOSSARY[key] for key in lesson.terms))
        st.markdown("\n\n".join(map(reference.in_brief, lesson.methods)))


def _real_data(link: Link) -> None:
    """Opens a view that owes nothing to earlier visits, and keeps the learner's place."""
    kept = {name: getattr(settings(), name) for name in ("present", "workspace", "lesson", "part")}
    view = Settings(data="films", **kept).changed(**link.changes)
    st.page_link(
        f"app_pages/{link.page}.py",
        label=link.label,
        icon=":material/arrow_outward:",
        query_params=link_params(**vars(view)),
    )


def _steps(lesson: Lesson, part: int) -> None:
    place = _ROUTE.index((lesson.key, part))

    def go(to: int) -> None:
        update(lesson=_ROUTE[to][0], part=_ROUTE[to][1], edit=())

    with st.container(horizontal=True, gap="xsmall", width="content", key="lesson_steps"):
        st.segmented_control(
            "Step",
            range(1, len(lesson.steps) + 1),
            format_func=lambda number: lesson.steps[number - 1].title,
            required=True,
            label_visibility="collapsed",
            **control(f"part_{lesson.key}", part, lambda new: go(place + new - part)),
        )
        st.button("Reset", on_click=partial(go, place), disabled=not settings().edit)
        st.button("Back", on_click=partial(go, place - 1), disabled=not place)
        last = place == len(_ROUTE) - 1
        st.button("Next", on_click=partial(go, place + 1), disabled=last, type="primary")
