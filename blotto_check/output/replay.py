"""A run under a model. Members are numbers standing for what the model holds, so each distinct
crossover is worked out once however many orders of ties are tried."""

import sys
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from blotto_check.mistakes.model import CORRECT, Held, Model, Scoring, Summing
from blotto_core.course_ga.engine import Engine, Run
from blotto_core.course_ga.operations import Operation, OperationKind
from blotto_core.pool import Pool
from blotto_core.population import tie_groups
from blotto_core.scoring import Floats
from blotto_core.strategy import Rows

Members = tuple[int, ...]


class BoundHit(Exception):
    """The search used up its allowance."""


class Allowance:
    """Work left, in rows handled. Counting work and not time gives every machine one verdict."""

    def __init__(self, rows: int) -> None:
        self.left = rows

    def spend(self, rows: int) -> None:
        self.left -= rows
        if self.left < 0:
            raise BoundHit


class PreparedRun:
    """What all replays of one run share."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.pool = Pool(run.game, run.strategies)
        self._tables: dict[Scoring, Floats] = {}

    @cached_property
    def segments(self) -> list[tuple[Operation, ...]]:
        """The operations before the first -o, and then those after each."""
        segments: list[list[Operation]] = [[]]
        for operation in self.run.operations:
            if operation.kind == OperationKind.ORDER:
                segments.append([])
            else:
                segments[-1].append(operation)
        return [tuple(segment) for segment in segments]

    @cached_property
    def kinds(self) -> frozenset[OperationKind]:
        return frozenset(operation.kind for operation in self.run.operations)

    def final_size(self, model: Model) -> int | None:
        """How many individuals a model prints, unless an operation stops fitting its population."""
        sizes = model.sizes(len(self.run.entries), self.run.operations)
        return sizes[-1] if len(sizes) > len(self.run.operations) else None

    @cached_property
    def cost(self) -> int:
        """The work of one correct replay."""
        allowance = Allowance(sys.maxsize)
        Replay(self, CORRECT, allowance).output()
        return sys.maxsize - allowance.left

    def table(self, scoring: Scoring) -> Floats:
        """Every allocation against every other. Unlike the pool's, it may be lopsided."""
        if scoring not in self._tables:
            game = self.run.game
            own = np.zeros((len(self.pool.array),) * 2)
            for value, counts in zip(game.values, self.pool.array.T, strict=True):
                own += value * (counts[:, None] > counts)
                own += scoring.share(value) * (counts[:, None] == counts)
            target = game.total_value // 2 if scoring.whole_target else game.total_value / 2
            results = (own > target) + scoring.draw * (own == target)
            self._tables[scoring] = own if scoring.by_points else results
        return self._tables[scoring]


class Replay:
    def __init__(self, prepared: PreparedRun, model: Model, allowance: Allowance) -> None:
        self.prepared, self.model, self.allowance = prepared, model, allowance
        self.held: list[Held] = []
        self._numbers: dict[Held, int] = {}
        self._children: dict[tuple[int, int], list[int]] = {}
        self._engine = Engine[int](self._stable_order, self.children, model.pairs, model.survivors)

    def _number(self, held: Held) -> int:
        self.allowance.spend(len(held.rows) + 5)
        number = self._numbers.setdefault(held, len(self.held))
        if number == len(self.held):
            self.held.append(held)
        return number

    def start(self) -> Members:
        return tuple(self._number(self.model.load(entry)) for entry in self.prepared.run.entries)

    def children(self, first: int, second: int) -> list[int]:
        if (first, second) not in self._children:
            born = self.model.children(self.held[first], self.held[second])
            self._children[first, second] = [self._number(child) for child in born]
        return self._children[first, second]

    def apply(self, operations: Sequence[Operation], members: Members) -> Members:
        for operation in operations:
            members = self._engine.apply(operation, members)
            self.allowance.spend(len(members) // 8 + 1)
        return members

    def shown(self, member: int) -> Rows:
        return self.model.show(self.held[member])

    def output(self) -> Iterator[Rows]:
        """What the program prints if its ties keep their order."""
        return map(self.shown, self.apply(self.prepared.run.operations, self.start()))

    def ties(self, members: Sequence[int]) -> list[list[int]]:
        held = [self.held[member] for member in members]
        self.allowance.spend(50 + sum(len(each.rows) for each in held) // 4)
        if self.model is CORRECT:
            self.allowance.spend(len(self.prepared.pool.array) ** 2 // 1000)
            return tie_groups(self.prepared.pool.fitness(held))
        with np.errstate(all="ignore"):
            fitness = self._mistaken_fitness(held)
        if not np.isfinite(fitness).all():
            fitness = np.nan_to_num(fitness, posinf=1e300, neginf=-1e300)
        return self.model.rank(fitness, self.model.direction)

    def _stable_order(self, members: Sequence[int]) -> list[int]:
        return [position for group in self.ties(members) for position in group]

    def _mistaken_fitness(self, held: Sequence[Held]) -> Floats:
        table = self.prepared.table(self.model.scoring)
        self.allowance.spend(len(held) * table.size // 20_000)
        owners, indices, chances = self.prepared.pool.shares(
            [Held(each.rows, self.model.divisor(each)) for each in held]
        )
        masses = np.zeros((len(held), len(table)))
        np.add.at(masses, (owners, indices), chances)
        if self.model.summing == Summing.EACH_PAIR_ONCE:
            # The earlier of two is scored, and the later gets what is left.
            whole = self.prepared.run.game.total_value if self.model.by_points else 1
            earlier = masses.cumsum(axis=0) - masses
            later = masses.sum(axis=0) - earlier - masses
            results = (masses @ table) * later - (earlier @ table) * masses
            return np.asarray(results.sum(axis=1) + whole * np.arange(len(held)))
        own = masses if self.model.summing == Summing.OTHERS else 0
        return np.asarray(((masses @ table) * (masses.sum(axis=0) - own)).sum(axis=1))
