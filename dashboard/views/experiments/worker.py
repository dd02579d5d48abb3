"""A study in a process of its own, where it cannot slow other visitors and can be ended at once.

Streamlit replaces `__main__` with the page's script, which `multiprocessing` would run again in
the child, so the two ends talk in pickles over the child's standard input and output.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any

from engine import progress
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.studies import Outcome, study

_BEAT_SECONDS = 0.2
_places = BoundedSemaphore(max(2, os.cpu_count() or 1))


def study_apart(data: Dataset, preset: str, **options: Any) -> Outcome:
    """`study`, reporting progress on every beat. A listener that raises ends the process."""
    while not _places.acquire(timeout=_BEAT_SECONDS):
        progress.report(0, "Waiting for other visitors' experiments to finish")
    try:
        return _converse(pickle.dumps((data, preset, options)))
    finally:
        _places.release()


def _converse(request: bytes) -> Outcome:
    command, pipe = [sys.executable, "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[3]) as child:
        assert child.stdin and child.stdout
        try:
            child.stdin.write(request)
            child.stdin.close()
            del request
            while isinstance(reply := pickle.load(child.stdout), tuple):
                progress.report(*reply)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise InputError("The experiment ended early, perhaps for lack of memory.") from error
        finally:
            child.kill()
    if isinstance(reply, InputError):
        raise reply
    return reply


def _serve() -> None:
    """The child's end. If the server goes away, the next read or beat fails and it goes too."""
    if hasattr(os, "nice"):
        os.nice(10)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        data, preset, options = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return
    reached = [(0.0, "Starting")]

    def work() -> Outcome | InputError:
        with progress.listening(lambda fraction, doing: reached.__setitem__(0, (fraction, doing))):
            try:
                return study(data, preset, **options)
            except InputError as refusal:
                return refusal

    running, done = ThreadPoolExecutor(1).submit(work), False
    while not done:
        done = bool(wait([running], _BEAT_SECONDS).done)
        try:
            pickle.dump(running.result() if done else reached[0], replies)
            replies.flush()
        except BrokenPipeError:
            os._exit(1)


if __name__ == "__main__":
    _serve()
