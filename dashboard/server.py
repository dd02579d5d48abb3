"""Starting Streamlit on the dashboard, with the first view already under way."""

import gc
import os
import socket
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from time import sleep

from dashboard.launch import launch
from engine.errors import InputError

APP = Path(__file__).with_name("app.py")


def serve() -> None:
    """Serve until interrupted. Bad data, or an address that cannot be had, is refused first."""
    host, port, browser = launch().host, launch().port, launch().open_browser
    _check_address(host, port or 0)
    if launch().data != "films":
        from dashboard.sources import startup_data

        startup_data()
    options = [f"--server.headless={not browser}"]
    if port:
        options.append(f"--server.port={port}")
    if host:
        options += [f"--server.address={host}"]
        options += [f"--server.allowedHosts={name}" for name in _names(host)]
        # With an address to print, Streamlit does not ask an outside service for one.
        options += [f"--browser.serverAddress={'localhost' if _is_wildcard(host) else host}"]

    if not APP.with_name(".streamlit").exists():
        if home := os.environ.get("TASTEMATES_HOME"):
            os.environ["TASTEMATES_HOME"] = str(Path(home).absolute())
        os.chdir(APP.parent.parent)  # a checkout keeps its Streamlit config at the top

    gc.disable()  # until `_warm` has imported the libraries, which leave little to collect
    from streamlit.web import cli

    Thread(target=_warm, daemon=True).start()
    cli.main(["run", str(APP), *options], prog_name="streamlit", standalone_mode=False)


def _warm() -> None:
    """Import, load and fit while the browser is still fetching Streamlit's own scripts."""
    from streamlit import runtime

    while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
        sleep(0.01)  # any sooner, and the imports would only hold up the server's own
    try:
        # `app.py` starts with the same import, so a first visitor waits on this module's lock.
        import_module("dashboard.components.controls")
    finally:
        gc.freeze()  # else each full collection walks every module, and all visitors wait
        gc.enable()
    from dashboard.jobs import queued
    from dashboard.sources import startup_data
    from engine import fit
    from engine.cache import stored

    with suppress(InputError):  # the page will say why
        queued(stored, fit, startup_data(), "match")


def _is_wildcard(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def _names(host: str) -> list[str]:
    """The Host headers to answer to."""
    return ["*"] if _is_wildcard(host) else [host, "localhost", "127.0.0.1"]


def _check_address(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        where = f"{host}:{port}" if port else host
        raise InputError(f"Cannot listen on {where}: {error}") from error
