"""The choice of objective, equilibria, and adding what a solver found to the population."""

from collections.abc import Callable, Sequence

import streamlit as st

from blotto_core.game import Game, Objective
from blotto_core.roster import Entry
from blotto_core.solve.equilibrium import Equilibrium, likely_objective
from blotto_ui.tasks.solving import FindEquilibrium, Solving
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.notices import notify
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.session import current_tab

TOO_LARGE_FOR_WIN = "This game is too large to solve for wins, so it is judged on points."


def objective_choice(game: Game) -> Objective:
    """The visitor's choice. Until they make one, the objective follows the size of the game."""
    options, likely = [each.title() for each in Objective], likely_objective(game)
    return Objective(choice("Objective", options, "objective", likely.title()).lower())


def remark_on_objective(game: Game) -> None:
    if likely_objective(game) != Objective.WIN and not current_tab().chosen("objective", ""):
        st.caption(TOO_LARGE_FOR_WIN)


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


def solved_equilibrium(
    game: Game, objective: Objective, draw: Callable[[Solving], None] | None = None
) -> Equilibrium | None:
    """The equilibrium, or None with the solve's progress or failure on show."""
    solving = result_of(FindEquilibrium(game.unnamed, objective), draw)
    return solving.found if solving else None
