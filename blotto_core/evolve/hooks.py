"""A caller's own parts of the algorithm. They go beside the settings, which must be storable."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from random import Random

import numpy as np

from blotto_core.errors import BlottoError, error_location
from blotto_core.game import Game
from blotto_core.scoring import Floats
from blotto_core.solve.arguments import (
    bad_argument,
)
from blotto_core.strategy import Strategy

Fitness = Callable[[Strategy], float]
Crossover = Callable[[Strategy, Strategy, Random], Iterable[Strategy]]
Mutation = Callable[[Strategy, Random], Strategy]


@dataclass(frozen=True)
class Operators:
    fitness: Fitness | None = None
    crossover: Crossover | None = None
    mutation: Mutation | None = None

    def __post_init__(self) -> None:
        for name, function in vars(self).items():
            if function is not None and not callable(function):
                expected = "a function. To choose a built-in one by name, use Settings"
                raise bad_argument(name, function, expected)


def checked_fitness(fitness: Fitness, members: Sequence[Strategy]) -> Floats:
    """Each member's result from the caller's fitness, which must be a finite number."""
    results: list[object] = [fitness(member) for member in members]
    for result in results:
        if not isinstance(result, Real) or not math.isfinite(result):
            raise BlottoError(f"your fitness returned {result!r:.40}; expected a finite number")
    return np.array(results, float)


def checked_child(game: Game, child: object, operator: str) -> Strategy:
    """What the caller's operator returned, which must be a strategy of this game."""
    if not isinstance(child, Strategy):
        raise BlottoError(f"your {operator} returned {child!r:.40}; expected a Strategy")
    with error_location(f"your {operator}"):
        game.check(child[0][0])
    return child


def checked_children(game: Game, children: object) -> list[Strategy]:
    """What the caller's crossover returned, which must be two strategies of this game."""
    is_many = isinstance(children, Iterable) and not isinstance(children, Strategy)
    pair = list(children) if is_many else []  # type: ignore[call-overload]
    if len(pair) != 2:
        raise BlottoError(f"your crossover returned {children!r:.40}; expected two strategies")
    return [checked_child(game, child, "crossover") for child in pair]
