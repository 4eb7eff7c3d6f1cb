"""Solving any game as well as time allows: certified where it can be, and labelled where not."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import NamedTuple

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective, Sides, TwoSidedGame, sides_of
from blotto_core.scoring import expected_payoff
from blotto_core.solve.arguments import bad_argument, check_type, checked_objective, checked_seed
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE, exact_estimates
from blotto_core.solve.estimate import Estimate, Estimates, Start
from blotto_core.solve.near_equilibrium import near_estimates
from blotto_core.solve.response import format_gain
from blotto_core.strategy import Strategy

SEARCH_SECONDS = 60
_SECONDS_BETWEEN_STEPS = 1.0
# A search ends a little early, to leave its caller the time to start and to print.
_SPARE_SHARE, _MOST_SPARE_SECONDS = 0.06, 0.7
_MOST_BUDGETS, _SAMPLED_BUDGETS = 24, 12
_SECONDS_PER_BUDGET = 5


@dataclass(frozen=True)
class Solution:
    """A strategy for each side, whose weights are probabilities."""

    value: float
    """What `strategy` gets against `opponent`: expected wins, or points."""
    strategy: Strategy
    opponent: Strategy
    exploitability: float
    """The most that either side gains by leaving its strategy. A lower bound unless `exact`."""
    exact: bool
    """Whether exact best responses certify it as an equilibrium, to 1e-6."""
    _is_lower_bound: bool = field(default=True, repr=False, compare=False)
    """False where best responses measured `exploitability` exactly, even if it is not yet 0."""


def describe_nearness(solution: Solution) -> str:
    """The exploitability as text, which says whether it is exact or a lower bound."""
    gain = format_gain(solution.exploitability, 2)
    if solution.exact:
        return f"{gain} (exact)"
    if not solution._is_lower_bound:
        return f"{gain} (measured exactly; an equilibrium has 0)"
    return f"at least {gain} (a lower bound: the true figure may be higher)"


def _as_solution(game: Game | TwoSidedGame, estimate: Estimate, objective: Objective) -> Solution:
    own, other = estimate.strategies[0], estimate.strategies[-1]
    even = sides_of(game)[0].even_result(objective)
    value = even if own is other else expected_payoff(game, own, other, objective)
    worst = max(0.0, estimate.gains[0] - (value - even), estimate.gains[-1] + (value - even))
    value = min(max(value, 0.0), 2 * even)
    return Solution(value, own, other, worst, estimate.certified, estimate.is_lower_bound)


def _estimates(
    sides: Sides,
    objective: Objective,
    seconds: float | None,
    seed: int,
    search_seconds: float,
    start: Start,
) -> Estimates:
    """The best so far after each round, until time is up. There is always at least one."""
    began, best = time.monotonic(), None
    try:
        for estimate in exact_estimates(sides, objective, DEFAULT_TOLERANCE, seed, start):
            if estimate and (not best or estimate.certified or estimate.gap < best.gap):
                best = estimate
            yield estimate and best
            # An estimate that needs only its certificate is worth the wait.
            is_close = estimate and estimate.gap <= DEFAULT_TOLERANCE
            if seconds and time.monotonic() > began + seconds and best and not is_close:
                return
        return
    except BlottoError:
        if best:
            return
        # The search scores with tables that only the plain rules allow.
        if objective != Objective.WIN or not sides[0].is_plain:
            raise
    seconds = seconds or search_seconds
    deadline = began + seconds - min(_SPARE_SHARE * seconds, _MOST_SPARE_SECONDS)
    for estimate in near_estimates(sides, seed, start):
        yield estimate
        if (best := estimate or best) and time.monotonic() > deadline:
            return


def _starting_strategies(sides: Sides, start: Solution | None) -> Start:
    if not start:
        return ()
    sides[0].check(start.strategy[0][0])
    sides[-1].check(start.opponent[0][0])
    return (start.strategy, start.opponent)[: len(sides)]


def solution_steps(
    game: Game | TwoSidedGame,
    objective: Objective,
    seconds: float | None = None,
    seed: int = 0,
    search_seconds: float = SEARCH_SECONDS,
    start: Solution | None = None,
) -> Iterator[Solution]:
    """The best solution so far, each time that it changes. The last is the answer.

    Meanwhile the same object comes again about once a second. Without `seconds`, an exact
    solve runs to its end and a search for `search_seconds`. `start` is an earlier result for the
    same game and objective, to continue from.
    """
    check_type("game", game, Game, TwoSidedGame)
    if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds < 1e300):
        raise bad_argument("seconds", seconds, "a finite number above 0")
    sides, last, solution, due = sides_of(game), None, None, 0.0
    strategies, seed = _starting_strategies(sides, start), checked_seed(seed)
    for estimate in _estimates(sides, objective, seconds, seed, search_seconds, strategies):
        if estimate and estimate != last:
            last, due = estimate, -math.inf
            solution = _as_solution(game, estimate, objective)
            if start and estimate.is_lower_bound and estimate.strategies == strategies:
                # A search that misses what an earlier one found has not improved the strategy.
                known = max(start.exploitability, solution.exploitability)
                solution = replace(solution, exploitability=known)
        if solution and time.monotonic() > due:
            yield solution
            due = time.monotonic() + _SECONDS_BETWEEN_STEPS


def solve_game(
    game: Game | TwoSidedGame,
    objective: Objective | str = Objective.WIN,
    *,
    seconds: float | None = None,
    seed: int = 0,
) -> Solution:
    """An equilibrium or, for win in a large game, the nearest found; check `exact` on the result.

    `seconds` bounds the work. Without it an exact solve runs to its end, and a search for a minute.
    """
    return deque(solution_steps(game, checked_objective(objective), seconds, seed), maxlen=1)[0]


class BudgetValue(NamedTuple):
    opponent_units: int
    value: float
    exploitability: float
    exact: bool


def values_by_budget(game: Game, objective: Objective) -> Iterator[BudgetValue]:
    """From no units to twice the game's. A budget that is out of reach is left out."""
    game.check_solvable(objective)
    most = min(max(2 * game.units, 2), limits.UNITS.most)
    steps = most if most <= _MOST_BUDGETS else _SAMPLED_BUDGETS
    # Equal sides get the even result, by symmetry.
    yield BudgetValue(game.units, game.even_result(objective), 0.0, True)
    budgets = {most * step // steps for step in range(steps + 1)} - {game.units}
    for units in sorted(budgets):
        with suppress(BlottoError):
            found = solve_game(TwoSidedGame(game, units), objective, seconds=_SECONDS_PER_BUDGET)
            yield BudgetValue(units, found.value, found.exploitability, found.exact)
