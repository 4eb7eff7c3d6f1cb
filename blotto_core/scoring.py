"""Allocations against allocations, many at once.

Results are worked out as an advantage, the payoff less the even result. That makes every table
antisymmetric and self-play exactly zero, under all three objectives.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import check_type
from blotto_core.game import Allocation, Game, Objective, TwoSidedGame, sides_of
from blotto_core.strategy import Strategy, check_strategies

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

# Blocks of this size stay in the processor's cache.
_BLOCK_CELLS = 2**20
_NARROWEST_BLOCK = 64


def as_array(allocations: Sequence[Allocation]) -> Ints:
    """One row for each allocation."""
    return np.array(allocations, dtype=np.int32)


def as_allocation(counts: Ints) -> Allocation:
    """A row of an array, as a tuple of Python ints."""
    return tuple(counts.tolist())


def lead(own: Ints, other: Ints, objective: Objective) -> NDArray[Any]:
    """On one battlefield, the share that `own` units take less the share that `other` take."""
    if objective != Objective.LOTTERY:
        return np.asarray(np.sign(own - other))
    mine, theirs = np.square(own, dtype=float), np.square(other, dtype=float)
    result: Floats = (mine - theirs) / np.maximum(mine + theirs, 1)
    return result


def margin_blocks(
    game: Game, rows: Ints, columns: Ints, objective: Objective = Objective.SCORE
) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Points taken less points lost (only its sign, for win), some columns at a time.

    A battlefield sees few distinct unit counts, so each gets one lookup row, and the rows are
    summed in the narrowest type that holds the total value.
    """
    narrow = np.min_scalar_type(-game.total_value - 1)
    dtype = np.dtype(float) if objective == Objective.LOTTERY else narrow
    levels = [np.unique(counts, return_inverse=True) for counts in rows.T]
    width = max(_NARROWEST_BLOCK, _BLOCK_CELLS // max(len(rows), 1))
    for start in range(0, len(columns), width):
        block = columns[start : start + width]
        margins = np.zeros((len(rows), len(block)), dtype)
        for value, (counts, lookup), against in zip(game.values, levels, block.T, strict=True):
            table = (value * lead(counts[:, None], against, objective)).astype(dtype)
            margins += table.take(lookup, axis=0)
        yield (
            slice(start, start + len(block)),
            np.sign(margins) if objective == Objective.WIN else margins,
        )


def outcomes(game: Game, rows: Ints, columns: Ints) -> NDArray[np.int8]:
    """1 where the row beats the column, 0 for a draw and -1 for a loss."""
    table = np.empty((len(rows), len(columns)), np.int8)
    for span, block in margin_blocks(game, rows, columns, Objective.WIN):
        table[:, span] = block
    return table


def advantage_table(game: Game, rows: Ints, columns: Ints, objective: Objective) -> Floats:
    """What each row gains against each column, above the even result."""
    return np.hstack([block / 2 for _, block in margin_blocks(game, rows, columns, objective)])


def advantages(game: Game, rows: Ints, opponent: Strategy, objective: Objective) -> Floats:
    """What each row gains against the opponent, above the even result."""
    columns, chances = as_array(opponent.allocations), np.array(opponent.probabilities)
    gains = np.zeros(len(rows))
    height = _BLOCK_CELLS // _NARROWEST_BLOCK
    for top in range(0, len(rows), height):
        for span, block in margin_blocks(game, rows[top : top + height], columns, objective):
            gains[top : top + height] += block @ chances[span]
    return gains / 2


def expected_payoff(
    game: Game | TwoSidedGame,
    strategy: Strategy,
    opponent: Strategy,
    objective: Objective | str = Objective.WIN,
) -> float:
    """What `strategy` gets against `opponent` on average: wins, or points."""
    check_strategies(strategy, opponent)
    check_type(objective, str, "win, score or lottery")
    objective, sides = Objective(objective), sides_of(game)
    sides[0].check(strategy[0][0])
    sides[-1].check(opponent[0][0])
    gains = advantages(sides[0], as_array(strategy.allocations), opponent, objective)
    return sides[0].even_result(objective) + float(gains @ strategy.probabilities)


def expected_wins(game: Game | TwoSidedGame, strategy: Strategy, opponent: Strategy) -> float:
    """The chance that `strategy` beats `opponent`, a draw counting half."""
    return expected_payoff(game, strategy, opponent)
