"""The settings that all pages share: the data, the group and how it decides."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting
from dashboard.sources import startup_key
from engine.groups import STRATEGIES, THRESHOLD
from engine.groups.forming import COHESIONS
from engine.predictors import PREDICTORS
from engine.workspace.store import MOST_MEMBERS

MAX_MEMBERS = MOST_MEMBERS
MAX_K = 50


@dataclass(frozen=True)
class SharedSettings:
    """With no `members`, a group is drawn. `cohesion`, where set, overrides `preset`."""

    data: str = setting(startup_key())
    present: bool = setting(False)

    members: tuple[str, ...] = setting((), per_data=True)
    size: int = setting(5, low=2, high=MAX_MEMBERS)
    preset: str = setting("random", choices=COHESIONS)
    cohesion: float | None = setting(None, low=0, high=1)
    seed: int = setting(0, low=0)
    weights: tuple[float, ...] = setting((), low=0, high=5, per_data=True)

    predictor: str = setting("match", choices=PREDICTORS)
    tuning: tuple[str, ...] = setting(())
    strategy: str = setting("average", choices=STRATEGIES)
    combine: str = setting("predictions", choices=("predictions", "profiles"))
    k: int = setting(10, low=1, high=MAX_K)
    threshold: float = setting(THRESHOLD, low=0, high=1)

    genres: tuple[str, ...] = setting((), per_data=True)
    year_from: int | None = setting(None, per_data=True)
    year_to: int | None = setting(None, per_data=True)
    rated: bool = setting(False)
    veto: tuple[str, ...] = setting((), per_data=True)

    tab: str = setting("why")
    why: str = setting("", per_data=True)
