"""Replicator dynamics (Taylor and Jonker, 1978), in an infinite population."""

import numpy as np
from numpy.typing import ArrayLike

from blotto_core.dynamics.inputs import checked_times, starting_shares
from blotto_core.errors import BlottoError
from blotto_core.population import Population
from blotto_core.scoring import Floats

_ACCURACY = 1e-10


def replicator(population: Population, times: ArrayLike, shares: ArrayLike | None = None) -> Floats:
    """One row of shares for each time, from `shares` at time 0 (by default, equal).

    A share grows at the rate by which its strategy's expected wins pass the population's mean.
    """
    from scipy.integrate import solve_ivp  # SciPy is slow to import.
    from scipy.special import softmax

    start = starting_shares(population, shares)
    moments, order = np.unique(checked_times(population, times), return_inverse=True)
    history, alive = np.tile(start, (len(moments), 1)), start > 0
    if moments.any():
        # The mean is always 1/2. In logarithms, a share near 0 stays positive and can come back.
        gains = population.matrix()[np.ix_(alive, alive)] - 0.5
        path = solve_ivp(
            lambda _, logs: gains @ softmax(logs),
            (0, moments[-1]),
            np.log(start[alive]),
            "DOP853",
            moments,
            rtol=_ACCURACY,
            atol=_ACCURACY,
        )
        if not path.success:
            raise BlottoError("the shares could not be computed that far ahead. Try earlier times")
        history[:, alive] = softmax(path.y.T, axis=1)
    return np.asarray(history[order])
