"""The settings that lead to a visitor's own workspace, or to a group that invited them."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting


@dataclass(frozen=True)
class PeopleSettings:
    """`workspace` and `invitation` are secrets: whoever has one can use it.

    `party` is the named group on show. Its invited guests join the members as they arrive, and
    `arrived` is the number of the last that did. `me` is the guest whom an invited phone rates as.
    """

    workspace: str = setting("")
    party: str = setting("", per_data=True)
    arrived: int = setting(0, low=0, per_data=True)
    invitation: str = setting("")
    me: str = setting("")
