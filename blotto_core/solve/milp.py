"""An exact best response for win in a game too large to list, as a mixed-integer program.

HiGHS solves it by branch and bound (Land and Doig, 1960).

One binary picks each battlefield's count from those that matter. Two more for each opposing row
say that the margin against it is at least 0 and at least 1.
"""

import numpy as np

from blotto_core.game import Allocation, Game
from blotto_core.scoring import as_array
from blotto_core.solve.highs import Program, solve_with_highs
from blotto_core.solve.listing import useful_counts
from blotto_core.strategy import Strategy

MOST_ROWS = 60
# Lifts small probabilities clear of the solver's absolute tolerances.
_SCALE = 1e4


def milp_response(
    game: Game, opponent: Strategy, seconds: float
) -> tuple[Allocation | None, float]:
    """The best allocation found, and a proved ceiling on any allocation's expected wins."""
    against, rows = as_array(opponent.allocations), len(opponent)
    options = useful_counts(against, game.units)
    counts = np.concatenate(options)
    battlefields = np.repeat(np.arange(game.battlefields), [len(each) for each in options])
    values = np.array(game.values) // np.gcd.reduce(game.values)
    total, none = int(values.sum()), np.zeros((rows, rows))
    margins = values[battlefields] * np.sign(counts - against[:, battlefields])
    picks = np.vstack([battlefields == np.arange(game.battlefields)[:, None], counts])
    matrix = np.block(
        [
            [picks, np.zeros((len(picks), 2 * rows))],
            [margins, -total * np.eye(rows), none],
            [margins, none, -(total + 1) * np.eye(rows)],
            [np.zeros_like(margins), np.eye(rows), -np.eye(rows)],
        ]
    )
    one_each = np.ones(game.battlefields)
    program = Program(
        cost=np.concatenate([0 * counts, np.tile(opponent.probabilities, 2) * -_SCALE / 2]),
        matrix=matrix,
        row_lower=np.concatenate([one_each, [0], np.full(2 * rows, -total), np.zeros(rows)]),
        row_upper=np.concatenate([one_each, [game.units], np.full(3 * rows, np.inf)]),
        binary=True,
    )
    solution, bound = solve_with_highs(program, seconds)
    ceiling = min(1.0, -bound / _SCALE)
    if solution is None:
        return None, ceiling
    chosen = counts[solution[: len(counts)] > 0.5].tolist()
    if len(chosen) != game.battlefields or sum(chosen) > game.units:
        return None, ceiling
    return (chosen[0] + game.units - sum(chosen), *chosen[1:]), ceiling
