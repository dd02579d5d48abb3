"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from dashboard.cli import COMMANDS, main
from engine.data import SAMPLES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def on_samples(page):
    """The subcommands that a page's shell blocks run on a sample and on this machine alone."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("tastemates")]
    return [
        words[1:]
        for words in commands
        if words[2:] and words[1] in COMMANDS and words[2] in SAMPLES
        if "--scheduler" not in words
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for registry in engine.STRATEGIES, engine.PREDICTORS, engine.DETECTORS:
        monkeypatch.setattr(registry, "_methods", dict(registry._methods))
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("page", [p for p in PAGES if on_samples(p)], ids=lambda p: p.name)
def test_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for arguments in on_samples(page):
        assert main(arguments) == 0, arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_dotted_name_works_after_a_bare_import():
    """The engine is imported afresh for each part, so that no part leans on another's imports."""
    texts = [page.read_text("utf-8") for page in PAGES]
    names = sorted({name for text in texts for name in re.findall(r"\bengine(?:\.\w+)+", text)})
    code = f"""
import sys
from itertools import groupby
for _, names in groupby({names}, lambda name: name.split(".")[1]):
    for loaded in [name for name in sys.modules if name.split(".")[0] == "engine"]:
        del sys.modules[loaded]
    import engine
    for name in names:
        eval(name)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_readme_lists_every_page_of_the_manual():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
