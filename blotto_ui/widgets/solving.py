"""Solver results on a page: equilibria, best responses and exploitability across the steps."""

from typing import Any

import streamlit as st

from blotto_core.game import Game, Objective
from blotto_core.roster import Entry
from blotto_core.solve.equilibrium import (
    DEFAULT_TOLERANCE,
    Equilibrium,
    equilibrium_steps,
    is_quick,
    likely_objective,
)
from blotto_core.solve.progress import StepExploitability, run_exploitability
from blotto_core.strategy import Strategy
from blotto_ui.figures.timeline import exploitability_lines
from blotto_ui.figures.units import gap_figure
from blotto_ui.widgets.background import in_background
from blotto_ui.widgets.display import chart, choice
from blotto_ui.widgets.notices import reporting, tell
from blotto_ui.workspace import Workspace

_STEPS_AT_ONCE = 25


def objective_choice(key: str, default: Objective = Objective.WIN) -> Objective:
    return Objective(
        choice(
            "Objective", [each.title() for each in Objective], f"{key}-{default}", default.title()
        ).lower()
    )


def add_button(workspace: Workspace, label: str, name: str, strategy: Strategy) -> None:
    @reporting
    def add() -> None:
        workspace.add_entries([Entry(name, strategy.rows)])
        tell(f"Added “{name}” to the end of the starting population.")

    st.button(label, icon=":material/add:", on_click=add)


def solved_equilibrium(
    game: Game, objective: Objective, show_gap: bool = False
) -> Equilibrium | None:
    """The equilibrium, or None with the solve's progress or failure on show."""

    def draw(results: list[Any]) -> None:
        gaps = [each for each in results if isinstance(each, float | int)]
        chart(gap_figure(gaps, DEFAULT_TOLERANCE), "gap", 400)

    task = equilibrium_steps, (game, objective)
    results = in_background(
        "equilibrium", task, is_quick(game, objective), draw if show_gap else None
    )
    return results[-1] if results else None


def exploitability_view(workspace: Workspace) -> None:
    now, run = workspace.step_number, workspace.run
    first = now - now % _STEPS_AT_ONCE
    steps = range(first, min(first + _STEPS_AT_ONCE, workspace.last_step + 1))
    objective = objective_choice("exploitability", likely_objective(run.game))

    def draw(results: list[Any], height: int = 270) -> None:
        points = [each for each in results if isinstance(each, StepExploitability)]
        floor = results[-1] if len(results) > len(points) else None
        chart(exploitability_lines(points, floor, steps, now), "exploitability", height)

    arguments = run, steps, objective
    if results := in_background("exploitability", (run_exploitability, arguments), draw=draw):
        draw(results, 322)
