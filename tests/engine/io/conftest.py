"""Small files, written on the spot."""

import pytest

from engine.io.reader import read


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file of this name, and returns its path."""

    def write_(content, name="ratings.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_


@pytest.fixture
def reading(write):
    """Reads a file with this content."""
    return lambda content, name="ratings.csv", **options: read(write(content, name), **options)


@pytest.fixture
def cells():
    """A data set as {(user, item): what was recorded}."""

    def cells_(data):
        pairs = zip(data.users[data.rows], data.items[data.observed.indices], strict=True)
        return dict(zip(pairs, data.observed.data.tolist(), strict=True))

    return cells_
