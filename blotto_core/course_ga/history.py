"""A run with every step kept: each individual's name and parents, and a sentence for each step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile

from blotto_core import limits
from blotto_core.course_ga.crossover import Birth, cross
from blotto_core.course_ga.engine import Engine, rows_born
from blotto_core.course_ga.operations import Operation, OperationKind
from blotto_core.errors import BlottoError, counted, listed
from blotto_core.game import Game
from blotto_core.pool import Pool, distinct_allocations
from blotto_core.population import best_first, win_rates
from blotto_core.roster import Roster
from blotto_core.scoring import Floats
from blotto_core.strategy import Strategy

_CHILD = "child"


@dataclass(frozen=True, eq=False, slots=True)
class Individual:
    """A strategy with a past. Clones are equal as strategies but are different individuals."""

    id: int
    name: str
    strategy: Strategy
    born: int = 0
    parents: tuple["Individual", ...] = field(default=(), repr=False)
    sibling: int = 0
    """0 for the first child of its parents, 1 for the second."""


@dataclass(frozen=True, eq=False)
class Step:
    """The population after one operation, or at the start."""

    pool: Pool
    members: tuple[Individual, ...]
    operation: Operation | None = None
    refusal: str | None = None
    """Why the operation was skipped, if it was."""
    births: int = 0
    """Children born up to here. With the next two, a running total."""
    rows_born: int = 0
    places: int = 0

    @property
    def kind(self) -> OperationKind | None:
        """What really happened here: None at the start and for a skipped operation."""
        return None if self.operation is None or self.refusal else self.operation.kind

    @property
    def strategies(self) -> list[Strategy]:
        return [member.strategy for member in self.members]

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    @property
    def labels(self) -> list[str]:
        """Each name after the number that BlottoGA prints for it at this step."""
        return [f"{number} · {name}" for number, name in enumerate(self.names)]

    def describe(self, member: Individual) -> str:
        return f"{member.name} (individual {self.members.index(member)})"

    @cached_property
    def fitness(self) -> Floats:
        return self.pool.fitness(self.strategies)

    @cached_property
    def win_rates(self) -> Floats:
        return win_rates(self.fitness)

    @cached_property
    def ranking(self) -> list[int]:
        return best_first(self.fitness)

    @property
    def leader(self) -> Individual:
        return self.members[self.ranking[0]]

    @cached_property
    def allocations_alive(self) -> int:
        return len(distinct_allocations(self.strategies))


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with (2), (3) ... after those that repeat."""
    taken = set(names)
    suffixes: dict[str, Iterator[int]] = {}
    distinct = []
    for name in names:
        if name in suffixes:
            name = next(new for n in suffixes[name] if (new := f"{name} ({n})") not in taken)
            taken.add(name)
        else:
            suffixes[name] = count(2)
        distinct.append(name)
    return distinct


@dataclass(frozen=True, eq=False)
class History:
    """Step 0 is the starting population and step k follows the k-th operation."""

    steps: tuple[Step, ...]

    @staticmethod
    def start(roster: Roster) -> "History":
        """A history with only step 0."""
        founders = map(Individual, count(), distinct_names(roster.names), roster.strategies)
        return History((Step(Pool(roster.game, roster.strategies), tuple(founders)),))

    @property
    def game(self) -> Game:
        return self.steps[0].pool.game

    @cached_property
    def skipped(self) -> list[int]:
        return [number for number, step in enumerate(self.steps) if step.refusal]

    def operations_run(self, upto: int) -> list[Operation]:
        """The operations that lead to a step, less those that were skipped."""
        return [step.operation for step in self.steps[: upto + 1] if step.operation and step.kind]

    def replayed(
        self, operations: Sequence[Operation], orders: Iterable[Sequence[int]] = ()
    ) -> "History":
        """The history of these operations. Steps before the first change are shared with this.

        `orders` stand in for our own order at each new -o, to follow someone else's ties.
        """
        given = iter(orders)
        limits.OPERATIONS.check(len(operations))
        pairs = zip(self.steps[1:], operations, strict=False)
        same = takewhile(lambda pair: pair[0].operation == pair[1], pairs)
        steps = [self.steps[0], *(step for step, _ in same)]
        for operation in operations[len(steps) - 1 :]:
            last = steps[-1]
            try:
                steps.append(self._advance(last, operation, len(steps), given))
            except BlottoError as error:
                totals = last.births, last.rows_born, last.places
                steps.append(Step(last.pool, last.members, operation, str(error), *totals))
        return History(tuple(steps))

    @cached_property
    def _founder_names(self) -> frozenset[str]:
        return frozenset(self.steps[0].names)

    def _advance(
        self, last: Step, operation: Operation, number: int, orders: Iterator[Sequence[int]]
    ) -> Step:
        rules = self.game.course.ga
        places = last.places + operation.size_after(len(last.members), rules)
        limits.HISTORY_PLACES.check(places)
        rows = last.rows_born + rows_born(operation, last.strategies, rules)
        limits.HISTORY_ROWS.check(rows)
        births = last.births

        def children(first: Individual, second: Individual) -> Iterator[Individual]:
            nonlocal births
            for sibling, strategy in enumerate(cross(first.strategy, second.strategy, rules)):
                identity = len(self.steps[0].members) + births
                births += 1
                name = f"{_CHILD} {births}"
                while name in self._founder_names:
                    name += "'"
                yield Individual(identity, name, strategy, number, (first, second), sibling)

        members = Engine[Individual](
            lambda _: next(orders, None) or last.ranking, children, rules.pairs_among
        ).apply(operation, last.members)
        return Step(last.pool, members, operation, None, births, rows, places)


def ancestry(individuals: Sequence[Individual], most: int) -> list[Individual]:
    """The individuals and then their nearest ancestors, `most` in all at the most."""
    found = list(individuals[:most])
    seen = set(found)
    for individual in found:
        for parent in individual.parents:
            if parent not in seen and len(found) < most:
                seen.add(parent)
                found.append(parent)
    return found


_MOST_NAMED = 4


def _listed(members: Sequence[Individual]) -> str:
    return listed([member.name for member in members], _MOST_NAMED)


def narrate(history: History, number: int) -> str:
    """One or two sentences on what happened at a step."""
    step, before = history.steps[number], history.steps[max(number - 1, 0)]
    if step.operation is None:
        return (
            f"The run starts with {counted(len(step.members), 'strategy', 'strategies')}, "
            f"with {counted(step.allocations_alive, 'distinct allocation')}."
        )
    if step.refusal:
        return f"Skipped: {step.refusal}."
    if step.kind == OperationKind.ORDER:
        return _narrate_order(before, step)
    if step.kind == OperationKind.DROP:
        lost = before.allocations_alive - step.allocations_alive
        loss = f"no longer plays {lost} of its" if lost else "still plays all of its"
        dropped = _listed(before.members[len(step.members) :])
        return f"Dropped {dropped} from the end. The population {loss} allocations."
    parents = before.members[: step.operation.count]
    born = step.members[len(before.members) :]
    pairs = "every pair of " if history.game.course.ga.pairs == "all" else "the neighbours among "
    pairing = "" if len(parents) == 2 else pairs
    joint = "and" if len(born) == 2 else "to"
    places = f"individuals {len(before.members)} {joint} {len(step.members) - 1}"
    return (
        f"Crossed {pairing}{_listed(parents)}, adding {born[0].name} {joint} "
        f"{born[-1].name} as {places}."
    )


def _narrate_order(before: Step, step: Step) -> str:
    moved = sum(old is not new for old, new in zip(before.members, step.members, strict=True))
    movement = (
        f"{moved:,} of {len(step.members):,} changed places"
        if moved
        else "the order did not change"
    )
    return (
        f"Ordered by fitness: {movement}, and {step.members[0].name} is now individual 0, "
        f"with a win rate of {step.win_rates[0]:.1%}."
    )


def narrate_row(birth: Birth, names: Sequence[str], shown: int) -> str:
    """What happens to the latest of the first `shown` rows, or to them all once all are shown."""
    order, is_alternate = birth.order, birth.rules.crossover == "alternate"
    if not 0 < shown <= len(order):
        first, second = ("even rows", "odd rows") if is_alternate else ("front half", "back half")
        return (
            f"The first child gets the {first} of {names[0]} and the {second} of {names[1]}; "
            "the second child gets the rest."
        )
    source = order[shown - 1]
    child = 0 if source in birth.dealt[0] else 1
    place, origins = next((n, o) for n, o in enumerate(birth.origins(child)) if source in o)
    fate = "adds its weight to" if origins[0] != source else "becomes"
    kinds = ("even", "odd") if is_alternate else ("in the front half", "in the back half")
    return (
        f"Row {source.row} of {names[source.parent]} is {kinds[child != source.parent]}, "
        f"so it goes to the {('first', 'second')[child]} child, where it {fate} row {place}."
    )
