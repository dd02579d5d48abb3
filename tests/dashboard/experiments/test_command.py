import json

import pandas as pd
import pytest

import engine
from dashboard.cli import main

COMMAND = ["experiment", "classroom", "--size", "2", "--groups", "12"]


def printed(capsys, *arguments):
    assert main([*COMMAND, *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_prints_and_writes_the_same_runs(capsys, tmp_path):
    row = printed(capsys, "--csv", tmp_path / "runs.csv")["summary"][0]
    runs = pd.read_csv(tmp_path / "runs.csv").query("predictor == 'match' & strategy == 'average'")
    assert row["mean"] == pytest.approx(runs[row["measure"]].mean())
    assert set(runs["data"]) == {"classroom"}
    assert runs["split"].str.startswith("holdout 0.2, seed 0").all()
    assert main(COMMAND) == 0
    assert f"{row['mean']:.3f} ±" in capsys.readouterr().out


def test_the_brief_is_written_in_every_form(capsys, tmp_path):
    files = {"slide": "s.png", "document": "d.html", "figure": "f.svg", "latex": "t", "bibtex": "b"}
    flags = [part for flag, name in files.items() for part in (f"--{flag}", tmp_path / name)]
    answers = printed(capsys, "--splits", 1, "--chart", "losers", *flags)["answers"]
    written = {flag: (tmp_path / name).read_bytes() for flag, name in files.items()}
    assert all(answer["question"].encode() in written["document"] for answer in answers)
    assert written["slide"].startswith(b"\x89PNG")
    assert b"Account holders" in written["figure"]
    assert (written["latex"][:6], written["bibtex"][:1]) == (rb"\begin", b"@")


def test_scores_trained_on_an_exported_split_are_tested_on_it_alone(capsys, tmp_path):
    name = printed(capsys, "--export-split", tmp_path / "split", "--seed", 4)["split"]
    train = engine.load(tmp_path / "split/train.csv")
    scores = engine.fit(train, "popular").predict(train.users).stack()
    scores = scores.rename_axis(["user", "item"]).reset_index(name="score")
    scores.assign(split=name).to_csv(tmp_path / "mine.csv", index=False)
    summary = printed(capsys, "--scores", tmp_path / "mine.csv", "--seed", 4)["summary"]
    assert {row["predictor"] for row in summary} == {"mine"}
    assert main([*COMMAND, "--scores", str(tmp_path / "mine.csv")]) == 2
    assert f"belongs to {name}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--preset", "figure-1", "--groups", "5"], "--groups does not apply"),
        (["--preset", "custom", "--slide", "a.png"], "--slide does not apply"),
        (["--predictors", "nope"], "Unknown predictor"),
        (["--csv", "."], "exists, and is left as it is"),
        (["--figure", "a.gif"], "must end in .png or .svg"),
        (["--by", "age"], "no column 'age'"),
    ],
)
def test_the_command_refuses_in_one_line(capsys, options, cause):
    assert main(["experiment", "classroom", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
