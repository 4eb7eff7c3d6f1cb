"""Where a strategy puts its units."""

from typing import NamedTuple

import numpy as np

from blotto_core.scoring import Floats, as_array
from blotto_core.strategy import Strategy

_MOST_BINS = 45


class UnitDistribution(NamedTuple):
    """For each battlefield, the chance of each run of `width` unit counts from 0 up."""

    width: int
    chances: Floats


def highest_count(strategy: Strategy, ignoring: float = 0.0) -> int:
    """The largest count on any battlefield, once the rarest `ignoring` of plays are left out."""
    highest = as_array(strategy.allocations).max(axis=1)
    weights = np.array(strategy.probabilities)
    return int(np.quantile(highest, 1 - ignoring, weights=weights, method="inverted_cdf"))


def unit_distribution(strategy: Strategy, highest: int) -> UnitDistribution:
    """Counts above `highest` go into the last bin."""
    width = highest // _MOST_BINS + 1
    bins = np.minimum(as_array(strategy.allocations), highest) // width
    chances = [np.bincount(each, strategy.probabilities, highest // width + 1) for each in bins.T]
    return UnitDistribution(width, np.array(chances))


def empty_chances(strategy: Strategy) -> Floats:
    """For each battlefield, the chance that it gets no units."""
    return np.asarray(strategy.probabilities @ (as_array(strategy.allocations) == 0))


def mean_units(strategy: Strategy) -> Floats:
    """For each battlefield, the units that it gets on average."""
    return np.asarray(strategy.probabilities @ as_array(strategy.allocations))
