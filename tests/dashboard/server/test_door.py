"""The default server, a host's page and a phone, on a network that the test makes for itself."""

import re
import subprocess
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from dashboard.gate import DOOR_HEADER
from engine.workspace import Workspace
from engine.workspace.invitations import end_invitation, invite, open_invitations
from tests.support.browser import COMMAND, ROOT, wait_until
from tests.support.hosts import two_hosts
from tests.support.protocol import session

PORT = 8501


class Room:
    def __init__(self, laptop, phone):
        self.laptop, self.phone = laptop, phone

    def host_page(self, query, **options):
        link = self.laptop.connect("127.0.0.1", PORT)
        return session(f"http://localhost:{PORT}", query, "learn", sock=link, **options)

    def phone_page(self, page, query, **options):
        link = self.phone.connect(self.laptop.address, PORT)
        return session(f"http://{self.laptop.address}:{PORT}", query, page, sock=link, **options)

    def phone_status(self, path, method="GET", **headers):
        client = HTTPConnection(self.laptop.address, PORT)
        with self.phone.connect(self.laptop.address, PORT) as client.sock:
            client.request(method, path, headers=headers)
            return client.getresponse().status

    def door_is_open(self):
        return self.phone.reaches(self.laptop.address, PORT)


@contextmanager
def served_on(host, port, *options):
    command = [*host.prefix, *COMMAND, "classroom", f"--port={port}", *options]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: host.reaches("127.0.0.1", port))
            yield
        finally:
            server.kill()


@pytest.fixture(scope="module")
def room(home):
    with ExitStack() as stack:
        try:
            laptop, phone = stack.enter_context(two_hosts())
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("needs Linux network namespaces, with unshare, nsenter and ip")
        with served_on(laptop, PORT):
            yield Room(laptop, phone)


def invited(name):
    key, workspace = Workspace.create()
    group = workspace.save_group("classroom", name, [])
    invite(workspace, group)
    (token,) = open_invitations(workspace)
    return key, workspace, group, token


@pytest.fixture
def party(room):
    """An invitation whose host has their page open."""
    key, workspace, group, token = invited("Film club")
    with room.host_page(f"workspace={key}"):
        yield key, workspace, group, token
    end_invitation(workspace, group)


def test_the_door_is_open_only_while_an_invitation_is(room):
    wait_until(lambda: not room.door_is_open())
    key, workspace, group, token = invited("Film club")
    with (
        room.host_page(f"workspace={key}"),
        room.phone_page("join", f"invitation={token}") as phone,
    ):
        assert b"Film club" in phone.sent
        end_invitation(workspace, group)
        wait_until(lambda: not room.door_is_open())
        with pytest.raises(ConnectionClosed):
            for _ in range(50):  # connections are closed a moment after the listener
                phone.open("join", f"invitation={token}")
                assert b"Film club" not in phone.sent
                time.sleep(0.1)


def test_a_phone_gets_no_other_page_even_with_the_hosts_key(room, party):
    key, _, _, token = party
    with room.phone_page("join", f"invitation={token}") as phone:
        for page in "", "data", "compare", "timeline", "experiments", "learn", "vote":
            phone.open(page, f"invitation={token}&workspace={key}&data_tab=workspace")
            assert set(phone.pages) <= {"", "_only_joining", "join"}
            assert b"only for joining" in phone.sent
            assert not re.search(b"Toy Story|Film club|Download", phone.sent)


def test_only_the_join_page_is_served_by_the_door(room, party):
    assert room.phone_status("/join") == 200
    for path in "/", "/data", "/_stcore/metrics", "/media/report.html", "/_stcore/agent/mcp":
        assert room.phone_status(path) == 403
    assert room.phone_status("/join", Host="localhost") == 403
    too_large = {"Content-Length": str(100 * 2**20)}
    assert room.phone_status("/_stcore/upload_file/a/b", "PUT", **too_large) == 403
    with pytest.raises(InvalidStatus), room.phone_page("join", "", origin="http://elsewhere.test"):
        pass


def test_the_door_admits_only_the_invitations_that_it_was_opened_for(room, party):
    *_, unannounced = invited("Book club")
    with room.phone_page("join", f"invitation={unannounced}") as phone:
        assert b"Book club" not in phone.sent
        assert b"has ended" in phone.sent


def test_naming_a_host_keeps_the_door_shut(room):
    key, *_ = invited("Film club")
    port = PORT + 1
    with served_on(room.laptop, port, "--host=127.0.0.1"):
        link = room.laptop.connect("127.0.0.1", port)
        with session(f"http://localhost:{port}", f"workspace={key}", "learn", sock=link) as host:
            assert b"Invitation open" in host.sent
        assert not room.phone.reaches(room.laptop.address, port)


def test_the_doors_mark_cannot_be_set_by_a_client(room):
    with room.host_page("", additional_headers={DOOR_HEADER: "1"}) as host:
        assert "data" in host.pages
