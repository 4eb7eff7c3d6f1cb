"""Whether a strategy is an equilibrium: yes or no where that is proved, else no verdict."""

import math
from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction

from blotto_core.game import Allocation, Game, Objective, format_allocation
from blotto_core.matchup import Battle, exact_probabilities
from blotto_core.scoring import advantages, as_allocation
from blotto_core.solve.arguments import (
    bad_argument,
    checked_number,
)
from blotto_core.solve.listing import all_allocations, can_list
from blotto_core.solve.response import Response, best_response, format_gain, listing_work
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy

_SECONDS = 60
_MOST_LISTED_WORK = 10**9
_MOST_EXACT_TERMS = 500_000
_MOST_DIGITS = 400


def _as_written(number: float) -> Fraction:
    return Fraction(repr(float(number)))


def format_tolerance(tolerance: float) -> str:
    """A tolerance with all its digits."""
    return repr(float(tolerance)).removesuffix(".0")


def format_excess(gain: Fraction | float, tolerance: float) -> str:
    """A gain above the tolerance, with as many digits as it takes to show that."""
    ratio = Fraction(gain)
    for digits in range(6, _MOST_DIGITS):
        shown = Context(digits).divide(ratio.numerator, ratio.denominator)
        if shown > _as_written(tolerance):
            break
    return f"{float(shown):g}" if digits == 6 else f"{shown:g}"


@stored("passed response tolerance exact_gain")
@dataclass(frozen=True)
class Verification:
    """The verdict on a strategy. `passed` is None where neither answer can be proved."""

    passed: bool | None
    response: Response
    tolerance: float
    exact_gain: Fraction | None = None
    """The response's gain, where it took fractions to decide."""

    @property
    def reason(self) -> str:
        allocation = format_allocation(self.response.allocation)
        gain = format_gain(self.response.exploitability)
        tolerance = format_tolerance(self.tolerance)
        if self.passed:
            return f"An equilibrium: no allocation gains more than {gain} against this strategy."
        if self.passed is not None:
            gain = format_excess(self.exact_gain or self.response.exploitability, self.tolerance)
            more = "" if self.response.exact else " Another allocation may gain even more."
            return (
                f"Not an equilibrium: {allocation} gains {gain} against this strategy. "
                f"That is more than the tolerance, {tolerance}.{more}"
            )
        if self.response.exact:
            return (
                f"No verdict: the best allocation gains {gain}. That is so close to the tolerance "
                "that rounding error could change the answer. Try another tolerance."
            )
        return (
            f"No verdict: the best allocation that we found, {allocation}, gains {gain}. The game "
            f"is too large to prove that no other allocation gains more than {tolerance}."
        )


def checked_tolerance(tolerance: float) -> float:
    """The tolerance as a float. Raises BlottoError unless it is finite, and 0 or more."""
    if (checked := checked_number("the tolerance", tolerance)) == math.inf:
        raise bad_argument("the tolerance", tolerance, "a finite number")
    return checked


def rounding_error(game: Game, objective: Objective) -> float:
    """More than floating point can put an exploitability out by."""
    return 2e-14 * game.even_result(objective)


def _best_exactly(
    game: Game, strategy: Strategy, objective: Objective, tolerance: float
) -> tuple[Fraction, Allocation] | None:
    """The best gain in fractions, among the allocations that come close to the tolerance."""
    if not can_list(game) or listing_work(game, len(strategy)) > _MOST_LISTED_WORK:
        return None
    rows = all_allocations(game)
    gains = advantages(game, rows, strategy, objective)
    close = rows[gains >= min(tolerance, gains.max()) - 2 * rounding_error(game, objective)]
    if close.size * len(strategy) > _MOST_EXACT_TERMS:
        return None
    played = list(zip(strategy.allocations, exact_probabilities(strategy), strict=True))

    def gain(own: Allocation) -> Fraction:
        earned = (chance * Battle(game, own, other).payoff(objective) for other, chance in played)
        return sum(earned, -Fraction(game.even_result(objective)))

    return max((gain(own), own) for own in map(as_allocation, close))


def verify(game: Game, strategy: Strategy, objective: Objective, tolerance: float) -> Verification:
    """Whether no allocation gains more than the tolerance against the strategy."""
    game.check_solvable(objective)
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
    elif response.exact and (best := _best_exactly(game, strategy, objective, tolerance)):
        gain, allocation = best
        response = replace(response, allocation=allocation)
        return Verification(gain <= _as_written(tolerance), response, tolerance, gain)
    return Verification(passed, response, tolerance)
