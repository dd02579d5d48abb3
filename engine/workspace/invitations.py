"""Invitations: tokens that let someone rate into one group, and do nothing else."""

import re
import secrets
from dataclasses import dataclass

from engine.errors import InputError
from engine.workspace import database
from engine.workspace.records import Guest
from engine.workspace.store import Workspace

_ENDED = "This invitation has ended, or its link is incomplete. Ask your host for a new one."


def invite(workspace: Workspace, group: str) -> None:
    """Open a named group to anyone who holds its token."""
    workspace.change(
        "INSERT OR IGNORE INTO invitations VALUES (?, ?)", group, secrets.token_hex(16)
    )


def end_invitation(workspace: Workspace, group: str) -> None:
    """Make a group's token worthless. Those who joined stay."""
    workspace.change("DELETE FROM invitations WHERE group_id = ?", group)


def invitation_token(workspace: Workspace, group: str) -> str | None:
    """The token of an open invitation. The workspace's id cannot be worked out from it."""
    rows = workspace.select("SELECT secret FROM invitations WHERE group_id = ?", group)
    return workspace.path.stem + rows[0][0] if rows else None


@dataclass(frozen=True)
class Invitation:
    """The group that a token opens. `workspace` is for the server, and never for the visitor."""

    workspace: Workspace
    data: str
    group: str
    name: str

    @classmethod
    def open(cls, token: str) -> "Invitation":
        """Refuses a wrong token and an ended one in the same words."""
        if re.fullmatch("[0-9a-f]{64}", token) and database.location(token[:32]).exists():
            workspace = Workspace(database.location(token[:32]))
            query = "SELECT secret, data, id, name FROM invitations JOIN groups ON id = group_id"
            for secret, data, group, name in workspace.select(query):
                if secrets.compare_digest(secret, token[32:]):
                    return cls(workspace, data, group, name)
        raise InputError(_ENDED)

    def join(self, name: str) -> str:
        """Add a guest to the group, and return their id."""
        return self.workspace.add_guest(self.data, name, invited_to=self.group)

    def guest(self, guest_id: str) -> Guest | None:
        """The guest with this id, if they came in by this group's invitation."""
        guest = self.workspace.guests(self.data).get(guest_id)
        return guest if guest and guest.invited_to == self.group else None
