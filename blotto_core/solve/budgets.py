"""A game's value as the opponent's budget grows."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective
from blotto_core.solve.solution import solve_game
from blotto_core.two_sided import TwoSidedGame

_MOST_STEPS, _STEPS = 24, 12
_SECONDS_A_BUDGET = 5


class BudgetValue(NamedTuple):
    opponent_units: int
    value: float
    exploitability: float
    exact: bool


def values_by_budget(game: Game, objective: Objective) -> Iterator[BudgetValue]:
    """From no units to twice the game's. A budget that is out of reach is left out."""
    most = min(max(2 * game.units, 2), limits.UNITS.most)
    steps = most if most <= _MOST_STEPS else _STEPS
    # Equal sides get the even result, by symmetry.
    yield BudgetValue(game.units, game.even_result(objective), 0.0, True)
    budgets = {most * step // steps for step in range(steps + 1)} - {game.units}
    for units in sorted(budgets):
        with suppress(BlottoError):
            found = solve_game(TwoSidedGame(game, units), objective, seconds=_SECONDS_A_BUDGET)
            yield BudgetValue(units, found.value, found.exploitability, found.exact)
