"""The menu of things to hand over, and what the visitor's settings put into them."""

from typing import Any

import streamlit as st

from dashboard.ui import current
from dashboard.ui.glossary import GLOSSARY
from dashboard.ui.people import members, store
from dashboard.ui.people.links import GRANTS, link, public_view
from dashboard.ui.people.what_if import described
from dashboard.ui.report.document import Report, anonymous
from dashboard.ui.state import settings
from dashboard.ui.text import counted, percent
from engine.data import safe_csv
from engine.groups import STRATEGIES, Recommendation
from engine.predictors import PREDICTORS

_QUICK_TO_TEST = 1_000_000


def report_button(result: Recommendation) -> None:
    """A report, the list as CSV, and a link. Nothing is prepared until the menu is opened."""
    menu = st.popover("Share", icon=":material/ios_share:", key="share", on_change="rerun")
    if not menu.open:
        return
    with menu:
        hidden = st.toggle("Hide names", help="The files then say Member 1, Member 2 and so on.")
        test = st.toggle(
            "Test against bestsellers",
            result.ballot.data.observed.nnz <= _QUICK_TO_TEST,
            help="Fits the predictor again with some ratings hidden, so the report takes longer.",
        )
        report = gather(result, hidden=hidden, test=test)
        with st.container(horizontal=True):
            st.download_button(
                "Download report",
                report.html,
                "tastemates-report.html",
                "text/html",
                type="primary",
                on_click="ignore",
            )
            table = safe_csv(report.result.table().round(3).reset_index())
            st.download_button("List as CSV", table, "tastemates-list.csv", on_click="ignore")
        private = _needs_workspace(result)
        view = public_view(workspace=settings().workspace if private else "")
        st.code(link(view), language=None, wrap_lines=True, width=420)
        st.caption(
            f"This view needs your workspace, so the link holds its key. {GRANTS}"
            if private
            else "This link shows the same view, and gives no access to anything of yours.",
            width=420,
        )


def gather(result: Recommendation, *, hidden: bool, test: bool) -> Report:
    """The report of the view on show."""
    now, data, people = settings(), result.ballot.data, result.ballot.people
    shown = anonymous(result) if hidden else result
    edits = members.edits(data, people)
    real = {p.id: p for p in members.resolve(data, result.ballot.members, what_ifs=False)}
    what_ifs = [described(data, real[edit.person], edit) for edit in edits]
    if hidden and edits:
        what_ifs = [f"It includes {counted(len(edits), 'changed rating')}."]
    return Report(
        shown,
        now.predictor,
        current.parameters(PREDICTORS[now.predictor]),
        current.decision(now.strategy),
        _settings(shown),
        *_link(result, hidden),
        rounds=members.rounds(data, people),
        what_ifs=what_ifs,
        test=test,
    )


def _needs_workspace(result: Recommendation) -> bool:
    data, people = result.ballot.data, result.ballot.people
    return bool(
        settings().data in store.uploads()
        or members.guests().keys() & set(result.ballot.members)
        or members.edits(data, people)
        or members.rounds(data, people)
    )


def _link(result: Recommendation, hidden: bool) -> tuple[str, str]:
    """The report's link, and how far it reproduces the list."""
    if settings().data in store.uploads():
        return "", "None, because the data is private. Upload it and use the settings above."
    if _needs_workspace(result):
        note = "It has these settings and another group: guests, what-ifs and picks are private."
    elif hidden:
        note = "It has these settings and another group, since names are hidden."
    else:
        return link(public_view()), "It opens this same view."
    return link(public_view(members=(), weights=(), seed=settings().seed + 1)), note


def _settings(result: Recommendation) -> dict[str, str]:
    now, data, filters = settings(), result.ballot.data, current.filters()

    def method(registry: Any, key: str) -> str:
        changed = "".join(f", {n} = {v}" for n, v in current.parameters(registry[key]).items())
        return f"{registry[key].label} ({key}{changed}). {registry[key].summary}"

    def titles(items: Any) -> str:
        return "; ".join(data.labels[data.positions(items)])

    sizes = counted(len(data.users), "user"), counted(len(data.items), data.noun)
    earlier = [item for (item,) in current.decision(now.strategy)["earlier"]]
    facts = {
        "Data": f"{data.name}: {', '.join(sizes)}; fingerprint {data.fingerprint[:12]}",
        "Members": ", ".join(person.name for person in result.ballot.people),
        GLOSSARY["predictor"].label: method(PREDICTORS, now.predictor),
        GLOSSARY["strategy"].label: method(STRATEGIES, now.strategy),
        "Combined": "As one merged profile" if now.combine == "profiles" else "",
        GLOSSARY["k"].label: str(now.k),
        GLOSSARY["threshold"].label: percent(now.threshold),
        "Weights": ", ".join(f"{weight:g}×" for weight in current.weights() or ()),
        "Genres": ", ".join(filters["genres"]),
        "Years": "–".join(map(str, filters["years"] or ())),
        "Already rated": "Allowed" if now.rated else "Left out",
        "Vetoed": titles(filters["exclude"]),
        "Earlier picks": titles(earlier),
    }
    return {name: value for name, value in facts.items() if value}
