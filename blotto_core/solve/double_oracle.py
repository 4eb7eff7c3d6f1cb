"""The double oracle method (McMahan, Gordon and Blum, ICML 2003).

Solve the game on a few allocations, add each side's exact best response, and repeat.
"""

from collections.abc import Sequence

from blotto_core.game import Allocation, Game, Objective, Sides, share_out
from blotto_core.scoring import Floats, advantage_table, as_allocation, as_array
from blotto_core.solve.estimate import Estimate, Estimates, Start, as_strategy, measured
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.matrix_game import optimal_mixtures, simplex_mixture
from blotto_core.solve.response import best_response
from blotto_core.strategy import Strategy

_NEGLIGIBLE = 1e-14
_MOST_ROUNDS = 150
_MOST_IN_POOL, _MOST_REFINED = 1_000, 400
_FEW_ALLOCATIONS = 2_000
_CLOSE_ENOUGH = 1e-7


def _used_rows(allocations: Sequence[Allocation], chances: Floats) -> Strategy:
    used = chances > _NEGLIGIBLE
    return as_strategy(as_array(allocations)[used], chances[used])


def _grown(
    sides: Sides, known: list[list[Allocation]], mixtures: Sequence[Floats], objective: Objective
) -> tuple[Estimate, bool]:
    """Add the best responses to these mixtures to `known`, and say whether any was new."""
    estimate, best = measured(sides, list(map(_used_rows, known, mixtures)), objective)
    new = [(rows, each) for rows, each in zip(known, best, strict=True) if each not in rows]
    for rows, response in new:
        rows.append(response)
    return estimate, bool(new)


def oracle_estimates(sides: Sides, objective: Objective, start: Start = ()) -> Estimates:
    """An estimate after each round. Quick where the equilibrium has few rows, as in lottery."""
    known = [[share_out(side.units, side.values)] for side in sides]
    if start and max(map(len, start)) <= _MOST_IN_POOL:
        known = [list(strategy.allocations) for strategy in start]
    few = all(side.allocation_count <= _FEW_ALLOCATIONS for side in sides)
    for number in range(_MOST_ROUNDS * len(sides)):
        if number == 1 and few and len(sides) == 2 and objective == Objective.SCORE:
            # Unequal sides may mix very many allocations, which would take as many rounds to find.
            known = [list(map(as_allocation, all_allocations(side))) for side in sides]
        table = advantage_table(sides[0], as_array(known[0]), as_array(known[-1]), objective)
        mixtures = (yield from optimal_mixtures(table))[-len(sides) :]
        estimate, has_grown = _grown(sides, known, mixtures, objective)
        yield estimate
        if not has_grown:
            yield from refined_estimates(sides, objective, estimate.strategies)
            return


def refined_estimates(sides: Sides, objective: Objective, start: Start) -> Estimates:
    """The last digits of a small equilibrium, by simplex.

    The tolerance is in points, so a battlefield worth a million needs twelve digits. Interior
    point methods often stop short of that.
    """
    known = [list(strategy.allocations) for strategy in start]
    for _ in range(_MOST_ROUNDS):
        if max(map(len, known)) > _MOST_REFINED:
            return
        table = advantage_table(sides[0], as_array(known[0]), as_array(known[-1]), objective)
        mixtures = [simplex_mixture(each) for each in (-table.T, table)[: len(sides)]]
        estimate, has_grown = _grown(sides, known, mixtures, objective)
        yield estimate
        if not has_grown:
            return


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
