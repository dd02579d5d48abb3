"""A room full of phones without browsers, which vote together."""

import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from threading import Barrier
from time import monotonic, sleep
from typing import NamedTuple

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection

from engine.workspace import Poll, Workspace
from engine.workspace.invitations import invite_voters, open_invitations
from engine.workspace.polls import VETO, Mark
from tests.support.protocol import Session, connection

_PATIENCE_SECONDS = 120


class Screen(Session):
    """A page whose parts run by themselves. `seen` is all the text that it was ever sent."""

    def __init__(self, socket: ClientConnection) -> None:
        super().__init__(socket)
        self._parts: dict[str, tuple[str, str]] = {}  # by label: a widget's id, and its fragment's
        self._timer = "", 0.0, 0.0  # a fragment's id, its interval, and when it is next due
        self.seen = ""
        self.ballot: dict[str, object] = {}

    def give_name(self, name: str) -> None:
        """Fill in the first form."""
        box, _ = self._parts["Your name (optional)"]
        button, fragment = self._parts["Start voting"]
        states = WidgetState(id=box, string_value=name), WidgetState(id=button, trigger_value=True)
        self._run_part(fragment, *states)

    def send(self, changes: dict[int, Mark], *, finished: bool = False) -> None:
        """Send a ballot's message, and wait for the server's answer."""
        ballot, fragment = self._parts["ballot"]
        message = {"id": str(monotonic()), "changes": changes, "finished": finished}
        self._run_part(
            fragment, WidgetState(id=ballot, json_value=json.dumps({"message": message}))
        )

    def watch(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        """Leave the page open, running its timer, for this long or `until` something is so."""
        end = monotonic() + seconds
        while not until():
            fragment, interval, due = self._timer
            sleep(max(0, min(due, end) - monotonic()))
            if due > end:
                return
            self._timer = fragment, interval, max(due + interval, monotonic())
            self._run_part(fragment)

    def _run_part(self, fragment: str, *states: WidgetState) -> None:
        message = BackMsg()
        message.rerun_script.fragment_id = fragment
        message.rerun_script.widget_states.widgets.extend(states)
        self._run(message)

    def _read(self, answer: ForwardMsg) -> None:
        super()._read(answer)
        element, fragment = answer.delta.new_element, answer.delta.fragment_id
        if answer.HasField("auto_rerun"):
            interval = answer.auto_rerun.interval
            self._timer = answer.auto_rerun.fragment_id, interval, monotonic() + interval
        for widget in element.button, element.text_input:
            self._parts[widget.label] = widget.id, fragment
        if element.bidi_component.component_name == "ballot":
            self._parts["ballot"] = element.bidi_component.id, fragment
            self.ballot = json.loads(element.bidi_component.json)
        self.seen += element.html.body + element.markdown.body + element.bidi_component.json


@contextmanager
def screen(url: str, page: str, query: str) -> Iterator[Screen]:
    """Open one of the server's pages."""
    with connection(url) as visitor:
        opened = Screen(visitor._socket)
        opened.open(page, query)
        yield opened


class Turnout(NamedTuple):
    """What a room of phones did, by voter's name, and what came of it. Times are in seconds."""

    tapped: dict[str, dict[int, Mark]]
    counted: dict[str, dict[int, Mark]]
    seen_before_the_reveal: dict[str, str]
    saves: list[float]
    """From each tap to the server's word that it is saved."""
    host_lags: list[float]
    """From each press of Done to the host's page counting that many."""


def vote_together(url: str, phones: int, options: int, pause: tuple[float, float]) -> Turnout:
    """Have phones join a new vote and then all start together, with a `pause` before each tap.

    The server must have this process's TASTEMATES_HOME.
    """
    key, workspace = Workspace.create()
    poll = Poll.create(workspace, [f"Option {number}" for number in range(options)])
    invite_voters(poll)
    (token,) = open_invitations(workspace)
    everyone_here = Barrier(phones + 1, timeout=_PATIENCE_SECONDS)
    tapped, seen = dict[str, dict[int, Mark]](), dict[str, str]()
    saves, done_at, counted_at = list[float](), list[float](), list[float]()

    def vote(number: int) -> None:
        chance, name = Random(number), f"Phone {number:03}"
        with screen(url, "join", f"invitation={token}") as phone:
            phone.give_name(name)
            marks = tapped[name] = {}
            everyone_here.wait()
            for position in range(options):
                phone.watch(chance.uniform(*pause))
                marks[position] = VETO if chance.random() < 0.02 else chance.randint(1, 5)
                tapped_at = monotonic()
                phone.send({position: marks[position]})
                saves.append(monotonic() - tapped_at)
                if phone.ballot["marks"] != [marks.get(p) for p in range(options)]:
                    raise RuntimeError(f"{name} was shown votes that are not its own.")
            phone.watch(chance.uniform(*pause))
            done_at.append(monotonic())
            phone.send({}, finished=True)
            phone.watch(_PATIENCE_SECONDS, until=lambda: len(counted_at) == phones)
            seen[name] = phone.seen

    with (
        screen(url, "vote", f"workspace={key}&poll={poll.id}") as host,
        ThreadPoolExecutor(phones) as pool,
    ):

        def all_counted() -> bool:
            for finished in re.findall(r"<b>(\d+)</b> of", host.html):
                counted_at.extend([monotonic()] * (int(finished) - len(counted_at)))
            return len(counted_at) == phones or any(voter.done() for voter in voters)

        voters = [pool.submit(vote, number) for number in range(phones)]
        everyone_here.wait()
        host.watch(_PATIENCE_SECONDS, until=all_counted)
        for voter in voters:
            voter.result()
    poll_round = poll.latest_round()
    poll.reveal(poll_round)
    stored = poll.revealed_marks(poll_round)
    counted = {voter.name: stored[voter.id] for voter in poll.voters(poll_round)}
    lags = [shown - done for shown, done in zip(counted_at, sorted(done_at), strict=True)]
    return Turnout(tapped, counted, seen, saves, lags)
