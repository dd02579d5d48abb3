"""The workspace as a whole: what it holds, and downloading, reopening and deleting it."""

from contextlib import suppress
from functools import partial

import streamlit as st

from dashboard import jobs
from dashboard.launch import launch
from dashboard.session import members, store
from dashboard.session.links import GRANTS, link
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from dashboard.session.store import action
from dashboard.views.guests.dialogs import delete_button, open_dialog, row
from dashboard.views.guests.rounds import show_group
from engine import InputError, cache
from engine.workspace import Workspace, database, download, reopen


def workspace_panel() -> None:
    """What is kept, and the ways to take it along or be rid of it."""
    with st.container(width=720), store.refusals():
        if workspace := store.workspace():
            _contents(workspace)
            _whole(workspace)
        else:
            st.write("Nothing is stored yet. Your first upload, guest or vote starts a workspace.")
        for key, last_opened in store.other_workspaces().items():
            with row("Another workspace", f"Last open here on {last_opened:%d %b, %H:%M}"):
                # Widgets' keys reach the page's markup, so this one is not made from the secret.
                st.button("Open", key=f"enter_{hash(key)}", on_click=action(_enter, key))
        st.file_uploader(
            "Reopen a downloaded workspace",
            type="zip",
            key="workspace_file",
            on_change=action(_reopen),
            help="It opens as a new workspace. Any other stays as it is.",
        )


def _contents(workspace: Workspace) -> None:
    size, quota = workspace.path.stat().st_size / 2**20, database.quota_megabytes()
    used = f"{size:,.1f} MB" if quota is None else f"{size:,.1f} of {quota:,} MB"
    st.write(
        f"Your workspace ({used}) is stored on the computer that runs Tastemates, and this browser "
        "holds its key."
    )
    if not launch().disk_lasts:
        st.warning("This server may lose its files when it restarts. Download yours to keep them.")
    if size > (limit := st.get_option("server.maxUploadSize")):
        st.warning(f"A download of over {limit} MB can be reopened only from Python.")
    with store.refusals():  # a damaged workspace must still reach its Delete button
        for key, label in store.uploads().items():
            with row(label, "Uploaded data"):
                warning = "Its guests, groups, picks, scores and fitted models go with it."
                delete_button(label, key, warning, action(_delete_upload, workspace, key))
        for key, label in members.score_files().items():
            with row(label, "Uploaded scores for the data on show"):
                delete_button(label, key, "The data stays.", action(workspace.delete_scores, key))


def _whole(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download workspace",
            partial(download, workspace),
            "tastemates-workspace.zip",
            "application/zip",
            icon=":material/download:",
            on_click="ignore",
        )
        wants_link = st.button("Show a link with its key", icon=":material/key:")
        warning = "Every upload, guest, group, pick and vote goes, and all its links stop working."
        delete = action(_delete, workspace)
        delete_button("this workspace", "workspace", warning, delete, "Delete workspace")
    if wants_link:
        st.code(link(settings(), with_key=True), language=None, wrap_lines=True)
        st.caption(f"Bookmark it, or open it in another browser. {GRANTS}")


def _reopen() -> None:
    if file := st.session_state["workspace_file"]:
        store.check_room_for_another()
        key, _ = reopen(file.getvalue())
        _enter(key)


def _enter(key: str) -> None:
    store.enter(key)
    data, people = store.read(Workspace.latest, otherwise=None) or (Settings.data, ())
    update(**vars(Settings(data=store.data_setting(data))))
    show_group(people)
    open_dialog(None)


def _forget_results(workspace: Workspace, only: str | None = None) -> None:
    """Clear what was computed from the uploads. A damaged workspace can still be deleted."""
    with suppress(InputError):
        for key, fingerprint in workspace.fingerprints().items():
            if only in (None, key):
                cache.forget(fingerprint)


def _delete_upload(workspace: Workspace, key: str) -> None:
    jobs.visitor().leave()  # or work on the upload would write its results after the deletion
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
