"""The double oracle method (McMahan, Gordon and Blum, ICML 2003).

Solve the game on a few allocations, add each side's exact best response, and repeat.
"""

from collections.abc import Iterator, Sequence

from blotto_core.game import Allocation, Game, Objective, Sides, share_out
from blotto_core.scoring import Floats, advantage_table, as_allocation, as_array
from blotto_core.solve.estimate import Estimate, as_strategy, responses
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.matrix_game import optimal_mixtures, simplex_mixture
from blotto_core.solve.response import best_response
from blotto_core.strategy import Strategy

_NEGLIGIBLE = 1e-11
_MOST_ROUNDS = 150
_MOST_IN_POOL = 1_000
_FEW_ALLOCATIONS = 2_000
_CLOSE_ENOUGH = 1e-7


def _used_rows(allocations: Sequence[Allocation], chances: Floats) -> Strategy:
    used = chances > _NEGLIGIBLE
    return as_strategy(as_array(allocations)[used], chances[used])


def oracle_estimates(sides: Sides, objective: Objective) -> Iterator[Estimate]:
    """An estimate after each round. Quick where the equilibrium has few rows, as in lottery."""
    known = [[share_out(side.units, side.values)] for side in sides]
    few = all(side.allocation_count <= _FEW_ALLOCATIONS for side in sides)
    if few and len(sides) == 2 and objective == Objective.SCORE:
        # Unequal sides may mix very many allocations, which would take as many rounds to find.
        known = [list(map(as_allocation, all_allocations(side))) for side in sides]
    for _ in range(_MOST_ROUNDS * len(sides)):
        table = advantage_table(sides[0], as_array(known[0]), as_array(known[-1]), objective)
        strategies = tuple(map(_used_rows, known, optimal_mixtures(table)[-len(sides) :]))
        best = responses(sides, strategies, objective)
        yield Estimate(strategies, tuple(each.exploitability for each in best))
        new = [pair for pair in zip(known, best, strict=True) if pair[1].allocation not in pair[0]]
        if not new:
            return
        for allocations, response in new:
            allocations.append(response.allocation)


def pool_floor(game: Game, pool: Sequence[Allocation], objective: Objective) -> float | None:
    """The least exploitability of any mixture of these allocations, if that can be proved."""
    if len(pool) > _MOST_IN_POOL:
        return None
    few = game.allocation_count <= _FEW_ALLOCATIONS
    replies = [as_allocation(row) for row in all_allocations(game)] if few else list(pool)
    for _ in range(_MOST_ROUNDS):
        table = advantage_table(game, as_array(replies), as_array(pool), objective)
        chances = simplex_mixture(table)
        strategy, lower = _used_rows(pool, chances), float((table @ chances).max())
        close = lower + _CLOSE_ENOUGH * game.even_result(objective)
        # Any response that gains will do. Only the last one needs a proof.
        response = best_response(game, strategy, objective, seconds=0)
        if not response.exact and response.exploitability <= close:
            response = best_response(game, strategy, objective)
        if response.exploitability <= close:
            return response.exploitability if response.exact else None
        replies.append(response.allocation)
    return None
