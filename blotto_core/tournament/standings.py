"""A round robin's results: everyone against everyone else, once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blotto_core.game import Game, Objective
from blotto_core.pool import Pool
from blotto_core.population import TIE, tie_groups, win_rates
from blotto_core.scoring import Floats, Ints
from blotto_core.strategy import Strategy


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
        return f"{self.wins[entry]}-{self.losses[entry]}-{self.ties[entry]}"


def round_robin(game: Game, strategies: Sequence[Strategy]) -> Standings:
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
