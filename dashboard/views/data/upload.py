"""Bringing your own data: choose files, see how they were read, correct that, and keep them."""

from functools import partial

import htpy as h
import pandas as pd
import streamlit as st

from dashboard import data_summary
from dashboard.components.text import counted, finding, listed
from dashboard.jobs import queued
from dashboard.launch import launch
from dashboard.markup import markdown_safe, show
from dashboard.session import store
from dashboard.session.state import link_params, update
from dashboard.views.data.attempt import Attempt, Preview, changed_rows, preview
from dashboard.views.data.corrections import further_corrections, show_table, value_corrections
from dashboard.views.data.parts import bullets, plain_table
from engine.data import Dataset
from engine.io.files import MEGABYTE, UPLOADED, Upload
from engine.io.options import Question

_SHOWN_ENTRIES = 5
_EXTRAS = {
    "details": "Item details",
    "people": "People's names or details",
    "groups": "Groups and their members",
    "choices": "What the groups chose",
}
_SHAPES = {
    "One row a rating": {
        "person": ["Ann", "Ann", "Bo"],
        "film": ["Up", "Heat", "Up"],
        "rating": ["5", "2", "4"],
    },
    "One row a person": {"name": ["Ann", "Bo", "Cy"], "Up": ["5", "4", ""], "Heat": ["2", "", "5"]},
    "Purchases or plays, with no ratings": {
        "customer": ["C1", "C1", "C2"],
        "product": ["Tea", "Jam", "Tea"],
    },
}


def show_upload() -> None:
    """The uploader, then what can be uploaded or else what became of the upload."""
    chosen = st.file_uploader(
        "CSV, Excel, Parquet, JSON or zip. Add item details, people or groups as more files.",
        accept_multiple_files=True,
        key="upload",
        on_change=_take_files,
    )
    attempt: Attempt | None = st.session_state.get("_attempt")
    if not attempt:
        _shapes()
        return
    if not chosen:  # Streamlit empties an uploader that has been out of sight
        with st.container(horizontal=True, vertical_alignment="center"):
            names = markdown_safe(listed([file.name for file in attempt.files]))
            st.caption(f"You uploaded {names} earlier, and have not used it yet.", width="content")
            st.button("Discard it", type="tertiary", on_click=_discard)
    with st.container():
        shown = queued(preview, attempt.files, attempt.given)
        if shown.data:
            _verdict(shown, shown.data)
        else:
            _refusal(attempt, shown)
    with st.container():
        if shown.ends and shown.row_count:
            show_table(attempt, shown, shown.ends)
            value_corrections(attempt, shown)
        if shown.data:
            _account(attempt, shown, shown.data)
    with st.expander("More corrections"):
        further_corrections(attempt, shown)
    with st.expander("Add item details, people, groups or their choices"):
        for column, (part, label) in zip(st.columns(2) * 2, _EXTRAS.items(), strict=True):
            column.file_uploader(label, key=f"upload_{part}", on_change=_take_extra, args=(part,))


def _take_files() -> None:
    _discard()
    if files := st.session_state["upload"]:
        st.session_state["_attempt"] = Attempt([Upload(f.name, f.getvalue()) for f in files])


def _take_extra(part: str) -> None:
    if attempt := st.session_state.get("_attempt"):
        attempt.extras.pop(part, None)
        if file := st.session_state[f"upload_{part}"]:
            attempt.extras[part] = Upload(file.name, file.getvalue())


def _discard() -> None:
    st.session_state.pop("_attempt", None)


def _shapes() -> None:
    st.subheader("Any of these shapes will do")
    examples = [
        h.section[h.p(".context")[title], plain_table(pd.DataFrame(example))]
        for title, example in _SHAPES.items()
    ]
    show(h.div(".panels")[examples])
    more = "" if launch().public_url else " For more, start with `tastemates FILE`."
    st.caption(
        "Column names and order are free, and dates are optional. Several people's exports from "
        "Letterboxd, IMDb or Goodreads also make a data set. You see how it was read before "
        f"anything is kept. An upload may unpack to {UPLOADED.unpacked_bytes // MEGABYTE:,} MB "
        f"and hold {UPLOADED.rows:,} rows.{more}"
    )


def _verdict(shown: Preview, data: Dataset) -> None:
    size = data_summary.size(data)
    changes = shown.changes.groupby(["outcome", "unit"], sort=False)["rows"].sum()
    outcomes = [f"{counted(n, unit)} {outcome.lower()}" for (outcome, unit), n in changes.items()]
    context = [data_summary.without_entries(data)]
    if outcomes:
        context.append(f"Changed in reading: {listed(outcomes, most=6)}. The reasons are below.")
    with st.container(horizontal=True, vertical_alignment="center"):
        finding(f"Found {size}.", size, context=" ".join(context).strip())
        keep = st.button("Use this data", type="primary", icon=":material/arrow_forward:")
    if keep:
        with store.refusals():
            with st.spinner("Keeping it in your workspace"):
                update(data=store.keep_upload(data), data_tab="profile")
            _discard()
            st.switch_page("app_pages/group.py", query_params=link_params())


def _refusal(attempt: Attempt, shown: Preview) -> None:
    refusal = shown.refusal
    if isinstance(refusal, Question):
        st.info(markdown_safe(refusal.question), icon=":material/help:")
    else:
        st.warning(markdown_safe(str(refusal)), icon=":material/error:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(refusal, Question):
            for number, (label, value) in enumerate(refusal.answers.items()):
                answer = partial(attempt.answer, refusal.option, value)
                st.button(markdown_safe(label), key=f"answer_{number}", on_click=answer)
        if attempt.corrections:
            st.button("Undo my corrections", type="tertiary", on_click=attempt.start_again)


def _account(attempt: Attempt, shown: Preview, data: Dataset) -> None:
    entries, notes = st.columns(2, gap="large")
    entries.subheader("Some entries, as they were read")
    show(plain_table(data_summary.some_entries(data, _SHOWN_ENTRIES)), within=entries)
    notes.subheader("What reading it involved")
    show(bullets(data.notes or ["Every row and column was used as it is."]), within=notes)
    if len(shown.changes):
        files, given = attempt.files, attempt.given
        notes.download_button(
            "Download these rows",
            lambda: queued(changed_rows, files, given),
            "dropped-and-merged-rows.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
