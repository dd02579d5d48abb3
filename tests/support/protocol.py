"""A visitor without a browser, who speaks Streamlit's own protocol over its WebSocket."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

_OUTCOME = ForwardMsg.ScriptFinishedStatus
_LONGEST_WAIT = 900


class Session:
    """One visitor's connection.

    `html` is the HTML that the last run drew, `messages` all that the server sent for it, and
    `pages` the paths of the pages that it offered. A wait that offers a Stop button is stopped
    after `patience` seconds.
    """

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._page, self.query = socket, "", ""
        self._widgets: dict[str, str] = {}
        self._poll: tuple[float, str] | None = None
        self.html, self.patience = "", float(_LONGEST_WAIT)
        self.messages: list[ForwardMsg] = []
        self.pages: list[str] = []

    def open(self, page: str = "", query: str = "") -> float:
        """Follow a link, and return the seconds until the server has sent the whole page."""
        self._page, self.query = page, query
        return self._run(BackMsg())

    def slide(self, label: str, value: int) -> float:
        """Like `open`, for moving a slider."""
        return self.change(self._widgets[label], double_array_value={"data": [value]})

    def push(self, label: str) -> float:
        """Like `open`, for a button."""
        return self.change(self._widgets[label], trigger_value=True)

    def change(self, widget_id: str, **value: Any) -> float:
        """Like `open`, for any widget. `value` is one field of Streamlit's `WidgetState`."""
        message = BackMsg()
        message.rerun_script.widget_states.widgets.add(id=widget_id, **value)
        return self._run(message)

    @property
    def sent(self) -> bytes:
        """The last run's messages, to search for what they give away."""
        return b"".join(message.SerializeToString() for message in self.messages)

    @property
    def polling(self) -> float | None:
        """The seconds after which a browser would `poll`, if the page is waiting for something."""
        return self._poll[0] if self._poll else None

    def poll(self) -> float:
        """Rerun the part of the page that looks out for work behind it."""
        assert self._poll
        message = BackMsg()
        message.rerun_script.fragment_id, message.rerun_script.is_auto_rerun = self._poll[1], True
        return self._run(message)

    def _run(self, message: BackMsg) -> float:
        message.rerun_script.query_string, message.rerun_script.page_name = self.query, self._page
        started, has_begun = perf_counter(), False
        self._socket.send(message.SerializeToString())
        while True:
            may_stop = has_begun and "Stop" in self._widgets
            wait = max(started + self.patience - perf_counter(), 0) if may_stop else _LONGEST_WAIT
            try:
                answer = ForwardMsg.FromString(self._socket.recv(wait, decode=False))
            except TimeoutError:
                if not may_stop:
                    raise
                return self.patience + self.push("Stop")
            has_begun |= answer.HasField("new_session")
            self._read(answer)
            cut_short = answer.script_finished == _OUTCOME.FINISHED_EARLY_FOR_RERUN
            if has_begun and answer.HasField("script_finished") and not cut_short:
                return perf_counter() - started

    def _read(self, answer: ForwardMsg) -> None:
        if answer.HasField("new_session") and not answer.metadata.run.fragment_ids:
            self.html, self.messages, self._widgets, self._poll = "", [], {}, None
        self.messages.append(answer)
        element = answer.delta.new_element
        if element.HasField("exception"):
            raise RuntimeError(f"/{self._page}?{self.query} failed: {element.exception.message}")
        if answer.HasField("page_info_changed"):
            self.query = answer.page_info_changed.query_string
        if answer.HasField("navigation"):
            self.pages = [page.url_pathname for page in answer.navigation.app_pages]
        if answer.HasField("auto_rerun"):
            self._poll = answer.auto_rerun.interval, answer.auto_rerun.fragment_id
        self._widgets |= {widget.label: widget.id for widget in (element.slider, element.button)}
        self.html += element.html.body


@contextmanager
def connection(url: str, **options: Any) -> Iterator[Session]:
    """Connect, and open nothing yet. `options` are those of `websockets`' `connect`."""
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    with connect(
        address, max_size=None, compression=None, proxy=None, open_timeout=_LONGEST_WAIT, **options
    ) as socket:
        yield Session(socket)


@contextmanager
def session(url: str, query: str = "", page: str = "", **options: Any) -> Iterator[Session]:
    """Connect, and open a page."""
    with connection(url, **options) as visitor:
        visitor.open(page, query)
        yield visitor
