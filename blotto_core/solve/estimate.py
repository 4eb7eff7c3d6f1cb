"""What every method for equilibria yields as it goes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blotto_core.game import Objective, Sides
from blotto_core.scoring import Floats, Ints, as_allocation
from blotto_core.solve.response import Response, response_to
from blotto_core.strategy import Strategy, from_legal_rows


class Estimate(NamedTuple):
    """For each side, a strategy, and the most that it was seen to gain against the other's."""

    strategies: tuple[Strategy, ...]
    gains: tuple[float, ...]
    certified: bool = False

    @property
    def gap(self) -> float:
        """0 at an equilibrium. In a symmetric game, the exploitability."""
        return sum(self.gains)


def numpy_rng(seed: int) -> np.random.Generator:
    """A generator for any whole number. NumPy itself takes no negative seed."""
    return np.random.default_rng(seed % 2**64)


def as_strategy(allocations: Ints, chances: Floats) -> Strategy:
    """The strategy that plays each row of an array with its chance."""
    return from_legal_rows(zip(map(as_allocation, allocations), chances.tolist(), strict=True))


def responses(
    sides: Sides, strategies: Sequence[Strategy], objective: Objective
) -> tuple[Response, ...]:
    """Each side's best response to the other's strategy."""
    facing = zip(sides, reversed(strategies), strict=True)
    return tuple(response_to(side, strategy, objective) for side, strategy in facing)
