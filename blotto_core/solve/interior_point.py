"""A large matrix game by Mehrotra's predictor-corrector method (SIAM J. Optim., 1992).

PIQP does the same with its own linear algebra on one core. Nearly all the work is one product and
one factorisation a step, which BLAS does several times faster.
"""

import numpy as np
from scipy.linalg import blas, lapack

from blotto_core.scoring import Floats
from blotto_core.solve.estimate import Work

_MOST_STEPS = 60
_AIM, _GOOD_ENOUGH = 1e-10, 1e-7
_SHIFT = 1.5
_TO_THE_BOUNDARY = 0.995


def _longest_step(point: Floats, change: Floats) -> float:
    return float(1 / max(1, (-change / point).max()))


def _newton_step(table: Floats, primal: Floats, dual: Floats) -> tuple[Floats, Floats] | None:
    """For: maximise the sum of x, with table·x + slack = 1. `primal` is x and then the slack."""
    width, ratios = table.shape[1], primal / dual
    normal = blas.dsyrk(1.0, table * np.sqrt(ratios[:width]))
    normal[np.diag_indices(len(normal))] = normal.diagonal() * (1 + 1e-15) + ratios[width:]
    factor, failed = lapack.dpotrf(normal, overwrite_a=True, clean=False)
    if failed:
        return None

    # SciPy's BLAS throughout: NumPy has its own, and their threads would fight.
    def by_row(vector: Floats) -> Floats:
        return np.asarray(blas.dgemv(1.0, table, vector[:width]) + vector[width:])

    def by_column(vector: Floats) -> Floats:
        return np.append(blas.dgemv(1.0, table, vector, trans=True), vector)

    unmet = 1 - by_row(primal)
    dual_unmet = by_column(dual[width:]) - dual - (np.arange(len(dual)) < width)

    def towards(products: Floats) -> tuple[Floats, Floats]:
        pull = products / dual - primal
        prices, _ = lapack.dpotrs(factor, by_row(pull - ratios * dual_unmet) - unmet)
        dual_change = by_column(prices) + dual_unmet
        return pull - ratios * dual_change, dual_change

    change, dual_change = towards(np.zeros(len(primal)))
    reached = (primal + _longest_step(primal, change) * change) * (
        dual + _longest_step(dual, dual_change) * dual_change
    )
    mean = (primal * dual).mean()
    change, dual_change = towards((reached.mean() / mean) ** 3 * mean - change * dual_change)
    return (
        primal + _TO_THE_BOUNDARY * _longest_step(primal, change) * change,
        dual + _TO_THE_BOUNDARY * _longest_step(dual, dual_change) * dual_change,
    )


def interior_mixtures(table: Floats) -> Work[tuple[Floats, Floats] | None]:
    """The rows' and the columns' optimal mixtures for a table within ±1, unless it stalls."""
    shifted, (height, width) = np.asfortranarray(table + _SHIFT), table.shape
    primal = np.append(np.full(width, 1 / _SHIFT / width), np.full(height, 0.05))
    dual = np.append(np.full(width, 0.05), np.full(height, 1 / _SHIFT / height))
    best, least = None, _GOOD_ENOUGH
    for _ in range(_MOST_STEPS):
        yield
        if least < _AIM or (stepped := _newton_step(shifted, primal, dual)) is None:
            break
        primal, dual = stepped
        rows, columns = dual[width:] / dual[width:].sum(), primal[:width] / primal[:width].sum()
        ceiling = blas.dgemv(1.0, shifted, columns).max()
        if (gap := ceiling - blas.dgemv(1.0, shifted, rows, trans=True).min()) < least:
            best, least = (rows, columns), gap
        elif best:
            break
    return best
