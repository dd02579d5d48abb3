"""Invitations: tokens that let someone rate into one group or vote in one poll, and no more.

A token is the name of the workspace's file and then a secret. The workspace's key cannot be worked
out from it.
"""

import re
import secrets
from dataclasses import dataclass

from engine.errors import InputError
from engine.workspace import database
from engine.workspace.polls import Poll
from engine.workspace.records import Guest, device_hash
from engine.workspace.store import Workspace, seat

_ENDED = "This invitation has ended, or its link is incomplete. Ask your host for a new one."
_NAME_LENGTH = 32


@dataclass(frozen=True)
class Invitation:
    """The group that a token opens. `workspace` is for the server, and never for the visitor."""

    workspace: Workspace
    data: str
    id: str
    name: str

    def join(self, name: str, device: str | None = None) -> str:
        """Add a guest to the group, and return their id. The device will be known as theirs."""
        guest = self.workspace.add_guest(self.data, name, invited_to=self.id)
        if device:
            self.remember(guest, device)
        return guest

    def remember(self, guest: str, device: str) -> None:
        """Know this device as the guest's, under any later invitation to the same data."""
        row = guest, device_hash(device, self.data)
        self.workspace.change("INSERT OR REPLACE INTO guest_devices VALUES (?, ?)", *row)

    def guest(self, guest_id: str) -> Guest | None:
        """The guest with this id, if they came in by this group's invitation."""
        guest = self.workspace.guests(self.data).get(guest_id)
        return guest if guest and guest.invited_to == self.id else None

    def rejoin(self, guest: str) -> None:
        """Seat a guest who first came by another invitation, as this one's latest arrival."""
        with database.writing(self.workspace.path) as db:
            db.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'guests'")
            db.execute(
                "UPDATE guests SET invited_to = ?,"
                " number = (SELECT seq FROM sqlite_sequence WHERE name = 'guests') WHERE id = ?",
                (self.id, guest),
            )
            seat(db, self.id, [guest])


def guest_on(workspace: Workspace, data: str, device: str) -> Guest | None:
    """The guest who last rated this data on this device."""
    query = "SELECT id, name, number, invited_to FROM guests JOIN guest_devices ON id = guest"
    rows = workspace.select(f"{query} WHERE device = ?", device_hash(device, data))
    return Guest(*rows[0]) if rows else None


def invite(workspace: Workspace, group: str) -> None:
    """Open a named group to anyone who holds its token. If it is open, the token stays."""
    row = group, secrets.token_hex(16)
    workspace.change("INSERT OR IGNORE INTO invitations VALUES (?, ?)", *row)


def invite_voters(poll: Poll) -> None:
    """Open a poll to anyone who holds its token. If it is open, the token stays."""
    row = poll.id, secrets.token_hex(16)
    poll.workspace.change("INSERT OR IGNORE INTO poll_invitations VALUES (?, ?)", *row)


def open_invitations(workspace: Workspace) -> dict[str, Invitation | Poll]:
    """What each of a workspace's live tokens opens."""
    to_groups = "SELECT secret, data, id, name FROM invitations JOIN groups ON id = group_id"
    to_polls = "SELECT secret, id, data FROM poll_invitations JOIN polls ON id = poll"
    found: dict[str, Invitation | Poll] = {}
    with database.reading(workspace.path) as db:
        for secret, data, group, name in db.execute(to_groups):
            found[workspace.path.stem + secret] = Invitation(workspace, data, group, name)
        for secret, poll, data in db.execute(to_polls):
            found[workspace.path.stem + secret] = Poll(workspace, poll, data)
    return found


def invitation_token(workspace: Workspace, group: str) -> str | None:
    """The token of a group's invitation, while it is open."""
    for token, target in open_invitations(workspace).items():
        if isinstance(target, Invitation) and target.id == group:
            return token
    return None


def admit(token: str) -> Invitation | Poll:
    """What a token opens. A wrong token and an ended one are refused in the same words."""
    if re.fullmatch("[0-9a-f]{64}", token):
        path = database.location(token[:_NAME_LENGTH])
        live = open_invitations(Workspace(path)) if path.exists() else {}
        for known, target in live.items():
            if secrets.compare_digest(known, token):
                return target
    raise InputError(_ENDED)


def is_open(token: str) -> bool:
    """Whether a token admits anyone."""
    try:
        admit(token)
    except InputError:
        return False
    return True


def end_invitation(workspace: Workspace, group_or_poll: str) -> None:
    """Make a token worthless. Those who joined stay, and so do their ratings and votes."""
    deletions = [
        "DELETE FROM invitations WHERE group_id = ?",
        "DELETE FROM poll_invitations WHERE poll = ?",
    ]
    database.erase(workspace.path, deletions, group_or_poll)
