"""Whether a strategy is an equilibrium: yes or no where that is proved, else no verdict."""

import math
from dataclasses import dataclass
from fractions import Fraction

from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective, format_allocation
from blotto_core.matchup import Battle, exact_probabilities
from blotto_core.payoff import advantages, as_allocation
from blotto_core.solve.listing import all_allocations, can_list
from blotto_core.solve.response import Response, best_response, format_gain, listing_work
from blotto_core.strategy import Strategy

_SECONDS = 60
_MOST_LISTED_WORK = 10**9
_MOST_EXACT_TERMS = 500_000


@dataclass(frozen=True)
class Verification:
    passed: bool | None
    response: Response
    tolerance: float

    @property
    def reason(self) -> str:
        allocation = format_allocation(self.response.allocation)
        gain, tolerance = format_gain(self.response.exploitability), f"{self.tolerance:g}"
        if self.passed:
            return f"An equilibrium: no allocation gains more than {gain}."
        if self.passed is not None:
            more = "" if self.response.exact else " Another may gain more still."
            return f"Not an equilibrium: {allocation} gains {gain} (tolerance {tolerance}).{more}"
        if self.response.exact:
            return f"No verdict: the exploitability {gain} is too near the tolerance to tell."
        return (
            f"No verdict: the best allocation found, {allocation}, gains {gain}, but the game is "
            f"too large to prove that none gains more than {tolerance}."
        )


def checked_tolerance(tolerance: float) -> float:
    if not 0 <= tolerance < math.inf:
        raise BlottoError(f"the tolerance is {tolerance:g}; expected a finite number, 0 or more")
    return tolerance


def rounding_error(game: Game, objective: Objective) -> float:
    """More than floating point can put an exploitability out by."""
    return 2e-14 * game.even_result(objective)


def _settle_exactly(
    game: Game, strategy: Strategy, objective: Objective, tolerance: float
) -> bool | None:
    """Decide a near thing in fractions, among the allocations that come close."""
    if not can_list(game) or listing_work(game, len(strategy)) > _MOST_LISTED_WORK:
        return None
    rows = all_allocations(game)
    gains = advantages(game, rows, strategy, objective)
    close = rows[gains >= tolerance - 2 * rounding_error(game, objective)]
    if close.size * len(strategy) > _MOST_EXACT_TERMS:
        return None
    most = Fraction(game.even_result(objective)) + Fraction(repr(float(tolerance)))
    played = list(zip(strategy.allocations, exact_probabilities(strategy), strict=True))
    return all(
        sum(chance * Battle(game, own, other).payoff(objective) for other, chance in played) <= most
        for own in map(as_allocation, close)
    )


def verify(game: Game, strategy: Strategy, objective: Objective, tolerance: float) -> Verification:
    response = best_response(game, strategy, objective, seconds=0)
    error = rounding_error(game, objective)
    if not response.exact and response.exploitability <= tolerance + error:
        response = best_response(game, strategy, objective, seconds=_SECONDS)
    passed: bool | None = None
    # Nothing gains more than the even result itself.
    if response.ceiling < tolerance - error or tolerance >= game.even_result(objective):
        passed = True
    elif response.exploitability > tolerance + error:
        passed = False
    elif response.exact:
        passed = _settle_exactly(game, strategy, objective, tolerance)
    return Verification(passed, response, tolerance)
