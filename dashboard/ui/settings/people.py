"""The settings that lead to a visitor's own workspace."""

from dataclasses import dataclass

from dashboard.ui.settings.fields import setting


@dataclass(frozen=True)
class PeopleSettings:
    """`workspace` is a secret: whoever has it can open the workspace."""

    workspace: str = setting("")
