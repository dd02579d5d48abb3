"""One typed object holds all that a view depends on, and round-trips through a link."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dashboard.session.link_fields import decode, encode, setting
from dashboard.sources import startup_key
from engine.groups import MEASURES, STRATEGIES
from engine.groups.forming import COHESIONS
from engine.network import DEFAULT_DETECTOR, DETECTORS, OPTIONS
from engine.workspace.store import MOST_MEMBERS

MAX_MEMBERS = MOST_MEMBERS
MAX_K = 50
MAX_WEIGHT = 5
MAX_ROUNDS = 20
MAX_PICKS = 10
MAX_GROUPS = 1000
MARKS = ("changes", "group")


@dataclass(frozen=True)
class SharedSettings:
    """What all pages share: the data, the group and how it decides. `current` reads them."""

    data: str = setting(startup_key())
    present: bool = setting(False)

    members: tuple[str, ...] = setting((), per_data=True)
    empty: bool = setting(False, per_data=True)
    """With no `members`, leave the group empty and do not draw one."""
    group: str = setting("", per_data=True)
    """One of the data's own groups."""
    size: int = setting(5, low=2, high=MAX_MEMBERS, per_data=True)
    preset: str = setting("random", choices=COHESIONS, per_data=True)
    cohesion: float | None = setting(None, low=0, high=1, per_data=True)
    """Where set, it overrides `preset`."""
    seed: int = setting(0, low=0, per_data=True)
    weights: tuple[float, ...] = setting((), low=0, high=MAX_WEIGHT, per_data=True)

    predictor: str = setting("match")
    """A key of `PREDICTORS`, or of an uploaded score file."""
    tuning: tuple[str, ...] = setting(())
    """Changed parameters of any methods, each as `method.name=value`."""
    strategy: str = setting("average", choices=STRATEGIES)
    combine: str = setting("predictions", choices=("predictions", "profiles"))
    k: int = setting(10, low=1, high=MAX_K)
    satisfaction: str = setting("share", choices=MEASURES)
    """The engine's `measure`. In links, that name belongs to the Experiments page."""
    threshold: float | None = setting(None, low=0, high=1)
    """None stands for the measure's own."""

    genres: tuple[str, ...] = setting((), per_data=True)
    year_from: int | None = setting(None, per_data=True)
    year_to: int | None = setting(None, per_data=True)
    rated: bool | None = setting(None)
    """Whether items that a member rated may be listed. None leaves that to `ballot`."""
    veto: tuple[str, ...] = setting((), per_data=True)
    only: tuple[str, ...] = setting((), per_data=True)
    """The ids of the items on the shortlist."""
    typed: tuple[str, ...] = setting((), per_data=True)
    """The titles on the shortlist that the data lacks."""

    tab: str = setting("")
    """The part of the Group page that is unfolded, if any is."""
    why: str = setting("", per_data=True)
    """The item whose reasons are on show."""


@dataclass(frozen=True)
class Settings(SharedSettings):
    """The shared settings and each page's own. A field's name is its key in links."""

    # Guests
    party: str = setting("", per_data=True)
    """The named group on show, whose invited guests join the members as they arrive."""
    arrived: int = setting(0, low=0, per_data=True)
    """The last that did, so that a reload does not bring back a guest who was taken out."""

    # Vote
    poll: str = setting("")
    """The vote on show: "new" for a fresh one, and by default any that is still open."""
    vote_here: bool = setting(False)
    """People take turns on this device, in place of the screen that all can watch."""

    # Compare
    compared: tuple[str, ...] = setting(
        ("average", "everyone", "least-misery", "take-turns", "fairest")
    )
    compare_all: bool = setting(False)
    compare_tab: str = setting("members")
    floor: float | None = setting(None, low=0, high=1)
    """A point on the frontier: the best mean with everyone at least here."""
    rivals: tuple[str, ...] = setting(())
    rounds: int = setting(10, low=2, high=MAX_ROUNDS)
    round_picks: int = setting(1, low=1, high=MAX_PICKS)
    round_strategy: str = setting("sdaa")

    # Timeline. A network option left as None comes from the data.
    rule: str | None = setting(None, choices=OPTIONS["rule"].choices)
    window: float | None = setting(None, low=0, per_data=True)
    stride: float | None = setting(None, low=0, per_data=True)
    """The step between snapshots, in days."""
    minimum: int | None = setting(None, low=1, per_data=True)
    links: int | None = setting(None, low=0, per_data=True)
    same_time: str | None = setting(None, choices=OPTIONS["same_time"].choices, per_data=True)
    same_rating: str | None = setting(None, choices=OPTIONS["same_rating"].choices, per_data=True)
    detector: str = setting(DEFAULT_DETECTOR, choices=DETECTORS)

    snapshot: int | None = setting(None, low=0, per_data=True)
    beside: int | None = setting(None, low=0, per_data=True)
    """A second snapshot, shown beside the first."""
    item: str = setting("", per_data=True)
    community: int | None = setting(None, low=0, per_data=True)
    marks: str = setting("", choices=MARKS)
    timeline_tab: str = setting("story")

    # Experiments. `groups` and `measure` left empty are the study's own.
    study: str = setting("brief")
    split: int = setting(0, low=0)
    """The seed of the splits and of the groups."""
    measure: str = setting("")

    made_up: bool = setting(False, per_data=True)
    groups: int | None = setting(None, low=10, high=MAX_GROUPS)
    test_size: int | None = setting(None, low=2, high=MAX_MEMBERS)
    test_kind: str = setting("", choices=COHESIONS)
    """It and `test_size` follow the Group page until set, and leave its group as it is."""

    against: str = setting("account-holder")
    losers_by: str = setting("", per_data=True)
    within: int = setting(1, low=1, high=10)

    figure: str = setting("size")
    figure_kind: str = setting("random")
    figure_size: int = setting(10)
    half_rule: bool = setting(False)

    protocol: str = setting("10-fold")
    literal: bool = setting(False)
    cold: bool = setting(False)

    predictors: tuple[str, ...] = setting(("match", "popular"))
    strategies: tuple[str, ...] = setting(("average", "least-misery"))
    sweep: str = setting("size")
    judge: str = setting("held-out")
    common: str = setting("match")

    # Learn
    lesson: str = setting("")
    part: int = setting(1, low=1, high=9)
    """The step within the lesson."""
    edit: tuple[str, ...] = setting(())
    """Each change to its example, as "name:value"."""
    table: str = setting("")
    """A teacher's own, as CSV."""
    student: str = setting("")
    answers: tuple[str, ...] = setting(())
    """The edits that `student` made to their tasks."""

    # Data. Corrections to an upload last only as long as its preview, so they are not here.
    data_tab: str = setting("profile")

    def changed(self, **changes: Any) -> "Settings":
        """A copy with these changes. Another data set resets whatever named the old one's parts."""
        if changes.get("data", self.data) != self.data:
            changes = {f.name: f.default for f in _FIELDS if f.metadata["per_data"]} | changes
        return dataclasses.replace(self, **changes)

    def subject(self) -> "Settings":
        """The data, the people and their strategy, with every other setting at its default."""
        return Settings(**{name: value for name, value in vars(self).items() if name in _SUBJECT})

    def to_query(self) -> dict[str, list[str]]:
        """The query parameters for whatever differs from the defaults."""
        values = ((f, getattr(self, f.name)) for f in _FIELDS)
        return {f.name: encode(value) for f, value in values if value != f.default}

    @classmethod
    def from_query(cls, query: Mapping[str, list[str]]) -> tuple["Settings", list[str]]:
        """The settings in a link, and the keys whose values could not be read."""
        values, mangled = {}, []
        for declared in _FIELDS:
            if declared.name in query:
                try:
                    values[declared.name] = decode(declared, query[declared.name])
                except ValueError:
                    mangled.append(declared.name)
        return cls(**values), mangled


_FIELDS = dataclasses.fields(Settings)
_SUBJECT = "data", "members", "group", "party", "arrived", "strategy"
