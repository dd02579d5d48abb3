"""A guest's ratings from another site: what each row became, and near matches to confirm."""

from collections.abc import Callable
from functools import partial

import htpy as h
import streamlit as st

from dashboard.components.text import counted, shortened
from dashboard.jobs import queued
from dashboard.markup import markdown_safe, show
from dashboard.session.state import control
from dashboard.session.store import action
from engine.data import Dataset
from engine.guests import MOST_EXPORT_BYTES, History, ImportedRow, Titles, read_history
from engine.workspace import Workspace

_OFFERS_A_PAGE = 10
_ROWS_A_PAGE = 200


class _Import:
    """One file that has been read, and the near matches that the guest has confirmed since."""

    def __init__(self, history: History, already_rated: set[str]) -> None:
        self.history = history
        self.confirmed: dict[int, str] = {}
        self.offers_shown, self.rows_shown = _OFFERS_A_PAGE, _ROWS_A_PAGE
        # A near match never replaces a rating that is sure, so that taking it back loses nothing.
        self.offers = {
            number: unrated
            for number, row in enumerate(history.rows)
            if (unrated := [item for item in row.offers if item not in already_rated])
        }


def import_form(workspace: Callable[[], Workspace], data: Dataset, guest: str) -> None:
    """Sure matches are saved at once. A near one is saved only when it is tapped."""
    file_key, import_key = f"import_file_{guest}", f"import_{guest}"

    def read() -> None:
        st.session_state.pop(import_key, None)
        if file := st.session_state[file_key]:
            history = read_history(file.getvalue(), file.name, data, queued(Titles, data))
            workspace().rate(guest, history.ratings)
            answers = workspace().answers(guest)
            rated = {item for item, rating in answers.items() if rating is not None}
            st.session_state[import_key] = _Import(history, rated)

    def confirm(number: int, item: str | None) -> None:
        if earlier := done.confirmed.get(number):
            workspace().unrate(guest, earlier)
            del done.confirmed[number]
        if item:
            workspace().rate(guest, {item: done.history.rows[number].rating})
            others = {row: taken for row, taken in done.confirmed.items() if taken != item}
            done.confirmed = others | {number: item}

    st.file_uploader(
        "Your ratings from Letterboxd, IMDb, Goodreads or BoardGameGeek",
        type=["csv", "zip", "xlsx"],
        max_upload_size=MOST_EXPORT_BYTES // 2**20,
        key=file_key,
        on_change=action(read),
        help="The file as the site exports it. Titles are matched by name and year.",
    )
    if import_key in st.session_state:
        done: _Import = st.session_state[import_key]
        _summary(done)
        _offers(done, data, confirm)
        _every_row(done, data)


def _summary(done: _Import) -> None:
    history = done.history
    taken = len(history.ratings) + len(done.confirmed)
    left_out = sum(row.item is None for row in history.rows) - len(done.confirmed)
    sentence = f"Imported {counted(taken, f'{history.site} rating')}"
    sentence += f", and left out {counted(left_out, 'row')}." if left_out else "."
    (st.success if taken else st.warning)(sentence)


def _offers(done: _Import, data: Dataset, confirm: Callable[[int, str | None], None]) -> None:
    if not done.offers:
        return
    st.write(f"**Is it the same {markdown_safe(data.noun)}?** Tap it if so, or else leave it.")
    for number, items in list(done.offers.items())[: done.offers_shown]:
        labels = {item: markdown_safe(shortened(t)) for item, t in data.labels_of(items).items()}
        st.pills(
            f"Your file has “{markdown_safe(_source(done.history.rows[number]))}”",
            items,
            format_func=labels.__getitem__,
            **control(f"offer_{number}", done.confirmed.get(number), action(confirm, number)),
        )
    if len(done.offers) > done.offers_shown:
        more = partial(setattr, done, "offers_shown", done.offers_shown + _OFFERS_A_PAGE)
        st.button("More near matches", width="stretch", on_click=more)


def _every_row(done: _Import, data: Dataset) -> None:
    def became(number: int, row: ImportedRow) -> h.Element:
        if item := row.item or done.confirmed.get(number):
            return h.bdi[shortened(data.labels_of([item])[item])]
        return h.i[f"Left out. {row.why}"]

    rows = [
        h.tr[h.td[h.bdi[_source(row)]], h.td[became(number, row)]]
        for number, row in enumerate(done.history.rows[: done.rows_shown])
    ]
    headings = h.tr[h.th(scope="col")["In your file"], h.th(scope="col")["Saved as"]]
    show(h.table(".imported")[h.thead[headings], h.tbody[rows]])
    if hidden := len(done.history.rows) - len(rows):
        more = partial(setattr, done, "rows_shown", 2 * done.rows_shown)
        st.button(f"More of the other {counted(hidden, 'row')}", width="stretch", on_click=more)


def _source(row: ImportedRow) -> str:
    return shortened(row.title) + (f" ({row.year})" if row.year else "")
