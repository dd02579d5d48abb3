"""The controls that several pages share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.cache import cached
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.markup import markdown_safe
from dashboard.session import current, store
from dashboard.session.settings.shared import MAX_K, MAX_MEMBERS
from dashboard.session.state import bind, control, settings, update
from dashboard.sources import SERVED, startup_key, startup_source
from engine.data import SAMPLES, Dataset
from engine.data.downloads import downloaded
from engine.groups import STRATEGIES
from engine.groups.forming import COHESIONS
from engine.methods import Method
from engine.predictors import PREDICTORS
from engine.text.nouns import words

DRAWN: dict[str, Any] = {"members": (), "weights": ()}
"""The changes that go with any control that draws a new group."""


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


def group_presets() -> None:
    """The kinds of group, and a button for another of the same kind."""
    now = settings()
    preset = now.preset if now.cohesion is None and not now.members else None
    st.segmented_control(
        "Kind of group",
        list(COHESIONS),
        format_func=COHESIONS.__getitem__,
        label_visibility="collapsed",
        **control(
            "preset", preset, lambda p: update(preset=p or now.preset, cohesion=None, **DRAWN)
        ),
    )
    st.button(
        "Reshuffle",
        icon=":material/shuffle:",
        on_click=partial(update, seed=now.seed + 1, **DRAWN),
    )


def group_controls(*, strategy: bool = True) -> None:
    """The sidebar of a page about one group. Folded controls are drawn only once opened."""
    now, people = settings(), current.people()
    shown_size = min(max(len(people), 2), MAX_MEMBERS) if now.members else None
    usual = {"similar": 1.0, "dissimilar": 0.0}.get(now.preset, 0.5)
    cohesion = usual if now.cohesion is None else now.cohesion
    with st.sidebar:
        st.slider("Group size", 2, MAX_MEMBERS, **bind("size", shown=shown_size, **DRAWN))
        _share_slider("cohesiveness", **bind("cohesion", shown=cohesion, **DRAWN))
        if strategy:
            strategy_menu()
        st.slider(GLOSSARY["k"].label, 1, MAX_K, help=tip("k"), **bind("k"))
        folds: dict[str, Callable[[], None]]
        folds = {"Scoring": partial(_scoring, strategy), "Filters": _filters, "Weights": _weights}
        for label, draw in folds.items():
            if (fold := st.expander(label, key=f"fold_{label}", on_change="rerun")).open:
                with fold:
                    draw()


def strategy_menu() -> None:
    """Every strategy, grouped by family, with the chosen one's description."""
    families = list(dict.fromkeys(method.family for method in STRATEGIES.methods()))
    methods = sorted(STRATEGIES.methods(), key=lambda method: families.index(method.family))
    labels = {method.key: f"{method.label} · {method.family.lower()}" for method in methods}
    st.selectbox(
        GLOSSARY["strategy"].label,
        list(labels),
        format_func=labels.__getitem__,
        help=tip("strategy"),
        **bind("strategy"),
    )
    st.caption(STRATEGIES[settings().strategy].summary)


def _scoring(strategy: bool) -> None:
    now = settings()
    st.selectbox(
        GLOSSARY["predictor"].label,
        list(PREDICTORS),
        format_func=PREDICTORS.labels().__getitem__,
        help=tip("predictor"),
        **bind("predictor"),
    )
    st.caption(PREDICTORS[now.predictor].summary)
    _tuning(PREDICTORS[now.predictor])
    _share_slider("threshold", **bind("threshold"))
    if not strategy:
        return
    _tuning(STRATEGIES[now.strategy])
    st.toggle(
        "Treat the group as one person",
        help=tip("combine"),
        **control(
            "combine",
            now.combine == "profiles",
            lambda on: update(combine="profiles" if on else "predictions"),
        ),
    )


def _tuning(method: Method[Any]) -> None:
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


def _filters() -> None:
    data, now = current.dataset(), settings()
    if genres := cached(current.genres, data):
        st.multiselect("Genres", genres, placeholder="Any", **bind("genres", among=genres))
    if years := cached(_years, data):
        low, high = years
        chosen = current.filters()["years"] or years

        def store_years(span: tuple[int, int]) -> None:
            start, end = (None, None) if span == years else span
            update(year_from=start, year_to=end)

        shown = tuple(min(max(year, low), high) for year in chosen)
        st.slider("Years", low, high, **control(f"years_{low}_{high}", shown, store_years))
    st.toggle(
        f"Allow {data.noun}s already {words(data).done}", help=tip("candidate"), **bind("rated")
    )
    if vetoed := [item for item in now.veto if item in data.items]:
        labels = data.labels_of(vetoed)
        st.multiselect(
            "Vetoed",
            vetoed,
            format_func=labels.__getitem__,
            help=tip("veto"),
            **bind("veto", among=vetoed),
        )


def _years(data: Dataset) -> tuple[int, int] | None:
    years = data.details["year"]
    return (int(years.min()), int(years.max())) if years.nunique() > 1 else None


def _weights() -> None:
    people = current.people()
    weights = current.weights() or (1.0,) * len(people)
    strategy = STRATEGIES[settings().strategy]
    heeded = "weights" in strategy.arguments
    st.caption(tip("weight") if heeded else f"{strategy.label} counts everyone the same.")

    def store_weight(member: int, weight: float) -> None:
        changed = (*weights[:member], weight, *weights[member + 1 :])
        update(weights=() if set(changed) == {1.0} else changed)

    for member, (person, weight) in enumerate(zip(people, weights, strict=True)):
        bound = control(f"weight_{member}", weight, partial(store_weight, member))
        st.slider(markdown_safe(person.name), 0.0, 5.0, step=0.5, format="%g×", **bound)


def _share_slider(term: str, **bound: Any) -> None:
    st.slider(GLOSSARY[term].label, 0.0, 1.0, step=0.05, format="percent", help=tip(term), **bound)
