"""The settings of the Data page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting


@dataclass(frozen=True)
class DataSettings:
    """Corrections to an upload are not here: they last only as long as its preview."""

    data_tab: str = setting("profile")
