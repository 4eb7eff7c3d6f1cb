import gc
import weakref
from dataclasses import replace

import psutil
import pytest

from blotto_core import BlottoError, Game, Strategy
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.game import Objective, TwoSidedGame
from blotto_core.roster import Entry
from blotto_ui.state import cache
from blotto_ui.state.activities import MOST_ACTIVITIES, task_name
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
from blotto_ui.tasks import jobs
from blotto_ui.tasks.solving import FindEquilibrium
from blotto_ui.tasks.task import TaskStatus
from tests import naive
from tests.support import GAME
from tests.ui.screen import eventually


def solve(units, *values, objective=Objective.WIN):
    return FindEquilibrium(TwoSidedGame(Game(values, units)), objective)


def reached(tab, task, status):
    return eventually(lambda: (now := tab.activities.follow(task)).status == status and now)


def other_visitor(tab, cookie="other"):
    return Tab(Visitor(tab.visitor.store, cookie))


def test_an_answer_comes_from_a_child_and_is_in_the_store_for_another_tab(tab):
    task = solve(13, 1, 2, 3, 4)
    assert not task.is_quick
    found = reached(tab, task, TaskStatus.DONE).result.found
    chances = dict(zip(found.strategy.allocations, found.strategy.probabilities, strict=True))
    for rival in naive.all_allocations(4, 13)[::7]:
        assert naive.expected([1, 2, 3, 4], {rival: 1}, chances) <= 0.5 + 1e-6
    assert Tab(tab.visitor).activities.follow(task).result.found == found
    too_large = solve(10**6, 1, 2, 3, objective=Objective.LOTTERY)
    assert "out of reach" in reached(tab, too_large, TaskStatus.FAILED).note


@pytest.mark.slow
def test_jobs_are_limited_shared_and_end_with_their_last_visitor(tab, monkeypatch):
    def workers():
        return [each for each in psutil.Process().children() if each.pid not in before]

    monkeypatch.setattr(jobs.JOBS, "_places", jobs.threading.Semaphore(1))
    before = {process.pid for process in psutil.Process().children()}
    first, second, third = (solve(units, 3, 4, 5, 6, 7, 8) for units in (24, 25, 26))
    other = other_visitor(tab)
    eventually(
        lambda: tab.activities.follow(first).result and other.activities.follow(first).result
    )
    reached(tab, second, TaskStatus.WAITING)
    (worker,) = workers()

    reached(tab, third, TaskStatus.WAITING)
    assert reached(tab, first, TaskStatus.DEFERRED).result
    assert (workers(), other.activities.follow(first).status) == ([worker], TaskStatus.RUNNING)
    tab.activities.stop(task_name(third))
    assert tab.activities.follow(first).status.is_live
    tab.erase()
    other.activities.stop(task_name(first))
    eventually(lambda: not workers())


def test_what_can_be_worked_out_again_makes_way_first(tab):
    tab.activities.keep("text", "Pasted", "mine")
    for number in range(MOST_ACTIVITIES + 5):
        tab.activities.keep(f"result:{number}", None, number)
    assert [tab.activities.get(f"result:{n}", int) for n in (5, 6)] == [None, 6]
    assert tab.activities.get("text", str) == "mine"


def test_large_histories_are_shared_bounded_and_freed(tab, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 10 * 2**20)
    wide = Strategy((allocation, 1) for allocation in naive.all_allocations(4, 10))
    run = Run(GAME, (Entry("a", wide.rows),) * 18, parse_operations(["-x", "18"]))
    visitors = [other_visitor(tab, str(number)) for number in range(3)]
    for each in visitors:
        each.edit(lambda document: document.with_run(run))
    assert len({id(each.history) for each in visitors}) == 1

    another = replace(run, game=Game([1, 2, 3, 4], 10))
    with pytest.raises(BlottoError, match="busy"):
        tab.edit(lambda document: document.with_run(another))
    assert not tab.can_undo
    held = weakref.ref(each.history)
    del visitors, each
    gc.collect()
    tab.edit(lambda document: document.with_run(another))
    assert (held(), len(tab.history.steps[1].members)) == (None, 18 + 18 * 17)
