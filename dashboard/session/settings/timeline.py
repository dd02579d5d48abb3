"""The settings of the Timeline page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting
from engine.network import DETECTORS, SAME_RATING, SAME_TIME
from engine.network.detectors import DEFAULT_DETECTOR

MARKS = ("changes", "group")


@dataclass(frozen=True)
class TimelineSettings:
    """A network option left as None comes from the data. `stride` is the step, in days."""

    window: float | None = setting(None, low=0, per_data=True)
    stride: float | None = setting(None, low=0, per_data=True)
    minimum: int | None = setting(None, low=1, per_data=True)
    links: int | None = setting(None, low=0, per_data=True)
    same_time: str | None = setting(None, choices=SAME_TIME, per_data=True)
    same_rating: str | None = setting(None, choices=SAME_RATING, per_data=True)
    detector: str = setting(DEFAULT_DETECTOR, choices=DETECTORS)

    snapshot: int | None = setting(None, low=0, per_data=True)
    item: str = setting("", per_data=True)
    community: int | None = setting(None, low=0, per_data=True)
    marks: str = setting("", choices=MARKS)
    timeline_tab: str = setting("story")
