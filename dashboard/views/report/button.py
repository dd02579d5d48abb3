"""The menu of things to hand over."""

from functools import partial

import streamlit as st

from dashboard.components.text import file_name
from dashboard.session.links import GRANTS, link, origins_for_phones, public_view
from dashboard.views.group.listing import Listing
from dashboard.views.report.gathering import gather, needs_workspace
from engine.io import safe_csv

_QUICK_TO_TEST = 1_000_000
"""Up to this many ratings, the test against bestsellers takes a few seconds."""


def report_button(shown: Listing) -> None:
    """A report, the list as CSV, and a link. Nothing is prepared until the menu is opened."""
    menu = st.popover("Share", icon=":material/ios_share:", key="share", on_change="rerun")
    if menu.open:
        with menu, st.container(width=400):
            _files(shown)
            _link()


def _files(shown: Listing) -> None:
    test = st.toggle(
        "In the report, test against bestsellers",
        shown.data.observed.nnz <= _QUICK_TO_TEST,
        help="Fits the predictor again with some ratings hidden, so the report takes longer.",
    )
    # Each file has a button of its own. With a switch, a click made before the page had caught up
    # would fetch the file that still has the names.
    for hidden, ending in (False, ""), (True, ", no names"):
        report = gather(shown, hidden=hidden, test=test)
        with st.container(horizontal=True, gap="xsmall"):
            download = partial(
                st.download_button, icon=":material/download:", on_click="ignore", width="stretch"
            )
            name = file_name("tastemates-report.html", shown.data)
            download(f"Report{ending}", report.html, name, "text/html")
            name = file_name("tastemates-list.csv", shown.data)
            download(f"List as CSV{ending}", safe_csv(report.listing.table()), name)


def _link() -> None:
    with_key = False
    if needs_workspace():
        st.caption(
            "This view rests on your workspace, which the link below does not open. A link with "
            f"your key does. {GRANTS}"
        )
        with_key = st.toggle("Put my key in the link")
    else:
        st.caption("This link shows the same view, and gives no access to anything of yours.")
    origin = next(iter(origins_for_phones()), None)
    st.code(link(public_view(), origin=origin, with_key=with_key), language=None)
