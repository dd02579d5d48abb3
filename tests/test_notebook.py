"""The notebook runs from top to bottom, and leaves what it says it does."""

import json
from pathlib import Path

NOTEBOOK = Path(__file__).parent.parent / "docs/research.ipynb"


def test_the_notebook_does_a_researchers_whole_job(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = {"__name__": "__main__"}
    for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), cell["id"], "exec"), names)
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("was fitted on", r"\begin{table}", "steck2019"))
    assert names["runs"].groupby("predictor")["hit_rate"].mean().min() > 0.1
    written = {file.name for file in names["folder"].iterdir()}
    assert written == {"split", "ndcg.svg", "ndcg.png", "brief.png", "brief.html"}
