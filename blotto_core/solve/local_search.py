"""A good response for win, with no proof, by hill climbing with random restarts.

Each step shares the units of two battlefields between them in the best way.
"""

import random
from itertools import combinations

import numpy as np

from blotto_core.game import Allocation, Game, random_allocation, share_out
from blotto_core.scoring import as_array
from blotto_core.solve.listing import useful_counts
from blotto_core.strategy import Strategy

_MOST_STARTS = 60
_MOST_COUNTS = 128
_WORK, _WORK_PER_PAIR = 2 * 10**8, 10_000
# Among equal results, prefer narrower losses: that leads off a plateau.
_CLOSENESS = 1e-7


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
    """The best allocation that hill climbing reaches from so many starts."""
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
