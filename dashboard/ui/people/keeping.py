"""The workspace as a whole: what its link grants, and downloading, reopening and deleting it."""

from functools import partial

import streamlit as st

from dashboard.ui.people import store
from dashboard.ui.people.guests import delete_button
from dashboard.ui.people.links import GRANTS
from dashboard.ui.people.store import action
from dashboard.ui.settings import Settings
from dashboard.ui.state import settings, update
from dashboard.ui.text import markdown_safe
from engine.workspace import Workspace, download, reopen


def link_notice() -> None:
    """Say what the address grants, whenever it holds a workspace's id."""
    if settings().workspace:
        st.caption(f":material/key: This page's address is the key to your workspace. {GRANTS}")


def workspace_panel() -> None:
    """What is kept, and the ways to take it along or be rid of it."""
    with store.refusals():
        if workspace := store.workspace():
            _contents(workspace)
        else:
            st.write("Nothing is stored yet. Your first upload, guest or pick starts a workspace.")
        st.file_uploader(
            "Reopen a downloaded workspace",
            type="zip",
            key="workspace_file",
            on_change=action(_reopen),
            help="It opens as a new workspace, with a new link. Any other stays as it is.",
        )


def _contents(workspace: Workspace) -> None:
    size = workspace.path.stat().st_size / 2**20
    st.write(
        f"Your workspace ({size:,.1f} MB) is stored on the computer that runs Tastemates. "
        f"Bookmark this page: its address is the only way back in. {GRANTS}"
    )
    for key, label in workspace.uploads().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/table: {markdown_safe(label)}", width="content")
            warning = "Its guests, groups, picks and fitted models go with it."
            delete_button(key, warning, action(_delete_upload, workspace, key))
    with st.container(horizontal=True):
        st.download_button(
            "Download workspace",
            partial(download, workspace),
            "tastemates-workspace.zip",
            "application/zip",
            icon=":material/download:",
            on_click="ignore",
        )
        warning = "Every upload, guest, group and pick goes, and all its links stop working."
        delete_button("workspace", warning, action(_delete, workspace), "Delete workspace")


def _reopen() -> None:
    if file := st.session_state["workspace_file"]:
        workspace_id, workspace = reopen(file.getvalue())
        data = next(iter(workspace.uploads()), Settings.data)
        update(**vars(Settings(workspace=workspace_id, data=data)))


def _delete_upload(workspace: Workspace, key: str) -> None:
    workspace.delete_upload(key)
    if settings().data == key:
        update(data=Settings.data)


def _delete(workspace: Workspace) -> None:
    workspace.delete()
    update(**vars(Settings()))
