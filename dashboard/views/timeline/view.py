"""What this visitor's settings stand for on the Timeline page."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple, TypeVar

from dashboard.cache import cached
from dashboard.jobs import Job, queued, started
from dashboard.session import current, store
from dashboard.session.state import settings
from dashboard.views.timeline.drawing import Drawing, draw
from engine.cache import stored
from engine.data import Dataset
from engine.evaluation.over_time import GroupAtSnapshot, ballots_over_time, decide_over_time
from engine.network import OPTIONS, Event, Reliability, Snapshot, Timeline, resampling
from engine.predictors import PREDICTORS
from engine.workspace import Workspace

Result = TypeVar("Result")

SETTING_OF = {name: name for name in OPTIONS} | {"step": "stride"}
_QUICK_RATINGS = 1_500_000
"""One pass over this many ratings takes about 50 ms, which is not worth a turn in the queue."""


class View(NamedTuple):
    """Where the player is, checked against the timeline. `item` is an id, or empty."""

    step: int
    beside: int | None
    item: str
    community: int | None
    marks: str


@dataclass(frozen=True)
class Shown:
    """All that the page's sections draw from. `reliability` is None until it is known."""

    drawing: Drawing
    view: View
    renamed: dict[int, str]
    """The names that this visitor has given."""
    reliability: Reliability | None

    @property
    def timeline(self) -> Timeline:
        """The timeline for the chosen options."""
        return self.drawing.timeline

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot on show."""
        return self.timeline[self.view.step]

    @property
    def names(self) -> dict[int, str]:
        """What to call each community."""
        return self.timeline.names | self.renamed

    @property
    def events(self) -> list[Event]:
        """The changes known so far to recur, told with this visitor's names."""
        events = self.reliability.events if self.reliability else []
        return [event._replace(sentence=self._retold(event)) for event in events]

    def _retold(self, event: Event) -> str:
        sentence = event.sentence
        for community in self.renamed.keys() & {event.community, *event.others}:
            given, own = self.timeline.names[community], self.renamed[community]
            sentence = sentence.replace(f"“{given}”", f"“{own}”")
        return sentence


def shown() -> tuple[Shown, Job[Reliability]]:
    """Build the timeline, and start to resample it behind the page."""
    now, data = settings(), current.dataset()
    options = {name: getattr(now, setting) for name, setting in SETTING_OF.items()}
    options["detector"] = now.detector
    drawing = queued(stored, draw, data, **options)
    checking = started(stored, _check, data, **options)
    # A name is filed under the one that it replaces, which outlasts a community's number.
    own = store.read(Workspace.community_names, store.data_key(), otherwise=dict[str, str]())
    renamed = {c: own[name] for c, name in drawing.timeline.names.items() if name in own}
    reliability = checking.result() if checking.done else None
    return Shown(drawing, _view(drawing.timeline), renamed, reliability), checking


def _check(data: Dataset, **options: Any) -> Reliability:
    drawing = queued(stored, draw, data, **options)
    return assessed(drawing, drawing.timeline)


def assessed(drawing: Drawing, timeline: Timeline) -> Reliability:
    """The reliability of any detector's communities on a drawing's links. It runs in a job."""
    return resampling.assess(timeline, timeline.names, queued(_resamples, drawing))


def _resamples(drawing: Drawing) -> resampling.Resamples:
    return resampling.resample(drawing.timeline)


def _view(timeline: Timeline) -> View:
    """With no step chosen, the latest snapshot that is not much smaller than the usual."""
    now, last = settings(), len(timeline) - 1
    sizes = [len(snapshot.community) for snapshot in timeline]
    usual = median([size for size in sizes if size] or [0])
    opening = max(step for step, size in enumerate(sizes) if size >= usual / 2)
    step = opening if now.snapshot is None else min(now.snapshot, last)
    beside = None if now.beside is None or not last else min(now.beside, last)
    item = now.item if now.item in timeline.data.items else ""
    community = now.community if now.community in timeline.names and not item else None
    return View(step, beside, item, community, now.marks)


def scanned(function: Callable[..., Result], drawing: Drawing, *args: Any) -> Result:
    """Call a function that goes through all the ratings once: queued, if they are many."""
    run = cached if drawing.timeline.data.observed.nnz < _QUICK_RATINGS else queued
    return run(function, drawing, *args)


def predictor_over_time() -> str:
    """The predictor in use, unless that is a file of scores, which has no past."""
    return current.predictor() if current.predictor() in PREDICTORS else "match"


def group_lists(drawing: Drawing) -> list[GroupAtSnapshot]:
    """The current group's list at each snapshot."""
    now, predictor = settings(), predictor_over_time()
    decision = current.decision(now.strategy)
    del decision["earlier"]  # rounds played today are later than every snapshot
    scoring = current.people(), predictor, current.parameters(PREDICTORS[predictor])
    return queued(_lists, drawing, (*scoring, current.filters()), now.strategy, now.k, **decision)


def _lists(
    drawing: Drawing, scoring: tuple[Any, ...], strategy: str, k: int, **decision: Any
) -> list[GroupAtSnapshot]:
    return decide_over_time(queued(_ballots, drawing, *scoring), strategy, k, **decision)


def _ballots(drawing: Drawing, *scoring: Any) -> Any:
    return ballots_over_time(drawing.timeline, *scoring)
