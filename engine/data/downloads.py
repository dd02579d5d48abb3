"""The larger MovieLens sets, fetched from GroupLens when asked for and kept in the cache folder."""

import hashlib
import os
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.folders import cache_folder
from engine.progress import report

if TYPE_CHECKING:
    import requests

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
MOST_BYTES = 500 * 2**20
_TIMEOUTS = 10, 60  # seconds to connect, and between two blocks
TERMS = (
    "Use it for research only: commercial or revenue-bearing use needs permission from a faculty "
    "member of GroupLens first.",
    "Credit it in anything that you publish: Harper and Konstan (2015), The MovieLens Datasets: "
    "History and Context, doi:10.1145/2827872.",
    "Imply no endorsement by the University of Minnesota or GroupLens.",
    "Do not pass it on unless its README allows that.",
    "It comes with no warranty.",
)


@dataclass(frozen=True)
class Download:
    """One published zip. Its size, and the round numbers in its summary, are approximate.

    `md5` is the checksum that GroupLens publishes beside it.
    """

    key: str
    label: str
    summary: str
    megabytes: int
    md5: str

    @property
    def path(self) -> Path:
        """Where the zip is kept. It is only ever there whole."""
        return cache_folder() / "downloads" / self.key / f"{self.key}.zip"

    @property
    def url(self) -> str:
        """`TASTEMATES_MOVIELENS_URL` names a mirror to use in place of GroupLens."""
        return f"{os.environ.get('TASTEMATES_MOVIELENS_URL', GROUPLENS).rstrip('/')}/{self.key}.zip"

    def fetch(self) -> Path:
        """Download the zip, unless it is already here and undamaged.

        Returns
        -------
        pathlib.Path
            The zip, for `engine.load`.

        Raises
        ------
        InputError
            If it cannot be fetched or saved, or does not arrive intact.
        """
        import requests

        try:
            if self.path.exists() and (_md5(self.path) == self.md5 or _is_intact(self.path)):
                return self.path
            self.path.unlink(missing_ok=True)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.path.parent) as scratch, _session() as session:
                part = Path(scratch) / "part"
                self._save(session, part)
                self._check(session, part)
                part.replace(self.path)
        except requests.exceptions.SSLError:
            raise InputError(
                f"{self.label} was not downloaded, since the certificate of {self.url} is not "
                "valid. GroupLens's has lapsed before, and a firewall can also cause this. Try "
                "another day, or name a mirror in TASTEMATES_MOVIELENS_URL."
            ) from None
        except requests.RequestException:
            raise InputError(
                f"{self.label} could not be downloaded: this computer is offline, or the "
                f"connection broke. Try again, or fetch {self.url} elsewhere and open that file."
            ) from None
        except OSError as error:
            raise InputError(f"{self.label} could not be saved: {error.strerror}.") from None
        return self.path

    def _save(self, session: "requests.Session", part: Path) -> None:
        with (
            session.get(self.url, stream=True, timeout=_TIMEOUTS) as reply,
            part.open("wb") as file,
        ):
            if not reply.ok:
                raise InputError(f"{self.url} answered with error {reply.status_code}. Try later.")
            size = reply.raw.length_remaining or self.megabytes * 10**6
            for block in reply.iter_content(2**16):
                file.write(block)
                if max(size, file.tell()) > MOST_BYTES:
                    raise InputError(f"{self.url} is far larger than {self.label} should be.")
                report(file.tell() / size, f"Downloading {self.label}")

    def _check(self, session: "requests.Session", part: Path) -> None:
        """A mirror may have packed the set again, so it answers to its own checksum, if any."""
        if not zipfile.is_zipfile(part):
            raise InputError(
                f"{self.url} is not a zip. A network's sign-in page may be in the way."
            )
        found = _md5(part)
        if found == self.md5:
            return
        if not self.url.startswith(GROUPLENS) and _is_intact(part):
            with session.get(f"{self.url}.md5", stream=True, timeout=_TIMEOUTS) as reply:
                stated = re.search(rb"\b[0-9a-f]{32}\b", next(reply.iter_content(200), b""))
            if not reply.ok or not stated or stated[0].decode() == found:
                return
        raise InputError(f"{self.label} arrived damaged: its checksum is wrong. Try again.")


def _session() -> "requests.Session":
    """It tries a busy server twice more, and gives up at once on anything else."""
    from requests import Session
    from requests.adapters import HTTPAdapter, Retry

    retry = Retry(
        total=2,
        connect=0,
        read=0,
        other=0,
        status_forcelist=(502, 503, 504),
        backoff_factor=0.25,
        raise_on_status=False,
        respect_retry_after_header=False,
    )
    session = Session()
    for scheme in "http://", "https://":
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def _is_intact(path: Path) -> bool:
    """Whether every file in a zip has the checksum that the zip records for it."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        return False


DOWNLOADS = {
    download.key: download
    for download in (
        Download(
            "ml-100k",
            "MovieLens 100K",
            "943 people, 1,682 films",
            5,
            "0e33842e24a9c977be4e0107933c0723",
        ),
        Download(
            "ml-1m",
            "MovieLens 1M",
            "6,040 people, 3,900 films",
            6,
            "c4d9eecfca2ab87c1945afe126590906",
        ),
        Download(
            "ml-10m",
            "MovieLens 10M",
            "70,000 people, 10,000 films",
            65,
            "ce571fd55effeba0271552578f2648bd",
        ),
        Download(
            "ml-20m",
            "MovieLens 20M",
            "138,493 people, 27,278 films",
            200,
            "cd245b17a1ae2cc31bb14903e1204af3",
        ),
        Download(
            "ml-32m",
            "MovieLens 32M",
            "200,948 people, 87,585 films",
            240,
            "d472be332d4daa821edc399621853b57",
        ),
    )
}


def downloaded() -> dict[str, Download]:
    """The sets that are already here, by key."""
    begun = {folder.name for folder in cache_folder().glob("downloads/*")}
    return {key: each for key, each in DOWNLOADS.items() if key in begun and each.path.exists()}
