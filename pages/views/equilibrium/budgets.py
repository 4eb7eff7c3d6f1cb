"""What if one side has more units?"""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from blotto_core import limits
from blotto_core.distribution import empty_chances
from blotto_core.errors import counted
from blotto_core.formats.equilibrium_csv import format_equilibrium
from blotto_core.game import Game, Objective
from blotto_core.solve.solution import BudgetValue, Solution
from blotto_ui.figures.charts.solutions import given_up_figure, value_figure
from blotto_ui.figures.charts.units import spread_figure
from blotto_ui.tasks.solving import ValueByBudget
from blotto_ui.widgets.controls import whole_number
from blotto_ui.widgets.display import download
from blotto_ui.widgets.pictures import picture, present_too
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.solving import nearness, solved_equilibrium
from blotto_ui.widgets.stage import on_stage
from pages.views.equilibrium.find_and_verify import draw_gaps

_HEIGHT = 340


def opponent_budget(game: Game) -> int:
    """Draw the box for the opponent's units, and return them."""
    usual = game.units - max(game.units // 5, 1) if game.units else 1
    with on_stage(width="content"):
        st.text("Opponent's units")
        return whole_number(
            "Opponent's units",
            f"budget against {game.units}",
            usual,
            min_value=0,
            max_value=limits.UNITS.most,
            label_visibility="collapsed",
            width=140,
        )


def _is_one_sided(game: Game, objective: Objective, found: Solution) -> bool:
    return found.exact and round(found.value / game.even_result(objective), 9) in (0, 2)


def _verdict(game: Game, objective: Objective, found: Solution) -> str:
    own, other = game.units, found.opponent.units
    facing = f"With {counted(own, 'unit')} against {other:,}"
    if objective == Objective.WIN and _is_one_sided(game, objective, found):
        winner = "you always win" if found.value > 0.5 else "the opponent always wins"
        return f"{facing}, {winner}."
    about = "" if found.exact else "about "
    if objective == Objective.WIN:
        return f"{facing}, best play wins {about}{found.value:.1%}."
    return f"{facing}, best play takes {about}{found.value:.4g} of {game.total_value:,} points."


def _given_up(game: Game, found: Solution, is_hopeless: bool) -> None:
    weaker = min(found.strategy, found.opponent, key=lambda each: each.units)
    sentence = (
        "The weaker side loses whatever it does, so this plan is as good as any."
        if is_hopeless
        else f"The weaker side gives up {empty_chances(weaker).sum():.1f} of the "
        f"{counted(game.battlefields, 'battlefield')} on average. {nearness(found)}"
    )
    picture(given_up_figure(game, found), "given-up", _HEIGHT, sentence.strip())


def show_budgets(game: Game, objective: Objective, units: int) -> None:
    shown = st.container()
    if not (found := solved_equilibrium(game, objective, draw_gaps, units)):
        return
    chosen = BudgetValue(units, found.value, found.exploitability, found.exact)

    def draw(points: Sequence[BudgetValue]) -> None:
        caveat = "" if all(each.exact for each in points) else " Open circles are rough estimates."
        sentence = _verdict(game, objective, found) + caveat
        picture(value_figure(game, objective, points, chosen), "values", _HEIGHT, sentence)

    left, right = shown.columns(2, gap="medium")
    with left:
        if points := result_of(ValueByBudget(game.unnamed, objective), draw):
            draw(points)
    sides = [("first side", found.strategy), ("opponent", found.opponent)]
    with right:
        if units == game.units:
            st.info("Choose other units for the opponent, to see what the weaker side gives up.")
        else:
            _given_up(game, found, _is_one_sided(game, objective, found))
        with st.container(horizontal=True):
            for name, strategy in sides:
                download(f"CSV of the {name}", partial(format_equilibrium, strategy), f"{name}.csv")
    present_too(
        [(spread_figure(game, sides), f"Where each side puts its units. {nearness(found)}")]
    )
