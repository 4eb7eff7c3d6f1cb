"""The course's crossover: deal the parents' rows out to two children, then merge and sort."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from blotto_core.game import Allocation, checked_allocation
from blotto_core.rules import PUBLISHED, GaRules
from blotto_core.strategy import Strategy, check_strategies, from_legal_rows


def _check_parents(first: Strategy, second: Strategy) -> None:
    check_strategies(first, second)
    checked_allocation(second[0][0], first.battlefields, first.units)


def cross(first: Strategy, second: Strategy, rules: GaRules) -> tuple[Strategy, Strategy]:
    """The two children under a course's rules."""
    one, two = rules.deal(first.rows, second.rows)
    return from_legal_rows(one), from_legal_rows(two)


def crossover(first: Strategy, second: Strategy, rng: object = None) -> tuple[Strategy, Strategy]:
    """The two children of two strategies. `rng` is not used; it lets `evolve` call this."""
    _check_parents(first, second)
    return cross(first, second, PUBLISHED.ga)


deal = PUBLISHED.ga.deal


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
    rules: GaRules = PUBLISHED.ga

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


def trace_crossover(first: Strategy, second: Strategy, *, rules: GaRules = PUBLISHED.ga) -> Birth:
    """The crossover of two strategies, with where each row went."""
    _check_parents(first, second)
    hands = rules.deal(sources(len(first), 0), sources(len(second), 1))
    return Birth(
        (first, second), cross(first, second, rules), tuple(tuple(sorted(h)) for h in hands), rules
    )
