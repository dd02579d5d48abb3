"""Bringing your own data: choose files, see how they were read, correct that, and keep them."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import data_summary
from dashboard.components.text import finding
from dashboard.jobs import progress_bar
from dashboard.markup import markdown_safe
from dashboard.session import store
from dashboard.session.state import link_params, update
from dashboard.views.data.attempt import Attempt
from dashboard.views.data.corrections import further_corrections, main_corrections
from dashboard.views.data.profile import bullets
from engine.io import safe_csv
from engine.io.files import MEGABYTE, UPLOAD_BYTES, UPLOADED, Upload
from engine.io.options import Question
from engine.io.reading import Reading

_SHOWN_ROWS, _SHOWN_COLUMNS = 6, 30
_EXTRAS = {"details": "Item details", "names": "People's names", "groups": "Ready-made groups"}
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
    files = st.file_uploader(
        "CSV, Excel, Parquet, JSON Lines or zip. Add item details, names or groups as more files.",
        accept_multiple_files=True,
        key="upload",
        on_change=_drop_attempt,
    )
    if not files:
        _drop_attempt()
        _shapes()
        return
    attempt = st.session_state.setdefault(
        "_attempt", Attempt([Upload(f.name, f.getvalue()) for f in files])
    )
    extras = {role: st.session_state.get(f"upload_{role}") for role in _EXTRAS}
    attempt.attach({role: Upload(f.name, f.getvalue()) for role, f in extras.items() if f})

    with st.container():
        with progress_bar():
            attempt.read()
        if attempt.reading:
            _verdict(attempt.reading)
        else:
            _refusal(attempt)
    with st.container():
        main_corrections(attempt)
        _previews(attempt)
        if attempt.reading:
            _account(attempt.reading)
    with st.expander("More corrections"):
        further_corrections(attempt)
    with st.expander("Add item details, names or groups"):
        for column, (role, label) in zip(st.columns(len(_EXTRAS)), _EXTRAS.items(), strict=True):
            column.file_uploader(label, key=f"upload_{role}")


def _drop_attempt() -> None:
    st.session_state.pop("_attempt", None)


def _shapes() -> None:
    st.subheader("Any of these shapes will do")
    for column, (title, example) in zip(
        st.columns(len(_SHAPES), gap="medium"), _SHAPES.items(), strict=True
    ):
        column.caption(title)
        column.table(pd.DataFrame(example), hide_index=True, border="horizontal", alt=title)
    st.caption(
        "Column names and order are free, and dates are optional. You see how it was read before "
        f"anything is kept. An upload may have {UPLOAD_BYTES // MEGABYTE} MB, unpack to "
        f"{UPLOADED.unpacked_bytes // MEGABYTE:,} MB and hold {UPLOADED.rows:,} rows. "
        "For more, start with `tastemates FILE`."
    )


def _verdict(reading: Reading) -> None:
    size, changes = data_summary.size(reading.data), reading.ledger.summary()
    counts = changes.groupby("outcome", sort=False)["rows"].sum()
    outcomes = ", ".join(f"{rows:,} {str(outcome).lower()}" for outcome, rows in counts.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        finding(
            f"Found {size}. " + (f"Rows: {outcomes}." if outcomes else "Every row was used."), size
        )
        keep = st.button("Use this data", type="primary", icon=":material/arrow_forward:")
    if keep:
        with store.refusals():
            with st.spinner("Keeping it in your workspace"):
                update(data=store.keep_upload(reading.data), data_tab="profile")
            _drop_attempt()
            st.switch_page("app_pages/group.py", query_params=link_params())


def _refusal(attempt: Attempt) -> None:
    refusal = attempt.refusal
    if isinstance(refusal, Question):
        st.info(markdown_safe(refusal.question), icon=":material/help:")
    else:
        st.warning(markdown_safe(str(refusal)), icon=":material/error:")
    with st.container(horizontal=True):
        if isinstance(refusal, Question):
            for number, (label, value) in enumerate(refusal.answers.items()):
                answer = partial(attempt.correct, refusal.option, value)
                st.button(markdown_safe(label), key=f"answer_{number}", on_click=answer)
        if attempt.corrections:
            st.button("Undo my corrections", type="tertiary", on_click=attempt.start_again)


def _previews(attempt: Attempt) -> None:
    if not attempt.bundle:
        return
    table, (left, right) = attempt.bundle.ratings, st.columns(2, gap="medium")
    top = table.text(np.arange(min(_SHOWN_ROWS, table.cells.num_rows)), _SHOWN_COLUMNS)
    left.subheader(f"The top of {markdown_safe(table.name)}")
    left.dataframe(top, hide_index=True, alt="The first rows of the file")
    if attempt.reading:
        right.subheader("Some entries, as read")
        entries = attempt.reading.data.preview(_SHOWN_ROWS)
        right.dataframe(entries, hide_index=True, alt="Entries as they were read")


def _account(reading: Reading) -> None:
    if reading.data.notes:
        st.subheader("What reading it involved")
        bullets(reading.data.notes)
    if len(reading.ledger.summary()):
        st.download_button(
            "Download these rows",
            lambda: safe_csv(reading.ledger.rows()),
            "dropped-and-merged-rows.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
