import time

import psutil

from blotto_core import Game
from blotto_core.game import Objective
from blotto_core.solve.equilibrium import equilibrium_steps
from blotto_ui.jobs import MOST_AT_ONCE, Jobs


def solve(units, *values):
    return equilibrium_steps, (Game(values, units), Objective.WIN)


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_a_result_comes_back_and_is_cached():
    jobs, task = Jobs(), solve(5, 1, 1, 1)
    assert eventually(lambda: jobs.watch(task, "one").done)
    assert jobs.watch(task, "two").results[-1].exploitability <= 1e-6
    assert eventually(lambda: jobs.watch(solve(100, *range(1, 11)), "one").error)


def test_jobs_are_limited_and_stop_when_the_last_watcher_leaves():
    def workers():
        return [p for p in psutil.Process().children() if p.pid not in before]

    before = {process.pid for process in psutil.Process().children()}
    jobs, tasks = Jobs(), [solve(units, 3, 4, 5, 6, 7, 8) for units in (24, 25, 26)]
    assert eventually(lambda: sum(bool(jobs.watch(task, "one").results) for task in tasks) == 2)
    assert len(workers()) == MOST_AT_ONCE
    shared = jobs.watch(tasks[0], "two")
    for task in tasks:
        jobs.leave(task, "one")
    assert eventually(lambda: jobs.watch(tasks[0], "two") is shared and len(workers()) == 1)
    jobs.leave(tasks[0], "two")
    assert eventually(lambda: not workers())
