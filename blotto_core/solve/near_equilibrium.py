"""Near-equilibria for win, in games too large to list (after McAleer et al., 2022: anytime PSRO).

A side keeps a support of up to 9,000 rows, and a larger pool of the responses found against it.
Each round fits the rows' chances to the pool, searches for better responses, and swaps the least
used rows for new ones. The most that any response gains is a lower bound on exploitability.

The fit makes every known response gain little, and its neighbours too, so those alone would
flatter the strategy. Each strategy is therefore also judged by searches from fresh random starts.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blotto_core.game import Game, Objective, Sides
from blotto_core.scoring import Floats, Ints, advantages, as_array
from blotto_core.solve.estimate import Estimate, Estimates, Start, Work, as_strategy, numpy_rng
from blotto_core.solve.local_search import (
    neighbours,
    random_allocations,
)
from blotto_core.solve.margin_tables import MarginTables
from blotto_core.solve.matrix_game import softmax
from blotto_core.strategy import Strategy

# As many rows as a marked player in a room may have.
MOST_SUPPORT = 9_000
_FIRST_ROWS, _GROWTH, _TURNOVER, _NEWCOMER_SHARE = 300, 1.5, 0.15, 0.3
_RESPONSES_PER_ROW = 2.5
# The responses adapt faster than the rows, which keeps the rows spread out.
_STEPS, _STEP_SIZES, _DRAWS = 200, (0.7, 3.0), 2.5
_GENERATIONS, _PARENTS_PER_ROW, _CHILDREN_PER_ROW = 4, 0.3, 1.5
_MAJORITY_EVENNESS = 20
_CLIMBS, _CLIMBERS_PER_ROW, _CLIMBERS_KEPT, _TRIES_PER_ROW, _SMALL_MOVES = 10, 0.07, 0.85, 0.7, 0.85
# For each fresh search, the units that its starts leave on an uncontested battlefield.
_TOKENS = 0, 1, 0
# Above this gain the peaks are broad, and one search finds them.
_EASILY_BEATEN = 0.015
_FOCUS = 4
_FINALISTS = 64
_NEGLIGIBLE = 1e-8

_Gains = NDArray[np.float32]


def _majority_allocations(game: Game, count: int, token: int, rng: np.random.Generator) -> Ints:
    """Random allocations that contest over half the points, with `token` units on the rest."""
    values = np.array(game.values)
    order = np.argsort(rng.random((count, game.battlefields)), axis=1)
    before = values[order].cumsum(axis=1) - values[order]
    wanted = game.total_value * (1 + rng.random((count, 1)) ** 4) / 2
    contested = np.empty(order.shape, bool)
    np.put_along_axis(contested, order, before <= wanted, axis=1)
    shares = (contested * values * rng.gamma(_MAJORITY_EVENNESS, size=order.shape)).cumsum(axis=1)
    tokens = token * ~contested
    left = game.units - tokens.sum(axis=1, keepdims=True)
    ends = left * (shares / shares[:, -1:]) + 0.999 * rng.random((count, 1))
    return np.asarray(tokens + np.diff(ends.astype(int), prepend=0), np.int32)


def _close_neighbours(allocations: Ints, rng: np.random.Generator) -> Ints:
    """Each allocation after a small move between two battlefields that it already contests."""
    moved, (count, battlefields) = allocations.copy(), allocations.shape
    each, draws = np.arange(count), rng.random(moved.shape) * (moved > 0)
    source = draws.argmax(axis=1)
    draws[each, source] = -1
    largest = max(allocations[0].sum() / battlefields / 2, 1)
    amount = np.minimum(moved[each, source], (largest ** rng.random(count)).astype(np.int32))
    moved[each, source] -= amount
    moved[each, draws.argmax(axis=1)] += amount
    return moved


def _hashes(rows: NDArray[Any]) -> Ints:
    return np.asarray(rows @ np.random.default_rng(0).integers(2**63, size=rows.shape[1]))


def _unseen(allocations: Ints, seen: Ints | None = None) -> Ints:
    """The distinct allocations that are not among `seen`. They are told apart by a 64-bit hash."""
    keys, first = np.unique(_hashes(allocations), return_index=True)
    if seen is not None:
        first = first[~np.isin(keys, _hashes(seen), assume_unique=True)]
    return allocations[first]


class _Mixture(NamedTuple):
    support: Ints
    chances: Floats

    def gains(self, game: Game, responses: Ints) -> _Gains:
        """Roughly what each response gains against this mixture."""
        if not len(responses):
            return np.zeros(0, np.float32)
        return MarginTables(game.values, responses, self.support).rough_gains(self.chances)


def _fresh_search(
    game: Game, opponent: _Mixture, size: int, token: int, rng: np.random.Generator
) -> Work[tuple[Ints, _Gains]]:
    """Hill climbing from random starts. Returns all that it tried, with their gains.

    The responses that a fit misses are narrow peaks, which put everything on a bare majority of
    the points. Their surroundings gain little, so each set of contested battlefields gets its own
    climber, and the weakest climbers are dropped only slowly.
    """
    tried = _unseen(_majority_allocations(game, size, token, rng))
    gains, count = opponent.gains(game, tried), _CLIMBERS_PER_ROW * size
    token_force = token + game.units * np.array(game.values) // (8 * game.total_value)
    kinds = _hashes(tried > token_force)
    for _ in range(_CLIMBS):
        yield
        order = np.argsort(-gains)
        climbers = order[np.sort(np.unique(kinds[order], return_index=True)[1])][: int(count) + 1]
        count = _CLIMBERS_KEPT * len(climbers)
        parents = tried[np.resize(climbers, int(_TRIES_PER_ROW * size))]
        small, large = np.split(rng.permutation(parents), [int(_SMALL_MOVES * len(parents))])
        found = _unseen(np.vstack([_close_neighbours(small, rng), neighbours(large, rng)]), tried)
        tried, gains = np.vstack([tried, found]), np.append(gains, opponent.gains(game, found))
        kinds = np.append(kinds, _hashes(found > token_force))
    return tried, gains


def _fitted(
    tables: tuple[MarginTables, MarginTables],
    starts: tuple[Floats, Floats],
    rng: np.random.Generator,
) -> Work[list[Floats]]:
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
        yield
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


class _Candidate(NamedTuple):
    strategy: Strategy
    mixture: _Mixture
    worst: float
    """The most that any response was seen to gain against it."""


class _SideSearch:
    """One side's support, and the other side's responses to it."""

    def __init__(self, game: Game, other: Game, rng: np.random.Generator) -> None:
        self.other, self.rng, self.size = other, rng, _FIRST_ROWS
        support = _unseen(random_allocations(game, self.size, rng))
        self.mixture = _Mixture(support, np.full(len(support), 1 / len(support)))
        self.responses = _unseen(random_allocations(other, self._pool_size, rng))
        self.weights = np.full(len(self.responses), 1 / len(self.responses))
        self.best: _Candidate | None = None

    @property
    def _pool_size(self) -> int:
        return int(_RESPONSES_PER_ROW * self.size)

    def continue_from(self, own: Strategy, other: Strategy, most_rows: int) -> None:
        """In place of a first fit, take an earlier result."""
        self.mixture = _Mixture(as_array(own.allocations), np.array(own.probabilities))
        self.opponent = _Mixture(as_array(other.allocations), np.array(other.probabilities))
        self.size = min(max(len(own), _FIRST_ROWS), most_rows)
        self.responses, self.weights = self.opponent
        self.gains = self.mixture.gains(self.other, self.responses)
        self._strategy: Strategy | None = own

    def fit(self) -> Work[None]:
        values, (support, chances) = self.other.values, self.mixture
        against_support = MarginTables(values, self.responses, support)
        tables = MarginTables(values, support, self.responses), against_support
        chances, self.weights = yield from _fitted(tables, (chances, self.weights), self.rng)
        self.mixture, self.gains = _Mixture(support, chances), against_support.rough_gains(chances)
        heaviest = np.argsort(-self.weights)[: 3 * len(support) // 2]
        self.opponent = _Mixture(self.responses[heaviest], self.weights[heaviest])
        self._strategy = None

    def _add(self, responses: Ints, gains: _Gains) -> None:
        is_new = ~np.isin(_hashes(responses), _hashes(self.responses))
        self.responses = np.vstack([self.responses, responses[is_new]])
        self.gains = np.append(self.gains, gains[is_new])

    def _breed(self) -> Work[None]:
        """Add neighbours of the best responses known."""
        for _ in range(_GENERATIONS):
            yield
            ranks = self.rng.random(int(_CHILDREN_PER_ROW * self.size)) ** 2
            ranks *= min(_PARENTS_PER_ROW * self.size, len(self.responses))
            parents = self.responses[np.argsort(-self.gains)[ranks.astype(int)]]
            found = _unseen(neighbours(parents, self.rng), self.responses)
            self._add(found, self.mixture.gains(self.other, found))

    def _most_gained(self, strategy: Strategy, responses: Ints, gains: _Gains) -> float:
        finalists = responses[np.argsort(-gains)[:_FINALISTS]]
        return float(advantages(self.other, finalists, strategy, Objective.WIN).max())

    def judge(self) -> Work[_Candidate]:
        """Search for responses to the latest fit, and return the best strategy so far."""
        support, chances = self.mixture
        used = chances > _NEGLIGIBLE
        strategy = self._strategy or as_strategy(support[used], chances[used] / chances[used].sum())
        known = len(self.responses)
        yield from self._breed()
        best, worst = self.best, self._most_gained(strategy, self.responses, self.gains)
        for token in _TOKENS:
            token = min(token, self.other.units // self.other.battlefields)
            search = _fresh_search(self.other, self.mixture, self.size, token, self.rng)
            self._add(*(yield from search))
            worst = max(worst, self._most_gained(strategy, self.responses, self.gains))
            if worst > min(_EASILY_BEATEN, best.worst if best else 1):
                break
        if best and best.worst < worst:
            # An earlier strategy faces the new responses too, or luck would keep it the best.
            new = self.responses[known:][np.argsort(-self.gains[known:])[: self.size]]
            if len(new):
                found = self._most_gained(best.strategy, new, best.mixture.gains(self.other, new))
                best = best._replace(worst=max(best.worst, found))
        self.best = (
            best if best and best.worst < worst else _Candidate(strategy, self.mixture, worst)
        )
        self._rank_responses()
        return self.best

    def _rank_responses(self) -> None:
        """Put first those that the fit used most, and those that gain most."""
        spread = max(self.gains.max() - np.median(self.gains), 1e-3)
        weights = softmax(_FOCUS * self.gains.astype(float) / spread)
        weights[: len(self.weights)] += self.weights
        order = np.argsort(-weights)
        self.responses, self.weights = self.responses[order], weights[order] / 2

    def renew(self, candidates: Ints, most_rows: int) -> None:
        """Grow the support, and swap its least used rows for the best of the candidates."""
        support, chances = self.mixture
        self.size = min(most_rows, int(_GROWTH * self.size))
        candidates = _unseen(candidates[: 3 * self.size // 2], support)
        room = max(self.size - int((1 - _TURNOVER) * len(support)), 0)
        added = candidates[np.argsort(-self.opponent.gains(self.other, candidates))[:room]]
        kept = np.argsort(-chances)[: self.size - len(added)]
        shares = np.full(len(added), _NEWCOMER_SHARE / self.size)
        self.mixture = _Mixture(np.vstack([support[kept], added]), np.append(chances[kept], shares))
        self.responses = self.responses[: self._pool_size]
        self.weights = self.weights[: self._pool_size]


def near_estimates(sides: Sides, seed: int, start: Start = ()) -> Estimates:
    """The best so far after each round, without end."""
    rng = numpy_rng(seed)
    searches = [_SideSearch(*pair, rng) for pair in zip(sides, reversed(sides), strict=True)]
    most_rows = max(
        size
        for size in range(_FIRST_ROWS, MOST_SUPPORT + 1, 100)
        if size == _FIRST_ROWS
        or all(
            MarginTables.fits(side, size, int((1 + _RESPONSES_PER_ROW) * size)) for side in sides
        )
    )
    for search, own, other in zip(searches, start, reversed(start), strict=False):
        search.continue_from(own, other, most_rows)
    needs_fit = not start
    while True:
        best = []
        for search in searches:
            if needs_fit:
                yield from search.fit()
            best.append((yield from search.judge()))
        gains = tuple(each.worst for each in reversed(best))
        yield Estimate(tuple(each.strategy for each in best), gains, is_lower_bound=True)
        # A side's new rows come from its responses to the other.
        for search, rival in zip(searches, reversed(searches), strict=True):
            search.renew(rival.responses, most_rows)
        needs_fit = True
