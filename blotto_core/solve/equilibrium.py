"""Finding an equilibrium: choose a method, then certify the rounded result by best responses."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Allocation, Game, Objective, Sides, share_out
from blotto_core.solve.arguments import (
    check_type,
    checked_objective,
    checked_seed,
)
from blotto_core.solve.double_oracle import oracle_estimates, refined_estimates
from blotto_core.solve.estimate import (
    Estimate,
    Estimates,
    Start,
    measured,
    responses,
)
from blotto_core.solve.knapsack import check_reach
from blotto_core.solve.listed_equilibrium import listed_estimates
from blotto_core.solve.response import response_to
from blotto_core.solve.verification import (
    checked_tolerance,
    format_excess,
    format_tolerance,
    rounding_error,
    verify,
)
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy, from_legal_rows

_MOST_CONCENTRATED = 8
DEFAULT_TOLERANCE = 1e-6
MOST_SECONDS = 600
# Ways to print a strategy, shortest first: the probability below which a row goes, and the digits.
_ROUNDINGS = ((1e-7, 12), (1e-9, 12), (0.0, 12), (0.0, 17))


def _concentrated_allocations(game: Game) -> Iterator[Allocation]:
    """All the units on some of the most valuable battlefields, evenly or by their values."""
    order = sorted(range(game.battlefields), key=lambda n: -game.values[n])
    for count in range(game.battlefields, 0, -1 - game.battlefields // _MOST_CONCENTRATED):
        held = [value if n in order[:count] else 0 for n, value in enumerate(game.values)]
        if 2 * sum(held) > game.total_value:
            yield share_out(game.units, [min(value, 1) for value in held])
            yield share_out(game.units, held)


def _all_on_most_valuable(game: Game) -> Allocation:
    chosen = game.values.index(max(game.values))
    return tuple(game.units if n == chosen else 0 for n in range(game.battlefields))


def _pure_estimates(sides: Sides, objective: Objective) -> Iterator[Estimate]:
    """The equilibrium, in a game where one allocation for each side is plainly the best."""
    game = sides[0]
    if len(sides) == 1:
        # Everything on a battlefield worth half the points cannot lose.
        if objective == Objective.WIN and (
            2 * max(game.values) >= game.total_value or not game.units
        ):
            yield Estimate((Strategy.pure(_all_on_most_valuable(game)),), (0.0,))
        return
    weak, strong = sorted(sides, key=lambda side: side.units)
    if objective == Objective.LOTTERY:
        return
    # The weaker side gets nothing if even its best response gets fewer points than this.
    points = game.total_value / 2 if objective == Objective.WIN else 0.5
    for allocation in dict.fromkeys(
        [*_concentrated_allocations(strong), _all_on_most_valuable(strong)]
    ):
        pure = Strategy.pure(allocation)
        best = response_to(weak, pure, Objective.SCORE)
        if best.payoff < points:
            even, order = game.even_result(objective), 1 if game is strong else -1
            yield Estimate((pure, Strategy.pure(best.allocation))[::order], (even, -even)[::order])
            return


@stored("strategy exploitability")
@dataclass(frozen=True)
class Equilibrium:
    """A strategy whose weights are probabilities, and its exact exploitability."""

    strategy: Strategy
    exploitability: float


def _estimates(
    sides: Sides, objective: Objective, tolerance: float, seed: int, start: Start
) -> Estimates:
    sides[0].check_solvable(objective)
    if sides[0].is_plain:
        yield from _pure_estimates(sides, objective)
    if objective == Objective.WIN or not sides[0].is_plain:
        yield from listed_estimates(sides, objective, tolerance, seed, start)
        return
    for side in sides:
        check_reach(side, objective, 1)
    if start:
        yield measured(sides, start, objective)[0]
    if objective == Objective.LOTTERY or sides[0].battlefields <= 2:
        yield from oracle_estimates(sides, objective, start)
    from blotto_core.solve.flow_lp import flow_estimates  # SciPy is slow to import.

    best = None
    for estimate in flow_estimates(sides, objective):
        yield estimate
        if estimate and (not best or estimate.gap < best.gap):
            best = estimate
    if best and tolerance > rounding_error(sides[0], objective):
        yield from refined_estimates(sides, objective, best.strategies)


def _as_printed(strategy: Strategy, negligible: float, digits: int) -> Strategy:
    kept = from_legal_rows(row for row in strategy if row[1] > negligible * strategy.total_weight)
    rounded = (float(f"{chance:.{digits}g}") for chance in kept.probabilities)
    return from_legal_rows(zip(kept.allocations, rounded, strict=True))


def _proved_gains(
    sides: Sides, strategies: tuple[Strategy, ...], objective: Objective, tolerance: float
) -> tuple[float, ...] | None:
    # The game's value lies between what the two sides' best responses get.
    gains = tuple(each.ceiling for each in responses(sides, strategies, objective))
    if len(sides) == 1 and abs(gains[0] - tolerance) <= rounding_error(sides[0], objective):
        return gains if verify(sides[0], strategies[0], objective, tolerance).passed else None
    return gains if sum(gains) <= tolerance else None


def _certified(
    sides: Sides, estimate: Estimate, objective: Objective, tolerance: float
) -> Estimate | None:
    for printed in dict.fromkeys(
        tuple(_as_printed(each, *how) for each in estimate.strategies) for how in _ROUNDINGS
    ):
        # What could not be read back and verified must not be printed.
        limits.ALLOCATIONS.check(max(map(len, printed)))
        if gains := _proved_gains(sides, printed, objective, tolerance):
            return Estimate(printed, gains, certified=True)
    return None


def exact_estimates(
    sides: Sides, objective: Objective, tolerance: float, seed: int, start: Start = ()
) -> Estimates:
    """Estimates, the last of them certified. Raises BlottoError if none can be."""
    deadline, best = time.monotonic() + MOST_SECONDS, float("inf")
    cause = f"the solver found no equilibrium within the tolerance {format_tolerance(tolerance)}"
    try:
        for estimate in _estimates(sides, objective, tolerance, seed, start):
            yield estimate
            if estimate:
                best = min(best, estimate.gap)
                near = estimate.gap <= tolerance + rounding_error(sides[0], objective)
                if near and (found := _certified(sides, estimate, objective, tolerance)):
                    yield found
                    return
            if time.monotonic() > deadline and best < float("inf"):
                cause = f"the solver stopped at its time limit of {MOST_SECONDS} seconds"
                break
    except BlottoError as error:
        cause = str(error)
    if best <= tolerance:
        cause += (
            ". One strategy may be an equilibrium, but rounding error in this game is too large "
            "to prove it. Try a larger tolerance"
        )
    elif best < float("inf"):
        cause += f". The best strategy found has exploitability {format_excess(best, tolerance)}"
    raise BlottoError(cause)


def find_equilibrium(
    game: Game,
    objective: Objective | str = Objective.WIN,
    *,
    tolerance: float = DEFAULT_TOLERANCE,
    seed: int = 0,
) -> Equilibrium:
    """A strategy that no allocation gains more than `tolerance` against."""
    check_type("game", game, Game)
    tolerance, seed = checked_tolerance(tolerance), checked_seed(seed)
    estimates = exact_estimates((game,), checked_objective(objective), tolerance, seed)
    found = next(each for each in estimates if each and each.certified)
    return Equilibrium(found.strategies[0], found.gap)


def is_quick(game: Game, objective: Objective) -> bool:
    """Whether finding an equilibrium takes a fraction of a second."""
    small = game.units <= 30 and game.battlefields <= 12
    return game.allocation_count <= 500 or (objective != Objective.WIN and small and game.is_plain)
