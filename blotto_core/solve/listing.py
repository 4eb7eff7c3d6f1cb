"""Listing every allocation of a game."""

import numpy as np

from blotto_core.game import Game
from blotto_core.scoring import Ints

_MOST_CELLS = 20_000_000


def can_list(game: Game) -> bool:
    """Whether an array of all the game's allocations fits in memory."""
    return game.allocation_count * game.battlefields <= _MOST_CELLS


def all_allocations(game: Game) -> Ints:
    """One row each, in lexicographic order."""
    rows = np.zeros((1, 0), np.int32)
    left = np.array([game.units])
    for _ in range(game.battlefields - 1):
        parent = np.repeat(np.arange(len(rows)), left + 1)
        counts = np.arange(len(parent)) - (np.cumsum(left + 1) - left - 1)[parent]
        rows, left = np.column_stack([rows[parent], counts.astype(np.int32)]), left[parent] - counts
    return np.column_stack([rows, left.astype(np.int32)])


def useful_counts(opponents: Ints, units: int) -> list[Ints]:
    """For each battlefield, the counts that can change who takes it: 0, b and b + 1."""
    levels = (np.unique(np.concatenate([[0], counts, counts + 1])) for counts in opponents.T)
    return [each[each <= units] for each in levels]


def lattice(game: Game, most_steps: int) -> Ints:
    """Every allocation or, past `most_steps` units, an even sample of them."""
    steps = min(game.units, most_steps)
    rows = all_allocations(Game(game.values, steps)) * game.units // max(steps, 1)
    rows[:, -1] += game.units - rows.sum(axis=1)
    return rows
