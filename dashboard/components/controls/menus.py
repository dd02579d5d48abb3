"""The menus of data sets, strategies and predictors, and the parameters of a method."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

import streamlit as st

from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.state import bind, control, settings, update
from dashboard.sources import SERVED, startup_key, startup_source
from engine.data import SAMPLES
from engine.data.downloads import downloaded
from engine.groups import MAIN_STRATEGIES, STRATEGIES
from engine.groups.strategies.base import Merge, Strategy
from engine.methods import Method, Registry
from engine.predictors import PREDICTORS

MAIN_PREDICTORS = "match", "stars", "popular"
"""The best for lists, the best for ratings, and the baseline that both must beat."""
MORE = "More…"

_MERGED = "merged:"
_MERGES = {Merge.MEAN: "average", Merge.LOWEST: "least-misery", Merge.HIGHEST: "most-pleasure"}
"""A strategy for each choice of which rating a merged profile keeps."""


def data_choices() -> dict[str, str]:
    """Labels by the value of the `data` setting, for all that this visitor may open."""
    labels = {key: sample.label for key, sample in SAMPLES.items()}
    served = {SERVED: Path(startup_source()).name} if startup_key() == SERVED else {}
    labels |= {key: download.label for key, download in downloaded().items()}
    return served | labels | store.uploads()


def data_menu() -> None:
    """Choose the data set."""
    labels = data_choices()
    st.selectbox("Data", list(labels), format_func=labels.__getitem__, **bind("data", among=labels))


def strategy_menu() -> None:
    """Choose what decides: a strategy, or one profile merged from the members' ratings."""
    now = settings()
    labels = STRATEGIES.labels()
    labels |= {_MERGED + key: f"Merged profile, {kept} ratings" for kept, key in _MERGES.items()}
    chosen, summary = now.strategy, STRATEGIES[now.strategy].summary
    if now.combine == "profiles":
        chosen = _MERGED + _MERGES[cast(Strategy, STRATEGIES[now.strategy]).merge]
        summary = "Treats the group as one person, who has all of the members' ratings."

    def choose(key: str) -> None:
        combine = "profiles" if key.startswith(_MERGED) else "predictions"
        update(strategy=key.removeprefix(_MERGED), combine=combine, why="")

    first = [*MAIN_STRATEGIES, *_plugged_in(STRATEGIES)]
    _short_menu("strategy", "Strategy", labels, first, chosen, choose)
    st.caption(markdown_safe(summary))


def predictor_menu() -> None:
    """Choose where the scores come from: a predictor, or an uploaded score file."""
    chosen = current.predictor()
    first = [*MAIN_PREDICTORS, *members.score_files(), *_plugged_in(PREDICTORS)]
    labels = current.predictors()
    _short_menu("predictor", "Predictor", labels, first, chosen, lambda key: update(predictor=key))
    if chosen in PREDICTORS:
        st.caption(markdown_safe(PREDICTORS[chosen].summary))
        tuning(PREDICTORS[chosen])
    else:
        st.caption("The scores in a file that you uploaded.")


def _plugged_in(registry: Registry[Any]) -> list[str]:
    """Whoever started the server with methods of their own will be looking for those."""
    return [
        key
        for key, method in registry.items()
        if not method.implementation.__module__.startswith("engine.")
    ]


def _short_menu(
    name: str,
    label: str,
    labels: Mapping[str, str],
    first: Collection[str],
    chosen: str,
    choose: Callable[[str], None],
) -> None:
    """The `first` options and the chosen one. Its last entry opens a second menu, of the rest."""
    short = list(dict.fromkeys([*first, chosen]))
    wants_more = f"_more_{name}"

    def pick(key: str | None) -> None:
        st.session_state[wants_more] = key == MORE
        if key not in (None, MORE):
            choose(str(key))

    st.selectbox(
        label,
        [*short, MORE],
        format_func=lambda key: labels.get(key, key),
        filter_mode=None,
        **control(name, chosen, pick),
    )
    if st.session_state.get(wants_more):
        rest = [key for key in labels if key not in short]
        st.selectbox(
            f"More choices of {label.lower()}",
            rest,
            index=None,
            format_func=labels.__getitem__,
            placeholder=f"{len(rest)} more",
            **control(f"more_{name}", None, pick),
        )


def tuning(method: Method[Any]) -> None:
    """A widget for each parameter that the method declares."""
    changed = current.parameters(method)
    for name, parameter in method.parameters.items():
        key = f"{method.key}.{name}"
        bound = control(key, changed.get(name, parameter.default), partial(_tune, key))
        if parameter.choices:
            st.selectbox(parameter.label, parameter.choices, help=parameter.summary, **bound)
        elif parameter.low is not None and parameter.high is not None:
            kind: Any = int if parameter.whole else float
            st.number_input(
                parameter.label,
                kind(parameter.low),
                kind(parameter.high),
                value=None,
                placeholder="Default",
                help=parameter.summary,
                **bound,
            )


def _tune(key: str, value: object) -> None:
    others = tuple(entry for entry in settings().tuning if not entry.startswith(f"{key}="))
    update(tuning=others if value is None else (*others, f"{key}={value}"))
