"""A run of the course's algorithm, and the one loop that applies operations to any members."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from blotto_core import limits
from blotto_core.course_ga.crossover import cross
from blotto_core.course_ga.operations import (
    Operation,
    OperationKind,
    operation_label,
    parse_operations,
    plan_sizes,
)
from blotto_core.errors import check_type, error_location
from blotto_core.pool import Pool
from blotto_core.population import Population, best_first
from blotto_core.roster import Roster
from blotto_core.rules import PUBLISHED, GaRules
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy


@stored("game entries operations")
@dataclass(frozen=True)
class Run(Roster):
    """All that a BlottoGA command gives: a game, starting strategies and operations."""

    operations: tuple[Operation, ...] = ()

    @property
    def notes(self) -> list[str]:
        sizes = plan_sizes(len(self.entries), self.operations, self.game.course.ga)
        return list(dict.fromkeys(filter(None, map(Operation.note, self.operations, sizes))))


Member = TypeVar("Member")


pairs_in_order = PUBLISHED.ga.pairs_among


def all_but_last(count: int) -> slice:
    return slice(None, -count)


@dataclass(frozen=True)
class Engine(Generic[Member]):
    """The operations, given how members are ranked and how two of them breed."""

    order: Callable[[Sequence[Member]], Sequence[int]]
    children: Callable[[Member, Member], Iterable[Member]]
    pairs: Callable[[int], Iterable[tuple[int, int]]] = pairs_in_order
    survivors: Callable[[int], slice] = all_but_last

    def apply(self, operation: Operation, members: Sequence[Member]) -> tuple[Member, ...]:
        if operation.kind == OperationKind.ORDER:
            return tuple(members[position] for position in self.order(members))
        if operation.kind == OperationKind.DROP:
            return tuple(members[self.survivors(operation.count)])
        born = (
            child
            for first, second in self.pairs(operation.count)
            for child in self.children(members[first], members[second])
        )
        return (*members, *born)


def rows_born(operation: Operation, members: Sequence[Strategy], rules: GaRules) -> int:
    """The rows that an operation deals to children, before equal ones merge."""
    if operation.kind != OperationKind.CROSS:
        return 0
    return sum(len(members[a]) + len(members[b]) for a, b in rules.pairs_among(operation.count))


def run_operations(
    population: Population,
    operations: Sequence[Operation],
    report: Callable[[str], None] = lambda stage: None,
) -> tuple[Strategy, ...]:
    """The members after all the operations. `report` is told which one is running."""
    rules = population.game.course.ga
    plan_sizes(len(population), operations, rules)
    pool = Pool(population.game, population)
    engine = Engine[Strategy](
        lambda members: best_first(pool.fitness(members)),
        partial(cross, rules=rules),
        rules.pairs_among,
    )
    members = tuple(population)
    for number, operation in enumerate(operations, 1):
        report(f"{operation_label(number, operation)} of {len(operations):,}")
        with error_location(operation_label(number, operation)):
            limits.ROWS.check(sum(map(len, members)) + rows_born(operation, members, rules))
            members = engine.apply(operation, members)
    return members


def run(population: Population, operations: str) -> Population:
    """A new population: this one after operations such as "-o -d 1 -x 3"."""
    check_type(population, Population, "a Population")
    check_type(operations, str, 'the operations as text, such as "-o -d 1"')
    members = run_operations(population, parse_operations(operations.split()))
    return Population(population.game, members)
