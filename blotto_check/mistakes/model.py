"""A model of a student's BlottoGA, and what a known mistake changes in it.

Each decision that the program makes is a field of `Model`, with the course's rule as its default.
A mistake replaces some of the fields, so any mistakes can be combined.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

from blotto_core.course_ga.crossover import Source, sources
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind
from blotto_core.formats.command import parse_command
from blotto_core.game import Allocation
from blotto_core.population import tie_groups
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED, BattleRules, Course
from blotto_core.scoring import Floats
from blotto_core.strategy import Row, Rows, merged


class Part(StrEnum):
    """The parts of the assignment, in the order in which they build on each other."""

    READING = "reading"
    PRINTING = "printing"
    DROP = "drop"
    CROSSOVER = "crossover"
    ORDER = "order"
    SEQUENCE = "sequence"
    BAD_INPUT = "bad-input"
    MEMORY = "memory"


RowFilter = Callable[[Iterable[Row]], Iterable[Row]]
Arranger = Callable[[Iterable[Row], RowFilter], Iterable[Row]]
"""Puts rows in their places, given a sort by the program's own comparison."""
Pair = tuple[int, int]


class ModelStrategy(NamedTuple):
    """A strategy as a program holds it, which may be unsorted, unmerged or wrongly totalled."""

    rows: Rows
    total_weight: float
    fitness: float = 0.0
    """What the last -o left in it, if the program does not reset that."""


def unchanged(rows: Iterable[Row]) -> Iterable[Row]:
    return rows


def total_of(rows: Iterable[Row]) -> float:
    return sum(weight for _, weight in rows)


class Scoring(NamedTuple):
    """How one allocation's result against another is counted."""

    draw: float
    share: Callable[[int], float]
    """What a player is given of an equal battlefield. The rest counts against them."""
    whole_target: bool
    """Whether half the total value, the score to beat, is rounded down."""
    by_points: bool
    ignores_values: bool
    battle: BattleRules


class Tail(Enum):
    """What becomes of the rows beyond the shorter parent's length."""

    CROSSED = auto()
    STAYS = auto()
    LOST = auto()


class Summing(Enum):
    """Ways to add up fitness. They agree unless the results themselves are wrong."""

    OTHERS = auto()
    SELF_TOO = auto()
    EACH_PAIR_ONCE = auto()


Decisions = frozenset[tuple[str, Any]]
"""Fields of a model, each with the value that it has in place of its default."""

# The decisions that only one step of a program makes. One that is not listed counts in every step.
_IN_FILES = (
    "refuses",
    "loses_last_line",
    "repeats_last_line",
    "most_rows",
    "read_weights",
    "merge_file",
    "sort_file",
    "finish_file",
)
IN_CROSS = (
    "changes_side",
    "tail",
    "insertion",
    "merge_child",
    "sort_child",
    "finish_child",
    "children_step",
    "pair_up",
    "pair_order",
)
IN_ORDER = (
    "divisor",
    "draw",
    "share",
    "whole_target",
    "by_points",
    "ignores_values",
    "opponents_side",
    "resets_fitness",
    "published_rules",
    "summing",
    "direction",
    "rank",
)
IN_DROP = ("drops", "drops_front", "keeps_count", "drops_extra")
_IN_PRINTING = ("show_scale", "show_weights", "show_step")
_NOT_IN_LOAD = frozenset((*IN_CROSS, *IN_ORDER, *IN_DROP, *_IN_PRINTING))
_NOT_IN_CHILDREN = frozenset((*_IN_FILES, *IN_ORDER, *IN_DROP, *_IN_PRINTING))


@dataclass(frozen=True)
class Model:
    course: Course = PUBLISHED

    refuses: Callable[[Entry], bool] = lambda entry: False
    loses_last_line: Callable[[Entry], bool] = lambda entry: False
    repeats_last_line: Callable[[Entry], bool] = lambda entry: False
    most_rows: int | None = None
    read_weights: RowFilter = unchanged
    merge_file: RowFilter = merged
    sort_file: Arranger = lambda rows, sort: sort(rows)
    finish_file: RowFilter = unchanged
    row_order: Callable[[Allocation], Any] = lambda allocation: allocation
    descending: bool = False
    counts_sorted: int | None = None
    """How many of a row's counts decide its place. All do, unless this is set."""
    counts_merged: int | None = None
    """How many of them must be equal for two rows to merge."""
    newest_first: bool = False
    """Whether a new row goes before the rows that compare as equal to it."""

    changes_side: Callable[[Source, int], bool] | None = None
    """Whether a row of a parent of this length goes to the other child, if not by the rules."""
    tail: Tail = Tail.CROSSED
    insertion: Callable[[Source], Any] = lambda source: source
    """The order in which a child receives its rows. It shows only if they go unsorted."""
    merge_child: RowFilter = merged
    sort_child: Arranger = lambda rows, sort: sort(rows)
    finish_child: RowFilter = unchanged
    child_total: Callable[[Rows, ModelStrategy], float] = lambda rows, parent: total_of(rows)
    children_step: int = 1
    pair_up: Callable[[int], Iterable[Pair]] | None = None
    pair_order: Callable[[Pair], Pair] | None = None

    divisor: Callable[[ModelStrategy], float] = lambda strategy: strategy.total_weight
    draw: float = 0.5
    share: Callable[[int], float] = lambda value: value / 2
    whole_target: bool = False
    by_points: bool = False
    ignores_values: bool = False
    opponents_side: int = 0
    """1 if an individual plays only those after it, and -1 if only those before it."""
    resets_fitness: bool = True
    published_rules: frozenset[str] = frozenset()
    """The battle's rules for which it follows the published one, and not the course's."""
    summing: Summing = Summing.OTHERS
    direction: int = 1
    rank: Callable[[Floats, int], list[list[int]]] = lambda fitness, sign: tie_groups(
        sign * fitness
    )
    """Positions from first to last, in groups that may come in any order."""

    drops: bool = True
    drops_front: bool = False
    keeps_count: bool = False
    """Whether -d takes its count for the number to keep."""
    drops_extra: int = 0

    show_scale: RowFilter = unchanged
    show_weights: RowFilter = unchanged
    show_step: int = 1

    @cached_property
    def decisions(self) -> Decisions:
        """Where it departs from the course's rules. A right program's are empty."""
        return frozenset(
            (name, value) for name, usual in _USUAL if (value := getattr(self, name)) != usual
        )

    @cached_property
    def load_decisions(self) -> Decisions:
        """Models that agree on these load a file alike."""
        return frozenset(each for each in self.decisions if each[0] not in _NOT_IN_LOAD)

    @cached_property
    def children_decisions(self) -> Decisions:
        """Models that agree on these give two parents the same children."""
        return frozenset(each for each in self.decisions if each[0] not in _NOT_IN_CHILDREN)

    @cached_property
    def scoring(self) -> Scoring:
        published = {key: getattr(PUBLISHED.battle, key) for key in self.published_rules}
        battle = replace(self.course.battle, **published) if published else self.course.battle
        return Scoring(
            self.draw, self.share, self.whole_target, self.by_points, self.ignores_values, battle
        )

    def _sorted(self, rows: Iterable[Row]) -> Iterable[Row]:
        return sorted(
            reversed(list(rows)) if self.newest_first else rows,
            key=lambda row: self.row_order(row[0][: self.counts_sorted]),
            reverse=self.descending,
        )

    def _merged(self, rows: Iterable[Row], merge: RowFilter) -> Iterable[Row]:
        if self.counts_merged is None or merge is unchanged:
            return merge(rows)
        first: dict[Allocation, Allocation] = {}
        return merge([(first.setdefault(a[: self.counts_merged], a), weight) for a, weight in rows])

    def read(self, entry: Entry) -> Iterable[Row]:
        rows = entry.rows[:-1] if self.loses_last_line(entry) else entry.rows
        if self.repeats_last_line(entry):
            rows += rows[-1:]
        return self.read_weights(rows[: self.most_rows])

    def load(self, entry: Entry) -> ModelStrategy:
        arranged = self.sort_file(self._merged(self.read(entry), self.merge_file), self._sorted)
        rows = tuple(self.finish_file(arranged))
        return ModelStrategy(rows, total_of(rows))

    def _moves(self, length: int, side: int) -> Iterable[tuple[Source, bool]]:
        """Each row of a parent, and whether it goes to the other child."""
        rows = sources(length, side)
        if self.changes_side:
            return ((source, self.changes_side(source, length)) for source in rows)
        moved = set(self.course.ga.deal(rows, ())[1])
        return ((source, source in moved) for source in rows)

    def children(self, first: ModelStrategy, second: ModelStrategy) -> list[ModelStrategy]:
        parents = first, second
        shorter = min(len(first.rows), len(second.rows))
        received: tuple[list[Source], list[Source]] = [], []
        for side, parent in enumerate(parents):
            for source, moves in self._moves(len(parent.rows), side):
                if source.row < shorter or self.tail == Tail.CROSSED:
                    received[side ^ moves].append(source)
                elif self.tail == Tail.STAYS:
                    received[side].append(source)
        born = []
        for own, parent in zip(received, parents, strict=True):
            dealt = [parents[side].rows[row] for row, side in sorted(own, key=self.insertion)]
            arranged = self.sort_child(self._merged(dealt, self.merge_child), self._sorted)
            rows = tuple(self.finish_child(arranged))
            born.append(ModelStrategy(rows, self.child_total(rows, parent)))
        return born[:: self.children_step]

    def pairs(self, count: int) -> Iterable[Pair]:
        pairs = (self.pair_up or self.course.ga.pairs_among)(count)
        return sorted(pairs, key=self.pair_order) if self.pair_order else pairs

    def survivors(self, count: int) -> slice:
        if not self.drops:
            return slice(None)
        # Where the population is cut, counting from the front if it is positive.
        cut = count - self.drops_extra if self.keeps_count else -count - self.drops_extra
        if not cut:
            return slice(0 if self.keeps_count else None)
        return slice(-cut, None) if self.drops_front else slice(cut)

    def show(self, strategy: ModelStrategy) -> Rows:
        return tuple(self.show_weights(self.show_scale(strategy.rows)))[:: self.show_step]

    def loses_file_or_weight(self, run: Run) -> bool:
        """Whether it reads one of the run's files as empty, or a weight as 0."""
        files = (list(self.read(entry)) for entry in run.entries)
        return not all(rows and all(weight for _, weight in rows) for rows in files)

    def sizes(self, run: Run) -> list[int]:
        """The population's size at each step, up to any operation that no longer fits it."""
        sizes = [size := len(run.entries)]
        for operation in run.operations:
            if operation.count + (operation.kind == OperationKind.DROP) > size:
                break
            if operation.kind == OperationKind.DROP:
                size = len(range(size)[self.survivors(operation.count)])
            elif operation.kind == OperationKind.CROSS:
                size += 2 * sum(1 for _ in self.pairs(operation.count))
            sizes.append(size)
        return sizes


_USUAL = [(each.name, each.default) for each in fields(Model) if each.name != "course"]

Changes = dict[str, Any]


class Variant:
    """One way to make a mistake: the part that it belongs to, and the decisions that it changes."""

    def __init__(self, part: Part, **changes: Any) -> None:
        self.part, self.changes = part, changes


@dataclass(frozen=True, eq=False)
class MistakeText:
    """What a student is told about a known mistake."""

    id: str
    does: str
    """Completes the sentence "Your program ..."."""
    should: str
    """Completes the sentence "It should ..."."""
    where: str
    """Where to look in the code, in whole sentences."""

    @property
    def explanation(self) -> str:
        return f"Your program {self.does}. It should {self.should}."


@dataclass(frozen=True, eq=False)
class Mistake(MistakeText):
    """A known mistake of a BlottoGA."""

    variants: list[Variant]
    """The first is the usual one."""
    command: str
    files: tuple[str, ...]
    """With `command`, the smallest input that shows the first variant."""
    harmless_choices: tuple[Changes, ...] = ({},)
    """Choices that are harmless in a right program, but change what this mistake prints."""
    course: Course = PUBLISHED
    """The rules that its words and its example are for."""

    @cached_property
    def example(self) -> Run:
        command = parse_command(self.command.split())
        texts = dict(zip(command.files, self.files, strict=True))
        return command.load(lambda name: texts[name].encode(), self.course)
