import errno
import io
import json
import os
import socket
from pathlib import Path

import pytest

import engine
from dashboard.cli import main
from dashboard.sources import open_source
from engine.folders import cache_folder


def test_recommend_prints_the_engines_list(capsys, films, films_match):
    expected = engine.recommend(films_match, ["15", "73"], "least-misery", k=3)
    arguments = ["recommend", "films", "--members", "15", "73", "--strategy", "least-misery", "-k3"]
    assert main([*arguments, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["item"] for row in printed["items"]] == expected.items
    assert printed["group_satisfaction"] == pytest.approx(expected.group_satisfaction)
    assert main(arguments) == 0
    assert films.labels[expected.positions[0]] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("no-such-file.csv", "no-such-file.csv"),
        ("recommend", "DATA"),
        ("recommend classroom --members u1 u99", "u99"),
        ("recommend classroom --size 2 --strategy best", "'best'"),
        ("recommend classroom --size 2 -k many", "'many'"),
        ("recommend classroom --size 2 --fit colour=red", "'colour'"),
        ("recommend classroom --size 2 --decide k=3", "'k'"),
        ("recommend classroom --size 2 --fit data=3", "'data'"),
        ("recommend classroom --size 2 --strategy sdaa --decide past=1", "cannot be set"),
        ("recommend classroom --cohesion 2", "0 to 1"),
        ("--port 99999", "99999"),
        ("--public-url films.example", "https://example.org"),
        ("--public-url https://films.example/?a=1", "https://example.org"),
        ("--plug mine.py", "--plugin in full"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_a_busy_port_is_named(capsys, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 2
    assert "Cannot listen on 127.0.0.1" in capsys.readouterr().err


@pytest.mark.parametrize("still", ["st_ctime_ns", "st_mtime_ns"], ids=["Windows", "cp -p"])
def test_an_edited_file_is_read_again(tmp_path, monkeypatch, still):
    file, stat = tmp_path / "ratings.csv", Path.stat

    def one_time_stands_still(path, **options):
        status = stat(path, **options)
        if path != file:
            return status
        return os.stat_result(status, {"st_ctime_ns": rating, "st_mtime_ns": rating, still: 0})

    monkeypatch.setattr(Path, "stat", one_time_stands_still)
    for rating in 4, 5:
        file.write_text(f"user,item,rating\na,x,{rating}\nb,x,1\n")
        assert open_source(str(file)).matrix.max() == rating


def test_a_question_about_a_file_is_answered_with_read(capsys, tmp_path):
    file = tmp_path / "ratings.csv"
    file.write_text("user,item,rating,date\na,Up,5,03/04/2021\nb,Heat,3,05/06/2021\nc,Jaws,4,\n")
    arguments = ["recommend", str(file), "--members", "a"]
    assert main([*arguments, "--read", "dates=day-first"]) == 0
    assert "Heat" in capsys.readouterr().out
    assert main(arguments) == 2
    assert "dates=" in capsys.readouterr().err


def test_a_file_is_not_read_again_because_its_neighbour_changed(tmp_path, monkeypatch):
    file = tmp_path / "ratings.csv"
    file.write_text("user,item,rating\na,x,4\nb,x,1\n")
    first = open_source(str(file))
    (tmp_path / "runs.csv").write_text("anything")
    monkeypatch.setattr("dashboard.sources.load_with", lambda *_: pytest.fail("read again"))
    assert open_source(str(file)) == first


def test_the_cache_is_described_and_cleared(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path / "home"))
    file = tmp_path / "ratings.csv"
    file.write_text("user,item,rating\nWilhelmina,x,4\nb,x,1\n")
    open_source(str(file))

    def copies():
        return [f for f in cache_folder().rglob("*.*") if b"Wilhelmina" in f.read_bytes()]

    assert main(["cache"]) == 0
    assert copies()
    assert "copies of the files" in capsys.readouterr().out
    assert main(["cache", "--clear"]) == 0
    assert not copies()
    assert file.exists()


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["POSIX", "Windows"])
def test_a_reader_that_quits_gets_no_traceback(capsys, monkeypatch, code):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(code, "closed")

    monkeypatch.setattr("sys.stdout", Closed())
    assert main(["cache"]) == 130
    assert not capsys.readouterr().err


@pytest.mark.parametrize("command", ["experiment {0} --csv {0}", "inspect {0} --dropped {0}"])
def test_no_command_writes_over_a_file(capsys, tmp_path, monkeypatch, classroom, command):
    monkeypatch.chdir(tmp_path)
    classroom.ratings.to_csv("mine.csv", index=False)
    before = (tmp_path / "mine.csv").read_bytes()
    assert main(command.format("mine.csv").split()) == 2
    assert "exists" in capsys.readouterr().err
    assert (tmp_path / "mine.csv").read_bytes() == before


def test_titles_that_the_output_cannot_encode_are_escaped(monkeypatch, tmp_path):
    file = tmp_path / "ratings.csv"
    file.write_text("user,item,rating\na,七人の侍,5\nb,七人の侍,4\nb,Up,3\n", "utf-8")
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", pipe)
    assert main(["recommend", str(file), "--members", "a", "b"]) == 0
    assert rb"\u4e03" in pipe.buffer.getvalue()
