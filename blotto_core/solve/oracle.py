"""Games solved by adding one exact best response at a time."""

from collections.abc import Iterator, Sequence

from blotto_core.game import Allocation, Game, Objective, share_out
from blotto_core.payoff import Floats, advantage_table, as_allocation, as_array
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.matrix_game import safest_mixture, safest_vertex
from blotto_core.solve.response import best_response
from blotto_core.strategy import Strategy, from_legal_rows

_DUST = 1e-11
_MOST_ROUNDS = 150
_MOST_IN_POOL = 1_000
_FEW_ALLOCATIONS = 2_000
_MEETING = 1e-7


def _mixed(allocations: Sequence[Allocation], chances: Floats) -> Strategy:
    return from_legal_rows(
        row for row in zip(allocations, chances.tolist(), strict=True) if row[1] > _DUST
    )


def oracle_estimates(game: Game, objective: Objective) -> Iterator[tuple[Strategy, float]]:
    """Quick where the equilibrium has few allocations, as lottery's does."""
    known = [share_out(game.units, game.values)]
    for _ in range(_MOST_ROUNDS):
        table = advantage_table(game, as_array(known), as_array(known), objective)
        strategy = _mixed(known, safest_mixture(table))
        response = best_response(game, strategy, objective)
        yield strategy, response.exploitability
        if response.allocation in known:
            return
        known.append(response.allocation)


def pool_floor(game: Game, pool: Sequence[Allocation], objective: Objective) -> float | None:
    """The least exploitability of any mixture of these allocations, if that can be proved."""
    if len(pool) > _MOST_IN_POOL:
        return None
    few = game.allocation_count <= _FEW_ALLOCATIONS
    threats = [as_allocation(row) for row in all_allocations(game)] if few else list(pool)
    for _ in range(_MOST_ROUNDS):
        table = advantage_table(game, as_array(threats), as_array(pool), objective)
        chances = safest_vertex(table)
        strategy, lower = _mixed(pool, chances), float((table @ chances).max())
        close = lower + _MEETING * game.even_result(objective)
        # A quick threat will do while there is one; only the last needs a proof.
        response = best_response(game, strategy, objective, seconds=0)
        if not response.exact and response.exploitability <= close:
            response = best_response(game, strategy, objective)
        if response.exploitability <= close:
            return response.exploitability if response.exact else None
        threats.append(response.allocation)
    return None
