"""What a user has entered, on disk: uploads, guests, rounds, votes and invitations."""

from engine.workspace.archive import download, reopen
from engine.workspace.polls import Poll
from engine.workspace.records import Round
from engine.workspace.store import Workspace

__all__ = ["Poll", "Round", "Workspace", "download", "reopen"]
