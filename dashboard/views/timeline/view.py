"""What this visitor's settings stand for on the Timeline page."""

from statistics import median
from typing import Any, NamedTuple

from dashboard.cache import cached
from dashboard.jobs import progress_bar, queued
from dashboard.session import current
from dashboard.session.state import settings
from engine import network
from engine.cache import stored
from engine.data import Dataset, Person
from engine.evaluation.over_time import Moment, group_over_time
from engine.network import OPTIONS, Timeline
from engine.predictors import PREDICTORS

SETTING_OF = {name: name for name in OPTIONS} | {"step": "stride"}


class View(NamedTuple):
    """The step and the selection, checked against the timeline. `item` is an id, or empty."""

    step: int
    item: str
    community: int | None
    marks: str


def timeline() -> Timeline:
    """The timeline for the chosen options."""
    now = settings()
    options = {name: getattr(now, setting) for name, setting in SETTING_OF.items()}
    return queued(stored, _complete, current.dataset(), detector=now.detector, **options)


def _complete(data: Dataset, **options: Any) -> Timeline:
    """Work out what a timeline leaves until first use, so that the disk cache keeps that too."""
    built = network.timeline(data, **options)
    _ = built.table(), built.events, built.positions
    return built


def view(shown: Timeline) -> View:
    """With no step chosen, the first snapshot that is not much smaller than the usual."""
    now = settings()
    sizes = [len(snapshot.items) for snapshot in shown]
    usual = median([size for size in sizes if size] or [0])
    opening = next(step for step, size in enumerate(sizes) if size >= usual / 2)
    step = opening if now.snapshot is None else min(now.snapshot, len(shown) - 1)
    item = now.item if now.item in shown.data.items else ""
    community = now.community if now.community in shown.names and not item else None
    return View(step, item, community, now.marks)


def moments(shown: Timeline) -> list[Moment]:
    """The current group's list at each snapshot."""
    now = settings()
    decision = current.decision(now.strategy)
    del decision["earlier"]  # rounds played today are later than every snapshot
    _, tuning = current.tuned(PREDICTORS[now.predictor])
    filters = tuple(current.filters().items())
    chosen = now.predictor, now.strategy, now.k
    return cached(_moments, shown, current.people(), chosen, tuning, filters, **decision)


def _moments(
    shown: Timeline,
    people: tuple[Person, ...],
    chosen: tuple[str, str, int],
    tuning: tuple[tuple[str, Any], ...],
    filters: tuple[tuple[str, Any], ...],
    **decision: Any,
) -> list[Moment]:
    with progress_bar():
        return group_over_time(
            shown,
            people,
            *chosen,
            parameters=dict(tuning),
            filters=dict(filters),
            cache=stored,
            **decision,
        )
