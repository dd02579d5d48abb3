"""The Vote page's settings."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting


@dataclass(frozen=True)
class VoteSettings:
    """`poll` is the vote on show: "new" for a fresh one, and by default any that is still open.

    With `vote_here`, people take turns on this device, in place of the screen that all can watch.
    """

    poll: str = setting("")
    vote_here: bool = setting(False)
