"""The menu of things to hand over."""

import streamlit as st

from dashboard.components.text import file_name
from dashboard.session.links import GRANTS, link, origins_for_phones, public_view
from dashboard.session.state import settings
from engine.groups import Recommendation
from engine.io import safe_csv

_QUICK_TO_TEST = 1_000_000
# A click straight after "Hide names" would otherwise fetch the files that still have them.
_WAIT_FOR_THE_RUN = """<style>
body:not(:has([data-test-script-state="notRunning"])) .st-key-report_files { pointer-events: none; }
</style>"""


def report_button(result: Recommendation) -> None:
    """A report, the list as CSV, and a link. Nothing is prepared until the menu is opened."""
    menu = st.popover("Share", icon=":material/ios_share:", key="share", on_change="rerun")
    if menu.open:
        with menu, st.container(width=400):
            _menu(result)


def _menu(result: Recommendation) -> None:
    from dashboard.views.report.gathering import gather, needs_workspace

    data = result.ballot.data
    hidden = st.toggle(
        "Hide names",
        key="report_hidden",
        persist_state="session",
        help="The files then say Member 1, Member 2 and so on.",
    )
    test = st.toggle(
        "Test against bestsellers",
        data.observed.nnz <= _QUICK_TO_TEST,
        help="Fits the predictor again with some ratings hidden, so the report takes longer.",
    )
    report = gather(result, hidden=hidden, test=test)
    st.html(_WAIT_FOR_THE_RUN)
    with st.container(key="report_files", horizontal=True, gap="xsmall"):
        st.download_button(
            "Download report",
            report.html,
            file_name("tastemates-report.html", data),
            "text/html",
            type="primary",
            on_click="ignore",
        )
        table = safe_csv(report.result.table().round(3).reset_index(allow_duplicates=True))
        st.download_button(
            "List as CSV", table, file_name("tastemates-list.csv", data), on_click="ignore"
        )
    private = needs_workspace(result)
    view = public_view(workspace=settings().workspace if private else "")
    st.caption(
        f":material/key: This view needs your workspace, so its link holds the key. {GRANTS}"
        if private
        else "This link shows the same view, and gives no access to anything of yours."
    )
    st.code(link(view, origin=next(iter(origins_for_phones()), None)), language=None)
