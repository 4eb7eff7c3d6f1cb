"""How one generation becomes the next, with its workings."""

from dataclasses import dataclass
from typing import NamedTuple

from blotto_core.strategy import Strategy


class Child(NamedTuple):
    dealt: Strategy
    """As crossover left it."""
    mutations: tuple[str, ...]
    grown: Strategy


class Mating(NamedTuple):
    parents: tuple[int, int]
    """Their places in the last generation, 0 the best."""
    is_crossed: bool
    children: tuple[Child, ...]


@dataclass(frozen=True)
class Breeding:
    elite: tuple[Strategy, ...]
    others: tuple[Strategy, ...]
    """Newcomers, and any shaken copy of the best."""
    matings: tuple[Mating, ...]
    size: int

    def first_place(self, mating: int) -> int:
        """Where that mating's first child stands, before the new generation is ranked."""
        return len(self.elite) + len(self.others) + 2 * mating

    @property
    def members(self) -> tuple[Strategy, ...]:
        children = (child.grown for mating in self.matings for child in mating.children)
        return (*self.elite, *self.others, *children)[: self.size]
