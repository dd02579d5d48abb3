"""Two computers on a network of their own, made of Linux namespaces.

Nothing in them can reach, or be reached from, the machine's real network.
"""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

_HAND_OVER_A_SOCKET = (
    "import socket; made = socket.socket();"
    "socket.send_fds(socket.socket(fileno=0), [b'.'], [made.fileno()])"
)


class Host(NamedTuple):
    """One of the computers. A command runs on it if `prefix` is put before it."""

    address: str
    pid: int

    @property
    def prefix(self) -> list[str]:
        return ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]

    def run(self, command: str) -> None:
        subprocess.run([*self.prefix, *command.split()], check=True, capture_output=True)

    def connect(self, address: str, port: int) -> socket.socket:
        """A connection from this computer. A socket stays in the namespace where it was made."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            command = [*self.prefix, sys.executable, "-S", "-c", _HAND_OVER_A_SOCKET]
            subprocess.run(command, stdin=theirs, check=True)
            made = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
        try:
            made.connect((address, port))
        except OSError:
            made.close()
            raise
        return made

    def reaches(self, address: str, port: int) -> bool:
        """Whether anything listens there."""
        try:
            self.connect(address, port).close()
        except ConnectionRefusedError:
            return False
        return True


@contextmanager
def two_hosts() -> Iterator[tuple[Host, Host]]:
    """A laptop and a phone. Raises OSError or CalledProcessError where they cannot be made."""
    with ExitStack() as stack:
        laptop = Host("192.168.77.1", _namespace(stack, "unshare", "--map-root-user", "--net"))
        phone = Host("192.168.77.2", _namespace(stack, *laptop.prefix, "unshare", "--net"))
        laptop.run(f"ip link add name wifi type veth peer name wifi netns {phone.pid}")
        for host in laptop, phone:
            host.run(f"ip address add {host.address}/24 dev wifi")
            host.run("ip link set dev wifi up")
            host.run("ip link set dev lo up")
        yield laptop, phone


def _namespace(stack: ExitStack, *command: str) -> int:
    """It lasts until its one process reads the end of its input."""
    pipe = subprocess.PIPE
    holder = subprocess.Popen([*command, "sh", "-c", "echo; cat"], stdin=pipe, stdout=pipe)
    stack.enter_context(holder)
    if not (holder.stdout and holder.stdout.readline()):
        raise OSError("This system does not allow a network namespace.")
    return holder.pid
