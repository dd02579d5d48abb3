"""The settings of the Experiments page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting

MAX_GROUPS = 1000


@dataclass(frozen=True)
class ExperimentsSettings:
    """`groups` and `measure` left empty are the study's own. `split` seeds the split and groups."""

    study: str = setting("bestsellers")
    groups: int | None = setting(None, low=10, high=MAX_GROUPS)
    split: int = setting(0, low=0)
    measure: str = setting("")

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
