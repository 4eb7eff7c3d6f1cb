"""Making allocations by the thousand, for a search."""

import numpy as np

from blotto_core.game import Game
from blotto_core.scoring import Ints

_EVENNESS = 2
_SECOND_MOVE, _WHOLE_BATTLEFIELD = 0.3, 0.15


def scattered(game: Game, count: int, rng: np.random.Generator) -> Ints:
    """Random allocations that follow the battlefields' values on average."""
    pull = _EVENNESS * game.battlefields * np.array(game.values) / game.total_value
    return rng.multinomial(game.units, rng.dirichlet(pull, count)).astype(np.int32)


def neighbours(allocations: Ints, rng: np.random.Generator) -> Ints:
    """Each allocation after a move or two of some units from one battlefield to another."""
    moved, (count, battlefields) = allocations.copy(), allocations.shape
    each, largest = np.arange(count), 2 + allocations[0].sum() / battlefields
    for chance in (1, _SECOND_MOVE):
        source = (rng.random(moved.shape) * (moved > 0)).argmax(axis=1)
        target = (source + rng.integers(1, max(battlefields, 2), count)) % battlefields
        held = moved[each, source]
        amount = np.minimum(held, (largest ** rng.random(count)).astype(np.int32))
        amount = np.where(rng.random(count) < _WHOLE_BATTLEFIELD, held, amount)
        amount *= rng.random(count) < chance
        moved[each, source] -= amount
        moved[each, target] += amount
    return moved


def unseen(allocations: Ints, seen: Ints | None = None) -> Ints:
    """The distinct allocations that are not among `seen`. They are told apart by a 64-bit hash."""
    mixer = np.random.default_rng(0).integers(2**63, size=allocations.shape[1])
    keys, first = np.unique(allocations @ mixer, return_index=True)
    if seen is not None:
        first = first[~np.isin(keys, seen @ mixer, assume_unique=True)]
    return allocations[first]
