"""The settings of the Experiments page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting
from dashboard.session.settings.shared import MAX_MEMBERS
from engine.groups.forming import COHESIONS

MAX_GROUPS = 1000


@dataclass(frozen=True)
class ExperimentsSettings:
    """`groups` and `measure` left empty are the study's own. `split` seeds the split and groups.

    `test_size` and `test_kind` left empty follow the Group page. They are apart from its own
    settings, so that a test of other groups leaves the visitor's group as it is.
    """

    study: str = setting("brief")
    split: int = setting(0, low=0)
    measure: str = setting("")

    made_up: bool = setting(False, per_data=True)
    groups: int | None = setting(None, low=10, high=MAX_GROUPS)
    test_size: int | None = setting(None, low=2, high=MAX_MEMBERS)
    test_kind: str = setting("", choices=COHESIONS)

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
