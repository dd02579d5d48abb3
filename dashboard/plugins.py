"""Users' own predictors, strategies and detectors, from the files named by `--plugin`.

A plug-in is a program, with all the rights of whoever runs the command. Only the command line
comes here, so that no link, upload or workspace can name one.
"""

import re
import runpy
import sys
import traceback
from pathlib import Path

from engine.errors import InputError
from engine.methods import ADDED

_loaded: list[Path] = []


def load_plugin(path: Path) -> None:
    """Run a file that registers methods. One that fails, or registers none, is refused."""
    if not path.is_file():
        raise InputError(f"The plug-in {path} is not a file. Name a Python file, such as mine.py.")
    path = path.resolve()
    _loaded.append(path)
    sys.path.append(str(path.parent))  # for the modules beside it, which must not hide any of ours
    before = ADDED.copy()
    try:
        # What a module that cannot be imported defines is sent to workers whole, not by name.
        runpy.run_path(str(path), run_name=f"tastemates_plugin_{len(_loaded)}")
    except (Exception, SystemExit) as error:
        raise InputError(_failure(path, error)) from error
    if before == ADDED:
        raise InputError(
            f"The plug-in {path.name} registers nothing. Decorate a function or class with "
            "engine.PREDICTORS.register, engine.STRATEGIES.register or engine.DETECTORS.register."
        )


def plugin_failure(error: Exception) -> InputError | None:
    """The error as a refusal that names the plug-in and the line, if it passed through one."""
    for path in _loaded:
        if _lines(path, error):
            return InputError(_failure(path, error))
    return None


def _failure(path: Path, error: BaseException) -> str:
    lines = _lines(path, error)
    where = f" at line {lines[-1]}" if lines else ""
    cause = error.msg if isinstance(error, SyntaxError) else error
    return f"The plug-in {path.name} failed{where}. {type(error).__name__}: {cause}"


def _lines(path: Path, error: BaseException) -> list[str]:
    """Read from the traceback's text, which is all that comes back from a worker."""
    text = "".join(traceback.format_exception(error))
    return re.findall(rf'File "{re.escape(str(path))}", line (\d+)', text)
