"""The settings that all pages share: the data, the group and how it decides."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting
from dashboard.sources import startup_key
from engine.groups import MEASURES, STRATEGIES
from engine.groups.forming import COHESIONS
from engine.workspace.store import MOST_MEMBERS

MAX_MEMBERS = MOST_MEMBERS
MAX_K = 50
MAX_WEIGHT = 5


@dataclass(frozen=True)
class SharedSettings:
    """Each name is a key in links. `current` says what the settings stand for together."""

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
