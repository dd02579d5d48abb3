"""All that makes this list differ from the plain one, each with the way to take it back."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from dashboard.components.text import counted, listed, notes, percent, shortened
from dashboard.markup import markdown_safe
from dashboard.session import candidates, current
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from dashboard.views.group.listing import title_of
from engine.groups import MEASURES, STRATEGIES
from engine.methods import Method
from engine.predictors import PREDICTORS
from engine.text.nouns import words


class Change(NamedTuple):
    """A setting that is not at its default, in words, and the changes that undo it."""

    label: str
    undo: dict[str, Any]
    icon: str = ":material/close:"


def chips() -> None:
    """A small button for each change, and a note on any in a link that could not be applied."""
    if changes := [*_narrowing(), *_scoring()]:
        with st.container(key="chips", horizontal=True, gap="xsmall"):
            for change in changes:
                st.button(
                    markdown_safe(shortened(change.label)),
                    icon=change.icon,
                    icon_position="right",
                    on_click=partial(update, **change.undo),
                )
    now = settings()
    unapplied = candidates.unapplied(current.dataset(), now)
    if now.weights and current.people() and not current.weights():
        unapplied.append("The weights are left out: each member needs one, and not all can be 0.")
    if now.predictor != current.predictor():
        unapplied.append("The link's predictor is not here, so the usual one is used.")
    notes(unapplied)


def _narrowing() -> Iterator[Change]:
    data, now, filters = current.dataset(), settings(), current.filters()
    if shortlisted := len(filters["among"] or ()) + len(now.typed):
        yield Change(f"Shortlist: only these {shortlisted}", {"only": (), "typed": ()})
    if filters["genres"]:
        yield Change(f"Genres: {', '.join(filters['genres'])}", {"genres": ()})
    if filters["years"]:
        yield Change("Years: {}–{}".format(*filters["years"]), {"year_from": None, "year_to": None})
    if now.rated is not None:
        which = f"{data.noun}s that a member has {words(data).done}"
        yield Change(f"{'With' if now.rated else 'Without'} {which}", {"rated": None})
    if vetoed := filters["exclude"]:
        *earlier, last = vetoed
        others = f" ({counted(len(vetoed), 'veto', 'vetoes')} in all)" if earlier else ""
        label = f"Undo the veto of {shortened(title_of(data, last), 60)}{others}"
        yield Change(label, {"veto": tuple(earlier)}, ":material/undo:")


def _scoring() -> Iterator[Change]:
    now, predictor = settings(), current.predictor()
    if weights := current.weights():
        uneven = [
            f"{shortened(person.name, 20)} counts {weight:g}×"
            for person, weight in zip(current.people(), weights, strict=True)
            if weight != 1
        ]
        if uneven:
            yield Change(f"Weights: {listed(uneven, 4)}", {"weights": ()})
    if predictor != Settings.predictor:
        yield Change(
            f"Predictor: {current.predictors()[predictor]}", {"predictor": Settings.predictor}
        )
    if predictor in PREDICTORS:
        yield from _tuning(PREDICTORS[predictor])
    yield from _tuning(STRATEGIES[now.strategy])
    if now.satisfaction != Settings.satisfaction:
        undo = {"satisfaction": Settings.satisfaction, "threshold": None}
        yield Change(f"Satisfaction: {MEASURES[now.satisfaction].label}", undo)
    if current.threshold() != MEASURES[now.satisfaction].threshold:
        yield Change(f"Dissatisfied under {percent(current.threshold())}", {"threshold": None})


def _tuning(method: Method[Any]) -> Iterator[Change]:
    for name, value in current.parameters(method).items():
        parameter, entry = method.parameters[name], f"{method.key}.{name}="
        if value != parameter.default:
            others = tuple(other for other in settings().tuning if not other.startswith(entry))
            yield Change(f"{parameter.label}: {value}", {"tuning": others})
