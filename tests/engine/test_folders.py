import pytest

from engine import InputError
from engine.cache import stored
from engine.data.downloads import downloaded
from engine.workspace import Workspace


def test_a_home_that_cannot_be_written_to_stops_only_what_must_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path / "file"))
    assert downloaded() == {}
    assert stored(sum, [1, 2]) == 3
    with pytest.raises(InputError, match="TASTEMATES_HOME"):
        Workspace.create()
