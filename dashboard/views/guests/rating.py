"""The form on which a guest rates: in the host's dialog, and on an invited phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import htpy as h
import streamlit as st

from dashboard.components.text import shortened
from dashboard.jobs import queued
from dashboard.markup import markdown_safe, show
from dashboard.session.state import control
from dashboard.session.store import action
from dashboard.views.guests.importing import import_form
from engine.data import Dataset
from engine.guests import STARS, Titles, convert, known_ratings
from engine.guests.elicitation import Questionnaire
from engine.workspace import Workspace
from engine.workspace.records import Answers

ENOUGH = 10
"""The number of answers at which the questions were measured."""
_AHEAD = 3
"""Questions on show below the last answer. Each is chosen without the answers to the other two,
and one alone would leave a quick guest waiting for the server after every tap."""
_MORE = 7
_LATEST_RATINGS = 30
_UNKNOWN = {"song": "Haven't heard it", "film": "Haven't seen it"}


@dataclass(frozen=True)
class RatingForm:
    """Every tap is saved at once, so there is nothing to submit and nothing to lose.

    `workspace` is asked for at each tap, so that it can refuse once an invitation has ended.
    """

    workspace: Callable[[], Workspace]
    data: Dataset
    guest: str

    def draw(self) -> None:
        """The progress so far, and three ways to add to it."""
        answers = self.workspace().answers(self.guest)
        rated = known_ratings(self.data, answers)
        goal = min(ENOUGH, len(self.data.items))
        progress = f"{len(rated)} of {goal} rated. Skip any that you don't know."
        if len(rated) >= goal:
            progress = f"{len(rated):,} rated. That is enough, and more makes it better."
        with st.container(key="rating_progress"):
            st.progress(min(len(rated) / goal, 1.0), progress)
        labels = ["Rate", "Yours", "Import"]
        rate, yours, bring = st.tabs(labels, key=self._key("tab"), on_change="rerun")
        if yours.open:
            with yours:
                self._own(list(reversed(rated)), answers)
        elif bring.open:
            with bring:
                import_form(self.workspace, self.data, self.guest)
        else:
            with rate:
                self._search_or_ask(answers)

    def _search_or_ask(self, answers: Answers) -> None:
        query = st.text_input(
            f"Search the {markdown_safe(self.data.noun)}s",
            key=self._key("query"),
            placeholder="Search for a favourite",
            type="search",
            live=True,
            label_visibility="collapsed",
        )
        if not query.strip():
            self._questions(answers)
        elif found := queued(Titles, self.data).search(query):
            self._rows(found, answers)
        else:
            st.caption(f"No {markdown_safe(self.data.noun)} here has a name like that.")

    def _questions(self, answers: Answers) -> None:
        """Each answer brings a question that follows from it. No row moves under a finger."""
        questionnaire = queued(Questionnaire, self.data)
        answers = {**answers, **known_ratings(self.data, answers)}  # the scale may have changed
        shown: list[str] = st.session_state.setdefault(self._key("shown"), [])

        def next_items(count: int) -> list[str]:
            return questionnaire.next_items(answers, count, skip=shown) if count > 0 else []

        for unknown in [item for item in shown if item in answers and answers[item] is None]:
            place = shown.index(unknown)
            shown[place : place + 1] = next_items(1)
        answered_rows = [row for row, item in enumerate(shown, 1) if item in answers]
        shown += next_items(max(answered_rows, default=0) + _AHEAD - len(shown))
        self._rows(shown, answers, skippable=True)
        if next_items(1):
            st.button(
                "Show more", on_click=lambda: shown.extend(next_items(_MORE)), width="stretch"
            )
        elif not shown:
            st.caption("That was all of the well-known ones. Search for others.")

    def _own(self, rated: list[str], answers: Answers) -> None:
        self._rows(rated[:_LATEST_RATINGS], answers)
        hint = "Tap a chosen star again to take the rating back." if rated else "No ratings yet."
        if len(rated) > _LATEST_RATINGS:
            hint += f" These are the latest {_LATEST_RATINGS}; search for others."
        st.caption(hint)

    def _rows(self, items: Sequence[str], answers: Answers, *, skippable: bool = False) -> None:
        data, details = self.data, self.data.details
        unknown = _UNKNOWN.get(data.noun, "Don't know it")
        rows = st.container(gap=None)
        for item, position in zip(items, data.positions(items), strict=True):
            rating = answers.get(item)
            known = details.iloc[position].dropna()
            about = str(known.get("artist") or ", ".join(known["genres"][:2]))
            row = rows.container(key=f"rate_row_{position}", gap=None)
            title = h.b[h.bdi[shortened(data.labels[position])]]
            show(h.div(".rated-item")[title, " ", h.small[shortened(about)]], within=row)
            with row.container(
                horizontal=True,
                horizontal_alignment="distribute",
                vertical_alignment="center",
                wrap=False,
            ):
                save = action(self._save_stars, item)
                st.feedback(
                    "stars", **control(self._key(position), self._star(rating), save, persist=False)
                )
                if skippable and rating is None:
                    skip = action(self._save, {item: None})
                    st.button(unknown, key=f"skip_{position}", type="tertiary", on_click=skip)

    def _star(self, rating: float | None) -> int | None:
        """The star to light, from 0. A half star rounds up."""
        if rating is None:
            return None
        scale = self.data.scale
        return min(range(4, -1, -1), key=lambda s: abs(convert(s + 1, STARS, scale) - rating))

    def _save_stars(self, item: str, star: int | None) -> None:
        if star is None:
            self.workspace().unrate(self.guest, item)
        else:
            self._save({item: convert(star + 1, STARS, self.data.scale)})

    def _save(self, answers: Answers) -> None:
        self.workspace().rate(self.guest, answers)

    def _key(self, part: object) -> str:
        return f"rating_{self.guest}_{part}"
