"""Students' tasks can be solved, differ between students, and are marked by running them again."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from dashboard.cli import main
from engine import InputError
from engine.tasks import answer_file, mark, set_tasks


def solution(task):
    for row, column, stars in product(
        task.start.index, task.start.columns, (1.0, 5.0, 2.0, 4.0, 3.0)
    ):
        cells = task.start.copy()
        cells.loc[row, column] = stars
        if task.check(cells).met:
            return cells
    pytest.fail(f"no single change solves: {task.goal}")


@pytest.fixture(scope="module")
def solved():
    return {task.key: (task, solution(task)) for task in set_tasks("s1")}


def test_a_solution_meets_the_goal_by_plain_arithmetic(solved):
    def outright(totals):
        (winner,) = totals.index[totals == totals.max()]
        return winner

    assert not any(task.check(task.start).met for task, _ in solved.values())
    task, cells = solved["borda"]
    assert f"{outright(cells.rank(axis=1).sum())} wins" in task.goal
    task, cells = solved["rules"]
    assert f"{outright(cells.sum())} wins under Average while {outright(cells.min())}" in task.goal
    task, cells = solved["gives-up"]
    got = cells[cells.sum().nlargest(2).index].sum(axis=1)
    assert f"{outright(-got / np.sort(cells)[:, -2:].sum(axis=1))} alone" in task.goal
    task, cells = solved["agreement"]
    agreement = cells.loc["Ann"].corr(cells.loc["Ben"])
    assert abs(agreement) > 0.5 and ("above" in task.goal) == (agreement > 0)


def test_two_changes_do_not_count(solved):
    task, cells = solved["agreement"]
    cells = cells.copy()
    cells.loc["Dev", "Up"] = cells.loc["Dev", "Up"] % 5 + 1
    assert task.check(cells) == (False, "2 ratings are changed, and only one may be.")


def test_tables_follow_the_student_and_not_the_typing_of_their_name():
    one, again, other = (set_tasks(name)[0] for name in ("Zoë Li", " ZOË  li", "Zoe Li"))
    assert one.start.equals(again.start) and not one.start.equals(other.start)


def test_a_file_handed_in_with_this_format_keeps_its_marks():
    tables = {"borda": [[2, 5, 1, 2, 4], [1, 5, 2, 2, 4], [5, 2, 1, 5, 1], [3, 3, 5, 5, 1]]}
    content = json.dumps({"tastemates_tasks": 1, "student": "s1", "tables": tables}).encode()
    assert [verdict.met for verdict in mark(content)[1].values()] == [True] + 4 * [False]


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xfe\x00", b'{"student": "a"}', b"[" * 9000])
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(InputError, match="not an answer file"):
        mark(content)


def test_a_folder_is_marked_and_copied_answers_earn_nothing(solved, tmp_path, capsys):
    tables = {key: cells for key, (_, cells) in solved.items()}
    (tmp_path / "late").mkdir()
    (tmp_path / "a.json").write_bytes(answer_file("s1", tables))
    (tmp_path / "b.json").write_bytes(answer_file("=copier", tables))
    (tmp_path / "essay.txt").write_text("Not my answers")
    (tmp_path / "late" / "a.json").write_bytes(answer_file("S1", {"borda": tables["borda"] * 9}))
    assert main(["mark", str(tmp_path), "--out", str(tmp_path / "marks.csv")]) == 0
    marks = pd.read_csv(tmp_path / "marks.csv").set_index("file")
    assert marks["total"].dropna().to_dict() == {"a.json": 5, "b.json": 0, "late/a.json": 0}
    assert marks.at["b.json", "student"] == "'=copier"
    assert "not an answer file" in marks.at["essay.txt", "note"]
    assert "same student" in marks.at["a.json", "note"]
    assert "=copier" in capsys.readouterr().out
