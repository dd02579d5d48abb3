from threading import Event

import pytest

from dashboard.cache import Call, MemoryCache
from dashboard.jobs import queued
from dashboard.jobs.scheduling import Allowance, Limits, Scheduler, StoppedError
from dashboard.jobs.visitors import Visitor
from engine import InputError, progress
from tests.support.browser import wait_until

FOR_EVER = 1e6


class Work:
    """Reports progress until it is told to finish."""

    def __init__(self):
        self.starts, self.running, self.finish = 0, False, Event()
        self.call = Call.of(self.run, (), {})

    def run(self):
        self.starts, self.running = self.starts + 1, True
        try:
            while not self.finish.wait(0.005):
                progress.report(0.5, "Halfway")
        finally:
            self.running = False
        return "result"


@pytest.fixture
def works():
    made = [Work() for _ in range(5)]
    yield made
    for work in made:
        work.finish.set()


def visitors(count, **limits):
    usual = dict.fromkeys(["head_start", "longest_head_start", "grace"], FOR_EVER)
    scheduler = Scheduler(MemoryCache(2**20), Limits(**usual | limits))
    return [Visitor(scheduler) for _ in range(count)]


def ask(visitor, work, blocking=False):
    return visitor.ask(work.call, blocking=blocking)


def look_elsewhere(visitor):
    visitor.begin_page("")
    visitor.drop_stale()


def test_visitors_are_served_in_turn_and_told_their_place(works):
    jobs = [ask(visitor, work) for visitor, work in zip(visitors(5), works, strict=True)]
    assert [job.place for job in jobs] == [0, 1, 2, 3, 4]
    works[0].finish.set()
    wait_until(lambda: jobs[1].progress == (0.5, "Halfway"))
    assert jobs[0].result() == "result"
    assert [job.place for job in jobs[1:]] == [0, 1, 2, 3]


def test_a_page_that_needs_a_second_result_keeps_its_turn(works):
    first, second, third = visitors(3)
    works[0].finish.set()
    assert ask(first, works[0], blocking=True).wait(60)
    others = [ask(second, works[1], blocking=True), ask(third, works[2], blocking=True)]
    assert [job.place for job in (ask(first, works[3], blocking=True), *others)] == [0, 0, 1]


def test_visitors_take_turns_however_many_jobs_each_has(works):
    busy, modest = visitors(2)
    first, second, _ = (ask(busy, work) for work in works[:3])
    only = ask(modest, works[3])
    works[0].finish.set()
    wait_until(lambda: works[3].running)
    assert (first.done, second.place, only.place) == (True, 1, 0)


def test_a_blank_page_goes_before_work_behind_a_finished_one(works):
    first, second, blank = visitors(3, running=1)
    jobs = ask(first, works[0]), ask(second, works[1]), ask(blank, works[2], blocking=True)
    assert [job.place for job in jobs] == [0, 2, 1]


@pytest.mark.parametrize("limit", ["head_start", "longest_head_start"])
def test_the_next_job_starts_once_a_head_start_has_run_out(works, limit):
    for visitor, work in zip(visitors(2, **{limit: 0.001}), works, strict=False):
        ask(visitor, work)
    wait_until(lambda: works[0].running and works[1].running)


def test_no_more_than_the_limit_run_at_once(works):
    crowd = visitors(5, head_start=0, running=3)
    jobs = [ask(visitor, work) for visitor, work in zip(crowd, works, strict=True)]
    assert [job.place for job in jobs] == [0, 0, 0, 1, 2]


def test_one_visitor_cannot_take_every_place(works):
    greedy, other = visitors(2, head_start=0, running=3, running_each=2)
    assert [ask(greedy, work).place for work in works[:4]] == [0, 0, 1, 1]
    assert ask(other, works[4]).place == 0


def test_long_jobs_leave_a_place_for_a_short_one_and_still_finish(works):
    *patient, hurried = visitors(4, head_start=0, running=3, long_after=0)
    long_jobs = [ask(visitor, work) for visitor, work in zip(patient, works, strict=False)]
    works[3].finish.set()
    assert ask(hurried, works[3]).wait(60)
    assert [job.place for job in long_jobs] == [0, 0, 1]
    for work in works:
        work.finish.set()
    assert [job.result() for job in long_jobs] == ["result"] * 3


def test_work_that_nobody_waits_for_gives_way(works):
    gone, also_gone, arriving = visitors(3, running=1)
    ask(gone, works[0])
    ask(also_gone, works[1])
    also_gone.leave()
    gone.leave()
    works[2].finish.set()
    assert ask(arriving, works[2]).wait(60)
    assert [(work.starts, work.running) for work in works[:2]] == [(1, False), (0, False)]


def test_a_reload_finds_the_job_running_and_can_stop_it(works):
    before, after = visitors(2)
    ask(before, works[0]).carry_on()
    wait_until(lambda: works[0].running)
    before.leave()
    ask(after, works[0]).stop()
    wait_until(lambda: not works[0].running)
    job = ask(after, works[0])
    assert (job.stopped, works[0].starts) == (True, 1)
    with pytest.raises(StoppedError):
        job.result()
    job.resume()
    works[0].finish.set()
    assert ask(after, works[0]).result() == "result"


def test_a_result_that_comes_while_the_page_is_drawn_is_not_lost(works):
    (visitor,) = visitors(1)
    job = ask(visitor, works[0])
    assert not job.done
    works[0].finish.set()
    assert job.wait(60)
    assert job.came_too_late
    visitor.begin_page("")
    assert not ask(visitor, works[0]).came_too_late


def test_one_visitors_stop_does_not_end_anothers_job(works):
    first, second = visitors(2)
    shared = ask(second, works[0])
    ask(first, works[0]).stop()
    assert not shared.wait(0.05)
    works[0].finish.set()
    assert (shared.result(), works[0].starts) == ("result", 1)


def test_only_a_job_that_carries_on_outlasts_a_look_elsewhere(works):
    (visitor,) = visitors(1, head_start=0)
    kept = ask(visitor, works[0]).carry_on()
    ask(visitor, works[1])
    wait_until(lambda: works[1].running)
    look_elsewhere(visitor)
    wait_until(lambda: not works[1].running)
    works[0].finish.set()
    assert (kept.result(), works[0].starts) == ("result", 1)


def test_a_changed_setting_ends_the_fit_for_the_old_one(works):
    (visitor,) = visitors(1)
    for work in works:
        visitor.begin_page("")
        ask(visitor, work, blocking=True)
    wait_until(lambda: [work.running for work in works] == [False] * 4 + [True])


def test_the_queue_is_bounded(works):
    first, second, third = visitors(3, waiting=3, jobs_each=2)
    for work in works[:2]:
        ask(first, work)
    with pytest.raises(InputError, match="You have too much"):
        ask(first, works[2])
    ask(second, works[2])
    with pytest.raises(InputError, match="The server has too much"):
        ask(third, works[3])


def test_a_spent_allowance_refuses_its_own_visitor_alone(works):
    spender, other = visitors(2)
    spender.allowance = Allowance(seconds=0.001, period=FOR_EVER)
    with pytest.raises(InputError, match="your share"):
        ask(spender, works[0]).result()
    with pytest.raises(InputError, match="your share"):
        ask(spender, works[1])
    works[1].finish.set()
    assert ask(other, works[1]).result() == "result"


def test_shared_work_goes_on_while_any_of_its_visitors_has_time_left(works):
    first, second = visitors(2)
    first.allowance, second.allowance = Allowance(100, FOR_EVER), Allowance(100, FOR_EVER)
    ask(first, works[0])
    shared = ask(second, works[0])
    first.allowance.charge(200)
    assert not shared.wait(0.05)
    second.allowance.charge(200)
    with pytest.raises(InputError, match="your share"):
        shared.result()


def test_an_allowance_comes_back(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("dashboard.jobs.scheduling.monotonic", lambda: clock[0])
    allowance = Allowance(seconds=10, period=100, _at=0)
    allowance.charge(10)
    clock[0] = 50
    allowance.charge(4.9)
    assert not allowance.is_used_up
    allowance.charge(0.2)
    assert allowance.is_used_up


def _nested(depth):
    return queued(_nested, depth - 1) + 1 if depth else 0


def test_a_job_may_ask_for_other_heavy_results():
    assert queued(_nested, 10) == 10


def test_a_jobs_error_reaches_whoever_asked():
    with pytest.raises(ZeroDivisionError):
        queued(divmod, 1, 0)
