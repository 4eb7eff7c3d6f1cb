"""The choice of objective, equilibria, and adding what a solver found to the population."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

import streamlit as st

from blotto_core.game import Game, Objective, TwoSidedGame
from blotto_core.roster import Entry
from blotto_core.solve.response import format_gain
from blotto_core.solve.solution import Solution
from blotto_ui.state.activities import task_name
from blotto_ui.tasks.solving import FindEquilibrium, Solving
from blotto_ui.tasks.task import TaskStatus
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.session import current_tab

SEARCHES = {10: "10 seconds", 60: "a minute", 600: "10 minutes"}
"""How long a near-equilibrium is searched for: at first, and each time that more is asked."""


def objective_choice() -> Objective:
    labels = {each.value: each.title() for each in Objective}
    return Objective(choice("Objective", labels, "objective"))


def add_to_population(entries: Sequence[Entry]) -> None:
    tab = current_tab()
    before = tab.document.run.entries
    tab.edit(lambda document: document.adding(entries))
    names = ", ".join(f"“{entry.name}”" for entry in entries if entry not in before)
    notify(
        f"Added {names} to the end of the starting population."
        if names
        else "That is in the starting population already."
    )


def kind_of(solution: Solution) -> str:
    return "equilibrium" if solution.exact else "near-equilibrium"


def nearness(solution: Solution) -> str:
    """The sentence that must go wherever a near-equilibrium is shown. None for an exact one."""
    gain = format_gain(solution.exploitability, 2)
    caveat = (
        f"Not exact: its exploitability is at least {gain}. "
        "That is a lower bound, as a search can miss a better reply."
    )
    return "" if solution.exact else caveat


def show_progress(solving: Solving) -> None:
    gain = format_gain(solving.gaps[-1], 2)
    st.caption(f"The best so far has exploitability at least {gain}. Cancel keeps it.")


def solved_equilibrium(
    game: Game,
    objective: Objective,
    draw: Callable[[Solving], None] = show_progress,
    opponent_units: int | None = None,
) -> Solution | None:
    """The best that any solve has reached, or None with the progress or failure on show.

    A solve that was cancelled counts. Short of an equilibrium, a longer one is offered.
    """
    activities, both = current_tab().activities, TwoSidedGame(game.unnamed, opponent_units)
    tasks = [FindEquilibrium(both, objective, seconds) for seconds in SEARCHES]
    reached: list[Solution] = []
    for task, longer in zip_longest(tasks, tasks[1:]):
        progress = activities.follow(task)
        has_ended = progress.status in (TaskStatus.DONE, TaskStatus.STOPPED)
        if has_ended and progress.result:
            reached += filter(None, [progress.result.solution(game.even_result(objective))])
        if reached and reached[-1].exact:
            return reached[-1]
        if longer and activities.progress(task_name(longer), Solving):
            continue
        if not (has_ended and progress.result):
            # It may have ended since it was read.
            if result_of(task, None if reached else draw):
                st.rerun()
        elif longer:
            st.button(
                f"Get nearer: search for {SEARCHES[longer.search_seconds]}",
                type="tertiary",
                icon=":material/more_time:",
                on_click=guarded_callback(activities.follow),
                args=(longer,),
            )
        break
    return min(reached, key=lambda each: each.exploitability, default=None)
