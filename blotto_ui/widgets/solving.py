"""The choice of objective, equilibria, and adding what a solver found to the population."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective, TwoSidedGame
from blotto_core.roster import Entry
from blotto_core.solve.response import format_gain
from blotto_core.solve.solution import Solution
from blotto_ui.state.activities import task_name
from blotto_ui.tasks.solving import SEARCHES, FindEquilibrium, Solving
from blotto_ui.tasks.task import TaskStatus
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.progress import show_progress
from blotto_ui.widgets.session import current_tab


def is_refused(game: Game, objective: Objective) -> bool:
    """Whether the game's rules do not allow the objective. If so, one sentence says why."""
    try:
        game.check_solvable(objective)
    except BlottoError as error:
        st.info(f"{str(error).capitalize()}.")
        return True
    return False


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


@dataclass(frozen=True)
class SolutionSoFar(Solution):
    is_done: bool = True

    @property
    def kind(self) -> str:
        """What to call it."""
        return (
            "equilibrium"
            if self.exact
            else "near-equilibrium"
            if self.is_done
            else "unfinished solve"
        )


def nearness(solution: Solution) -> str:
    """The sentence that must go wherever an inexact solution is shown. Empty for an exact one."""
    gain = format_gain(solution.exploitability, 2)
    caveat = (
        f"Not exact: its exploitability is at least {gain}. That is a lower bound, as a search "
        "can miss a better response."
    )
    return "" if solution.exact else caveat


def _caption_gap(solving: Solving) -> None:
    gain = format_gain(solving.gaps[-1], 2)
    st.caption(f"The best so far has exploitability at least {gain}. Cancel keeps it.")


def solved_equilibrium(
    game: Game,
    objective: Objective,
    draw: Callable[[Solving], None] = _caption_gap,
    opponent_units: int | None = None,
) -> SolutionSoFar | None:
    """The game's one solve. Short of an equilibrium, its state and its button are drawn.

    It returns None, and calls `draw`, until the first search has ended or been stopped.
    """
    if is_refused(game, objective):
        return None
    activities, both = current_tab().activities, TwoSidedGame(game.unnamed, opponent_units)
    task, *longer = (FindEquilibrium(both, objective, seconds) for seconds in SEARCHES)
    progress = activities.follow(task)
    status, so_far = progress.status, progress.result
    # Stores of version 2 hold each longer search as a solve of its own.
    results = [so_far, *(activities.get(task_name(each), Solving) for each in longer)]
    solutions = (each.solution(game.even_result(objective)) for each in results if each)
    best = min(filter(None, solutions), key=lambda s: (not s.exact, s.exploitability), default=None)
    if best and best.exact and not status.is_unfinished:
        return SolutionSoFar(**vars(best))
    is_usable = best and so_far and (so_far.searches or not status.is_unfinished)
    if status != TaskStatus.DONE:
        show_progress(task, progress, None if is_usable else draw)
    elif so_far:
        st.button(
            f"Get nearer: search for {SEARCHES[so_far.next_seconds]}",
            type="tertiary",
            icon=":material/more_time:",
            on_click=guarded_callback(activities.resume),
            args=(task,),
        )
    if not (best and so_far and is_usable):
        return None
    return SolutionSoFar(**vars(best), is_done=status == TaskStatus.DONE or so_far.searches > 0)


def kind_of(solution: SolutionSoFar) -> str:
    return solution.kind
