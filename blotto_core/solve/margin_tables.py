"""Many allocations against a large mixed strategy for win, quickly.

Battlefields are grouped so that a group has few distinct patterns of unit counts. Each pattern's
margin against the whole pool is worked out once, so a battle costs one lookup for each group.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blotto_core.game import Game
from blotto_core.scoring import Floats, Ints

# A block of this many rows by this many of the pool stays in the cache, and sums within a byte.
_HEIGHT, _WIDTH = 48, 4096
_MOST_PATTERNS = 600
_MOST_BYTES = 300 * 2**20
_LIKE_CHANCES = 1.15


class _Group(NamedTuple):
    battlefields: list[int]
    patterns: Ints
    pattern_of: Ints


def _groups(support: Ints) -> Iterator[_Group]:
    most = min(_MOST_PATTERNS, len(support) // 4)
    group = _Group([], support[:1], np.zeros(len(support), np.int64))
    for battlefield, counts in enumerate(support.T):
        keys = group.pattern_of * (int(counts.max()) + 1) + counts
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        members = [*group.battlefields, battlefield]
        if group.battlefields and len(first) > most:
            yield group
            _, first, inverse = np.unique(counts, return_index=True, return_inverse=True)
            members = [battlefield]
        group = _Group(members, support[first], inverse)
    yield group


def _margins(values: Sequence[int], group: _Group, pool: Ints) -> NDArray[Any]:
    table = np.zeros((len(group.patterns), len(pool)), np.min_scalar_type(-sum(values) - 1))
    for battlefield in group.battlefields:
        levels, level_of = np.unique(group.patterns[:, battlefield], return_inverse=True)
        leads = values[battlefield] * np.sign(pool[:, battlefield] - levels[:, None])
        table += leads.astype(table.dtype).take(level_of, axis=0)
    return table


class MarginTables:
    """The results of each allocation in `pool` against the rows of `support`."""

    def __init__(self, values: Sequence[int], pool: Ints, support: Ints) -> None:
        self.groups = list(_groups(support))
        self.tiles = [
            [_margins(values, group, pool[start : start + _WIDTH]) for group in self.groups]
            for start in range(0, len(pool), _WIDTH)
        ]

    @staticmethod
    def fits(game: Game, support: int, pool: int) -> bool:
        """Whether the tables are sure to fit in memory."""
        patterns = game.battlefields * min(support, max(_MOST_PATTERNS, game.units + 1))
        return patterns * pool * np.min_scalar_type(-game.total_value - 1).itemsize <= _MOST_BYTES

    def _weighted(self, blocks: Sequence[tuple[Ints, float]]) -> NDArray[np.float32]:
        """For each of the pool, its results against some blocks of rows, each with a weight."""
        lookups = [[group.pattern_of[block] for group in self.groups] for block, _ in blocks]
        weights, totals = np.array([weight for _, weight in blocks], np.float32), []
        for first, *others in self.tiles:
            sums = np.empty((len(blocks), first.shape[1]), np.int8)
            buffers = np.empty((2, _HEIGHT, first.shape[1]), first.dtype)
            for total, (leading, *rest) in zip(sums, lookups, strict=True):
                margins, part = buffers[:, : len(leading)]
                first.take(leading, 0, margins, "clip")
                for table, lookup in zip(others, rest, strict=True):
                    margins += table.take(lookup, 0, part, "clip")
                np.add.reduce(np.sign(margins, out=part), 0, np.int8, out=total)
            # Not a product of matrices: waking BLAS's threads would cost more than it saves.
            totals.append(np.einsum("b,bp->p", weights, sums))
        return np.concatenate(totals)

    def against(self, chosen: Ints, weight: float) -> NDArray[np.float32]:
        """Wins less losses against the rows with these numbers, times `weight`."""
        starts = range(0, len(chosen), _HEIGHT)
        return self._weighted([(chosen[start : start + _HEIGHT], weight) for start in starts])

    def rough_gains(self, chances: Floats) -> NDArray[np.float32]:
        """Gains against a mixture of the rows, in which like chances are taken as equal."""
        order = np.argsort(-chances, kind="stable")
        ends = np.searchsorted(-chances[order], -chances[order] / _LIKE_CHANCES, "right")
        blocks, start = [], 0
        while start < len(order):
            block = order[start : min(ends[start], start + _HEIGHT)]
            blocks.append((block, float(chances[block].mean()) / 2))
            start += len(block)
        return self._weighted(blocks)
