"""A good response, with no proof, by hill climbing with random restarts.

Under the plain rules, each step shares the units of two battlefields between them in the best way.
"""

import random
from itertools import combinations

import numpy as np

from blotto_core.game import Allocation, Game, Objective, random_allocation, share_out
from blotto_core.scoring import Ints, advantages, as_allocation, as_array
from blotto_core.solve.listing import useful_counts
from blotto_core.strategy import Strategy

_MOST_STARTS = 60
_MOST_COUNTS = 128
_WORK, _WORK_PER_PAIR = 2 * 10**8, 10_000
# Among equal results, prefer narrower losses: that leads off a plateau.
_CLOSENESS = 1e-7
_EVENNESS = 2
_SECOND_MOVE, _WHOLE_BATTLEFIELD = 0.3, 0.15
_KEPT, _TRIES_PER_START = 60, 25


class _HillClimber:
    def __init__(self, game: Game, opponent: Strategy, rng: random.Random) -> None:
        self.game, self.rng = game, rng
        self.against = np.ascontiguousarray(as_array(opponent.allocations).T)
        self.chances = np.array(opponent.probabilities)
        self.options = useful_counts(self.against.T, game.units)
        self.pairs = list(combinations(range(game.battlefields), 2))
        self.work = _WORK

    def climb(self, start: Allocation) -> tuple[float, Allocation]:
        values, against, counts = self.game.values, self.against, list(start)
        margins = np.array(values) @ np.sign(np.array(counts)[:, None] - against)
        height, improved = -np.inf, True
        while improved and self.work > 0:
            improved = False
            self.rng.shuffle(self.pairs)
            for one, two in self.pairs:
                both = counts[one] + counts[two]
                options = self.options[one][self.options[one] <= both]
                if len(options) > _MOST_COUNTS:
                    options = options[self.rng.sample(range(len(options)), _MOST_COUNTS)]
                tries = np.append(counts[one], options).astype(np.int32)[:, None]
                parts = values[one] * np.sign(tries - against[one])
                parts += values[two] * np.sign(both - tries - against[two])
                trial = parts + (margins - parts[0]).astype(np.int32)
                heights = np.sign(trial) @ self.chances
                heights += (
                    np.minimum(trial, 0) @ self.chances * (_CLOSENESS / self.game.total_value)
                )
                best = int(heights.argmax())
                if heights[best] > max(height, heights[0]) + 1e-14:
                    height, margins, improved = heights[best], trial[best], True
                    counts[one], counts[two] = int(tries[best, 0]), both - int(tries[best, 0])
                self.work -= trial.size + _WORK_PER_PAIR
                if self.work <= 0:
                    break
        return float(np.sign(margins) @ self.chances), tuple(counts)


def search_response(
    game: Game, opponent: Strategy, seed: int, starts: int = _MOST_STARTS
) -> Allocation:
    """For win, the best allocation that hill climbing reaches from so many starts."""
    if not game.is_plain:
        return search_under_any_rules(game, opponent, Objective.WIN, seed, starts)
    rng = random.Random(seed)
    climber = _HillClimber(game, opponent, rng)
    best = (-np.inf, share_out(game.units, game.values))
    for attempt in range(starts):
        if attempt % 2 or not opponent.units:
            start = random_allocation(game, rng)
        else:
            start = share_out(game.units, rng.choice(opponent.rows)[0])
        best = max(best, climber.climb(start))
        if best[0] > 1 - 1e-12 or climber.work <= 0:
            break
    return best[1]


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


def search_under_any_rules(
    game: Game, opponent: Strategy, objective: Objective, seed: int, starts: int = _MOST_STARTS
) -> Allocation:
    """For any rules: it keeps the best allocations, and tries their neighbours."""
    rng, size = np.random.default_rng(seed % 2**64), _KEPT + _TRIES_PER_START * starts
    rows = random_allocations(game, size, rng)
    if opponent.units == game.units:
        rows = np.vstack([rows, as_array(opponent.allocations[:size])])
    rounds = min(max(_WORK // (size * len(opponent) * game.battlefields), 5), 10 + starts)
    for _ in range(rounds):
        # Shuffled, so that equal results take turns and the search can cross a plateau.
        rows = rng.permutation(np.unique(rows, axis=0))
        best = rows[np.argsort(-advantages(game, rows, opponent, objective), kind="stable")[:_KEPT]]
        rows = np.vstack([best, neighbours(best[rng.integers(len(best), size=size)], rng)])
    return as_allocation(best[0])
