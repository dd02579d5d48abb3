"""Each subcommand as a new process, with empty caches and again."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, source, timed
from tests.support.browser import ROOT

COMMANDS = "inspect", "recommend", "network", "experiment"
"""Those that take a data set."""


def _python(arguments: Sequence[str], home: str = "") -> None:
    env = os.environ | {"TASTEMATES_HOME": home}
    subprocess.run([sys.executable, *arguments], cwd=ROOT, env=env, check=True, capture_output=True)


def run() -> Iterator[Row]:
    """No peer has a command, so the yardstick is a process that only imports our libraries."""
    floor = timed(partial(_python, ["-c", "import pandas, scipy.sparse"]))
    for name in "films", "ml-1m-half":
        for command in COMMANDS if (data := source(name)) else ():
            with TemporaryDirectory() as home:
                work = partial(_python, ["-m", "dashboard.cli", command, str(data)], home)
                first, again = timed(work, 1), timed(work, 3)
            beside, note = "importing pandas and SciPy", f"again: {again:.2f} s"
            yield Row(f"`tastemates {command}`", name, first, beside, floor, note=note)
