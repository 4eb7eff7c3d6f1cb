"""Small zero-sum games, given as a table of what each row gains against each column."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import BlottoError
from blotto_core.payoff import Floats
from blotto_core.solve.highs import Program, solve_with_highs

ACCURACY = 1e-10
_SIMPLEX_SECONDS = 60
_STEP = 1.5
_LOWEST_LOGIT = -40


def load_piqp(purpose: str = "this") -> Any:
    if not find_spec("piqp"):
        raise BlottoError(f"{purpose} needs the PIQP solver, which has no build for Windows on ARM")
    return import_module("piqp")


def tightened(solver: Any, accuracy: float = ACCURACY) -> Any:
    for name in ("eps_abs", "eps_rel", "eps_duality_gap_abs", "eps_duality_gap_rel"):
        setattr(solver.settings, name, accuracy)
    return solver


def _probabilities(solution: Floats) -> Floats:
    chances = np.maximum(solution, 0)
    return np.asarray(chances / chances.sum())


def solve_dense(
    hessian: Floats, cost: Floats, sums: Floats, below_zero: Floats, lower: Floats
) -> Floats | None:
    """PIQP's interior point: sums·x = 1, below_zero·x ≤ 0 and x ≥ lower."""
    piqp = load_piqp()
    solver = tightened(piqp.DenseSolver())
    equal, less = np.asfortranarray(sums[None]), np.asfortranarray(below_zero)
    solver.setup(
        np.asfortranarray(hessian),
        cost,
        equal,
        np.ones(1),
        less,
        None,
        np.zeros(len(less)),
        lower,
        None,
    )
    solved = solver.solve() == piqp.PIQP_SOLVED
    return np.array(solver.result.x) if solved else None


def _as_program(table: Floats) -> tuple[Floats, Floats, Floats]:
    """Cost, sum and rows of: minimise t with table·x ≤ t. The table is scaled into ±1."""
    height, width = table.shape
    scaled = table / (np.abs(table).max() or 1)
    return (
        np.append(np.zeros(width), 1.0),
        np.append(np.ones(width), 0.0),
        np.column_stack([scaled, -np.ones(height)]),
    )


def safest_mixture(table: Floats) -> Floats:
    """The mixture of columns that holds the best row lowest, using every column that can be."""
    if not find_spec("piqp"):
        return safest_vertex(table)
    cost, sums, rows = _as_program(table)
    lower = np.append(np.zeros(table.shape[1]), -np.inf)
    solution = solve_dense(np.zeros((len(cost),) * 2), cost, sums, rows, lower)
    return safest_vertex(table) if solution is None else _probabilities(solution[:-1])


def safest_vertex(table: Floats) -> Floats:
    """The same by simplex: slower, but on few columns and with no dust."""
    cost, sums, rows = _as_program(table)
    # HiGHS's variables are not negative here, so t is shifted up by one.
    lower, upper = np.append(np.full(len(rows), -np.inf), 1), np.append(-np.ones(len(rows)), 1)
    solution, _ = solve_with_highs(
        Program(cost, np.vstack([rows, sums]), lower, upper), _SIMPLEX_SECONDS
    )
    if solution is None:
        raise BlottoError(f"the solvers failed on a game of {table.shape[1]:,} allocations")
    return _probabilities(solution[:-1])


def rough_equilibrium(table: NDArray[np.float32], start: Floats, rounds: int) -> Floats:
    """A symmetric game's equilibrium to a percent or so, by optimistic multiplicative weights."""
    logits = np.log(start + 0.02 / len(start)).astype(np.float32)
    average, gains = np.zeros(len(start)), np.zeros(len(start), np.float32)
    for number in range(1, rounds + 1):
        hopeful = logits + gains
        weights = np.exp(np.maximum(hopeful - hopeful.max(), _LOWEST_LOGIT))
        weights /= weights.sum()
        gains = _STEP * (table @ weights)
        logits += gains
        average += number * weights
    return _probabilities(average)
