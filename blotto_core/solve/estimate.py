"""What every method for equilibria yields as it goes."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple, TypeVar, cast

import numpy as np

from blotto_core.game import Allocation, Objective, Sides
from blotto_core.scoring import Floats, Ints, as_allocation
from blotto_core.solve.response import Response, response_to
from blotto_core.strategy import Strategy, from_legal_rows


class Estimate(NamedTuple):
    """For each side, a strategy, and the most that it was seen to gain against the other's."""

    strategies: tuple[Strategy, ...]
    gains: tuple[float, ...]
    certified: bool = False
    is_lower_bound: bool = False
    """Whether the gains come from a search, which may have missed larger ones."""

    @property
    def gap(self) -> float:
        """0 at an equilibrium. In a symmetric game, the exploitability."""
        return sum(self.gains)


Estimates = Iterator[Estimate | None]
"""None means "still working". Each yield is a chance for the caller to stop."""

T = TypeVar("T")
Work = Generator[None, None, T]
"""A long computation that yields often, and returns its result. Use it with `yield from`."""

Start = Sequence[Strategy]
"""A strategy for each side to continue from, or none."""


def finished(work: Work[T]) -> T:
    """The result of work that is run to its end."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return cast(T, stop.value)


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


def measured(
    sides: Sides, strategies: Sequence[Strategy], objective: Objective
) -> tuple[Estimate, list[Allocation]]:
    """The strategies as an estimate, and each side's best response to the other."""
    best = responses(sides, strategies, objective)
    gains = tuple(each.exploitability for each in best)
    return Estimate(tuple(strategies), gains), [each.allocation for each in best]
