"""Solving any game as well as time allows: certified where it can be, and labelled where not."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective, Sides, TwoSidedGame, sides_of
from blotto_core.scoring import expected_payoff
from blotto_core.solve.arguments import bad_argument, check_type, checked_objective, checked_seed
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE, exact_estimates
from blotto_core.solve.estimate import Estimate
from blotto_core.solve.near_equilibrium import near_estimates
from blotto_core.solve.response import format_gain
from blotto_core.strategy import Strategy

SEARCH_SECONDS = 60
_ROUND_GROWTH = 1.6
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


def describe_nearness(solution: Solution) -> str:
    """The exploitability as text, which says whether it is exact or a lower bound."""
    gain = format_gain(solution.exploitability, 2)
    if solution.exact:
        return f"{gain} (exact)"
    return f"at least {gain} (a lower bound: the true figure may be higher)"


def _as_solution(game: Game | TwoSidedGame, estimate: Estimate, objective: Objective) -> Solution:
    own, other = estimate.strategies[0], estimate.strategies[-1]
    even = sides_of(game)[0].even_result(objective)
    value = even if own is other else expected_payoff(game, own, other, objective)
    worst = max(0.0, estimate.gains[0] - (value - even), estimate.gains[-1] + (value - even))
    return Solution(min(max(value, 0.0), 2 * even), own, other, worst, estimate.certified)


def _until(deadline: float, estimates: Iterator[Estimate]) -> Iterator[Estimate]:
    """At least one, and no more once the next would be late."""
    began = time.monotonic()
    for estimate in estimates:
        yield estimate
        now = time.monotonic()
        if now + _ROUND_GROWTH * (now - began) > deadline:
            return
        began = now


def _estimates(
    sides: Sides, objective: Objective, seconds: float | None, seed: int, search_seconds: float
) -> Iterator[Estimate]:
    """The best so far, again and again."""
    began, best = time.monotonic(), None
    exact = exact_estimates(sides, objective, DEFAULT_TOLERANCE, seed)
    try:
        for estimate in exact:
            if best is None or estimate.certified or estimate.gap < best.gap:
                best = estimate
            yield best
            # An estimate that needs only its certificate is worth the wait.
            if seconds and time.monotonic() > began + seconds and best.gap > DEFAULT_TOLERANCE:
                return
    except BlottoError:
        if best is None and objective != Objective.WIN:
            raise
        if best is None:
            yield from _until(began + (seconds or search_seconds), near_estimates(sides, seed))


def solution_steps(
    game: Game | TwoSidedGame,
    objective: Objective,
    seconds: float | None = None,
    seed: int = 0,
    search_seconds: float = SEARCH_SECONDS,
) -> Iterator[Solution]:
    """The best solution so far, after each round of work. The last is the answer.

    Without `seconds`, an exact solve runs to its end and a search for `search_seconds`.
    """
    check_type("game", game, Game, TwoSidedGame)
    if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds < 1e300):
        raise bad_argument("seconds", seconds, "a finite number above 0")
    seed = checked_seed(seed)
    for estimate in _estimates(sides_of(game), objective, seconds, seed, search_seconds):
        yield _as_solution(game, estimate, objective)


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
    most = min(max(2 * game.units, 2), limits.UNITS.most)
    steps = most if most <= _MOST_BUDGETS else _SAMPLED_BUDGETS
    # Equal sides get the even result, by symmetry.
    yield BudgetValue(game.units, game.even_result(objective), 0.0, True)
    budgets = {most * step // steps for step in range(steps + 1)} - {game.units}
    for units in sorted(budgets):
        with suppress(BlottoError):
            found = solve_game(TwoSidedGame(game, units), objective, seconds=_SECONDS_PER_BUDGET)
            yield BudgetValue(units, found.value, found.exploitability, found.exact)
