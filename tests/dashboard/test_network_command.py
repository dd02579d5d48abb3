import json

import pytest

import engine
from dashboard.cli import main


def test_it_prints_the_engines_timeline(capsys, music):
    expected = engine.timeline(music, window=600, step=700, links=4, inflation=3)
    arguments = [
        "network",
        "music",
        "--window",
        "600",
        "--step",
        "700",
        "--links",
        "4",
        "--detect",
        "inflation=3",
    ]
    assert main([*arguments, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [s["memberships"] for s in printed["snapshots"]] == [s.communities for s in expected]
    assert printed["snapshots"][0]["modularity"] == pytest.approx(expected[0].modularity)
    assert main([*arguments, "--snapshot", "1"]) == 0
    text = capsys.readouterr().out
    assert f"The largest communities ({expected[0].label})" in text
    assert expected.events[0].sentence in text
    assert printed["events"][0]["start"] == expected.events[0].start.isoformat()


def test_an_empty_network_is_explained(capsys):
    assert main(["network", "classroom", "--minimum", "50"]) == 0
    text = capsys.readouterr().out
    assert "has no times" in text
    assert "Lower the minimum" in text
    assert main(["network", "classroom", "--minimum", "50", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["snapshots"][0]["modularity"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--snapshot 2", "from 1 to 1"),
        ("--window -3", "window"),
        ("--rule taste --minimum 2", "paper's rule"),
        ("--detector best", "'best'"),
        ("--detect data=1", "'data'"),
        ("--detect links=1", "'links'"),
        ("--detector louvain --detect seed=lucky", "'lucky'"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, arguments, cause):
    assert main(["network", "classroom", *arguments.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
