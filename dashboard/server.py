"""Serving the dashboard, with the first view under way before the first visitor asks for it."""

import asyncio
import gc
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from dashboard.launch import PUBLIC_WORKSPACE_MB, WILDCARDS, LaunchConfig, launch
from engine.errors import InputError

APP = Path(__file__).with_name("app.py")


def serve() -> None:
    """Serve until interrupted. Bad data, or an address that cannot be had, is refused first."""
    config = launch()
    _check_address(config.host, config.port or 0)
    if config.data != LaunchConfig.data:
        from dashboard.sources import startup_data

        startup_data()

    gc.disable()  # until `_warm` has imported the libraries, which leave little to collect
    import streamlit as st
    from starlette.middleware import Middleware

    from dashboard.gate import Gate

    # Streamlit reads `.streamlit/` beside the launching script. A checkout keeps it at the top.
    sys.argv = [str(APP if APP.with_name(".streamlit").exists() else APP.parent)]
    app = st.App(APP, middleware=[Middleware(Gate, config)], lifespan=_lifespan)
    with suppress(KeyboardInterrupt):
        app.run(config=_streamlit_options(config))


def _streamlit_options(config: LaunchConfig) -> dict[str, Any]:
    options: dict[str, Any] = {
        "server.address": config.host,
        "server.allowedHosts": ["*"],  # the gate has checked the host by then
        "server.headless": True,
        "logger.hideWelcomeMessage": True,  # it would ask an outside service for our address
    }
    if config.port:
        options["server.port"] = config.port
    if config.public_url:
        options["server.baseUrlPath"] = urlsplit(config.public_url).path
        options["server.maxUploadSize"] = _public_upload_limit()
    return options


def _public_upload_limit() -> int:
    """No more than a workspace could hold."""
    from engine.workspace import database

    database.set_default_quota(PUBLIC_WORKSPACE_MB)
    return database.quota_megabytes() or PUBLIC_WORKSPACE_MB


@asynccontextmanager
async def _lifespan(app: Any) -> AsyncIterator[None]:
    """The port is bound by now, so a browser that is opened here finds the server."""
    import streamlit as st

    from dashboard.door import door
    from dashboard.gate import as_the_door

    config, port = launch(), st.get_option("server.port")
    address = config.public_url or _local_address(config.host, port)
    print(f"Tastemates is at {address}  (Ctrl+C stops it)", flush=True)
    if config.open_browser and not config.public_url:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    asyncio.get_running_loop().call_soon(Thread(target=_warm, daemon=True).start)
    async with door.fitted(as_the_door(app), port) if config.has_door else nullcontext():
        yield


def _local_address(host: str, port: int) -> str:
    name = "localhost" if host in WILDCARDS else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _warm() -> None:
    """Import, load and fit while the browser is still fetching Streamlit's own scripts."""
    try:
        # `app.py` starts with the same import, so a first visitor waits on this module's lock.
        import_module("dashboard.frame")
    finally:
        gc.freeze()  # else each full collection walks every module, and all visitors wait
        gc.enable()
    from dashboard.jobs import queued
    from dashboard.session.settings import Settings
    from dashboard.sources import startup_data
    from engine import fit
    from engine.cache import stored

    with suppress(InputError):  # the page will say why
        queued(stored, fit, startup_data(), Settings.predictor)


def _check_address(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        where = f"{host}:{port}" if port else host
        raise InputError(f"Cannot listen on {where}: {error}") from error
