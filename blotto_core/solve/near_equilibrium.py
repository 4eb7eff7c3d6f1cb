"""Near-equilibria for win, in games too large to list (after McAleer et al., 2022: anytime PSRO).

A side keeps up to 9,000 plays, and a larger pool of the threats found against them. Each round
fits the plays' chances to all the threats, searches for worse threats, and swaps the least used
plays for those that do best against the threats. What the search finds is a lower bound.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blotto_core.game import Game, Objective, Sides
from blotto_core.scoring import Floats, Ints, advantages
from blotto_core.solve.estimate import Estimate, mixed
from blotto_core.solve.matrix_game import softmax
from blotto_core.strategy import Strategy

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


# A block of this many plays by this many of the pool stays in the cache, and sums within a byte.
_HEIGHT, _WIDTH = 48, 4096
_MOST_PATTERNS = 600
_MOST_BYTES = 300 * 2**20
_LIKE_CHANCES = 1.15


class _Group(NamedTuple):
    battlefields: list[int]
    patterns: Ints
    pattern_of: Ints


def _groups(plays: Ints) -> Iterator[_Group]:
    most = min(_MOST_PATTERNS, len(plays) // 4)
    group = _Group([], plays[:1], np.zeros(len(plays), np.int64))
    for battlefield, counts in enumerate(plays.T):
        keys = group.pattern_of * (int(counts.max()) + 1) + counts
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        members = [*group.battlefields, battlefield]
        if group.battlefields and len(first) > most:
            yield group
            _, first, inverse = np.unique(counts, return_index=True, return_inverse=True)
            members = [battlefield]
        group = _Group(members, plays[first], inverse)
    yield group


def _margins(values: Sequence[int], group: _Group, pool: Ints) -> NDArray[Any]:
    table = np.zeros((len(group.patterns), len(pool)), np.min_scalar_type(-sum(values) - 1))
    for battlefield in group.battlefields:
        levels, level_of = np.unique(group.patterns[:, battlefield], return_inverse=True)
        leads = values[battlefield] * np.sign(pool[:, battlefield] - levels[:, None])
        table += leads.astype(table.dtype).take(level_of, axis=0)
    return table


class Tally:
    def __init__(self, values: Sequence[int], pool: Ints, plays: Ints) -> None:
        self.groups = list(_groups(plays))
        self.tiles = [
            [_margins(values, group, pool[start : start + _WIDTH]) for group in self.groups]
            for start in range(0, len(pool), _WIDTH)
        ]

    @staticmethod
    def fits(game: Game, plays: int, pool: int) -> bool:
        """Whether the tables are sure to fit in memory."""
        patterns = game.battlefields * min(plays, max(_MOST_PATTERNS, game.units + 1))
        return patterns * pool * np.min_scalar_type(-game.total_value - 1).itemsize <= _MOST_BYTES

    def _weighted(self, blocks: Sequence[tuple[Ints, float]]) -> NDArray[np.float32]:
        """For each of the pool, its results against some blocks of plays, each with a weight."""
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
        """Wins less losses against the plays with these numbers, times `weight`."""
        starts = range(0, len(chosen), _HEIGHT)
        return self._weighted([(chosen[start : start + _HEIGHT], weight) for start in starts])

    def rough_gains(self, chances: Floats) -> NDArray[np.float32]:
        """Gains against a mixture of the plays, in which like chances are taken as equal."""
        order = np.argsort(-chances, kind="stable")
        ends = np.searchsorted(-chances[order], -chances[order] / _LIKE_CHANCES, "right")
        blocks, start = [], 0
        while start < len(order):
            block = order[start : min(ends[start], start + _HEIGHT)]
            blocks.append((block, float(chances[block].mean()) / 2))
            start += len(block)
        return self._weighted(blocks)


# As many as a marked player in a room may have.
MOST_PLAYS = 9_000
_FIRST_PLAYS, _GROWTH, _TURNOVER, _NEWCOMER_SHARE = 300, 1.5, 0.15, 0.3
_THREATS_A_PLAY = 2.5
# The threats adapt faster than the plays, which keeps the plays spread out and so hard to exploit.
_STEPS, _STEP_SIZES, _DRAWS = 200, (0.7, 3.0), 2.5
_GENERATIONS, _PARENTS_A_PLAY, _CHILDREN_A_PLAY = 6, 0.3, 1.5
_FOCUS = 4
_FINALISTS = 64
_DUST = 1e-8


class _Judged(NamedTuple):
    strategy: Strategy
    plays: Ints
    chances: Floats
    worst: float
    """The most that any threat gains against it."""


def _fitted(
    tallies: tuple[Tally, Tally], starts: tuple[Floats, Floats], rng: np.random.Generator
) -> list[Floats]:
    """Optimistic multiplicative weights, on a few hundred allocations of each side a step.

    An allocation is played whenever its chances so far add up to a whole draw, so the error of
    sampling stays under one draw for each, however long it goes on.
    """
    logits = [np.log(start + _DUST / len(start)).astype(np.float32) for start in starts]
    owed = [rng.random(len(start), np.float32) for start in starts]
    gains = [np.zeros_like(each) for each in logits]
    averages = [np.zeros(len(start)) for start in starts]
    draws = _DRAWS * max(len(starts[0]), _FIRST_PLAYS) ** 0.5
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
            gains[side] = tallies[side].against(drawn[1 - side], _STEP_SIZES[side] / draws)
            logits[side] += gains[side]
    return [average / average.sum() for average in averages]


class _Defence:
    """One side's plays, and the other side's threats to them."""

    def __init__(self, game: Game, other: Game, rng: np.random.Generator) -> None:
        self.values, self.other, self.rng = game.values, other, rng
        self.size = _FIRST_PLAYS
        self.plays = unseen(scattered(game, self.size, rng))
        self.chances = np.full(len(self.plays), 1 / len(self.plays))
        self.threats = unseen(scattered(other, int(_THREATS_A_PLAY * self.size), rng))
        self.weights = np.full(len(self.threats), 1 / len(self.threats))
        self.best: _Judged | None = None

    def fit(self) -> None:
        against_plays = Tally(self.values, self.threats, self.plays)
        tallies = Tally(self.values, self.plays, self.threats), against_plays
        self.chances, self.weights = _fitted(tallies, (self.chances, self.weights), self.rng)
        self.gains = against_plays.rough_gains(self.chances)
        heaviest = np.argsort(-self.weights)[: 3 * len(self.plays) // 2]
        self.attack = self.threats[heaviest], self.weights[heaviest]

    def search(self) -> None:
        """Breed threats from the worst known, and put the worst of all first."""
        for _ in range(_GENERATIONS):
            ranks = self.rng.random(int(_CHILDREN_A_PLAY * self.size)) ** 2
            ranks *= min(_PARENTS_A_PLAY * self.size, len(self.threats))
            parents = self.threats[np.argsort(-self.gains)[ranks.astype(int)]]
            if len(found := unseen(neighbours(parents, self.rng), self.threats)):
                gains = Tally(self.values, found, self.plays).rough_gains(self.chances)
                self.threats = np.vstack([self.threats, found])
                self.gains = np.append(self.gains, gains)
        spread = max(self.gains.max() - np.median(self.gains), 1e-3)
        weights = softmax(_FOCUS * self.gains.astype(float) / spread)
        weights[: len(self.weights)] += self.weights
        order = np.argsort(-weights)
        self.threats, self.weights = self.threats[order], weights[order] / 2

    def _worst(self, plays: Ints, chances: Floats, strategy: Strategy) -> float:
        threats = self.threats[: int(_THREATS_A_PLAY * self.size)]
        rough = Tally(self.values, threats, plays).rough_gains(chances)
        finalists = threats[np.argsort(-rough)[:_FINALISTS]]
        return float(advantages(self.other, finalists, strategy, Objective.WIN).max())

    def judged(self) -> _Judged:
        """The best so far. An earlier one must face the new threats too, or luck would keep it."""
        used = self.chances > _DUST
        plays, chances = self.plays[used], self.chances[used] / self.chances[used].sum()
        strategy = mixed(plays, chances)
        latest = _Judged(strategy, plays, chances, self._worst(plays, chances, strategy))
        if (best := self.best) and best.worst < latest.worst:
            worst = max(best.worst, self._worst(best.plays, best.chances, best.strategy))
            latest = min(latest, best._replace(worst=worst), key=lambda each: each.worst)
        self.best = latest
        return latest

    def renew(self, candidates: Ints, most_plays: int) -> None:
        self.size = min(most_plays, int(_GROWTH * self.size))
        if len(candidates := unseen(candidates[: 3 * self.size // 2], self.plays)):
            worth = Tally(self.values, candidates, self.attack[0]).rough_gains(self.attack[1])
            room = self.size - int((1 - _TURNOVER) * len(self.plays))
            added = candidates[np.argsort(-worth)[:room]]
            kept = np.argsort(-self.chances)[: self.size - len(added)]
            self.plays = np.vstack([self.plays[kept], added])
            shares = np.full(len(added), _NEWCOMER_SHARE / self.size)
            self.chances = np.append(self.chances[kept], shares)
        count = int(_THREATS_A_PLAY * self.size)
        self.threats, self.weights = self.threats[:count], self.weights[:count]


def near_estimates(sides: Sides, seed: int) -> Iterator[Estimate]:
    """The best so far after each round, without end."""
    rng = np.random.default_rng(seed)
    defences = [_Defence(*pair, rng) for pair in zip(sides, reversed(sides), strict=True)]
    most_plays = max(
        size
        for size in range(_FIRST_PLAYS, MOST_PLAYS + 1, 100)
        if size == _FIRST_PLAYS
        or all(Tally.fits(side, size, int((1 + _THREATS_A_PLAY) * size)) for side in sides)
    )
    while True:
        for defence in defences:
            defence.fit()
            defence.search()
        judged = [defence.judged() for defence in defences]
        yield Estimate(
            tuple(each.strategy for each in judged), tuple(each.worst for each in reversed(judged))
        )
        # A side's threats to the other are where its own new plays come from.
        for defence, other in zip(defences, reversed(defences), strict=True):
            defence.renew(other.threats, most_plays)
