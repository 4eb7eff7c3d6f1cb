"""Measures of many strategies at once that do not move with the population."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from blotto_core.evolve.settings import MOST_ROWS
from blotto_core.game import Game, Objective
from blotto_core.pool import Pool
from blotto_core.scoring import Floats, advantage_table, advantages, as_allocation
from blotto_core.solve.knapsack import knapsack_gains, knapsack_work
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.response import QUICKLY_LISTED_WORK, best_response, listing_work
from blotto_core.strategy import Strategy

_LARGEST_TABLE = 1_500
_BATCHED_UNITS = 200
_QUICK_KNAPSACK_WORK = 3 * 10**7


def payoffs_against(
    game: Game, strategies: Sequence[Strategy], opponent: Strategy, objective: Objective
) -> Floats:
    pool = Pool(game, strategies, objective)
    owners, indices, chances = pool.shares(strategies)
    gains = advantages(game, pool.array, opponent, objective)
    return np.asarray(
        game.even_result(objective) + np.bincount(owners, chances * gains[indices]), float
    )


class Exploitability:
    """Exact, for the games in which that is quick enough to do in every generation."""

    def __init__(self, game: Game, objective: Objective) -> None:
        self.game, self.objective = game, objective
        self.is_tabled = game.allocation_count <= _LARGEST_TABLE

    @property
    def is_quick(self) -> bool:
        if self.objective == Objective.WIN:
            return listing_work(self.game, MOST_ROWS) <= QUICKLY_LISTED_WORK
        return knapsack_work(self.game, self.objective, MOST_ROWS) <= _QUICK_KNAPSACK_WORK

    @cached_property
    def _table(self) -> tuple[dict[tuple[int, ...], int], Floats]:
        rows = all_allocations(self.game)
        index = {as_allocation(row): number for number, row in enumerate(rows)}
        return index, advantage_table(self.game, rows, rows, self.objective)

    def _marginals(self, strategies: Sequence[Strategy]) -> Floats:
        pool, battlefields = Pool(self.game, strategies), np.arange(self.game.battlefields)
        owners, indices, chances = pool.shares(strategies)
        marginals = np.zeros((len(strategies), len(battlefields), self.game.units + 1))
        np.add.at(marginals, (owners[:, None], battlefields, pool.array[indices]), chances[:, None])
        return marginals

    def gains(self, strategies: Sequence[Strategy]) -> Floats:
        """For each strategy, what every allocation gains against it, or just the best one."""
        if (
            not self.is_tabled
            and self.objective != Objective.WIN
            and self.game.units <= _BATCHED_UNITS
        ):
            return knapsack_gains(self.game, self._marginals(strategies), self.objective)[:, None]
        if not self.is_tabled:
            responses = (best_response(self.game, each, self.objective) for each in strategies)
            return np.array([[response.exploitability] for response in responses])
        index, table = self._table
        masses = np.zeros((len(strategies), len(index)))
        for mass, strategy in zip(masses, strategies, strict=True):
            allocations, weights = zip(*strategy.rows, strict=True)
            mass[[index[allocation] for allocation in allocations]] = weights
        return np.asarray(np.maximum(masses @ table.T / masses.sum(axis=1, keepdims=True), 0))

    def __call__(self, strategies: Sequence[Strategy]) -> Floats:
        return np.asarray(self.gains(strategies).max(axis=1))
