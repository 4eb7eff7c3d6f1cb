"""The starting shares and the times that the dynamics are asked for."""

import numpy as np
from numpy.typing import ArrayLike

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.population import Population
from blotto_core.scoring import Floats
from blotto_core.solve.arguments import (
    check_type,
)


def _amounts(numbers: ArrayLike, what: str) -> Floats:
    problem = BlottoError(f"{what} must be a list of finite numbers, each 0 or more")
    try:
        array = np.array(numbers, float)
    except (TypeError, ValueError, OverflowError):
        raise problem from None
    if array.ndim != 1 or not (np.isfinite(array) & (array >= 0)).all():
        raise problem
    return array


def starting_shares(population: Population, shares: ArrayLike | None) -> Floats:
    """The shares at time 0, scaled to sum to 1. By default they are equal."""
    check_type("population", population, Population)
    if not len(population):
        raise BlottoError("the population is empty; expected at least one strategy")
    weights = np.ones(len(population)) if shares is None else _amounts(shares, "shares")
    if len(weights) != len(population) or not weights.any():
        raise BlottoError(
            f"expected {len(population)} shares, one for each strategy, and not all 0"
        )
    weights /= weights.max()
    return np.asarray(weights / weights.sum())


def checked_times(population: Population, times: ArrayLike) -> Floats:
    """The times as an array. Raises BlottoError if they are bad or past a limit."""
    checked = _amounts(times, "times")
    limits.DYNAMICS_TIME.check(int(checked.max(initial=0)))
    limits.SHARES.check(len(checked) * len(population))
    return checked
