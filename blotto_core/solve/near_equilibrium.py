"""Near-equilibria for win, in games too large to list (after McAleer et al., 2022: anytime PSRO).

A side keeps up to 9,000 rows, and a larger pool of the responses found against them. Each round
fits the rows' chances to all the responses, searches for better responses, and swaps the least used
rows for those that do best against the responses. What the search finds is a lower bound.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blotto_core.game import Game, Objective, Sides
from blotto_core.scoring import Floats, Ints, advantages
from blotto_core.solve.estimate import Estimate, as_strategy, numpy_rng
from blotto_core.solve.matrix_game import softmax
from blotto_core.strategy import Strategy

_EVENNESS = 2
_SECOND_MOVE, _WHOLE_BATTLEFIELD = 0.3, 0.15
# A block of this many rows by this many of the pool stays in the cache, and sums within a byte.
_HEIGHT, _WIDTH = 48, 4096
_MOST_PATTERNS = 600
_MOST_BYTES = 300 * 2**20
_LIKE_CHANCES = 1.15
# As many as a marked player in a room may have.
MOST_PLAYS = 9_000
_FIRST_ROWS, _GROWTH, _TURNOVER, _NEWCOMER_SHARE = 300, 1.5, 0.15, 0.3
_RESPONSES_PER_ROW = 2.5
# The responses adapt faster than the rows, which keeps the rows spread out.
_STEPS, _STEP_SIZES, _DRAWS = 200, (0.7, 3.0), 2.5
_GENERATIONS, _PARENTS_PER_ROW, _CHILDREN_PER_ROW = 6, 0.3, 1.5
_FOCUS = 4
_FINALISTS = 64
_NEGLIGIBLE = 1e-8


def random_allocations(game: Game, count: int, rng: np.random.Generator) -> Ints:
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


class _Candidate(NamedTuple):
    strategy: Strategy
    support: Ints
    chances: Floats
    worst: float
    """The most that any response gains against it."""


def _fitted(
    tables: tuple[MarginTables, MarginTables],
    starts: tuple[Floats, Floats],
    rng: np.random.Generator,
) -> list[Floats]:
    """Optimistic multiplicative weights, on a few hundred allocations of each side a step.

    An allocation is played whenever its chances so far add up to a whole draw, so the error of
    sampling stays under one draw for each, however long it goes on.
    """
    logits = [np.log(start + _NEGLIGIBLE / len(start)).astype(np.float32) for start in starts]
    owed = [rng.random(len(start), np.float32) for start in starts]
    gains = [np.zeros_like(each) for each in logits]
    averages = [np.zeros(len(start)) for start in starts]
    draws = _DRAWS * max(len(starts[0]), _FIRST_ROWS) ** 0.5
    for step in range(1, _STEPS + 1):
        drawn = []
        for side in (0, 1):
            chances = softmax(logits[side] + gains[side])
            averages[side] += step * chances
            owed[side] += draws * chances
            due = np.flatnonzero(owed[side] >= 1)
            drawn.append(np.repeat(due, owed[side][due].astype(int)))
            owed[side][due] %= 1
        for side in (0, 1):
            gains[side] = tables[side].against(drawn[1 - side], _STEP_SIZES[side] / draws)
            logits[side] += gains[side]
    return [average / average.sum() for average in averages]


class _SideSearch:
    """One side's rows, and the other side's responses to them."""

    def __init__(self, game: Game, other: Game, rng: np.random.Generator) -> None:
        self.values, self.other, self.rng = game.values, other, rng
        self.size = _FIRST_ROWS
        self.support = unseen(random_allocations(game, self.size, rng))
        self.chances = np.full(len(self.support), 1 / len(self.support))
        self.responses = unseen(random_allocations(other, int(_RESPONSES_PER_ROW * self.size), rng))
        self.weights = np.full(len(self.responses), 1 / len(self.responses))
        self.best: _Candidate | None = None

    def fit(self) -> None:
        against_support = MarginTables(self.values, self.responses, self.support)
        tables = MarginTables(self.values, self.support, self.responses), against_support
        self.chances, self.weights = _fitted(tables, (self.chances, self.weights), self.rng)
        self.gains = against_support.rough_gains(self.chances)
        heaviest = np.argsort(-self.weights)[: 3 * len(self.support) // 2]
        self.opponent = self.responses[heaviest], self.weights[heaviest]

    def search(self) -> None:
        """Breed responses from the best known, and put the best of all first."""
        for _ in range(_GENERATIONS):
            ranks = self.rng.random(int(_CHILDREN_PER_ROW * self.size)) ** 2
            ranks *= min(_PARENTS_PER_ROW * self.size, len(self.responses))
            parents = self.responses[np.argsort(-self.gains)[ranks.astype(int)]]
            if len(found := unseen(neighbours(parents, self.rng), self.responses)):
                gains = MarginTables(self.values, found, self.support).rough_gains(self.chances)
                self.responses = np.vstack([self.responses, found])
                self.gains = np.append(self.gains, gains)
        spread = max(self.gains.max() - np.median(self.gains), 1e-3)
        weights = softmax(_FOCUS * self.gains.astype(float) / spread)
        weights[: len(self.weights)] += self.weights
        order = np.argsort(-weights)
        self.responses, self.weights = self.responses[order], weights[order] / 2

    def _worst(self, support: Ints, chances: Floats, strategy: Strategy) -> float:
        responses = self.responses[: int(_RESPONSES_PER_ROW * self.size)]
        rough = MarginTables(self.values, responses, support).rough_gains(chances)
        finalists = responses[np.argsort(-rough)[:_FINALISTS]]
        return float(advantages(self.other, finalists, strategy, Objective.WIN).max())

    def best_candidate(self) -> _Candidate:
        """The best so far. An earlier one faces the new responses too, or luck would keep it."""
        used = self.chances > _NEGLIGIBLE
        support, chances = self.support[used], self.chances[used] / self.chances[used].sum()
        strategy = as_strategy(support, chances)
        latest = _Candidate(strategy, support, chances, self._worst(support, chances, strategy))
        if (best := self.best) and best.worst < latest.worst:
            worst = max(best.worst, self._worst(best.support, best.chances, best.strategy))
            latest = min(latest, best._replace(worst=worst), key=lambda each: each.worst)
        self.best = latest
        return latest

    def renew(self, candidates: Ints, most_rows: int) -> None:
        self.size = min(most_rows, int(_GROWTH * self.size))
        if len(candidates := unseen(candidates[: 3 * self.size // 2], self.support)):
            worth = MarginTables(self.values, candidates, self.opponent[0]).rough_gains(
                self.opponent[1]
            )
            room = self.size - int((1 - _TURNOVER) * len(self.support))
            added = candidates[np.argsort(-worth)[:room]]
            kept = np.argsort(-self.chances)[: self.size - len(added)]
            self.support = np.vstack([self.support[kept], added])
            shares = np.full(len(added), _NEWCOMER_SHARE / self.size)
            self.chances = np.append(self.chances[kept], shares)
        count = int(_RESPONSES_PER_ROW * self.size)
        self.responses, self.weights = self.responses[:count], self.weights[:count]


def near_estimates(sides: Sides, seed: int) -> Iterator[Estimate]:
    """The best so far after each round, without end."""
    rng = numpy_rng(seed)
    searches = [_SideSearch(*pair, rng) for pair in zip(sides, reversed(sides), strict=True)]
    most_rows = max(
        size
        for size in range(_FIRST_ROWS, MOST_PLAYS + 1, 100)
        if size == _FIRST_ROWS
        or all(
            MarginTables.fits(side, size, int((1 + _RESPONSES_PER_ROW) * size)) for side in sides
        )
    )
    while True:
        for search in searches:
            search.fit()
            search.search()
        best = [search.best_candidate() for search in searches]
        yield Estimate(
            tuple(each.strategy for each in best), tuple(each.worst for each in reversed(best))
        )
        # A side's new rows come from its responses to the other.
        for search, other in zip(searches, reversed(searches), strict=True):
            search.renew(other.responses, most_rows)
