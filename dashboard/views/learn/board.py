"""The live example on the page: a scene, its question, and the edits that come back."""

from html import escape
from pathlib import Path

import streamlit as st

from dashboard.cache import cached
from dashboard.session.state import settings, update
from dashboard.views.learn.inputs import Inputs
from dashboard.views.learn.lesson import Scene, Step
from dashboard.views.learn.parts import choices

_CSS, _JS = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".css", ".js"))
_mount = st.components.v2.component(
    "lesson_board", html='<div class="board"></div>', css=_CSS, js=_JS
)


def board(step: Step, scene: Scene, inputs: Inputs) -> None:
    """Draw the scene, any edit that it refused, and the step's question."""

    def store() -> None:
        changes = st.session_state["lesson_board"]["edit"] or {}
        # The question is about the example as it starts, so a guess replaces the other edits.
        before = {} if "guess" in changes else Inputs.from_link(settings().edit).edits
        update(edit=Inputs({**before, **changes}).to_link())

    html = f'<div class="panels">{"".join(scene.panels)}</div>'
    refusals = " ".join(list(inputs.refused.values())[:2])
    html += f'<p class="refused" role="alert" {"" if refusals else "hidden"}>{escape(refusals)}</p>'
    edits = Inputs.from_link(settings().edit).edits
    data = {"html": html + _question(step, inputs), "step": step.title, "edits": edits}
    _mount(key="lesson_board", data=data, on_edit_change=store)


def _question(step: Step, inputs: Inputs) -> str:
    question, guess, verdict = step.question, inputs.edits.get("guess", ""), ""
    if guess in question.options:
        answer = cached(Step.answer, step)
        opening = "Right." if guess == answer else f"The answer: {answer}."
        verdict = f"<b>{escape(opening)}</b> {escape(question.because)}"
    return (
        f'<div class="predict"><p><b>Predict first.</b> {escape(question.text)}</p>'
        f'{choices("guess", question.options, guess)}<p role="status">{verdict}</p></div>'
    )
