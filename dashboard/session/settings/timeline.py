"""The settings of the Timeline page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting
from engine.network import DEFAULT_DETECTOR, DETECTORS, OPTIONS

MARKS = ("changes", "group")


@dataclass(frozen=True)
class TimelineSettings:
    """A network option left as None comes from the data. `stride` is the step, in days.

    `beside` is a second snapshot, shown side by side with `snapshot`.
    """

    rule: str | None = setting(None, choices=OPTIONS["rule"].choices)
    window: float | None = setting(None, low=0, per_data=True)
    stride: float | None = setting(None, low=0, per_data=True)
    minimum: int | None = setting(None, low=1, per_data=True)
    links: int | None = setting(None, low=0, per_data=True)
    same_time: str | None = setting(None, choices=OPTIONS["same_time"].choices, per_data=True)
    same_rating: str | None = setting(None, choices=OPTIONS["same_rating"].choices, per_data=True)
    detector: str = setting(DEFAULT_DETECTOR, choices=DETECTORS)

    snapshot: int | None = setting(None, low=0, per_data=True)
    beside: int | None = setting(None, low=0, per_data=True)
    item: str = setting("", per_data=True)
    community: int | None = setting(None, low=0, per_data=True)
    marks: str = setting("", choices=MARKS)
    timeline_tab: str = setting("story")
