"""The studies that ask about groups: each draws its controls, and then its result."""

from collections.abc import Mapping, Sequence

import streamlit as st

from dashboard.components import text
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.state import bind, settings
from dashboard.views.experiments import controls, parts, running
from dashboard.views.experiments.controls import SWEEPS, Options, among
from engine.evaluation import Brief, Outcome
from engine.evaluation.studies import brief as brief_study
from engine.evaluation.studies import satisfaction
from engine.groups import MAIN_STRATEGIES, STRATEGIES
from engine.predictors import PREDICTORS
from engine.text.nouns import words
from engine.text.studies import brief as say
from engine.text.studies.groups import no_choices
from engine.text.studies.terms import JUDGES, VARIABLES, Measure

_MENU_WIDTH = 290
_CUSTOM_GROUPS = 100


def _one_setting(strategy_title: str, about: str, usual_groups: int) -> Options:
    """The sidebar of a study of one predictor, on one kind of group."""
    with st.sidebar:
        options = {"predictors": controls.predictor_menu()}
        options["strategies"] = (controls.strategy_menu(strategy_title, about),)
        options |= controls.groups_and_lists(usual_groups, controls.tests_real_groups())
        return options | {"seed": controls.seed(disabled=bool(running.score_tables(options)))}


def _finding(outcome: Outcome, splits: running.Splits) -> None:
    """The verdict in bold, and under it whether more splits are still to come."""
    pooled = say.pooled(splits.finished, len(splits.jobs))
    text.finding(outcome.finding, outcome.finding.partition(":")[0], context=pooled)


def brief() -> None:
    """A stakeholder's four questions."""
    about = "The brief advises another strategy only if that clearly serves more members."
    options = _one_setting("Strategy in use", about, brief_study.GROUPS)
    in_use = options["strategies"]

    def beside(keys: Sequence[str]) -> Options:
        others = [STRATEGIES[key] for key in keys if key != settings().strategy]
        return {"strategies": (*in_use, *map(current.tuned, others))}

    # Whoever started the server with strategies of their own wants to see those tested.
    own = [
        k for k, m in STRATEGIES.items() if not m.implementation.__module__.startswith("engine.")
    ]
    run, full = brief_study.run, options | beside([*MAIN_STRATEGIES, *own])
    if not (splits := running.splits(run, full, beside(brief_study.QUICK))):
        return
    data = current.dataset()
    tested = splits.parts[0].members.attrs["labels"]["strategy"]
    today = {key: tested[key] for key in say.TODAY if key in tested}
    columns = {"": "Role, history and taste"} | {name: name for name in data.people_details}
    view = among("against", today), among("losers_by", columns) or None
    outcome = splits.concluded(brief_study.conclude, *view)
    _finding(outcome, splits)
    _brief_downloads(outcome)
    cards = [*st.columns(2, border=True), *st.columns(2, border=True)]
    for number, card in enumerate(cards, 1):
        with card:
            parts.panel(outcome, number)
    with cards[-1], st.container(horizontal=True):
        about = "The way of making lists that group lists would replace."
        controls.menu("Compared with", "against", today, about)
        if len(columns) > 1:
            controls.menu("Split members by", "losers_by", columns, say.KINDS_EXPLAINED)
    splits.follow()
    parts.ending(outcome, f"{outcome.sheet.legend} {say.KINDS_EXPLAINED}")


def _brief_downloads(outcome: Brief) -> None:
    if settings().present:
        return
    with st.container(horizontal=True, gap="xsmall"):
        parts.download("Slide (PNG)", outcome, "slide.png", lambda: outcome.slide().png())
        parts.download("Slide (SVG)", outcome, "slide.svg", lambda: outcome.slide().svg)
        parts.download("One-page document", outcome, "page.html", outcome.document)


def calibration() -> None:
    """Said against true satisfaction."""
    options = _one_setting(GLOSSARY["strategy"].label, tip("strategy"), satisfaction.GROUPS)
    if not (splits := running.splits(satisfaction.run, options)):
        return
    outcome = splits.concluded(satisfaction.conclude)
    _finding(outcome, splits)
    drawn, explained = st.columns([3, 2], gap="large")
    with drawn:
        parts.chart(outcome, "satisfaction")
    with explained:
        st.subheader("How this is checked")
        st.markdown(markdown_safe(outcome.remarks["satisfaction"]))
    splits.follow()
    parts.ending(outcome)


def real_choices() -> None:
    """Each strategy against what real groups chose."""
    data = current.dataset()
    if not (data.groups and data.choices):
        st.info(markdown_safe(no_choices(data)), icon=":material/info:")
        st.page_link("app_pages/data.py", label="Add data", icon=":material/database:")
        return
    with st.sidebar:
        options = {"predictors": controls.predictor_menu(), "groups": controls.real_groups()}
        about = "A rule agrees with a group if one of its choices is among this many top picks."
        options["k"] = st.slider("Top picks that count", 1, 10, help=about, **bind("within"))
        options["seed"] = controls.seed()
    if not (outcome := running.outcome("choices", options)):
        return
    text.finding(outcome.finding, outcome.finding.partition(":")[0])
    for column, name in zip(st.columns(2, gap="large"), outcome.charts, strict=False):
        with column:
            parts.chart(outcome, name)
            text.notes([outcome.remarks[name]] if name in outcome.remarks else [])
    parts.ending(outcome)


def custom() -> None:
    """Any predictors and strategies, under any judge."""
    now, records = settings(), words(current.dataset()).records
    with st.sidebar:
        options = controls.several_methods()
        real = controls.tests_real_groups()
        names = [name for name in SWEEPS if not (real and name in ("size", "cohesion"))]
        sweeps = {name: VARIABLES.get(name, "Nothing") for name in names}
        sweep = controls.menu("Vary", "sweep", sweeps, "What changes along the chart.")
        options |= controls.groups_and_lists(_CUSTOM_GROUPS, real, sweep) | controls.swept(sweep)
        options["common"] = now.common if now.common in PREDICTORS else "match"
        options["seed"] = controls.seed(disabled=bool(running.score_tables(options)))
    controls.check_size(options)
    if not (outcome := running.outcome("custom", options)):
        return
    opening, judge = st.container(), among("judge", JUDGES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Judge the lists by",
            list(JUDGES),
            format_func=lambda key: JUDGES[key].named(records),
            help=JUDGES[judge].summary,
            width=_MENU_WIDTH,
            **bind("judge", among=JUDGES, measure=""),
        )
        key = measure_menu({key: m for key, m in outcome.measures.items() if m.judge == judge})
        if judge == "common":
            labels = PREDICTORS.labels()
            controls.menu("Common model", "common", labels, tip("predictor"), width=_MENU_WIDTH)
    with opening:
        text.finding(outcome.remarks[key])
    parts.chart(outcome, key)
    parts.ending(outcome)


def measure_menu(measures: Mapping[str, Measure]) -> str:
    """Choose what a chart shows."""
    labels = {key: measure.label for key, measure in measures.items()}
    about = measures[among("measure", measures)].summary
    return controls.menu("Measure", "measure", labels, about, width=_MENU_WIDTH)
