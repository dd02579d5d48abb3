"""A class opens Timeline and then Experiments, each student with settings of their own.

`python -m benchmarks.load 10` runs it for another number of visitors.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event
from time import sleep

import psutil

from benchmarks.harness import Row
from tests.support.browser import serving
from tests.support.protocol import Session, connection, session

VISITORS = 60
_LENGTHS = range(3, 21)
_THINKING_SECONDS = 0.5


@dataclass
class Lesson:
    """What one server spent on the class, and the seconds that people waited."""

    processor: float = 0.0
    peak_memory: float = 0.0
    timelines: list[float] = field(default_factory=list)
    idle_slider: list[float] = field(default_factory=list)
    slider: list[float] = field(default_factory=list)


def _visit(visitor: Session, number: int) -> float:
    """Seconds until the Timeline is drawn. The visitor then waits for the whole experiment."""
    waited = visitor.open("timeline", f"window={1000 + number}")
    if b"timeline_player" not in visitor.sent:
        raise RuntimeError(f"Visitor {number} got no timeline.")
    visitor.open("experiments", f"split={number}")
    while visitor.polling:
        sleep(visitor.polling)
        visitor.poll()
    if 'class="finding' not in visitor.html:
        raise RuntimeError(f"Visitor {number} got no experiment.")
    return waited


def _slide(bystander: Session, waits: list[float], done: Event) -> None:
    lengths = cycle(_LENGTHS)
    while not done.wait(_THINKING_SECONDS):
        waits.append(bystander.slide("List length", next(lengths)))


def _weigh(server: psutil.Process, lesson: Lesson, done: Event) -> None:
    while not done.wait(0.1):
        held = sum(part.memory_info().rss for part in (server, *server.children(recursive=True)))
        lesson.peak_memory = max(lesson.peak_memory, held / 2**20)


@contextmanager
def _measured(lesson: Lesson) -> Iterator[str]:
    """A new server's address, once it has drawn each page. A bystander uses it all the while."""
    with (
        TemporaryDirectory() as home,
        serving(TASTEMATES_HOME=home) as server,
        session(server.url) as bystander,
        ThreadPoolExecutor() as pool,
    ):
        with connection(server.url) as teacher:
            _visit(teacher, 0)
        lesson.idle_slider = [bystander.slide("List length", length) for length in _LENGTHS]
        process, done = psutil.Process(server.pid), Event()
        before = sum(process.cpu_times()[:4])
        watching = (
            pool.submit(_weigh, process, lesson, done),
            pool.submit(_slide, bystander, lesson.slider, done),
        )
        try:
            yield server.url
        finally:
            done.set()
        lesson.processor = sum(process.cpu_times()[:4]) - before
        for watcher in watching:
            watcher.result()


def in_turn(visitors: int) -> Lesson:
    """Each visitor has the server to themselves."""
    with _measured(lesson := Lesson()) as url:
        for number in range(1, visitors + 1):
            with connection(url) as visitor:
                lesson.timelines.append(_visit(visitor, number))
    return lesson


def at_once(visitors: int) -> Lesson:
    """Everyone is connected, and all follow their link in the same instant."""
    with _measured(lesson := Lesson()) as url, ExitStack() as stack:
        room = [stack.enter_context(connection(url)) for _ in range(visitors)]
        with ThreadPoolExecutor(visitors) as pool:
            lesson.timelines = list(pool.map(_visit, room, range(1, visitors + 1)))
    return lesson


def run(visitors: int = VISITORS) -> Iterator[Row]:
    """The same views on two new servers: one after another, and then all at once."""
    calm, rush = in_turn(visitors), at_once(visitors)
    crowd, waits = f"{visitors} visitors at once", sorted(rush.timelines)
    yield Row(
        f"{crowd}: the first Timeline",
        "films",
        waits[0],
        "one visitor alone",
        median(calm.timelines),
        1 / 3,
        note=f"median {median(waits):.1f} s, last {waits[-1]:.1f} s",
    )
    yield Row(f"{crowd}: processor", "films", rush.processor, "in turn", calm.processor, 1 / 1.2)
    yield Row(
        f"{crowd}: peak memory",
        "films",
        rush.peak_memory,
        "in turn",
        calm.peak_memory,
        1 / 2,
        "MiB",
    )
    yield Row(
        f"{crowd}: a bystander's slider at worst",
        "films",
        max(rush.slider),
        "idle",
        median(rush.idle_slider),
        1 / 20,
        note=f"median {median(rush.slider) * 1000:.0f} ms",
    )


if __name__ == "__main__":
    for row in run(int(sys.argv[1]) if sys.argv[1:] else VISITORS):
        times = f"{1 / row.ratio:.2f} times {row.beside}"
        print(f"{row.work}: {row.ours:.3g} {row.unit}, {times}. {row.note}")
