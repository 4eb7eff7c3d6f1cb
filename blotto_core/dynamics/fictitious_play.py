"""Fictitious play (Brown, 1951): always the best reply to all that has been played."""

import numpy as np
from numpy.typing import ArrayLike

from blotto_core.dynamics.inputs import checked_times, starting_shares
from blotto_core.population import TIE, Population
from blotto_core.scoring import Floats


def fictitious_play(
    population: Population, times: ArrayLike, shares: ArrayLike | None = None
) -> Floats:
    """One row for each time: the strategies' shares of all play after that many whole rounds.

    The starting `shares` (by default, equal) count as one round. Each round plays the member that
    wins most against the shares so far, and the first of them in a tie.
    """
    counts = starting_shares(population, shares)
    rounds, order = np.unique(checked_times(population, times).astype(int), return_inverse=True)
    against = np.ascontiguousarray(population.matrix().T) - 0.5
    gains, played = counts @ against, 0
    history = np.empty((len(rounds), len(counts)))
    for row, last in zip(history, rounds, strict=True):
        for _ in range(played, last):
            reply = (gains >= gains.max() - TIE).argmax()
            counts[reply] += 1
            gains += against[reply]
        row[:], played = counts / (last + 1), last
    return history[order]
