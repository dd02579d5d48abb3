"""Uploading the scores of a model made elsewhere, to use it as the predictor."""

import htpy as h
import pandas as pd
import streamlit as st

from dashboard.components.text import counted, finding, notes
from dashboard.jobs import queued
from dashboard.markup import markdown_safe, show
from dashboard.session import current, store
from dashboard.session.state import link_params, update
from dashboard.views.data.parts import plain_table
from engine.io import read_scores
from engine.io.files import Upload


def show_scores() -> None:
    """The uploader, then an example or else what the file holds."""
    data = current.dataset()
    st.write(
        f"Do you already have a recommender? Upload its scores for **{markdown_safe(data.name)}**, "
        "and the pages will make group lists from them. They join the Predictor menu."
    )
    file = st.file_uploader(
        "A user, an item and a score on each row. Any scale will do, if higher is better.",
        key="upload_scores",
    )
    if not file:
        users, items = data.users[[0, 0, -1]], data.items[[0, -1, 0]]
        example = pd.DataFrame({"user": users, "item": items, "score": ["0.93", "0.41", "0.58"]})
        caption = h.p(".context")["An example, with ids from this data"]
        show(h.div(".panels")[h.section[caption, plain_table(example)]])
        return
    with store.refusals():
        table, left_out = queued(read_scores, Upload(file.name, file.getvalue()), data)
        scores = counted(len(table), "score")
        items = f"{table['item'].nunique():,} of the {counted(len(data.items), data.noun)}"
        people = (
            f"{table['user'].nunique():,} of the {counted(len(data.users), 'person', 'people')}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            finding(f"Found {scores}, for {people} and {items}.", scores)
            keep = st.button("Use these scores", type="primary", icon=":material/arrow_forward:")
        notes(left_out)
        if keep:
            key = store.own_workspace().keep_scores(store.data_key(), file.name, table)
            update(predictor=key, data_tab="profile")
            st.switch_page("app_pages/group.py", query_params=link_params())
