"""A round robin's results: the standings, and the cycles in which A beats B, B C and C A."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from blotto_core import limits
from blotto_core.game import Game, Objective
from blotto_core.pool import Pool
from blotto_core.population import TIE, Population, tie_groups, win_rates
from blotto_core.scoring import Floats, Ints
from blotto_core.strategy import Strategy

_MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Standings:
    """Arrays by entry. A mixed strategy counts as winning a matchup that it is expected to win."""

    wins: Ints
    losses: Ints
    ties: Ints
    win_rates: Floats
    mean_scores: Floats

    def ranked(self, by_score: bool = False) -> list[tuple[int, int]]:
        """(rank, entry) from best to worst. Equal results share a rank, as in 1, 2, 2, 4."""
        results = self.mean_scores if by_score else self.win_rates
        # Scaled so that the rounding in large scores stays below a tie.
        groups = tie_groups(results * len(results) / max(1.0, float(results.max()) / 100))
        ranked: list[tuple[int, int]] = []
        for group in groups:
            rank = len(ranked) + 1
            ranked += [(rank, entry) for entry in group]
        return ranked

    def record(self, entry: int) -> str:
        """Wins, losses and ties, as in 2-0-1."""
        return f"{self.wins[entry]}-{self.losses[entry]}-{self.ties[entry]}"


def round_robin(game: Game, strategies: Sequence[Strategy]) -> Standings:
    """The standings after each strategy has played every other once."""
    size = len(strategies)
    wins, losses, gains = np.zeros(size, int), np.zeros(size, int), np.zeros(size)
    for block in Pool(game, strategies).advantage_blocks(strategies):
        wins += (block > TIE).sum(axis=1)
        losses += (block < -TIE).sum(axis=1)
        gains += block.sum(axis=1)
    points = Pool(game, strategies, Objective.SCORE).fitness(strategies)
    mean_scores = points / (size - 1) if size > 1 else np.array([game.total_value / 2])
    return Standings(
        wins, losses, size - 1 - wins - losses, win_rates(gains + (size - 1) / 2), mean_scores
    )


def placing(
    game: Game, strategies: Sequence[Strategy], newcomer: Strategy, by_score: bool
) -> tuple[int, Standings]:
    """The rank that a newcomer would have had, and the standings with it as the last entry."""
    standings = round_robin(game, [*strategies, newcomer])
    ranks = {entry: rank for rank, entry in standings.ranked(by_score)}
    return ranks[len(strategies)], standings


@dataclass(frozen=True)
class Cycles:
    among: int
    """How many of the first strategies were examined."""
    count: int
    examples: list[tuple[int, int, int]]
    """Those among the earliest strategies."""

    @property
    def triples(self) -> int:
        return math.comb(self.among, 3)


def find_cycles(game: Game, strategies: Sequence[Strategy]) -> Cycles:
    """The triples in which A beats B, B beats C and C beats A."""
    examined = Population(game, strategies[: limits.MATRIX_STRATEGIES.most])
    beats = examined.matrix() > 0.5 + TIE
    arrows = beats.astype(np.float32)
    count = int(((arrows @ arrows) * arrows.T).sum(dtype=float)) // 3
    examples = (
        (int(first), int(second), last)
        for last in range(len(beats) if count else 0)
        for first, second in np.argwhere(
            beats[:last, :last] & beats[last, :last, None] & beats[:last, last]
        )
    )
    return Cycles(len(examined), count, list(islice(examples, _MOST_EXAMPLES)))
