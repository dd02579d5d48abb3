"""The sidebar of each study, and the request that it stands for."""

from collections.abc import Mapping
from functools import partial
from math import prod
from typing import Any

import streamlit as st

from dashboard.components import controls
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.session import current
from dashboard.session.settings.experiments import MAX_GROUPS
from dashboard.session.settings.shared import MAX_K, MAX_MEMBERS
from dashboard.session.state import bind, control, settings, update
from dashboard.views.experiments.jobs import Request
from engine import InputError
from engine.evaluation.grid import GROUPS
from engine.evaluation.measures import VARIABLES, label
from engine.evaluation.studies import STUDIES
from engine.evaluation.validation import PROTOCOLS
from engine.groups import STRATEGIES
from engine.groups.forming import COHESIONS
from engine.predictors import PREDICTORS

SWEEPS: dict[str, tuple[Any, ...]] = {
    "size": (2, 3, 5, 10),
    "k": (5, 10, 15, 20),
    "cohesion": tuple(COHESIONS),
    "kept": (1.0, 0.5, 0.25, 0.1),
    "nothing": (),
}
MOST_LISTS = 100_000


def among(name: str, keys: Any) -> Any:
    """A setting's value, or the first of `keys` if a link held something else."""
    value = getattr(settings(), name)
    return value if value in keys else next(iter(keys))


def study_picker() -> str:
    """Choose the study, and say what it does."""
    st.pills(
        "Experiment",
        list(STUDIES),
        format_func=STUDIES.labels().__getitem__,
        required=True,
        label_visibility="collapsed",
        **bind("study", among=list(STUDIES), groups=None, measure=""),
    )
    return among("study", STUDIES)


def request(preset: str) -> Request:
    """Draw the study's controls."""
    now = settings()
    draw = {
        "bestsellers": _one_setting,
        "figures-2-4": _figures,
        "table-4": _table,
        "custom": _grid,
    }
    with st.sidebar:
        options = draw.get(preset, dict)()
        if groups := STUDIES[preset].arguments.get("groups"):
            options["groups"] = now.groups or groups.default
            bound = bind("groups", shown=options["groups"])
            st.slider(GROUPS.label, 10, MAX_GROUPS, step=10, help=GROUPS.summary, **bound)
        st.button(
            "Another split",
            icon=":material/shuffle:",
            help=f"{tip('split')} A real finding survives a new one.",
            disabled=options.get("protocol") == "chronological",
            on_click=partial(update, split=now.split + 1),
        )
    lists = prod(len(v) for v in options.values() if isinstance(v, tuple)) * options.get(
        "groups", 1
    )
    if lists > MOST_LISTS:
        raise InputError(
            f"That is {lists:,} lists, and this page makes up to {MOST_LISTS:,}. Choose fewer "
            "methods or groups, or use the command: tastemates experiment."
        )
    return Request(current.dataset(), preset, (*options.items(), ("seed", now.split)))


def _one_setting() -> dict[str, Any]:
    now = settings()
    _menu(GLOSSARY["predictor"].label, "predictor", PREDICTORS.labels(), tip("predictor"))
    _menu(GLOSSARY["strategy"].label, "strategy", STRATEGIES.labels(), tip("strategy"))
    return {
        "predictors": (current.tuned(PREDICTORS[now.predictor]),),
        "strategies": (current.tuned(STRATEGIES[now.strategy]),),
        **_groups(),
    }


def _figures() -> dict[str, Any]:
    about = (
        "Call a group similar if every pair's similarity by the paper's Eq. 8 is above 0.5, and "
        "dissimilar if below. Otherwise groups are drawn by taste, as on the Group page."
    )
    return {"half_rule": st.toggle("The paper's 0.5 rule", help=about, **bind("half_rule"))}


def _table() -> dict[str, Any]:
    protocol = _menu(GLOSSARY["split"].label, "protocol", PROTOCOLS, tip("split"))
    about = (
        "A plain weighted mean of ratings, within the item's community only. Otherwise ratings are "
        "centred first, and items outside the community have a smaller say."
    )
    literal = st.toggle("Eq. 1 as printed", help=about, **bind("literal"))
    return {"protocol": protocol, "literal": literal}


def _grid() -> dict[str, Any]:
    now, options = settings(), dict[str, Any]()
    for name, registry in ("predictors", PREDICTORS), ("strategies", STRATEGIES):
        labels = registry.labels()
        chosen = st.multiselect(
            name.capitalize(),
            list(labels),
            format_func=labels.__getitem__,
            help=tip(registry.kind),
            **bind(name, among=labels),
        )
        options[name] = tuple(current.tuned(registry[key]) for key in chosen)
    sweeps = {name: VARIABLES.get(name, "Nothing") for name in SWEEPS}
    sweep = _menu("Vary", "sweep", sweeps, "What changes along the chart (the swept variable).")
    options |= _groups(sweep)
    if values := SWEEPS[sweep]:
        most = len(current.dataset().users)
        options[sweep] = tuple(v for v in values if sweep != "size" or v <= most) or (most,)
    return options | {"common": now.common if now.common in PREDICTORS else "match"}


def _groups(sweep: str = "") -> dict[str, Any]:
    """The Group page's size, list length and kind, so that its choice is what gets tested."""
    now = settings()
    size = min(max(len(current.people()), 2), MAX_MEMBERS) if now.members else now.size
    kind = now.preset if now.cohesion is None else now.cohesion

    def store(chosen: str | float) -> None:
        update(**({"preset": chosen, "cohesion": None} if chosen in COHESIONS else {}))

    if sweep != "size":
        st.slider(VARIABLES["size"], 2, MAX_MEMBERS, **bind("size", shown=size, **controls.DRAWN))
    if sweep != "k":
        st.slider(VARIABLES["k"], 1, MAX_K, help=tip("k"), **bind("k"))
    if sweep != "cohesion":
        st.selectbox(
            VARIABLES["cohesion"],
            list(dict.fromkeys([*COHESIONS, kind])),
            format_func=partial(label, "cohesion"),
            help=tip("cohesiveness"),
            **control("kind", kind, store),
        )
    size = min(size, len(current.dataset().users))
    return {"size": (size,), "k": (now.k,), "cohesion": (kind,), "threshold": now.threshold}


def common_menu() -> None:
    """Choose the model that judges every list."""
    _menu("Common model", "common", PREDICTORS.labels(), tip("predictor"))


def _menu(title: str, name: str, labels: Mapping[str, str], about: str) -> str:
    bound = bind(name, among=labels)
    return st.selectbox(title, list(labels), format_func=labels.__getitem__, help=about, **bound)
