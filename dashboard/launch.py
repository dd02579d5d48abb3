"""How this process was started: the command's options, with the environment's as defaults."""

import ipaddress
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from engine.errors import InputError

WILDCARDS = "0.0.0.0", "::"

# One visitor's share of a public server. These are judgements: room for about ten million ratings,
# and time for several of the slowest experiments on the samples.
PUBLIC_WORKSPACE_MB = 50
PUBLIC_WORKSPACES = 3
PUBLIC_WORK_SECONDS, PUBLIC_WORK_PERIOD = 300, 30 * 60

_USUAL_MEMORY_MB = 2048


@dataclass(frozen=True)
class LaunchConfig:
    """All that the command line and the environment decide. A visitor can change none of it."""

    data: str = "films"
    """What the dashboard opens on: a sample's name, or a path."""
    read: Mapping[str, str] = field(default_factory=dict)
    """The `--read` options, which correct how the command's DATA is read."""
    host: str = "127.0.0.1"
    has_door: bool = True
    """Whether an invitation may listen on the network too. Naming a host rules that out."""
    port: int | None = None
    open_browser: bool = True
    public_url: str = ""
    """Where visitors reach a public server, with no slash at the end. It turns the quotas on."""
    promises_disk: bool = False
    """Whether a public server's owner has said that its disk outlasts a restart."""
    memory_mb: int = _USUAL_MEMORY_MB
    """The size of the memory cache."""

    @property
    def disk_lasts(self) -> bool:
        """Hosting services wipe the disk at a restart, so a public server may lose it."""
        return self.promises_disk or not self.public_url

    @classmethod
    def from_environment(cls) -> "LaunchConfig":
        """For `streamlit run` and hosting services, which pass no options."""
        memory = os.environ.get("TASTEMATES_MEMORY_MB") or str(_USUAL_MEMORY_MB)
        if not memory.isdecimal() or not int(memory):
            raise InputError(f"TASTEMATES_MEMORY_MB must be a whole number from 1, not {memory!r}.")
        return cls(
            data=os.environ.get("TASTEMATES_DATA") or cls.data,
            public_url=public_url(os.environ.get("TASTEMATES_PUBLIC_URL", "")),
            promises_disk=os.environ.get("TASTEMATES_DISK_LASTS") == "1",
            memory_mb=int(memory),
        )


_configured: LaunchConfig | None = None


def launch() -> LaunchConfig:
    """This process's configuration."""
    return _configured or LaunchConfig.from_environment()


def configure(config: LaunchConfig) -> None:
    """Set the configuration, before any page is imported."""
    global _configured
    _configured = config


def public_url(text: str) -> str:
    """Check the address of a public server, and drop any slash at its end."""
    if not text:
        return ""
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or any(mark in text for mark in "?#@ "):
        raise InputError(
            f"The public URL must look like https://example.org or https://example.org/path, "
            f"not {text!r}."
        )
    return text.rstrip("/")


def is_this_computer(name: str) -> bool:
    """Whether a host name or address leads only to the computer that it is used on."""
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name in ("", "localhost") or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
