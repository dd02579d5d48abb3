import json

import pytest

import engine
from dashboard.cli import main

SHEET = """Name,Gem,Good,Fair,Poor,Drab
Ann,5,4,3,,1
Bo,5,,3,2,1
Cy,5,3,,3,1
Di,5,4,2,3,
Ed,5,2,4,3,
"""


@pytest.fixture
def run(capsys):
    def run_(*arguments):
        assert main(["recommend", *map(str, arguments)]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run_


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "club.csv").write_text(SHEET)
    return tmp_path / "club.csv"


def test_the_table_and_the_json_hold_the_engines_numbers(run, classroom):
    group, among = ["u1", "u5"], ["Rambo", "Titanic", "Toy Story", "Jumanji"]
    expected = engine.recommend(engine.fit(classroom), group, k=2, among=among, measure="paper")
    arguments = "classroom", "--members", *group, "-k2", "--among", *among, "--measure", "paper"
    whole = run(*arguments, "--json")
    assert [entry["item"] for entry in whole["items"]] == expected.items
    for entry in whole["items"]:
        assert entry["scores"] == pytest.approx(expected.scores[entry["item"]].to_dict(), abs=1e-5)
    assert [own["got"] for own in whole["members"]] == pytest.approx(expected.got)
    assert whole["threshold"] == 0.6
    top = next(line for line in run(*arguments).splitlines() if line.startswith(expected.items[0]))
    assert top.split()[-2:] == [f"{100 * score:.0f}" for score in expected.scores.iloc[:, 0]]


def test_a_small_sheet_is_one_group_with_its_gaps_marked(run, sheet):
    printed = run(sheet)
    rows = {line.split()[0]: line.split()[1:] for line in printed.splitlines() if line}
    assert rows["Gem"] == ["5.0"] * 5
    assert [cell.startswith("~") for cell in rows["Good"]] == [False, True, False, False, False]
    assert "Drab" not in printed


def test_a_film_that_every_rater_gave_one_star_is_no_success(run, sheet):
    printed = run(sheet, "--members", "Di", "Ed", "--among", "Drab")
    assert "all 3 people who rated Drab gave it 1 out of 5" in printed
    assert "100%" not in printed


def test_the_drawn_group_shrinks_to_the_data_unless_a_size_is_given(run, tmp_path):
    file = tmp_path / "few.csv"
    file.write_text(
        "user,item,rating\n" + "".join(f"u{n % 3},i{n},{n % 5 + 1}\n" for n in range(9))
    )
    assert len(run(file, "--include-rated", "--json")["members"]) == 3
    assert main(["recommend", str(file), "--size", "5"]) == 2
