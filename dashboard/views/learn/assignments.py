"""The tasks that a student hands in."""

import re
from collections.abc import Mapping

import htpy as h
import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import finding
from dashboard.session.state import bind, settings, update
from dashboard.views.learn import board, parts
from dashboard.views.learn.board import Place
from dashboard.views.learn.inputs import Example, Inputs, cell_name, from_link, to_link
from dashboard.views.learn.lesson import Scene
from engine.tasks import LONGEST_NAME, Task, answer_file, set_tasks

_KEY = "tasks"


def show_tasks() -> None:
    """Ask who the student is, then show one of their tasks and offer the file to hand in."""
    student = " ".join(settings().student[:LONGEST_NAME].split())
    if not student:
        st.title("Can you make it happen?")
        finding(
            "Each task gives you a table and a goal to reach by changing one rating. The tables "
            "are drawn from your name, so no two students get the same ones."
        )
        _name_box()
        return

    tasks = cached(set_tasks, student)
    route = [Place(_KEY, number + 1) for number in range(len(tasks))]
    here = Place(_KEY, min(settings().part, len(tasks)))
    saved = from_link(settings().answers)
    inputs = {task.key: Inputs(_edits(saved, task)) for task in tasks}
    tables = {task.key: inputs[task.key].table(Example(task.start)) for task in tasks}
    verdicts = {task.key: task.check(tables[task.key]) for task in tasks}
    task = tasks[here.part - 1]
    own, verdict = inputs[task.key], verdicts[task.key]

    def store(edits: dict[str, str]) -> None:
        others = {name: value for name, value in saved.items() if not _belongs(name, task)}
        update(answers=to_link(others | {f"{task.key}/{name}": v for name, v in edits.items()}))

    progress = [
        h.li(class_={"met": verdicts[each.key].met})[
            each.title, ": done" if verdicts[each.key].met else ": to do"
        ]
        for each in tasks
    ]
    marked = [cell_name(*pair) for pair in task.outlined]
    scene = Scene(
        [parts.bold("Done." if verdict.met else "Not yet."), " ", verdict.reason],
        [
            parts.panel(
                "Ratings (click to edit)",
                parts.editable(tables[task.key], own, marked=marked),
                width=2,
            ),
            parts.panel("Your tasks", h.ol(".progress")[progress]),
        ],
    )
    content = [
        board.heading(f"Task {here.part}", [t.title for t in tasks], here, route, bool(own.edits)),
        h.p(".goal")[task.goal],
        board.example(scene, own),
    ]
    board.board(here, content, own.edits, store=store, go=lambda to: update(part=to.part))
    done = sum(verdict.met for verdict in verdicts.values())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _name_box()
        st.download_button(
            f"Download my answers ({done} of {len(tasks)} done)",
            answer_file(student, tables),
            "tastemates-" + re.sub(r"\W+", "-", student).strip("-") + ".json",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
    st.caption("Hand in that file. The page's address holds your work, so a bookmark saves it.")


def _name_box() -> None:
    st.text_input(
        "Your name or student number",
        max_chars=LONGEST_NAME,
        help="Another name gets other tables, and starts afresh.",
        width=320,
        **bind("student", answers=()),
    )


def _belongs(name: str, task: Task) -> bool:
    return name.startswith(f"{task.key}/")


def _edits(saved: Mapping[str, str], task: Task) -> dict[str, str]:
    return {name.partition("/")[2]: v for name, v in saved.items() if _belongs(name, task)}
