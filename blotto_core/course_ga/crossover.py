"""The course's crossover: deal the parents' rows out alternately, then merge and sort."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from blotto_core.game import Allocation, checked_allocation
from blotto_core.strategy import Strategy, check_strategies, from_legal_rows

T = TypeVar("T")


def deal(first: Sequence[T], second: Sequence[T]) -> tuple[list[T], list[T]]:
    """Each child gets one parent's even rows and the other's odd rows."""
    return [*first[::2], *second[1::2]], [*second[::2], *first[1::2]]


def crossover(first: Strategy, second: Strategy) -> tuple[Strategy, Strategy]:
    """The two children of two strategies."""
    check_strategies(first, second)
    checked_allocation(second[0][0], first.battlefields, first.units)
    one, two = deal(first.rows, second.rows)
    return from_legal_rows(one), from_legal_rows(two)


class Source(NamedTuple):
    """A row of a parent. Parent 0 is the first."""

    row: int
    parent: int


@lru_cache(maxsize=64)
def sources(length: int, parent: int) -> tuple[Source, ...]:
    return tuple(Source(row, parent) for row in range(length))


@dataclass(frozen=True)
class Birth:
    """A crossover with its workings."""

    parents: tuple[Strategy, Strategy]
    children: tuple[Strategy, Strategy]
    dealt: tuple[tuple[Source, ...], ...]
    """For each child, the rows it was dealt, in the order of their numbers."""

    @property
    def order(self) -> list[Source]:
        """Both parents' rows, in the order in which a lecture deals them."""
        return sorted(self.dealt[0] + self.dealt[1])

    def allocation(self, source: Source) -> Allocation:
        return self.parents[source.parent][source.row][0]

    def weight(self, source: Source) -> float:
        return self.parents[source.parent][source.row][1]

    def origins(self, child: int) -> list[list[Source]]:
        """For each row of a child, the row it came from, or the two that merged into it."""
        found: dict[Allocation, list[Source]] = {a: [] for a in self.children[child].allocations}
        for source in self.dealt[child]:
            found[self.allocation(source)].append(source)
        return list(found.values())


def trace_crossover(first: Strategy, second: Strategy) -> Birth:
    """The crossover of two strategies, with where each row went."""
    hands = deal(sources(len(first), 0), sources(len(second), 1))
    return Birth((first, second), crossover(first, second), tuple(tuple(sorted(h)) for h in hands))
