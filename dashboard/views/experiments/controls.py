"""The controls of each study, and the options that they stand for."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from math import prod
from typing import Any

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.session import current, members
from dashboard.session.settings import MAX_GROUPS, MAX_K, MAX_MEMBERS
from dashboard.session.state import bind, control, settings, update
from engine import InputError
from engine.data import Dataset
from engine.evaluation import STUDIES
from engine.evaluation.studies.outcome import PAPERS
from engine.evaluation.studies.pooling import SPLITS, largest_group
from engine.groups import STRATEGIES
from engine.groups.forming import COHESIONS
from engine.predictors import PREDICTORS
from engine.text.studies.terms import VARIABLES, value_label

Options = dict[str, Any]

SWEEPS: dict[str, tuple[Any, ...]] = {
    "size": (2, 3, 5, 10),
    "k": (5, 10, 15, 20),
    "cohesion": tuple(COHESIONS),
    "kept": (1.0, 0.5, 0.25, 0.1),
    "nothing": (),
}
MOST_LISTS = 100_000
_LARGEST_REAL_GROUP, _MOST_SEATS = 200, MAX_GROUPS * MAX_MEMBERS
"""Real groups may cost no more in all than the most made-up ones that the sliders allow."""


def among(name: str, keys: Collection[Any]) -> Any:
    """A setting's value, or the first of `keys` if a link held something else."""
    value = getattr(settings(), name)
    return value if value in keys else next(iter(keys))


def study_picker(keys: Sequence[str]) -> str:
    """Choose among these studies. The papers' share one entry, which opens a row of their own."""
    papers = [key for key in keys if STUDIES[key].family == PAPERS]
    labels, chosen = STUDIES.labels() | {PAPERS: PAPERS}, among("study", keys)
    look: dict[str, Any] = {"format_func": labels.__getitem__, "required": True}
    look["label_visibility"] = "collapsed"

    def choose(key: str) -> None:
        update(study=papers[0] if key == PAPERS else key, groups=None, measure="")

    entries = [*(key for key in keys if key not in papers), PAPERS]
    shown = PAPERS if chosen in papers else chosen
    st.pills("Experiment", entries, **look, **control("study", shown, choose))
    if chosen in papers:
        st.pills("Part of a paper", papers, **look, **control("paper", chosen, choose))
        st.caption(f"{STUDIES[chosen].summary} From {STUDIES[chosen].source}.")
    return chosen


def menu(title: str, name: str, labels: Mapping[str, str], about: str, **options: Any) -> str:
    """A menu for the setting `name`."""
    bound = bind(name, among=labels)
    shown = labels.__getitem__
    return st.selectbox(title, list(labels), format_func=shown, help=about, **bound, **options)


def predictor(key: str) -> Any:
    """A predictor as an experiment takes it: a key with its parameters, or uploaded scores."""
    if key in PREDICTORS:
        return current.tuned(PREDICTORS[key])
    return members.score_model(current.dataset(), key)


def predictor_menu() -> Any:
    """The Group page's predictor."""
    return predictor(
        menu(GLOSSARY["predictor"].label, "predictor", current.predictors(), tip("predictor"))
    )


def strategy_menu(title: str, about: str) -> Any:
    """The Group page's strategy."""
    return current.tuned(STRATEGIES[menu(title, "strategy", STRATEGIES.labels(), about)])


def several_methods() -> Options:
    """Any number of predictors and strategies."""

    def chosen(name: str, labels: Mapping[str, str], term: str) -> list[str]:
        bound = bind(name, among=labels)
        shown = labels.__getitem__
        return st.multiselect(
            name.title(), list(labels), format_func=shown, help=tip(term), **bound
        )

    predictors = chosen("predictors", current.predictors(), "predictor")
    strategies = chosen("strategies", STRATEGIES.labels(), "strategy")
    return {
        "predictors": tuple(map(predictor, predictors)),
        "strategies": tuple(current.tuned(STRATEGIES[key]) for key in strategies),
    }


def tests_real_groups() -> bool:
    """Let the visitor choose between the data's own groups and made-up ones, if it has any."""
    if not current.dataset().groups:
        return False
    kinds = {False: "The real groups in this data", True: "Made-up groups of its people"}
    return not st.radio("Test on", list(kinds), format_func=kinds.__getitem__, **bind("made_up"))


def real_groups() -> tuple[str, ...]:
    """The ids of the data's own groups, or of as many as the page takes on."""
    data = current.dataset()
    chosen = cached(_sample, data)
    if not chosen:
        raise InputError(f"This page tests groups of up to {_LARGEST_REAL_GROUP} members.")
    if len(chosen) < len(data.groups):
        st.caption(
            f"This page tests {len(chosen):,} of the {len(data.groups):,} groups, chosen at random "
            f"among those of up to {_LARGEST_REAL_GROUP} members. The command tests them all."
        )
    return chosen


def _sample(data: Dataset) -> tuple[str, ...]:
    ids = np.array(list(data.groups), dtype=object)
    sizes = np.array([len(group) for group in data.groups.values()])
    order = np.random.default_rng(0).permutation(np.flatnonzero(sizes <= _LARGEST_REAL_GROUP))
    order = order[sizes[order].cumsum() <= _MOST_SEATS][:MAX_GROUPS]
    return tuple(ids[np.sort(order)])


def groups_and_lists(usual_count: int, real: bool, sweep: str = "") -> Options:
    """Which groups are tested, and how long their lists are. What a `sweep` varies is left out."""
    now = settings()
    options: Options = {"groups": real_groups()} if real else _made_up_groups(usual_count, sweep)
    if sweep != "k":
        options["k"] = st.slider(VARIABLES["k"], 1, MAX_K, help=tip("k"), **bind("k"))
    return options | {"measure": now.satisfaction, "threshold": now.threshold}


def _made_up_groups(usual_count: int, sweep: str) -> Options:
    """Like the Group page's group, until the visitor asks for others here."""
    now, most = settings(), largest_group(current.dataset())
    size = now.test_size or min(max(len(now.members) or now.size, 2), MAX_MEMBERS)
    usual_kind = now.preset if now.cohesion is None else now.cohesion
    kind = now.test_kind or usual_kind
    if sweep != "size":
        st.slider(VARIABLES["size"], 2, MAX_MEMBERS, **bind("test_size", shown=size))
    if sweep != "cohesion":
        st.selectbox(
            VARIABLES["cohesion"],
            list(dict.fromkeys([*COHESIONS, usual_kind])),
            format_func=partial(value_label, "cohesion"),
            help=tip("cohesiveness"),
            **control("kind", kind, lambda new: update(test_kind=new if new in COHESIONS else "")),
        )
    return {"groups": group_count(usual_count), "size": min(size, most), "cohesion": kind}


def group_count(usual: int) -> int:
    """How many groups are drawn."""
    about = "How many groups are made up each time. More give a surer result, and take longer."
    bound = bind("groups", shown=settings().groups or usual)
    return st.slider("Groups in each test", 10, MAX_GROUPS, step=10, help=about, **bound)


def swept(sweep: str) -> Options:
    """The values of whatever varies along the chart."""
    most = largest_group(current.dataset())
    values = tuple(value for value in SWEEPS[sweep] if sweep != "size" or value <= most)
    return {sweep: values or (most,)} if SWEEPS[sweep] else {}


def check_size(options: Options) -> None:
    """Refuse a grid that is more than a page should take on."""
    groups = options["groups"]
    lists = prod(len(value) for value in options.values() if isinstance(value, tuple))
    if (lists := lists * (groups if isinstance(groups, int) else 1)) > MOST_LISTS:
        raise InputError(
            f"That is {lists:,} lists, and this page makes up to {MOST_LISTS:,}. Choose fewer "
            "methods or groups, or use the command: tastemates experiment."
        )


def seed(disabled: bool = False) -> int:
    """The seed of the split, and a button for a new one."""
    now = settings()
    st.button(
        "Repeat the test",
        icon=":material/shuffle:",
        help="Hides another random part of the data. A real finding comes out the same again.",
        disabled=disabled,
        on_click=partial(update, split=now.split + SPLITS.default),
    )
    return 0 if disabled else now.split
