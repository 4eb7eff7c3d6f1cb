"""The linear program of a game that fits on a screen, solved in exact fractions.

It is the minimax program (Dantzig, 1951), by the simplex method with Bland's rule (1977).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from blotto_core.game import Allocation, Game, Objective
from blotto_core.limits import Limit
from blotto_core.matchup import Battle
from blotto_core.scoring import as_allocation
from blotto_core.solve.listing import all_allocations

SHOWN_ALLOCATIONS = Limit(
    15, "allocations in a linear program on the screen", "use fewer units or battlefields"
)
Numbers = Sequence[Fraction]


@dataclass(frozen=True)
class SmallProgram:
    """Make the value as large as possible, while the mixture gets it against every column."""

    game: Game
    objective: Objective
    allocations: Sequence[Allocation]
    payoffs: Sequence[Numbers]
    """What each row gets against each column."""
    chances: Numbers
    """A solution: the probability of each allocation."""

    @property
    def guarantees(self) -> Numbers:
        """What the solution gets against each allocation: each inequality's left side."""
        return [self._mixed(column) for column in zip(*self.payoffs, strict=True)]

    @property
    def value(self) -> Fraction:
        return min(self.guarantees)

    @property
    def earnings(self) -> Numbers:
        """What each allocation gets against the solution."""
        return [self._mixed(row) for row in self.payoffs]

    def _mixed(self, payoffs: Numbers) -> Fraction:
        return sum((p * x for p, x in zip(self.chances, payoffs, strict=True)), Fraction(0))


def _best_mixture(payoffs: Sequence[Numbers]) -> Numbers:
    """Solves the opponent's program, whose dual prices are the rows' mixture."""
    size, one = len(payoffs), Fraction(1)
    # With 1 added, every payoff is positive, so the origin is feasible and the program bounded.
    tableau = [
        [*(payoff + 1 for payoff in row), *(one * (n == number) for n in range(size)), one]
        for number, row in enumerate(payoffs)
    ]
    tableau.append([-one] * size + [Fraction(0)] * (size + 1))
    basis = list(range(size, 2 * size))
    while entering := [n for n, cost in enumerate(tableau[-1]) if cost < 0]:
        column = entering[0]
        *_, leaving = min(
            (row[-1] / row[column], basis[n], n) for n, row in enumerate(tableau) if row[column] > 0
        )
        pivot = [each / tableau[leaving][column] for each in tableau[leaving]]
        tableau = [
            [a - row[column] * b for a, b in zip(row, pivot, strict=True)] for row in tableau
        ]
        tableau[leaving], basis[leaving] = pivot, column
    return [price / tableau[-1][-1] for price in tableau[-1][size:-1]]


def is_small(game: Game) -> bool:
    """Whether its linear program fits on a screen."""
    return game.allocation_count <= SHOWN_ALLOCATIONS.most


def small_program(game: Game, objective: Objective = Objective.WIN) -> SmallProgram:
    """The game's program with a solution. The allocations start with all on the first field."""
    SHOWN_ALLOCATIONS.check(game.allocation_count)
    game.check_solvable(objective)
    plays = [as_allocation(row) for row in all_allocations(game)[::-1]]
    payoffs = [[Battle(game, own, other).payoff(objective) for other in plays] for own in plays]
    return SmallProgram(game, objective, plays, payoffs, _best_mixture(payoffs))
