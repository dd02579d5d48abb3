"""The studies that reproduce the papers: each draws its controls, and then its result."""

from functools import partial

import htpy as h
import streamlit as st

from dashboard.components import tables, text
from dashboard.components.tabs import lazy_tabs
from dashboard.markup import markdown_safe, show
from dashboard.session.state import bind
from dashboard.views.experiments import controls, parts, running
from dashboard.views.experiments.views import measure_menu
from engine.evaluation import STUDIES, Outcome
from engine.evaluation.studies.group_figures import FIGURES
from engine.evaluation.validation import COLD
from engine.text.studies.papers import PROTOCOLS, cold_items
from engine.text.studies.terms import VARIABLES, value_label


def _seeded(preset: str) -> Outcome | None:
    """The result of a study that has no option but its seed, after its finding."""
    with st.sidebar:
        options = {"seed": controls.seed()}
    if outcome := running.outcome(preset, options):
        text.finding(outcome.finding)
    return outcome


def similarity() -> None:
    """The sparsity paper's Figure 1."""
    if outcome := _seeded("figure-1"):
        left, right = st.columns(2, gap="large")
        with left:
            parts.chart(outcome, "mae")
        with right:
            parts.claims(outcome.claims)
        parts.ending(outcome)


def thinning() -> None:
    """The sparsity paper's premise."""
    if outcome := _seeded("sparsity"):
        for column, name in zip(st.columns(3, gap="medium"), outcome.charts, strict=True):
            with column:
                parts.chart(outcome, name)
        parts.claims(outcome.claims)
        parts.ending(outcome)


def group_figures() -> None:
    """The sparsity paper's Figures 2 to 4."""
    about = (
        "Call a group similar if every pair's similarity by the paper's Eq. 8 is above 0.5, and "
        "dissimilar if below. Otherwise groups are drawn by taste, as on the Group page."
    )
    with st.sidebar:
        options = {
            "half_rule": st.toggle(
                "Form groups as the paper does", help=about, **bind("half_rule")
            ),
            "groups": controls.group_count(STUDIES["figures-2-4"].arguments["groups"].default),
            "seed": controls.seed(),
        }
    if not (outcome := running.outcome("figures-2-4", options)):
        return
    text.finding(outcome.finding)
    tabs = {
        variable: (f"{figure}: {VARIABLES[variable].lower()}", partial(_figure, outcome, variable))
        for variable, figure in FIGURES.items()
    }
    lazy_tabs("figure", tabs | {"sparsity": ("Sparsity", partial(_sparsity, outcome))})
    parts.ending(outcome)


def _figure(outcome: Outcome, variable: str) -> None:
    held, name = ("size", "figure_size") if variable == "cohesion" else ("cohesion", "figure_kind")
    first = next(iter(outcome.measures))
    values = outcome.summary[held].unique().tolist()
    values = [value for value in values if f"{variable}-{value}-{first}" in outcome.charts]
    chosen = controls.among(name, values[::-1])
    st.segmented_control(
        VARIABLES[held],
        values,
        format_func=lambda v: f"{v} people" if held == "size" else f"{value_label(held, v)} groups",
        required=True,
        label_visibility="collapsed",
        **bind(name, shown=chosen),
    )
    for column, key in zip(st.columns(3, gap="medium"), outcome.measures, strict=True):
        with column:
            parts.chart(outcome, f"{variable}-{chosen}-{key}")
    parts.claims([claim for claim in outcome.claims if claim.where == FIGURES[variable]])


def _sparsity(outcome: Outcome) -> None:
    st.markdown(markdown_safe(outcome.remarks["sparsity"]))
    rows = [
        tables.row(
            f"{row.cohesion}, {row.size} people",
            [tables.cell(text.percent(share)) for share in (row.density, row.sparsity, row.paper)],
        )
        for row in outcome.tables["sparsity"].itertuples()
    ]
    show(tables.table("Group", ["Density", "Sparsity", "The paper's"], rows, kind="numbers"))


def communities() -> None:
    """The temporal paper's Table 4."""
    about = (
        "A plain weighted mean of your ratings of all the items in the same community. Otherwise "
        "ratings are centred first, and items far away in the network have a smaller say."
    )
    with st.sidebar:
        hides = "Which ratings the models have to predict without having seen them."
        protocol = controls.menu("Ratings to hide", "protocol", PROTOCOLS, hides)
        options = {
            "protocol": protocol,
            "literal": st.toggle("Eq. 1 as printed", help=about, **bind("literal")),
            "seed": controls.seed(disabled=protocol == "chronological"),
        }
    one_split = {"protocol": "holdout"} if protocol == "10-fold" else None
    if not (outcome := running.outcome("table-4", options, one_split)):
        return
    text.finding(outcome.finding)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = measure_menu(outcome.measures)
        about = markdown_safe(cold_items(outcome.data, COLD))
        cold = st.toggle("New items only (cold start)", help=about, **bind("cold"))
    parts.chart(outcome, f"cold-{key}" if cold else key)
    show(_accuracy_table(outcome, cold))
    text.notes([] if cold else [f"◇ {outcome.remarks['printed']}"])
    parts.claims(outcome.claims)
    parts.ending(outcome)


def _accuracy_table(outcome: Outcome, cold: bool) -> h.Element:
    summary = outcome.summary[outcome.summary["items"] == ("cold" if cold else "all")]
    printed = {} if cold else outcome.tables["printed"].set_index("predictor").stack().to_dict()
    rows = []
    for predictor, found in summary.groupby("predictor", sort=False):
        cells = []
        for key, mean in zip(found["measure"], found["mean"], strict=True):
            paper = printed.get((predictor, key))
            below = None if paper is None else h.small[f"◇ {paper}"]
            cells.append(tables.cell([outcome.measures[key].written(mean), below]))
        rows.append(tables.row(outcome.label("predictor", predictor), cells))
    headings = [text.term(measure.label, measure.summary) for measure in outcome.measures.values()]
    return tables.table("Predictor", headings, rows, kind="numbers")
