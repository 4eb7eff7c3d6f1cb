"""Zero-sum games, given as a table of what each row gains against each column.

Exact answers come from the minimax linear program (Dantzig, 1951), and rough ones from optimistic
multiplicative weights (Rakhlin and Sridharan, NeurIPS 2013).
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import BlottoError
from blotto_core.scoring import Floats
from blotto_core.solve.estimate import Work
from blotto_core.solve.highs import Program, solve_with_highs

ACCURACY = 1e-10
_SIMPLEX_SECONDS = 60
# For the solution and the cost. HiGHS sometimes fails with one pair and succeeds with the next.
_MAGNIFICATIONS = (1e7, 1e3), (1e6, 1e5), (1e6, 1e2)
# Below this, importing SciPy costs more than its BLAS saves.
_WORTH_BLAS = 1000**2
_STEP = 1.5
_LOWEST_LOGIT = -40


def load_piqp(purpose: str = "solving this game") -> Any:
    """The PIQP module. Raises BlottoError, naming the purpose, where it is missing."""
    if not find_spec("piqp"):
        raise BlottoError(
            f"{purpose} needs the PIQP solver, which is not installed. It does not exist for "
            "Windows on ARM, so use another computer"
        )
    return import_module("piqp")


def tightened(solver: Any, accuracy: float = ACCURACY) -> Any:
    """The PIQP solver, set to this accuracy."""
    for name in ("eps_abs", "eps_rel", "eps_duality_gap_abs", "eps_duality_gap_rel"):
        setattr(solver.settings, name, accuracy)
    return solver


def _probabilities(solution: Floats) -> Floats:
    chances = np.maximum(solution, 0)
    return np.asarray(chances / chances.sum())


def solve_dense(
    hessian: Floats, cost: Floats, sums: Floats, below_zero: Floats, lower: Floats
) -> tuple[Floats, Floats] | None:
    """Minimise a quadratic with sums·x = 1, below_zero·x ≤ 0 and x ≥ lower: x and the duals."""
    piqp = load_piqp()
    solver = tightened(piqp.DenseSolver())
    equal, less = np.asfortranarray(sums[None]), np.asfortranarray(below_zero)
    hessian = np.asfortranarray(hessian)
    solver.setup(hessian, cost, equal, np.ones(1), less, None, np.zeros(len(less)), lower, None)
    solved = solver.solve() == piqp.PIQP_SOLVED
    return (np.array(solver.result.x), np.array(solver.result.z_u)) if solved else None


def _as_program(table: Floats) -> tuple[Floats, Floats, Floats]:
    """Cost, sum and rows of: minimise t with table·x ≤ t. The table is scaled into ±1."""
    height, width = table.shape
    scaled = table / (np.abs(table).max() or 1)
    return (
        np.append(np.zeros(width), 1.0),
        np.append(np.ones(width), 0.0),
        np.column_stack([scaled, -np.ones(height)]),
    )


def optimal_mixtures(table: Floats) -> Work[tuple[Floats, Floats]]:
    """The rows' and the columns' optimal mixtures, each using all that it can."""
    cost, sums, rows = _as_program(table)
    if table.size > _WORTH_BLAS:
        from blotto_core.solve.interior_point import interior_mixtures  # SciPy is slow to import.

        if mixtures := (yield from interior_mixtures(rows[:, :-1])):
            return mixtures
    hessian, lower = np.zeros((len(cost),) * 2), np.append(np.zeros(table.shape[1]), -np.inf)
    if find_spec("piqp") and (solved := solve_dense(hessian, cost, sums, rows, lower)):
        return _probabilities(solved[1]), _probabilities(solved[0][:-1])
    return simplex_mixture(-table.T), simplex_mixture(table)


def simplex_mixture(table: Floats) -> Floats:
    """The columns' optimal mixture by simplex: slower, but right to more digits."""
    cost, sums, rows = _as_program(table)
    # HiGHS's variables are not negative here, so t is shifted up by one.
    lower, upper = np.append(np.full(len(rows), -np.inf), 1), np.append(-np.ones(len(rows)), 1)
    matrix = np.vstack([rows, sums])
    solution, _ = solve_with_highs(Program(cost, matrix, lower, upper), _SIMPLEX_SECONDS)
    if solution is None:
        raise BlottoError(
            f"the solver failed on a game of {table.shape[1]:,} allocations. Try a smaller game"
        )
    # Iterative refinement (Gleixner, Steffy and Wolter, 2016): solve for the error, magnified.
    for scale, cost_scale in _MAGNIFICATIONS:
        below, above = scale * (np.array([lower, upper]) - matrix @ solution)
        program = Program(cost_scale * cost, matrix, below, above, lower=-scale * solution)
        if (error := solve_with_highs(program, _SIMPLEX_SECONDS)[0]) is not None:
            solution += error / scale
            break
    return _probabilities(solution[:-1])


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    """Probabilities in proportion to exp(logits), none of them quite 0."""
    weights = np.exp(np.maximum(logits - logits.max(), _LOWEST_LOGIT))
    return np.asarray(weights / weights.sum())


def rough_mixtures(
    table: NDArray[np.float32], starts: Sequence[Floats], rounds: int
) -> Work[list[Floats]]:
    """An equilibrium to a percent or so, by optimistic multiplicative weights.

    `starts` holds a mixture for the rows and one for the columns, or just one in a symmetric game.
    """
    logits = [np.log(start + 0.02 / len(start)).astype(np.float32) for start in starts]
    gains = [np.zeros_like(each) for each in logits]
    averages = [np.zeros(len(start)) for start in starts]
    for number in range(1, rounds + 1):
        yield
        weights = [softmax(each + gain) for each, gain in zip(logits, gains, strict=True)]
        for side, chances in enumerate(weights):
            gains[side] = _STEP * (-(weights[0] @ table) if side else table @ weights[-1])
            logits[side] += gains[side]
            averages[side] += number * chances
    return [_probabilities(average) for average in averages]
