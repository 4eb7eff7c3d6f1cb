"""The Moran process (Moran, 1958), in a finite population where luck counts."""

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from blotto_core import limits
from blotto_core.dynamics.inputs import checked_times, starting_shares
from blotto_core.population import Population
from blotto_core.scoring import Floats
from blotto_core.solve.arguments import (
    checked_integer,
    checked_seed,
)

_INDIVIDUALS_PER_STRATEGY = 20


def _individuals(start: Floats, size: int) -> list[int]:
    """Each individual's strategy. The largest remainders get the odd ones."""
    counts = (start * size).astype(int)
    counts[np.argsort(counts - start * size, kind="stable")[: size - counts.sum()]] += 1
    return list(np.repeat(np.arange(len(start)), counts).tolist())


def moran(
    population: Population,
    times: ArrayLike,
    shares: ArrayLike | None = None,
    *,
    size: int | None = None,
    seed: int = 0,
) -> Floats:
    """One row of shares for each time, among `size` individuals (by default, 20 a strategy).

    At each birth a parent, drawn in proportion to its expected wins against all the others,
    replaces one drawn evenly. A unit of time is `size` / 2 births, which keeps pace with
    `replicator`.
    """
    start = starting_shares(population, shares)
    default = _INDIVIDUALS_PER_STRATEGY * len(start)
    size = checked_integer("size", default if size is None else size, 2)
    moments, order = np.unique(checked_times(population, times), return_inverse=True)
    limits.BIRTHS.check(size)
    limits.BIRTHS.check(int(moments.max(initial=0) * size / 2))
    individuals, rng = _individuals(start, size), Random(checked_seed(seed))
    counts = np.bincount(individuals, minlength=len(start))
    against = np.ascontiguousarray(population.matrix().T)
    # Nobody plays themselves.
    wins, born = counts @ against - 0.5, 0
    history = np.empty((len(moments), len(start)))
    for row, moment in zip(history, moments, strict=True):
        while born < round(moment * size / 2) and counts[individuals[0]] < size:
            # Drawing by rejection: nobody wins more than all their games, and the mean is half.
            parent = rng.choice(individuals)
            if rng.random() * (size - 1) < wins[parent]:
                place = rng.randrange(size)
                dead, individuals[place] = individuals[place], parent
                counts[parent] += 1
                counts[dead] -= 1
                wins += against[parent] - against[dead]
                born += 1
        row[:] = counts / size
    return history[order]
