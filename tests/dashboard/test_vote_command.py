import json

import pytest

from dashboard.cli import main

DINNER = "Voter,Pizza,Sushi,Tacos\nAnn,5,3,2\nBo,5,3,\nCy,1,4,4\n"


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "dinner.csv").write_text(DINNER)
    return tmp_path / "dinner.csv"


def test_it_tells_the_winner_the_reason_the_cost_and_the_meaning_of_a_gap(sheet, capsys):
    assert main(["vote", str(sheet)]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("Pizza wins. Its average vote is 3.7, against 3.3 for Sushi.")
    assert "Cy gives up most" in printed and "Sushi would win under Least misery" in printed
    assert "1 missing vote counts as 3" in printed


@pytest.mark.parametrize(
    ("options", "cell"),
    [(["--strategy", "least-misery"], "1"), (["--veto", "Cy", "Pizza"], "1"), ([], "veto")],
)
def test_another_rule_or_a_veto_changes_the_winner(sheet, capsys, options, cell):
    sheet.write_text(DINNER.replace("Cy,1", f"Cy,{cell}"))
    assert main(["vote", str(sheet), "--json", *options]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["winner"], len(result["members"])) == ("Sushi", 3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--veto", "Cy", "Stew"], "'Stew'"), (["--weights", "1"], "3 members"), (["-k0"], "k must")],
)
def test_bad_input_gets_one_line(sheet, capsys, options, cause):
    assert main(["vote", str(sheet), *options]) == 2
    assert cause in capsys.readouterr().err
