"""Tournaments over a pool of allocations that is scored once.

With W the strategies' probabilities over the pool and P the pool's own results, every matchup is
W·P·Wᵀ and fitness is W·(P·(Wᵀ1)), so fitness never needs the matrix of matchups.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from blotto_core import limits
from blotto_core.game import Allocation, Game, Objective
from blotto_core.scoring import Floats, Ints, as_array, margin_blocks, outcomes
from blotto_core.strategy import Rows, Strategy

# Up to here the pool's results are kept (16 MB); larger pools are scored again in blocks.
_LARGEST_KEPT_POOL = 4096
_KEPT_BLOCK = 256
_BLOCK_CELLS = 2**20


class Weighted(Protocol):
    @property
    def rows(self) -> Rows: ...
    @property
    def total_weight(self) -> float: ...


class Shares(NamedTuple):
    """W in sparse form: for each row of each strategy, its owner, pool index and probability."""

    owners: Ints
    indices: Ints
    chances: Floats


class Grid(NamedTuple):
    """Mean payoffs between runs of neighbouring strategies."""

    rows: list[range]
    columns: list[range]
    means: Floats

    @property
    def is_binned(self) -> bool:
        return len(self.rows[0]) > 1 or len(self.columns[0]) > 1


def _bins(span: range, most: int) -> list[range]:
    size = -(-len(span) // most)
    return [span[start : start + size] for start in range(0, len(span), size)]


def distinct_allocations(strategies: Iterable[Strategy]) -> list[Allocation]:
    """Every allocation that any of them plays, once, in the order first seen."""
    return list(dict.fromkeys(allocation for each in strategies for allocation, _ in each.rows))


class Pool:
    """The allocations of some strategies, and so of all their descendants."""

    def __init__(
        self, game: Game, strategies: Iterable[Strategy], objective: Objective = Objective.WIN
    ) -> None:
        allocations = distinct_allocations(strategies)
        limits.ALLOCATIONS.check(len(allocations))
        self.game = game
        self.objective = objective
        self.array = as_array(allocations).reshape(-1, game.battlefields)
        self.index = {allocation: index for index, allocation in enumerate(allocations)}

    @cached_property
    def _outcomes(self) -> NDArray[np.int8]:
        return outcomes(self.game, self.array, self.array)

    def _blocks(self, alive: Ints) -> Iterator[tuple[slice, NDArray[Any]]]:
        if self.objective == Objective.WIN and len(self.array) <= _LARGEST_KEPT_POOL:
            rows = self._outcomes[alive]
            for start in range(0, len(alive), _KEPT_BLOCK):
                span = slice(start, start + _KEPT_BLOCK)
                yield span, rows[:, alive[span]]
        else:
            rows = self.array[alive]
            yield from margin_blocks(self.game, rows, rows, self.objective)

    def _advantages(self, alive: Ints, masses: Floats) -> Floats:
        """P·masses, over the allocations still in play."""
        gains = np.zeros(masses.shape)
        for span, block in self._blocks(alive):
            gains += block.astype(float) @ masses[span]
        return gains / 2

    def shares(self, strategies: Sequence[Weighted]) -> Shares:
        """The strategies' probabilities over this pool."""
        rows = [row for strategy in strategies for row in strategy.rows]
        sizes = np.array([len(each.rows) for each in strategies], dtype=int)
        owners = np.repeat(np.arange(len(strategies)), sizes)
        totals = np.array([each.total_weight for each in strategies])
        indices = np.array([self.index[allocation] for allocation, _ in rows], dtype=int)
        return Shares(owners, indices, np.array([weight for _, weight in rows]) / totals[owners])

    def fitness(self, strategies: Sequence[Weighted]) -> Floats:
        """Each strategy's expected payoff, summed over all the others."""
        owners, indices, chances = self.shares(strategies)
        alive, local = np.unique(indices, return_inverse=True)
        gains = self._advantages(alive, np.bincount(local, chances).astype(float))
        even = (len(strategies) - 1) * self.game.even_result(self.objective)
        totals = even + np.bincount(owners, chances * gains[local])
        if not self.game.has_equilibrium(self.objective):
            totals -= self._against_themselves(Shares(owners, indices, chances))
        return np.asarray(totals, dtype=float)

    def _against_themselves(self, shares: Shares) -> Floats:
        """Each strategy's advantage against itself, which is 0 only in a zero-sum game."""
        totals = np.zeros(shares.owners[-1] + 1)
        for first in range(0, len(totals), _KEPT_BLOCK):
            part = slice(*np.searchsorted(shares.owners, [first, first + _KEPT_BLOCK]))
            owners, chances = shares.owners[part], shares.chances[part]
            rows = self.array[shares.indices[part]]
            for span, block in margin_blocks(self.game, rows, rows, self.objective):
                gains = (block * (owners[:, None] == owners[span])) @ chances[span]
                totals += np.bincount(owners, chances * gains, len(totals))
        return totals / 2

    def advantage_blocks(self, strategies: Sequence[Strategy]) -> Iterator[Floats]:
        """Every strategy against every other, some columns at a time, in bounded memory."""
        owners, indices, chances = self.shares(strategies)
        starts = np.searchsorted(owners, np.arange(len(strategies) + 1))
        width = min(_KEPT_BLOCK, _BLOCK_CELLS // len(owners) + 1)
        for first in range(0, len(strategies), width):
            rows = slice(starts[first], starts[min(first + width, len(strategies))])
            masses = np.zeros((rows.stop - rows.start, owners[rows][-1] - first + 1))
            masses[np.arange(len(masses)), owners[rows] - first] = chances[rows]
            gains = np.zeros((len(self.array), masses.shape[1]))
            columns = self.array[indices[rows]]
            for span, block in margin_blocks(self.game, self.array, columns, self.objective):
                gains += block @ masses[span]
            if len(owners) == len(strategies):
                yield gains[indices] / 2
            else:
                yield np.add.reduceat(gains[indices] * chances[:, None], starts[:-1]) / 2

    def matrix(
        self, rows: Sequence[Sequence[Strategy]], columns: Sequence[Sequence[Strategy]]
    ) -> Floats:
        """The mean payoff of each group of strategies in `rows` against each in `columns`."""
        left, right = self._group_masses(rows), self._group_masses(columns)
        alive = np.flatnonzero(left.any(axis=0) | right.any(axis=0))
        gains: Floats = left[:, alive] @ self._advantages(alive, right[:, alive].T)
        return gains + self.game.even_result(self.objective)

    def binned(
        self, strategies: Sequence[Strategy], rows: range, columns: range, most: int
    ) -> Grid:
        """Part of the matrix, with neighbours averaged until at most `most` a side remain."""
        row_bins, column_bins = _bins(rows, most), _bins(columns, most)
        means = self.matrix(
            [strategies[span.start : span.stop] for span in row_bins],
            [strategies[span.start : span.stop] for span in column_bins],
        )
        return Grid(row_bins, column_bins, means)

    def _group_masses(self, groups: Sequence[Sequence[Strategy]]) -> Floats:
        sizes = np.array([len(group) for group in groups], dtype=int)
        owners, indices, chances = self.shares([each for group in groups for each in group])
        group_of = np.repeat(np.arange(len(groups)), sizes)[owners]
        masses = np.zeros((len(groups), len(self.array)))
        np.add.at(masses, (group_of, indices), chances / sizes[group_of])
        return masses
