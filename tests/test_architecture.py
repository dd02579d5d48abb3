import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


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
