"""A visitor without a browser, who speaks Streamlit's own protocol over its WebSocket."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect


class Session:
    """One visitor's connection. `html` is all the HTML that the last run drew."""

    def __init__(self, socket: ClientConnection, query: str) -> None:
        self._socket, self._query = socket, query
        self._widgets: dict[str, str] = {}
        self.html = ""
        self._run(BackMsg())

    def slide(self, label: str, value: int) -> float:
        """Move a slider, and return the seconds until the server has sent the whole page."""
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add(id=self._widgets[label])
        widget.double_array_value.data.append(value)
        return self._run(message)

    def push(self, label: str) -> float:
        """Like `slide`, for a button."""
        message = BackMsg()
        message.rerun_script.widget_states.widgets.add(id=self._widgets[label], trigger_value=True)
        return self._run(message)

    def _run(self, message: BackMsg) -> float:
        message.rerun_script.query_string = self._query
        started, self.html = perf_counter(), ""
        self._socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(self._socket.recv(timeout=900, decode=False))
            element = answer.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(f"The page failed: {element.exception.message}")
            if answer.HasField("script_finished"):
                return perf_counter() - started
            if answer.HasField("page_info_changed"):
                self._query = answer.page_info_changed.query_string
            self._widgets |= {w.label: w.id for w in (element.slider, element.button)}
            self.html += element.html.body


@contextmanager
def session(url: str, query: str = "") -> Iterator[Session]:
    """Open the server's home page."""
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    with connect(address, max_size=None, compression=None, proxy=None) as socket:
        yield Session(socket, query)
