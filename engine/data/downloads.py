"""The larger MovieLens sets, fetched from GroupLens when asked for and kept in the cache folder."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import InputError
from engine.folders import cache_folder
from engine.progress import report

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
MOST_BYTES = 500 * 2**20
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
    """One published zip. Its size, and the round numbers in its summary, are approximate."""

    key: str
    label: str
    summary: str
    megabytes: int

    @property
    def path(self) -> Path:
        """Where the zip is kept. It is only ever there whole."""
        return cache_folder() / "downloads" / self.key / f"{self.key}.zip"

    @property
    def url(self) -> str:
        """`TASTEMATES_MOVIELENS_URL` names a mirror to use in place of GroupLens."""
        return f"{os.environ.get('TASTEMATES_MOVIELENS_URL', GROUPLENS).rstrip('/')}/{self.key}.zip"

    def fetch(self) -> Path:
        """The zip, for `load`. It is downloaded unless it is already here."""
        import requests

        if self.path.exists():
            return self.path
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.path.parent) as scratch:
                part = Path(scratch) / "part"
                self._save(part)
                part.replace(self.path)
        except requests.RequestException:
            raise InputError(
                f"{self.label} could not be downloaded: this computer is offline, or the "
                f"connection broke. Try again, or fetch {self.url} elsewhere and open that file."
            ) from None
        except OSError as error:
            raise InputError(f"{self.label} could not be saved: {error.strerror}.") from None
        return self.path

    def _save(self, part: Path) -> None:
        import requests

        with (
            requests.get(self.url, stream=True, timeout=(10, 60)) as reply,
            part.open("wb") as file,
        ):
            if not reply.ok:
                raise InputError(f"{self.url} answered with error {reply.status_code}. Try later.")
            size = int(reply.headers.get("Content-Length", 0)) or self.megabytes * 10**6
            for block in reply.iter_content(2**18):
                file.write(block)
                if max(size, file.tell()) > MOST_BYTES:
                    raise InputError(f"{self.url} is far larger than {self.label} should be.")
                report(file.tell() / size, f"Downloading {self.label}")
        if not zipfile.is_zipfile(part):
            raise InputError(
                f"{self.url} is not a zip. A network's sign-in page may be in the way."
            )


DOWNLOADS = {
    download.key: download
    for download in (
        Download("ml-100k", "MovieLens 100K", "943 people, 1,682 films", 5),
        Download("ml-1m", "MovieLens 1M", "6,040 people, 3,900 films", 6),
        Download("ml-10m", "MovieLens 10M", "70,000 people, 10,000 films", 65),
        Download("ml-20m", "MovieLens 20M", "138,493 people, 27,278 films", 200),
        Download("ml-32m", "MovieLens 32M", "200,948 people, 87,585 films", 240),
    )
}


def downloaded() -> dict[str, Download]:
    """The sets that are already here, by key."""
    begun = {folder.name for folder in cache_folder().glob("downloads/*")}
    return {key: each for key, each in DOWNLOADS.items() if key in begun and each.path.exists()}
