"""Handing a dense program to the HiGHS solver (Huangfu and Hall, Math. Prog. Comp., 2018).

SciPy's `milp` wraps the same solver, but takes half a second to import, which is longer than most
of these programs take to solve.
"""

from typing import NamedTuple

import numpy as np

from blotto_core.scoring import Floats


class Program(NamedTuple):
    """Minimise cost·x with row_lower ≤ matrix·x ≤ row_upper and x ≥ lower."""

    cost: Floats
    matrix: Floats
    row_lower: Floats
    row_upper: Floats
    binary: bool = False
    lower: Floats | float = 0.0


def solve_with_highs(program: Program, seconds: float) -> tuple[Floats | None, float]:
    """A feasible solution, if one was found, and a proved lower bound on the cost."""
    import highspy  # Most commands never get here, and start faster without it.

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    settings = {"output_flag": False, "time_limit": float(seconds), "mip_rel_gap": 0.0}
    for name, setting in settings.items():
        solver.setOptionValue(name, setting)
    height, width = program.matrix.shape
    upper = np.full(width, 1 if program.binary else np.inf)
    solver.addVars(width, np.zeros(width) + program.lower, upper)
    everything = np.arange(width, dtype=np.int32)
    solver.changeColsCost(width, everything, program.cost)
    if program.binary:
        solver.changeColsIntegrality(width, everything, np.ones(width, np.uint8))
    rows, columns = np.nonzero(program.matrix)
    starts = np.searchsorted(rows, np.arange(height)).astype(np.int32)
    entries = columns.astype(np.int32), program.matrix[rows, columns]
    solver.addRows(height, program.row_lower, program.row_upper, len(rows), starts, *entries)
    solver.run()
    status, info, solution = solver.getModelStatus(), solver.getInfo(), solver.getSolution()
    if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kTimeLimit):
        return None, -np.inf
    bound = info.mip_dual_bound if program.binary else -np.inf
    return (np.array(solution.col_value) if solution.value_valid else None), bound
