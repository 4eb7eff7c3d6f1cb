"""Replaying a run under a model, and searching for an order of ties that prints a given output.

Members are numbers that stand for the model's strategies, so each distinct crossover is worked out
once, however many orders of ties are tried.

Before a later -o, only who is present matters. So the search tries each distinct way to share a tie
among ranks that are treated differently, and meets each population once. After the last -o, the
output says who must stand where, so the search backtracks along it. No valid order is left out.
"""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from blotto_check.mistakes.model import Model, ModelStrategy, Scoring, Summing
from blotto_core.course_ga.engine import Engine, Run
from blotto_core.course_ga.operations import Operation, OperationKind
from blotto_core.formats.transcript import Transcript
from blotto_core.game import Allocation
from blotto_core.pool import Pool
from blotto_core.population import tie_groups
from blotto_core.scoring import Floats
from blotto_core.strategy import Rows

Members = tuple[int, ...]
Result = TypeVar("Result")

_MOST_REMEMBERED_ROWS = 10_000


class BudgetSpent(Exception):
    """The search used up its budget."""


class WorkBudget:
    """Work left, in rows handled. Counting work and not time gives every machine one verdict."""

    def __init__(self, rows: int) -> None:
        self.left = rows

    def spend(self, rows: int) -> None:
        self.left -= rows
        if self.left < 0:
            raise BudgetSpent


class PreparedRun:
    """What all replays of one run share."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.course = run.game.course
        self.correct = Model(self.course)
        self.pool = Pool(run.game, run.strategies)
        self._tables: dict[Scoring, Floats] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._rows_remembered = 0

    def remembered(self, key: Hashable, rows: int, work: Callable[[], Result]) -> Result:
        """The result of a step that handles so many rows. Most models share most of their steps."""
        if (result := self._remembered.get(key)) is None:
            self._rows_remembered += rows
            if self._rows_remembered > _MOST_REMEMBERED_ROWS:
                self._remembered, self._rows_remembered = {}, rows
            result = self._remembered[key] = work()
        return cast(Result, result)

    def loaded(self, model: Model) -> list[ModelStrategy]:
        """The run's files, as a program with this model holds them."""
        entries = self.run.entries
        return self.remembered(
            model.load_decisions, self.run.row_count, lambda: list(map(model.load, entries))
        )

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

    def is_refused_by(self, model: Model) -> bool:
        return any(map(model.refuses, self.run.entries))

    def final_size(self, model: Model) -> int | None:
        """How many individuals a model prints, unless it refuses a file or an operation."""
        if self.is_refused_by(model):
            return None
        sizes = model.sizes(self.run)
        return sizes[-1] if len(sizes) > len(self.run.operations) else None

    @cached_property
    def cost(self) -> int:
        """The work of one correct replay."""
        budget = WorkBudget(sys.maxsize)
        Replay(self, self.correct, budget).output()
        return sys.maxsize - budget.left

    def _points(self, values: Sequence[int], scoring: Scoring) -> Floats:
        """What each allocation scores against each other, perhaps wrongly."""
        rules = scoring.battle
        own = np.zeros((len(self.pool.array),) * 2)
        in_a_row = np.zeros(own.shape, np.int8)
        for field, (value, counts) in enumerate(zip(values, self.pool.array.T, strict=True)):
            takes = counts[:, None] >= [rules.units_to_take(field, n) for n in counts.tolist()]
            if rules.streak:
                has_streak = in_a_row >= rules.streak
                takes = has_streak | (takes & ~has_streak.T)
                in_a_row = (in_a_row + 1) * takes
            share = scoring.share(value) if rules.ties == "split" else 0
            is_fought = np.maximum(own, own.T) < rules.first_to if rules.first_to else True
            own += (value * takes + share * ~(takes | takes.T)) * is_fought
        return own

    def table(self, scoring: Scoring) -> Floats:
        """Every allocation against every other. Unlike the pool's, it may be lopsided."""
        if scoring not in self._tables:
            game = self.run.game
            values = (1,) * game.battlefields if scoring.ignores_values else game.values
            own = self._points(values, scoring)
            half = sum(values) // 2 if scoring.whole_target else sum(values) / 2
            is_all_shared = scoring.battle.ties == "split" and not scoring.battle.first_to
            target = half if is_all_shared else own.T
            results = (own > target) + scoring.draw * (own == target)
            self._tables[scoring] = own if scoring.by_points else results
        return self._tables[scoring]


class Replay:
    """One run, as a program with this model would do it."""

    def __init__(self, prepared: PreparedRun, model: Model, budget: WorkBudget) -> None:
        self.prepared, self.model, self.budget = prepared, model, budget
        self.strategies: list[ModelStrategy] = []
        self._numbers: dict[ModelStrategy, int] = {}
        self._children: dict[tuple[int, int], list[int]] = {}
        self._engine = Engine(self._stable_order, self.children, model.pairs, model.survivors)

    def _number(self, strategies: ModelStrategy) -> int:
        self.budget.spend(len(strategies.rows) + 5)
        number = self._numbers.setdefault(strategies, len(self.strategies))
        if number == len(self.strategies):
            self.strategies.append(strategies)
        return number

    def start(self) -> Members:
        return tuple(map(self._number, self.prepared.loaded(self.model)))

    def children(self, first: int, second: int) -> list[int]:
        if (first, second) not in self._children:
            one, other = self.strategies[first], self.strategies[second]
            born = self.prepared.remembered(
                (self.model.children_decisions, one, other),
                len(one.rows) + len(other.rows) + 1,
                lambda: self.model.children(one, other),
            )
            self._children[first, second] = [self._number(child) for child in born]
        return self._children[first, second]

    def apply(self, operations: Sequence[Operation], members: Members) -> Members:
        for operation in operations:
            if operation.kind == OperationKind.ORDER:
                members = self.ordered(members, self._stable_order(members))
            else:
                members = self._engine.apply(operation, members)
            self.budget.spend(len(members) // 8 + 1)
        return members

    def ordered(self, members: Members, order: Sequence[int]) -> Members:
        """The members after an -o that puts them in this order."""
        if not self.model.resets_fitness:
            strategies = [self.strategies[member] for member in members]
            scores = zip(strategies, self._mistaken_fitness(strategies).tolist(), strict=True)
            members = tuple(self._number(each._replace(fitness=score)) for each, score in scores)
        return tuple(members[position] for position in order)

    def shown(self, member: int) -> Rows:
        return self.model.show(self.strategies[member])

    def output(self) -> Iterator[Rows]:
        """What the program prints if its ties keep their order."""
        return map(self.shown, self.apply(self.prepared.run.operations, self.start()))

    def ties(self, members: Sequence[int]) -> list[list[int]]:
        strategies = [self.strategies[member] for member in members]
        pool, rows = self.prepared.pool, sum(len(each.rows) for each in strategies)
        self.budget.spend(50 + rows // 4)
        if not self.model.decisions:
            self.budget.spend(len(pool.array) ** 2 // 1000)
            return self.prepared.remembered(
                ("ties", *strategies), rows, lambda: tie_groups(pool.fitness(strategies))
            )
        return self.model.rank(self._mistaken_fitness(strategies), self.model.direction)

    def _stable_order(self, members: Sequence[int]) -> list[int]:
        return [position for group in self.ties(members) for position in group]

    def _mistaken_fitness(self, strategies: Sequence[ModelStrategy]) -> Floats:
        with np.errstate(all="ignore"):
            fitness = self._wins(strategies)
            if not self.model.resets_fitness:
                fitness = fitness + [each.fitness for each in strategies]
        if not np.isfinite(fitness).all():
            fitness = np.nan_to_num(fitness, posinf=1e300, neginf=-1e300)
        return fitness

    def _masses(self, strategies: Sequence[ModelStrategy]) -> Floats:
        """Each strategy's chance of playing each allocation of the pool."""
        pool = self.prepared.pool
        owners, indices, chances = pool.shares(
            [ModelStrategy(each.rows, self.model.divisor(each)) for each in strategies]
        )
        masses = np.zeros((len(strategies), len(pool.array)))
        np.add.at(masses, (owners, indices), chances)
        return masses

    def _wins(self, strategies: Sequence[ModelStrategy]) -> Floats:
        table = self.prepared.table(self.model.scoring)
        self.budget.spend(len(strategies) * table.size // 20_000)
        masses = self.prepared.remembered(
            (self.model.divisor, *strategies),
            len(strategies) * (1 + len(table) // 10),
            lambda: self._masses(strategies),
        )
        side = self.model.opponents_side
        if self.model.summing == Summing.EACH_PAIR_ONCE and not side:
            # The earlier of two is scored, and the later gets what is left.
            whole = self.prepared.run.game.total_value if self.model.by_points else 1
            earlier = masses.cumsum(axis=0) - masses
            later = masses.sum(axis=0) - earlier - masses
            results = (masses @ table) * later - (earlier @ table) * masses
            return np.asarray(results.sum(axis=1) + whole * np.arange(len(strategies)))
        met = masses[::-side].cumsum(axis=0)[::-side] if side else masses.sum(axis=0)
        own = 0 if self.model.summing == Summing.SELF_TOO else masses
        return np.asarray(((masses @ table) * (met - own)).sum(axis=1))


class PlannedChild(NamedTuple):
    first: int
    second: int
    sibling: int


class RankPlan:
    """What -d and -x do with the ranks that an -o leaves, whoever holds them.

    Between two -o's, operations look only at positions. So running the engine on the ranks says
    where every later member comes from, and which orders of a tie can matter. Nodes below `size`
    are the ranks themselves. Each other node is a child of two nodes.
    """

    def __init__(self, size: int, operations: Sequence[Operation], model: Model) -> None:
        self.size = size
        self.children_planned: dict[int, PlannedChild] = {}
        self._operations, self._model = operations, model
        self._unordered: dict[tuple[int, int], int] = {}
        self._swappable: dict[int, bool] = {}
        self.results = self._run(range(size), self._plan_children)

    def _run(
        self, ranks: Iterable[int], children: Callable[[int, int], Iterable[int]]
    ) -> tuple[int, ...]:
        engine = Engine[int](lambda _: (), children, self._model.pairs, self._model.survivors)
        nodes = tuple(ranks)
        for operation in self._operations:
            nodes = engine.apply(operation, nodes)
        return nodes

    def _plan_children(self, first: int, second: int) -> Iterable[int]:
        for sibling in (0, 1):
            node = self.size + len(self.children_planned)
            self.children_planned[node] = PlannedChild(first, second, sibling)
            yield node

    def ancestors(self, node: int, known: set[int]) -> list[int]:
        """The node and what it is made from, parents first, less and added to `known`."""
        needed, waiting = [], [node]
        while waiting:
            if (each := waiting.pop()) not in known:
                known.add(each)
                needed.append(each)
                waiting += self.children_planned[each][:2] if each in self.children_planned else ()
        return sorted(needed)

    def _outcome(self, ranks: Iterable[int]) -> Counter[int]:
        """Who results, in no order. The second child of (x, y) is the first child of (y, x)."""
        known = self._unordered

        def children(x: int, y: int) -> list[int]:
            return [known.setdefault(pair, self.size + len(known)) for pair in ((x, y), (y, x))]

        return Counter(self._run(ranks, children))

    @cached_property
    def _plain_outcome(self) -> Counter[int]:
        return self._outcome(range(self.size))

    @cached_property
    def _parents(self) -> set[int]:
        return {node for breed in self.children_planned.values() for node in breed[:2]}

    def swappable(self, rank: int, spend: Callable[[int], None]) -> bool:
        """Whether exchanging a rank with the next changes at most the order of the results."""
        if not {rank, rank + 1} & self._parents:
            return self._plain_outcome[rank] == self._plain_outcome[rank + 1]
        if rank not in self._swappable:
            spend((self.size + len(self.children_planned)) // 4)
            swapped = [*range(rank), rank + 1, rank, *range(rank + 2, self.size)]
            self._swappable[rank] = self._outcome(swapped) == self._plain_outcome
        return self._swappable[rank]


Order = tuple[int, ...]


@dataclass(frozen=True)
class OutputToMatch:
    """What a replay should print."""

    transcript: Transcript
    first: int = 0
    """The position of the transcript's first individual in the population."""
    may_be_cut: bool = False

    @cached_property
    def end(self) -> int:
        return self.first + len(self.transcript.individuals)

    @cached_property
    def allocations(self) -> set[Allocation]:
        return {allocation for rows in self.transcript.individuals for allocation, _ in rows}

    def accepts(self, position: int, rows: Rows) -> bool:
        if not self.first <= position < self.end:
            return position < self.first or self.may_be_cut
        theirs = self.transcript.individuals[position - self.first]
        if self.may_be_cut and position == self.end - 1:
            rows = rows[: len(theirs)]
        return len(rows) == len(theirs) and all(
            ours[0] == other[0] and self.transcript.same_weight(ours[1], other[1])
            for ours, other in zip(rows, theirs, strict=True)
        )


@dataclass
class TieSearchResult:
    found: bool = False
    budget_spent: bool = False
    orders: tuple[Order, ...] = ()
    """What each -o did in the replay that matched or, failing that, came closest."""
    agreeing: int = -1
    """How many individuals of that replay agree with the output before one does not."""
    by_ties: bool = False


class _TieSearch:
    def __init__(self, replay: Replay, target: OutputToMatch) -> None:
        self.replay, self.target = replay, target
        self.segments = replay.prepared.segments
        self.spend = replay.budget.spend
        self.result = TieSearchResult()
        self._plans: dict[int, RankPlan] = {}
        self._ties: dict[Members, list[list[int]]] = {}

    def ties(self, members: Members) -> list[list[int]]:
        if members not in self._ties:
            self._ties[members] = self.replay.ties(members)
        return self._ties[members]

    def plan(self, segment: int, size: int) -> RankPlan:
        if segment not in self._plans:
            self._plans[segment] = RankPlan(size, self.segments[segment], self.replay.model)
            self.spend(len(self._plans[segment].children_planned))
        return self._plans[segment]

    def advance(self, segment: int, members: Members, order: Order) -> Members:
        return self.replay.apply(self.segments[segment], self.replay.ordered(members, order))

    def run(self) -> None:
        start = self.replay.apply(self.segments[0], self.replay.start())
        if self.try_stable(start) and not self.result.found:
            self.explore(start)
            self.result.by_ties = self.result.found

    def try_stable(self, members: Members) -> bool:
        """Replay with ties keeping their order. Returns whether there was any tie to break."""
        orders, tied = [], False
        for segment in range(1, len(self.segments)):
            groups = self.ties(members)
            tied = tied or any(len({members[p] for p in group}) > 1 for group in groups)
            orders.append(tuple(position for group in groups for position in group))
            members = self.advance(segment, members, orders[-1])
        agree = (self.target.accepts(p, self.replay.shown(m)) for p, m in enumerate(members))
        agreeing = next((position for position, same in enumerate(agree) if not same), len(members))
        found = agreeing == len(members) >= self.target.end
        self.result = TieSearchResult(found, False, tuple(orders), agreeing)
        return tied

    def explore(self, start: Members) -> None:
        seen: set[tuple[int, Members]] = set()
        path: list[Order] = []
        stack: list[Iterator[tuple[Order, Members]]] = [iter([((), start)])]
        while stack and not self.result.found:
            segment = len(stack)
            if (option := next(stack[-1], None)) is None:
                stack.pop()
                continue
            order, members = option
            path[segment - 1 :] = [order]
            state = segment, tuple(sorted(members))
            if state in seen or not self.could_print(members):
                continue
            seen.add(state)
            if segment == len(self.segments) - 1:
                self.fit_last(members, path[1:])
            else:
                stack.append(self.successors(segment, members))

    def could_print(self, members: Members) -> bool:
        """Nothing invents an allocation, so all those in the output must still be alive."""
        rows = [row for member in set(members) for row in self.replay.strategies[member].rows]
        self.spend(len(rows) // 8 + 5)
        return self.target.allocations <= {allocation for allocation, _ in rows}

    def successors(self, segment: int, members: Members) -> Iterator[tuple[Order, Members]]:
        groups = self.ties(members)
        starts = accumulate(map(len, groups), initial=0)
        choices = [
            list(self.sharings(segment, members, group, start))
            for group, start in zip(groups, starts, strict=False)
        ]
        for parts in product(*choices):
            order = tuple(position for part in parts for position in part)
            yield order, self.advance(segment, members, order)

    def sharings(
        self, segment: int, members: Members, group: list[int], start: int
    ) -> Iterator[Order]:
        """The orders of one tie that can lead to different populations."""
        if len({members[position] for position in group}) == 1:
            yield tuple(group)
            return
        plan = self.plan(segment, len(members))
        cuts = [n for n in range(1, len(group)) if not plan.swappable(start + n - 1, self.spend)]
        waiting: list[tuple[Order, list[int], int]] = [((), group, 0)]
        while waiting:
            placed, left, depth = waiting.pop()
            if depth == len(cuts):
                yield (*placed, *left)
                continue
            for picked in reversed(self.picks(members, left, cuts[depth] - len(placed))):
                rest = [position for position in left if position not in picked]
                waiting.append(((*placed, *sorted(picked)), rest, depth + 1))

    def picks(self, members: Members, positions: list[int], count: int) -> list[set[int]]:
        """Each way to take `count` of the positions, counting clones as alike."""
        clones: dict[int, list[int]] = {}
        for position in positions:
            clones.setdefault(members[position], []).append(position)
        picks: list[set[int]] = [set()]
        spare = len(positions)
        for alike in clones.values():
            spare -= len(alike)
            picks = [
                pick | set(alike[:taken])
                for pick in picks
                for taken in range(len(alike), -1, -1)
                if count - spare <= len(pick) + taken <= count
            ]
            self.spend(len(picks) * (1 + len(positions) // 8))
        return picks

    def fit_last(self, members: Members, earlier: Sequence[Order]) -> None:
        plan = self.plan(len(self.segments) - 1, len(members))
        groups = self.ties(members)
        free_by_rank = []
        for group in groups:
            free_by_rank += [Counter(members[position] for position in group)] * len(group)
        known: set[int] = set()
        # A task works out a node or, where it has a position, compares that node with the output.
        tasks: list[tuple[int, int | None]] = []
        for position, node in enumerate(plan.results):
            tasks += [(each, None) for each in plan.ancestors(node, known)]
            tasks.append((node, position))
        self.spend(len(tasks))

        values: dict[int, int] = {}
        choices: list[tuple[int, Iterator[int]]] = []
        task = 0
        while task < len(tasks):
            self.spend(1)
            node, place = tasks[task]
            if place is None and node in plan.children_planned:
                first, second, sibling = plan.children_planned[node]
                values[node] = self.replay.children(values[first], values[second])[sibling]
                task += 1
                continue
            if place is None:
                self.spend(len(free_by_rank[node]) // 8)
                choices.append((task, iter(list(+free_by_rank[node]))))
            elif self.target.accepts(place, self.replay.shown(values[node])):
                task += 1
                continue
            elif place > self.result.agreeing:
                self.record(members, earlier, values, place)
            while choices:
                task, options = choices[-1]
                rank = tasks[task][0]
                if rank in values:
                    free_by_rank[rank][values.pop(rank)] += 1
                if (member := next(options, None)) is not None:
                    values[rank] = member
                    free_by_rank[rank][member] -= 1
                    task += 1
                    break
                choices.pop()
            else:
                return
        self.record(members, earlier, values, len(plan.results))
        self.result.found = len(plan.results) >= self.target.end

    def record(
        self, members: Members, earlier: Sequence[Order], values: dict[int, int], agreeing: int
    ) -> None:
        """Keep the order that puts these members in their ranks, and the rest where they fit."""
        self.spend(len(members) // 8)
        order: list[int] = []
        for group in self.ties(members):
            left, ranks = list(group), range(len(order), len(order) + len(group))
            taken = {}
            for rank in ranks:
                if rank in values:
                    taken[rank] = next(p for p in left if members[p] == values[rank])
                    left.remove(taken[rank])
            order += [taken[rank] if rank in taken else left.pop(0) for rank in ranks]
        self.result.orders, self.result.agreeing = (*earlier, tuple(order)), agreeing


def search_ties(replay: Replay, target: OutputToMatch) -> TieSearchResult:
    """Look for an order of ties, at every -o, under which the replay prints the output."""
    search = _TieSearch(replay, target)
    try:
        search.run()
    except BudgetSpent:
        search.result.budget_spent = True
    return search.result
