"""The form on which a guest rates: in the host's dialog, and on an invited phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import islice

import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import counted
from dashboard.jobs import queued
from dashboard.markup import markdown_safe
from dashboard.session.state import control
from dashboard.session.store import action
from engine.data import Dataset
from engine.guests import STARS, Titles, convert, known_ratings, read_history, telling_items
from engine.workspace import Workspace
from engine.workspace.records import LONGEST_NAME, Answers

ENOUGH = 10
_AT_ONCE = 10
_FOCUS_NAME = """<i class="unseen-script"></i><script>
for (const wait of [0, 300])
  setTimeout(() => document.querySelector(".st-key-guest_name input")?.focus(), wait)</script>"""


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
                self._import()
        else:
            with rate:
                self._suggestions(answers)

    def _suggestions(self, answers: Answers) -> None:
        query = st.text_input(
            f"Search the {markdown_safe(self.data.noun)}s",
            key=self._key("query"),
            placeholder="Search for a favourite",
            type="search",
            live=True,
            label_visibility="collapsed",
        )
        if query.strip():
            found = queued(Titles, self.data).search(query)
            self._rows(found, answers)
            if not found:
                st.caption(f"No {markdown_safe(self.data.noun)} here has a name like that.")
            return
        # Rows keep their places as they are rated, so nothing moves under a finger.
        shown: list[str] = st.session_state.setdefault(self._key("shown"), [])
        fresh = (i for i in cached(telling_items, self.data) if i not in answers and i not in shown)
        for place, item in enumerate(shown):
            if item in answers and answers[item] is None:
                shown[place] = next(fresh, "")
        shown[:] = [item for item in shown if item] or list(islice(fresh, _AT_ONCE))
        self._rows(shown, answers, skippable=True)
        if more := list(islice(fresh, _AT_ONCE)):
            st.button("Show more", on_click=partial(shown.extend, more), width="stretch")
        elif not shown:
            st.caption("That was all of the well-known ones. Search for others.")

    def _own(self, rated: list[str], answers: Answers) -> None:
        most = 3 * _AT_ONCE
        self._rows(rated[:most], answers)
        hint = "Tap a chosen star again to take the rating back." if rated else "No ratings yet."
        st.caption(hint + f" These are the latest {most}; search for others." * (len(rated) > most))

    def _rows(self, items: Sequence[str], answers: Answers, *, skippable: bool = False) -> None:
        data = self.data
        unseen = {"song": "Haven't heard it", "film": "Haven't seen it"}.get(
            data.noun, "Don't know it"
        )
        rows = st.container(gap=None)
        for item, position in zip(items, data.positions(items), strict=True):
            rating = answers.get(item)
            details = data.details.iloc[position].dropna()
            about = str(details.get("artist") or ", ".join(details["genres"][:2]))
            row = rows.container(key=f"rate_row_{position}", gap=None)
            row.html(f"<b>{escape(data.labels[position])}</b> <small>{escape(about)}</small>")
            with row.container(horizontal=True, vertical_alignment="center", wrap=False):
                save = action(self._save_stars, item)
                st.feedback("stars", **control(self._key(position), self._star(rating), save))
                if skippable and rating is None:
                    skip = action(self._save, {item: None})
                    st.button(unseen, key=f"unseen_{position}", type="tertiary", on_click=skip)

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

    def _import(self) -> None:
        from engine.io.guest_exports import MOST_BYTES

        st.file_uploader(
            "Your ratings from Letterboxd, IMDb or Goodreads",
            type=["csv", "zip", "xlsx"],
            max_upload_size=MOST_BYTES // 2**20,
            key=self._key("file"),
            on_change=action(self._save_file),
            help="The file as the site exports it. Titles are matched by name and year.",
        )
        if history := st.session_state.get(self._key("history")):
            imported = counted(len(history.ratings), f"{history.site} rating")
            any_missed = not history.misses.empty
            tell = st.success if history.ratings else st.warning
            tell(f"Imported {imported}." + f" {len(history.misses):,} left out:" * any_missed)
            if any_missed:
                st.dataframe(history.misses, hide_index=True)

    def _save_file(self) -> None:
        st.session_state.pop(self._key("history"), None)
        if file := st.session_state[self._key("file")]:
            history = read_history(file.getvalue(), file.name, self.data, queued(Titles, self.data))
            self._save(history.ratings)
            st.session_state[self._key("history")] = history

    def _key(self, part: object) -> str:
        return f"rating_{self.guest}_{part}"


def name_form(label: str, on_name: Callable[[str], object]) -> None:
    """Ask for a guest's name. Enter submits it."""
    with st.form("guest_name_form", border=False):
        st.text_input(
            label,
            key="guest_name",
            required=True,
            max_chars=LONGEST_NAME,
            autocomplete="given-name",
        )
        submit = action(lambda: on_name(st.session_state["guest_name"]))
        st.form_submit_button("Start rating", type="primary", width="stretch", on_click=submit)
    st.html(_FOCUS_NAME, unsafe_allow_javascript=True)
