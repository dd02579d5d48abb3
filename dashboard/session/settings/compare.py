"""The settings of the Compare page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting

MAX_ROUNDS = 20
MAX_PICKS = 10


@dataclass(frozen=True)
class CompareSettings:
    """The strategy in use is compared with those in `compared`, or with all.

    `floor` chooses a point on the frontier: the best mean with everyone at least there.
    """

    compared: tuple[str, ...] = setting(
        ("average", "everyone", "least-misery", "take-turns", "fairest")
    )
    compare_all: bool = setting(False)
    compare_tab: str = setting("members")
    floor: float | None = setting(None, low=0, high=1)
    rivals: tuple[str, ...] = setting(())
    rounds: int = setting(10, low=2, high=MAX_ROUNDS)
    round_picks: int = setting(1, low=1, high=MAX_PICKS)
    round_strategy: str = setting("sdaa")
