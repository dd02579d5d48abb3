"""What a user has entered, on disk."""

from engine.workspace.archive import download, reopen
from engine.workspace.invitations import Invitation, end_invitation, invitation_token, invite
from engine.workspace.records import Answers, Edit, Guest, NamedGroup, Round
from engine.workspace.store import Workspace

__all__ = [
    "Answers",
    "Edit",
    "Guest",
    "Invitation",
    "NamedGroup",
    "Round",
    "Workspace",
    "download",
    "end_invitation",
    "invitation_token",
    "invite",
    "reopen",
]
