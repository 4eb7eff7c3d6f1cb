"""Who each printed individual is, going by where its rows came from.

After an -o, a position says nothing: one wrong child changes every fitness. But crossover invents
no allocation, so an individual's rows name its parents, whatever the fault that made it.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, islice, pairwise

from blotto_check.output.replay import OutputToMatch
from blotto_core.course_ga.crossover import cross
from blotto_core.course_ga.history import History, Individual
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import listed
from blotto_core.formats.transcript import Transcript
from blotto_core.game import Allocation
from blotto_core.population import tie_groups
from blotto_core.strategy import Rows, Strategy

_MOST_POSSIBLE_PARENTS = 30
_MOST_POSSIBLE_BIRTHS = 20_000
_MOST_COMPARISONS = 200_000


def _held(*individuals: Individual) -> set[Allocation]:
    return {allocation for each in individuals for allocation in each.strategy.allocations}


def label(individual: Individual) -> str:
    """Such as "the input a", or "the first child of a and b"."""
    if not individual.parents:
        return f"the input {individual.name}"
    parents = listed([parent.name for parent in individual.parents])
    return f"the {('first', 'second')[individual.sibling]} child of {parents}"


class Origins:
    """An output beside our history of the same run."""

    def __init__(self, history: History, transcript: Transcript) -> None:
        self.history, self.printed = history, transcript.individuals
        self._target = OutputToMatch(transcript)
        self.everyone = {each.id: each for step in history.steps for each in step.members}

    @cached_property
    def _possible_births(self) -> list[tuple[int, tuple[Individual, Individual], Strategy]]:
        """The children that any order might give, each after its step's number and its parents."""
        pairs = (
            (number, pair)
            for number, (before, step) in enumerate(pairwise(self.history.steps), 1)
            if step.kind == OperationKind.CROSS
            for pair in combinations(before.members[:_MOST_POSSIBLE_PARENTS], 2)
        )
        return [
            (number, pair, child)
            for number, pair in islice(pairs, _MOST_POSSIBLE_BIRTHS)
            for child in cross(pair[0].strategy, pair[1].strategy, self.history.game.course.ga)
        ]

    @cached_property
    def _possible(self) -> dict[tuple[Allocation, ...], dict[Rows, str]]:
        """Every individual of the run, and the children that another order might give, named."""
        possible: dict[tuple[Allocation, ...], dict[Rows, str]] = {}

        def add(strategy: Strategy, name: str) -> None:
            possible.setdefault(strategy.allocations, {}).setdefault(strategy.rows, name)

        for each in self.everyone.values():
            add(each.strategy, label(each))
        for _, (first, second), child in self._possible_births:
            add(child, f"a child of {first.name} and {second.name}")
        return possible

    def _matches(self, position: int) -> dict[Rows, str]:
        alike = self._possible.get(tuple(each for each, _ in self.printed[position]), {})
        return {rows: name for rows, name in alike.items() if self._target.accepts(position, rows)}

    def name_of(self, position: int) -> str | None:
        """Who is printed at a position, if it is right in itself."""
        return next(iter(self._matches(position).values()), None)

    def _is_too_weak(self, parent: Individual, ordered: int, crossed: int) -> bool:
        """Whether no order of ties at one step's -o lets a later step's -x cross this parent."""
        ranked, operation = self.history.steps[ordered], self.history.steps[crossed].operation
        if not operation or parent not in ranked.members:
            return False
        rank = ranked.members.index(parent)
        tied = next(group for group in tie_groups(ranked.fitness) if rank in group)
        return min(tied) >= operation.count

    def wrong_pair(self) -> tuple[int, str, int] | None:
        """The earliest right child of parents that an -o should have kept from being crossed.

        Gives its position, its parents' names, and the number of that -o.
        """
        ours = {each.strategy.rows for each in self.everyone.values()}
        strays = {rows: n for n in reversed(range(len(self.printed))) for rows in self._matches(n)}
        orders = [
            n for n, step in enumerate(self.history.steps) if step.kind == OperationKind.ORDER
        ]
        for crossed, pair, child in self._possible_births:
            ordered = max((n for n in orders if n < crossed), default=0)
            is_stray = child.rows in strays and child.rows not in ours
            if is_stray and ordered and self._is_too_weak(pair[1], ordered, crossed):
                return strays[child.rows], listed([each.name for each in pair]), ordered
        return None

    @cached_property
    def wrong(self) -> list[int]:
        """The positions of the individuals that no order and no right crossover could give."""
        return [n for n in range(len(self.printed)) if not self.name_of(n)]

    @cached_property
    def _intact(self) -> set[Rows]:
        """Those of our individuals that are printed rightly somewhere."""
        return {rows for position in range(len(self.printed)) for rows in self._matches(position)}

    @cached_property
    def is_in_place(self) -> bool:
        """Whether positions say who is who: nothing was ordered, and nobody is missing."""
        steps = self.history.steps
        is_ordered = any(step.kind == OperationKind.ORDER for step in steps)
        return not is_ordered and len(steps[-1].members) == len(self.printed)

    def _rows(self, position: int) -> set[Allocation]:
        index = self.history.steps[0].pool.index
        return {allocation for allocation, _ in self.printed[position] if allocation in index}

    def _by_position(self, position: int) -> Individual | None:
        """The child born at this position since the last -o, if its parents are there too."""
        steps = self.history.steps
        last = steps[-1].members
        if len(last) != len(self.printed):
            return None
        ours = last[position]
        if not self.is_in_place:
            is_moved = any(step.kind == OperationKind.ORDER for step in steps[ours.born :])
            if is_moved or not all(
                each in last and self._target.accepts(last.index(each), each.strategy.rows)
                for each in ours.parents
            ):
                return None
        return ours if self._rows(position) <= _held(*ours.parents or [ours]) else None

    def _by_rows(self, position: int) -> Individual | None:
        """The one input, or the child of the one pair, that can have given these rows."""
        rows = self._rows(position)

        def distance(each: Individual) -> int:
            return len(rows ^ _held(each))

        def is_sound(each: Individual) -> bool:
            # An earlier wrong birth leaves the student with other parents than ours.
            return not each.parents or each.strategy.rows in self._intact

        inputs = [each for each in self.history.steps[0].members if rows <= _held(each)]
        children = [
            each
            for each in self.everyone.values()
            if each.parents and rows <= _held(*each.parents) and all(map(is_sound, each.parents))
        ]
        if inputs:
            # It shows no sign of a second parent, so it may be a misread input.
            unseen = [each for each in inputs if each.strategy.rows not in self._intact]
            candidates = [each for each in unseen if not children or not distance(each)]
        else:
            # A grandchild can have rows of just two inputs too, so an early child must match well.
            latest = max(each.born for each in self.everyone.values())
            candidates = [each for each in children if each.born == latest or not distance(each)]
        families = {
            frozenset(parent.strategy for parent in each.parents or [each]) for each in candidates
        }
        return min(candidates, key=distance) if rows and len(families) == 1 else None

    def meant(self) -> dict[Individual, int]:
        """Our individual for each wrong one that can be identified, with the wrong one's place."""
        found: dict[Individual, int] = {}
        for position in self.wrong[: 1 + _MOST_COMPARISONS // len(self.everyone)]:
            if ours := self._by_position(position) or self._by_rows(position):
                found.setdefault(ours, position)
        return found

    def sources(self, position: int) -> Sequence[str]:
        """The names of the inputs that have any of its rows."""
        rows = self._rows(position)
        return [each.name for each in self.history.steps[0].members if rows & _held(each)]
