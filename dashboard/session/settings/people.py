"""The settings that say which of a visitor's named groups is on show."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting


@dataclass(frozen=True)
class PeopleSettings:
    """`party` is the named group on show, whose invited guests join the members as they arrive.

    `arrived` is the number of the last that did. It is in the link, so that a reload does not bring
    back a guest whom the host has since taken out.
    """

    party: str = setting("", per_data=True)
    arrived: int = setting(0, low=0, per_data=True)
