import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
_TAG = re.compile(r"</?(div|span|p|table|tr|td|th|ul|li|a|svg|script|style|small|button|h\d)[ >]")


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)


def test_imports_run_one_way():
    done = python("from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_first_recommendation_imports_no_slow_library():
    done = python(
        "import sys, dashboard.session.current, engine\n"
        "data = engine.load('films')\n"
        "engine.recommend(engine.fit(data), engine.form_group(data))\n"
        "print(*{'sklearn', 'networkx', 'implicit', 'pyvis', 'scipy.stats'} & set(sys.modules))"
    )
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr


def hand_made_html(source):
    """The lines that spell out tags, or hand HTML to Streamlit."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [
        node.lineno
        for node in nodes
        if (
            isinstance(node, ast.Constant)
            and node not in docstrings
            and _TAG.search(str(node.value))
        )
        or (isinstance(node, ast.keyword) and node.arg == "unsafe_allow_html")
        or (isinstance(node, ast.Attribute) and ast.unparse(node) == "st.html")
    ]


def test_html_is_built_one_way():
    assert hand_made_html('st.html(x)\nf"<td>{title}</td>"\nh.td[title]') != []
    files = [*ROOT.glob("dashboard/**/*.py"), *ROOT.glob("engine/**/*.py")]
    found = {file: hand_made_html(file.read_text("utf-8")) for file in files}
    assert {file.name: lines for file, lines in found.items() if lines} == {}
