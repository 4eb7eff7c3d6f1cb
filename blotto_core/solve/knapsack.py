"""Exact best responses for score and lottery, by dynamic programming (Bellman, 1957).

These payoffs add up over battlefields, so a best response is a multiple-choice knapsack problem.
"""

import numpy as np

from blotto_core.errors import BlottoError
from blotto_core.game import Allocation, Game, Objective
from blotto_core.scoring import Floats, Ints, as_array, lead
from blotto_core.solve.listing import useful_counts
from blotto_core.strategy import Strategy

MOST_WORK = 3 * 10**9
_MOST_CELLS = 30_000_000
_BLOCK_CELLS = 2**20


def knapsack_work(game: Game, objective: Objective, rows: int) -> int:
    """About how many steps a best response to a strategy of so many rows takes."""
    counts = game.units + 1 if objective == Objective.LOTTERY else min(game.units, 2 * rows) + 1
    # The first battlefield needs no table and the last only one cell of it.
    tables = max(game.battlefields - 2, 0) * (game.units + 1)
    return counts * (tables + 4 * game.battlefields * min(rows, game.units + 1))


def check_reach(game: Game, objective: Objective, rows: int) -> None:
    """Raise BlottoError if a best response would take too much time or memory."""
    cells = game.battlefields * game.units
    if knapsack_work(game, objective, rows) > MOST_WORK or cells > _MOST_CELLS:
        raise BlottoError(
            f"a best response for {objective} with {game.units:,} units is out of reach. The "
            f"limits are {MOST_WORK:,} steps and {_MOST_CELLS:,} battlefields × units. "
            "Try fewer units"
        )


def _gains(counts: Ints, against: Ints, chances: Floats, objective: Objective) -> Floats:
    levels, inverse = np.unique(against, return_inverse=True)
    marginal = np.bincount(inverse, chances)
    pieces = np.array_split(counts, len(counts) * len(levels) // _BLOCK_CELLS + 1)
    return np.concatenate([lead(part[:, None], levels, objective) @ marginal for part in pieces])


def knapsack_response(game: Game, opponent: Strategy, objective: Objective) -> Allocation:
    """The allocation that gets the most expected points against the opponent."""
    check_reach(game, objective, len(opponent))
    against, chances = as_array(opponent.allocations), np.array(opponent.probabilities)
    options = useful_counts(against, game.units)
    if objective == Objective.LOTTERY:
        options = [np.arange(game.units + 1)] * game.battlefields
    gains = [
        value * _gains(counts, column, chances, objective)
        for value, counts, column in zip(game.values, options, against.T, strict=True)
    ]
    # best[f][u] is the most that the battlefields before f can give with up to u units.
    size = game.units + 1
    best = [np.zeros(size), gains[0][np.searchsorted(options[0], np.arange(size), "right") - 1]]
    for counts, gain in zip(options[1:-1], gains[1:-1], strict=True):
        table = np.full(size, -np.inf)
        for count, worth in zip(counts.tolist(), gain.tolist(), strict=True):
            np.maximum(table[count:], best[-1][: size - count] + worth, out=table[count:])
        best.append(table)
    allocation, left = [0] * game.battlefields, game.units
    for battlefield in reversed(range(game.battlefields)):
        counts = options[battlefield][options[battlefield] <= left]
        totals = best[battlefield][left - counts] + gains[battlefield][: len(counts)]
        allocation[battlefield] = int(counts[totals.argmax()])
        left -= allocation[battlefield]
    # Spare units never hurt.
    allocation[0] += left
    return tuple(allocation)


def knapsack_gains(game: Game, marginals: Floats, objective: Objective) -> Floats:
    """Many strategies' exploitability at once, from their chances by battlefield and count."""
    size = game.units + 1
    counts = np.arange(size)
    gains = marginals @ lead(counts[:, None], counts, objective).T * np.array(game.values)[:, None]
    best = gains[:, 0]
    for battlefield in range(1, game.battlefields):
        table = np.full(best.shape, -np.inf)
        for count in range(size):
            options = best[:, : size - count] + gains[:, battlefield, count, None]
            np.maximum(table[:, count:], options, out=table[:, count:])
        best = table
    return np.asarray(np.maximum(best[:, -1], 0) / 2)
