"""Best responses and equilibria. The names in `__all__` are public; see docs/api.md."""

from blotto_core.game import TwoSidedGame
from blotto_core.solve.equilibrium import Equilibrium, find_equilibrium
from blotto_core.solve.response import Response, best_response
from blotto_core.solve.solution import Solution, solve_game

__all__ = [
    "Equilibrium",
    "Response",
    "Solution",
    "TwoSidedGame",
    "best_response",
    "find_equilibrium",
    "solve_game",
]
