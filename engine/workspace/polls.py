"""Votes on a group's own options: who may vote, what each gave, and the rounds so far.

No call gives out more than one voter's votes until their round is revealed, and no call changes
them afterwards. The counting is `engine.vote`'s.
"""

import secrets
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd

from engine import groups
from engine.errors import InputError
from engine.workspace import database
from engine.workspace.database import column
from engine.workspace.options import LONGEST_QUESTION, Option, checked_options
from engine.workspace.records import checked_name, device_hash, is_same_group, tidied, unused
from engine.workspace.store import Workspace

MOST_VOTERS = 200

VETO: Literal["veto"] = "veto"
Mark = int | Literal["veto"]
"""What a voter gives an option: 1 to 5 stars, or a veto."""

_MARKS = (1, 2, 3, 4, 5, VETO)
_VOTERS = """
    SELECT id, name, person, device IS NOT NULL,
        (SELECT count(*) FROM votes WHERE round = ?1 AND voter = id),
        EXISTS (SELECT 1 FROM ballots WHERE round = ?1 AND voter = id AND finished)
    FROM voters WHERE poll = ?2
"""


class PollRound(NamedTuple):
    """One question. `number` is its key, and `place` counts a poll's rounds from 1."""

    number: int
    place: int
    question: str
    strategy: str
    day: str
    revealed: bool
    options: tuple[Option, ...]

    @property
    def labels(self) -> list[str]:
        """The options as they are shown."""
        return [option.label for option in self.options]


class Voter(NamedTuple):
    """How far someone has got in a round, which says nothing of how they voted.

    `person` is their id in the group whose list was put to the vote, if one was.
    """

    id: str
    name: str
    person: str | None
    has_device: bool
    answered: int
    finished: bool


@dataclass(frozen=True)
class Poll:
    """The same people voting, round after round. Every method is one transaction.

    Get one from `Poll.create`, `Poll.all` or an invitation.

    Attributes
    ----------
    workspace : Workspace
    id : str
    data : str or None
        The key of the data set, if a group's list was put to its members. Nobody else may vote.

    Examples
    --------
    >>> _, workspace = Workspace.create()
    >>> poll = Poll.create(workspace, ["Thai", "Pizza"], "Where do we eat?")
    >>> first = poll.latest_round()
    >>> poll.cast(first, poll.join("Ana", device="her phone"), {0: 5, 1: 2})
    >>> poll.cast(first, poll.join("Ben", device="his phone"), {0: 3, 1: 4})
    >>> poll.reveal(first)
    >>> poll.result(first).items
    ['Thai']
    >>> workspace.delete()
    """

    workspace: Workspace
    id: str
    data: str | None = None

    @classmethod
    def create(
        cls,
        workspace: Workspace,
        options: Iterable[str | Option],
        question: str = "",
        strategy: str = "average",
        *,
        data: str | None = None,
        members: Mapping[str, str] | None = None,
    ) -> "Poll":
        """A new poll with its first round. `members` are the names of a group's people, by id.

        The invitations to polls that are over end now, so that old links do not stay open for ever.
        """
        poll = cls(workspace, secrets.token_hex(4), data)
        with database.writing(workspace.path) as db:
            under_way = "SELECT poll FROM poll_rounds WHERE NOT revealed"
            db.execute(f"DELETE FROM poll_invitations WHERE poll NOT IN ({under_way})")
            db.execute("INSERT INTO polls VALUES (?, ?, 0)", (poll.id, data))
            poll._add_round(db, options, question, strategy)
            for person, name in (members or {}).items():
                poll._add_voter(db, name, person)
        return poll

    @classmethod
    def all(cls, workspace: Workspace) -> dict[str, "Poll"]:
        """A workspace's polls by id, oldest first."""
        query = "SELECT id, data FROM polls WHERE id IN (SELECT poll FROM poll_rounds)"
        rows = workspace.select(f"{query} ORDER BY rowid")
        return {poll: cls(workspace, poll, data) for poll, data in rows}

    def delete(self) -> None:
        """Delete every round and vote, and end the invitation."""
        database.erase(self.workspace.path, ["DELETE FROM polls WHERE id = ?"], self.id)

    # Rounds

    def rounds(self) -> list[PollRound]:
        """The rounds, oldest first. Only the last can be open."""
        with database.reading(self.workspace.path) as db:
            return self._rounds(db)

    def latest_round(self) -> PollRound:
        """The round that is open, or else the last to be revealed."""
        return self.rounds()[-1]

    def next_round(
        self, options: Iterable[str | Option], question: str = "", strategy: str = "average"
    ) -> None:
        """Put other options to the same voters."""
        with database.writing(self.workspace.path) as db:
            if not self._rounds(db)[-1].revealed:
                raise InputError("This round is still open. Reveal it before starting the next.")
            self._add_round(db, options, question, strategy)

    def reveal(self, poll_round: PollRound) -> None:
        """Close a round, and record each voter's satisfaction for the rounds to come."""
        with database.writing(self.workspace.path) as db:
            db.execute("UPDATE poll_rounds SET revealed = 1 WHERE number = ?", (poll_round.number,))
            result = self._count(db, poll_round)
            if result.tied:  # nobody has lost until the tie is broken
                return
            voters = dict(db.execute("SELECT name, id FROM voters WHERE poll = ?", (self.id,)))
            db.executemany(
                "UPDATE ballots SET satisfaction = ? WHERE round = ? AND voter = ?",
                [
                    (min(share, 1.0), poll_round.number, voters[name])
                    for name, share in result.satisfaction.items()
                ],
            )

    def result(self, poll_round: PollRound) -> groups.Vote:
        """A revealed round, counted by its strategy. Voters go by name, and options by label."""
        with database.reading(self.workspace.path) as db:
            return self._count(db, poll_round)

    def revealed_marks(self, poll_round: PollRound) -> dict[str, dict[int, Mark]]:
        """Every voter's marks in a revealed round, by voter id and the option's position."""
        with database.reading(self.workspace.path) as db:
            return self._revealed_marks(db, poll_round)

    def earlier(self, poll_round: PollRound | None = None) -> list[groups.Round]:
        """How the voters fared in each round with a winner, before this one or else so far."""
        with database.reading(self.workspace.path) as db:
            return self._earlier(db, poll_round)

    # Voters

    def voters(self, poll_round: PollRound) -> list[Voter]:
        """Everyone who has joined, in order of arrival."""
        rows = self.workspace.select(f"{_VOTERS} ORDER BY rowid", poll_round.number, self.id)
        return [Voter(*row) for row in rows]

    def voter_on(self, device: str, poll_round: PollRound) -> Voter | None:
        """Whoever is voting on this device."""
        keys = poll_round.number, self.id, device_hash(device, self.id)
        rows = self.workspace.select(f"{_VOTERS} AND device = ?3", *keys)
        return Voter(*rows[0]) if rows else None

    def join(self, name: str, device: str) -> str:
        """Add a voter on this device, and return their id.

        A name that is taken gets a number, and no name becomes "Voter 3". A device that already has
        a voter keeps them, so that a second press of a button adds nobody.
        """
        if self.data is not None:
            raise InputError("This vote is for the members of one group. Ask your host to add you.")
        hashed = device_hash(device, self.id)
        with database.writing(self.workspace.path) as db:
            for voter in column(db, "SELECT id FROM voters WHERE device = ?", hashed):
                return voter
            voter = self._add_voter(db, checked_name(name) if tidied(name) else None)
            db.execute("UPDATE voters SET device = ? WHERE id = ?", (hashed, voter))
            return voter

    def take_turn(self, voter: str, device: str, *, as_host: bool = False) -> None:
        """Let a known voter vote on this device, unless that would show it votes of theirs.

        Only the host may move a voter from the device that they are on.
        """
        hashed = device_hash(device, self.id)
        with database.writing(self.workspace.path) as db:
            keys = self._rounds(db)[-1].number, self.id, voter
            row = db.execute(f"{_VOTERS} AND id = ?3", keys).fetchone()
            if row is None:
                raise InputError("The host has removed that voter.")
            found = Voter(*row)
            if found.answered or (found.has_device and not as_host):
                raise InputError(f"{found.name} has already started voting on another device.")
            db.execute("UPDATE voters SET device = NULL WHERE device = ?", (hashed,))
            db.execute("UPDATE voters SET device = ? WHERE id = ?", (hashed, voter))

    def pass_on(self, device: str) -> None:
        """Free a device for the next voter. The last one's votes stay, and it cannot see them."""
        update = "UPDATE voters SET device = NULL WHERE device = ?"
        self.workspace.change(update, device_hash(device, self.id))

    def remove_voter(self, voter: str) -> None:
        """Strike out a voter's votes in the open round.

        A group's member, or someone who voted in an earlier round, stays on the list and can vote
        again from any device. Anyone else leaves it.
        """
        with database.writing(self.workspace.path) as db:
            keys = self._open_round(db, self._rounds(db)[-1]).number, voter
            db.execute("DELETE FROM ballots WHERE round = ? AND voter = ?", keys)
            db.execute("UPDATE voters SET device = NULL WHERE id = ?", (voter,))
            db.execute(
                "DELETE FROM voters WHERE id = ? AND person IS NULL"
                " AND id NOT IN (SELECT voter FROM ballots)",
                (voter,),
            )

    # Votes

    def cast(
        self,
        poll_round: PollRound,
        voter: str,
        marks: Mapping[int, Mark | None],
        *,
        finished: bool = False,
    ) -> None:
        """Add to a voter's marks, by the option's position. None takes a mark back."""
        for position, mark in marks.items():
            if position not in range(len(poll_round.options)) or mark not in (*_MARKS, None):
                raise InputError("A vote is 1 to 5 stars or a veto, for one of the options.")
        with database.writing(self.workspace.path) as db:
            keys = self._open_round(db, poll_round).number, voter
            if not column(db, "SELECT id FROM voters WHERE poll = ? AND id = ?", self.id, voter):
                raise InputError("The host has removed you from this vote, so that was not saved.")
            db.execute(
                "INSERT INTO ballots VALUES (?1, ?2, ?3, NULL)"
                " ON CONFLICT (round, voter) DO UPDATE SET finished = ?3",
                (*keys, finished),
            )
            for position, mark in marks.items():
                cell = *keys, position
                db.execute("DELETE FROM votes WHERE round = ? AND voter = ? AND position = ?", cell)
                if mark is not None:
                    stars = None if mark == VETO else mark
                    db.execute("INSERT INTO votes VALUES (?, ?, ?, ?)", (*cell, stars))

    def marks(self, poll_round: PollRound, voter: str) -> dict[int, Mark]:
        """One voter's own marks, by the option's position."""
        query = "SELECT position, stars FROM votes WHERE round = ? AND voter = ? ORDER BY position"
        rows = self.workspace.select(query, poll_round.number, voter)
        return {position: VETO if stars is None else stars for position, stars in rows}

    # A group's answers

    @classmethod
    def put_to(cls, workspace: Workspace, data: str, members: Sequence[str]) -> "Poll | None":
        """The last list that was put to much the same members, unless it has been set aside."""
        query = "SELECT id, set_aside FROM polls WHERE data = ? ORDER BY rowid DESC"
        with database.reading(workspace.path) as db:
            for poll, set_aside in db.execute(query, (data,)):
                asked = column(db, "SELECT person FROM voters WHERE poll = ?", poll)
                if is_same_group(asked, members):
                    return None if set_aside else cls(workspace, poll, data)
        return None

    def set_aside(self, aside: bool = True) -> None:
        """Stop the members' answers from replacing the predictions, or let them again."""
        self.workspace.change("UPDATE polls SET set_aside = ? WHERE id = ?", aside, self.id)

    def _rounds(self, db: sqlite3.Connection) -> list[PollRound]:
        query = "SELECT number, question, strategy, day, revealed FROM poll_rounds WHERE poll = ?"
        listed = "SELECT label, item FROM options WHERE round = ? ORDER BY position"
        rounds = list[PollRound]()
        for number, question, strategy, day, revealed in db.execute(
            f"{query} ORDER BY number", (self.id,)
        ):
            options = tuple(Option(*row) for row in db.execute(listed, (number,)))
            place = len(rounds) + 1
            rounds.append(PollRound(number, place, question, strategy, day, revealed > 0, options))
        if not rounds:
            raise InputError("This vote has been deleted.")
        return rounds

    def _open_round(self, db: sqlite3.Connection, poll_round: PollRound) -> PollRound:
        if self._is_revealed(db, poll_round):
            raise InputError("The result has been revealed, so votes can no longer change.")
        return poll_round

    def _is_revealed(self, db: sqlite3.Connection, poll_round: PollRound) -> bool:
        query = "SELECT revealed FROM poll_rounds WHERE poll = ? AND number = ?"
        for (revealed,) in db.execute(query, (self.id, poll_round.number)):
            return bool(revealed)
        raise InputError("This vote has been deleted.")

    def _add_round(
        self, db: sqlite3.Connection, options: Iterable[str | Option], question: str, strategy: str
    ) -> None:
        checked, question = checked_options(options), tidied(question)
        if len(question) > LONGEST_QUESTION:
            raise InputError(f"Shorten the question to {LONGEST_QUESTION} characters or fewer.")
        row = self.id, question, groups.STRATEGIES[strategy].key, date.today().isoformat()
        number = db.execute("INSERT INTO poll_rounds VALUES (NULL, ?, ?, ?, ?, 0)", row).lastrowid
        rows = [(number, position, *option) for position, option in enumerate(checked)]
        db.executemany("INSERT INTO options VALUES (?, ?, ?, ?)", rows)

    def _add_voter(
        self, db: sqlite3.Connection, name: str | None, person: str | None = None
    ) -> str:
        taken = column(db, "SELECT name FROM voters WHERE poll = ?", self.id)
        if len(taken) >= MOST_VOTERS:
            raise InputError(f"This vote is full: it holds at most {MOST_VOTERS} people.")
        voter, name = secrets.token_hex(8), unused(name or f"Voter {len(taken) + 1}", taken)
        db.execute("INSERT INTO voters VALUES (?, ?, ?, ?, NULL)", (voter, self.id, name, person))
        return voter

    def _revealed_marks(
        self, db: sqlite3.Connection, poll_round: PollRound
    ) -> dict[str, dict[int, Mark]]:
        if not self._is_revealed(db, poll_round):
            raise InputError("The votes stay hidden until the host reveals them.")
        marks: dict[str, dict[int, Mark]] = {}
        query = "SELECT voter, position, stars FROM votes WHERE round = ?"
        for voter, position, stars in db.execute(query, (poll_round.number,)):
            marks.setdefault(voter, {})[position] = VETO if stars is None else stars
        return marks

    def _earlier(self, db: sqlite3.Connection, before: PollRound | None) -> list[groups.Round]:
        query = """
            SELECT round, name, satisfaction FROM ballots JOIN voters ON id = voter
            WHERE poll = ? AND satisfaction IS NOT NULL ORDER BY round, voters.rowid
        """
        outcomes: dict[int, dict[str, float]] = {}
        for number, name, satisfaction in db.execute(query, (self.id,)):
            if before is None or number < before.number:
                outcomes.setdefault(number, {})[name] = satisfaction
        # With no items, since the host has chosen this round's options and all of them stand.
        return [groups.Round((), outcome) for outcome in outcomes.values()]

    def _count(self, db: sqlite3.Connection, poll_round: PollRound) -> groups.Vote:
        marks, labels = self._revealed_marks(db, poll_round), poll_round.labels
        if not marks:
            raise InputError("Nobody has voted yet, so there is no result.")
        query = "SELECT id, name FROM voters WHERE poll = ? ORDER BY rowid"
        names = {voter: name for voter, name in db.execute(query, (self.id,)) if voter in marks}
        table = [[marks[voter].get(position) for position in range(len(labels))] for voter in names]
        return groups.vote(
            pd.DataFrame(table, index=list(names.values()), columns=labels),
            poll_round.strategy,
            scale=(1, 5),
            earlier=self._earlier(db, poll_round),
        )
