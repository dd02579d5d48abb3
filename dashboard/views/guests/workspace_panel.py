"""The workspace as a whole: what its link grants, and downloading, reopening and deleting it."""

from contextlib import suppress
from functools import partial

import streamlit as st

from dashboard.components import recent_links
from dashboard.session import store
from dashboard.session.links import GRANTS
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from dashboard.session.store import action
from dashboard.views.guests.dialogs import delete_button, open_dialog, row
from dashboard.views.guests.rounds import show_group
from engine import InputError, cache
from engine.workspace import Workspace, download, reopen

_MOST_OFFERED = 8


def link_notice() -> None:
    """Say what the address grants, whenever it holds a workspace's id."""
    if store.workspace():
        st.caption(f":material/key: This page's address is the key to your workspace. {GRANTS}")
        recent_links.remember("workspaces", settings().workspace)


def offer_workspaces(most: int = 1) -> None:
    """Links to the other workspaces that this browser has had open."""
    left = st.session_state.get("_left", "")
    recent_links.offer(
        "workspaces", "Carry on from", most=most, but=settings().workspace, forget=left
    )


def workspace_panel() -> None:
    """What is kept, and the ways to take it along or be rid of it."""
    with st.container(width=720), store.refusals():
        if workspace := store.workspace():
            _contents(workspace)
        else:
            st.write("Nothing is stored yet. Your first upload, guest or pick starts a workspace.")
        offer_workspaces(_MOST_OFFERED)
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
        f"Your workspace ({size:,.1f} MB) is stored on the computer that runs Tastemates. This "
        f"page's address is its only key: bookmark it, or open it on another device. {GRANTS}"
    )
    for key, label in store.uploads().items():
        with row(label, "Uploaded data"):
            warning = "Its guests, groups, picks and fitted models go with it."
            delete_button(label, key, warning, action(_delete_upload, workspace, key))
    if size > (limit := st.get_option("server.maxUploadSize")):
        st.warning(f"A download of over {limit} MB can be reopened only from Python.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download workspace",
            partial(download, workspace),
            "tastemates-workspace.zip",
            "application/zip",
            icon=":material/download:",
            on_click="ignore",
        )
        warning = "Every upload, guest, group and pick goes, and all its links stop working."
        delete = action(_delete, workspace)
        delete_button("this workspace", "workspace", warning, delete, "Delete workspace")


def _reopen() -> None:
    if file := st.session_state["workspace_file"]:
        workspace_id, workspace = reopen(file.getvalue())
        data, people = workspace.latest() or (Settings.data, ())
        update(**vars(Settings(workspace=workspace_id, data=store.data_setting(data))))
        show_group(people)
        open_dialog(None)


def _forget_results(workspace: Workspace, only: str | None = None) -> None:
    """Clear what was computed from the uploads. A damaged workspace can still be deleted."""
    with suppress(InputError):
        for key, fingerprint in workspace.fingerprints().items():
            if only in (None, key):
                cache.forget(fingerprint)


def _delete_upload(workspace: Workspace, key: str) -> None:
    _forget_results(workspace, key)
    workspace.delete_upload(key)
    if settings().data == key:
        update(data=Settings.data)
        open_dialog(None)


def _delete(workspace: Workspace) -> None:
    _forget_results(workspace)
    workspace.delete()
    store.leave()
    update(**vars(Settings()))
    open_dialog(None)
