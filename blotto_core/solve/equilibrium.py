"""Finding a symmetric equilibrium, certified as printed by an exact best response."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective
from blotto_core.solve.knapsack import check_reach
from blotto_core.solve.oracle import oracle_estimates
from blotto_core.solve.verification import (
    checked_tolerance,
    format_excess,
    format_tolerance,
    rounding_error,
    verify,
)
from blotto_core.solve.win_equilibrium import win_estimates
from blotto_core.strategy import Strategy, from_legal_rows

DEFAULT_TOLERANCE = 1e-6
MOST_SECONDS = 600
# The dust to drop and the digits to print, from the tidiest to the most faithful.
_PRINTINGS = ((1e-7, 12), (1e-9, 12), (0.0, 12), (0.0, 17))


@dataclass(frozen=True)
class Equilibrium:
    """A strategy whose weights are probabilities, and its exact exploitability."""

    strategy: Strategy
    exploitability: float


def _estimates(
    game: Game, objective: Objective, tolerance: float, seed: int
) -> Iterator[tuple[Strategy, float]]:
    if objective == Objective.WIN:
        if 2 * max(game.values) >= game.total_value or not game.units:
            # Everything on a battlefield worth half the points cannot lose, at any size.
            dearest = game.values.index(max(game.values))
            yield Strategy.pure([game.units * (n == dearest) for n in range(game.battlefields)]), 0
        yield from win_estimates(game, tolerance, seed)
        return
    check_reach(game, objective, 1)
    if objective == Objective.LOTTERY or game.battlefields <= 2:
        yield from oracle_estimates(game, objective)
    from blotto_core.solve.flow_equilibrium import flow_estimates  # SciPy is slow to import.

    yield from flow_estimates(game, objective)


def _as_printed(strategy: Strategy, dust: float, digits: int) -> Strategy:
    kept = from_legal_rows(row for row in strategy if row[1] > dust * strategy.total_weight)
    rounded = (float(f"{chance:.{digits}g}") for chance in kept.probabilities)
    return from_legal_rows(zip(kept.allocations, rounded, strict=True))


def _certified(
    game: Game, strategy: Strategy, objective: Objective, tolerance: float
) -> Equilibrium | None:
    for printed in dict.fromkeys(_as_printed(strategy, *each) for each in _PRINTINGS):
        # What could not be read back and verified must not be printed.
        limits.ALLOCATIONS.check(len(printed))
        if (check := verify(game, printed, objective, tolerance)).passed:
            return Equilibrium(printed, check.response.exploitability)
    return None


def equilibrium_steps(
    game: Game, objective: Objective, tolerance: float = DEFAULT_TOLERANCE, seed: int = 0
) -> Iterator[float | Equilibrium]:
    """Each estimate's exploitability, then the equilibrium. Raises BlottoError if there is none."""
    deadline, best = time.monotonic() + MOST_SECONDS, float("inf")
    cause = f"the solver could not get within the tolerance {format_tolerance(tolerance)}"
    try:
        for strategy, gap in _estimates(game, objective, tolerance, seed):
            best = min(best, gap)
            yield gap
            near = gap <= tolerance + rounding_error(game, objective)
            if near and (found := _certified(game, strategy, objective, tolerance)):
                yield found
                return
            if time.monotonic() > deadline:
                cause = f"stopped at the limit of {MOST_SECONDS} s"
                break
    except BlottoError as error:
        cause = str(error)
    if best <= tolerance:
        cause += "; a strategy came close, but rounding error in this game is too large to prove it"
    elif best < float("inf"):
        cause += f"; the best strategy found has exploitability {format_excess(best, tolerance)}"
    raise BlottoError(cause)


def find_equilibrium(
    game: Game,
    objective: Objective | str = Objective.WIN,
    *,
    tolerance: float = DEFAULT_TOLERANCE,
    seed: int = 0,
) -> Equilibrium:
    """A strategy that no allocation gains more than `tolerance` against."""
    steps = equilibrium_steps(game, Objective(objective), checked_tolerance(tolerance), seed)
    return next(step for step in steps if isinstance(step, Equilibrium))


def is_quick(game: Game, objective: Objective) -> bool:
    """Whether finding an equilibrium takes a fraction of a second."""
    small = game.units <= 30 and game.battlefields <= 12
    return game.allocation_count <= 500 or (objective != Objective.WIN and small)


def likely_objective(game: Game) -> Objective:
    """Win where it can be solved while people wait, else score."""
    return Objective.WIN if game.allocation_count <= 60_000 else Objective.SCORE
