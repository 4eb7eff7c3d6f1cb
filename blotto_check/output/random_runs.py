"""Seeded random runs that fit a course's rules, and are large enough for them to matter.

Files are plain, except for `reading`: sorted, with no repeats, whole weights and a last newline.
"""

import math
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from string import ascii_lowercase

from blotto_check.output.replay import PreparedRun, Replay, WorkBudget
from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind, parse_operations
from blotto_core.game import Allocation, Game, random_allocation, share_out
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED, Course
from blotto_core.strategy import Rows

_WHOLE_WEIGHTS = (1.0, 2.0, 3.0, 5.0, 9.0)
_MOST_VALUE = 5
_MOST_TRIES = 100
_GENERATIONS = (
    (3, "-x 2 -o"),
    (4, "-x 3 -o"),
    (4, "-x 2 -o"),
    (4, "-o -x 2"),
    (5, "-d 1 -x 3 -d 2"),
    (5, "-o -d 1 -x 3 -o -d 4"),
    (4, "-x 2 -x 3 -o -d 3"),
    (5, "-o -x 3 -o -d 4 -x 2 -o -d 1"),
)


def run_of(game: Game, strategies: Sequence[Rows], operations: str = "") -> Run:
    """A run on files called a, b, c and so on."""
    entries = tuple(map(Entry, ascii_lowercase, strategies))
    return Run(game, entries, parse_operations(operations.split()))


def has_ties(prepared: PreparedRun) -> bool:
    """Whether any -o finds a tie between individuals that differ."""
    replay = Replay(prepared, prepared.correct, WorkBudget(sys.maxsize))
    members = replay.start()
    for operation in prepared.run.operations:
        groups = replay.ties(members) if operation.kind == OperationKind.ORDER else []
        if any(len({members[position] for position in group}) > 1 for group in groups):
            return True
        members = replay.apply([operation], members)
    return False


def without_ties(make: Callable[[], Run]) -> Run:
    """A run with one right output, unless the rules make nearly every battle a draw."""
    for _ in range(_MOST_TRIES):
        if not has_ties(PreparedRun(run := make())):
            break
    return run


def _numbers(rule: float | tuple[float, ...]) -> tuple[float, ...]:
    return rule if isinstance(rule, tuple) else (rule,)


class RandomRuns:
    def __init__(self, rng: random.Random, course: Course) -> None:
        self.rng, self.course = rng, course

    def _game(self, counts: tuple[int, int], units: Sequence[int], most: int = _MOST_VALUE) -> Game:
        count = self.course.battle.battlefields or self.rng.randint(*counts)
        values = [self.rng.randint(1, most) for _ in range(count)]
        return Game(values, self.rng.choice(units), course=self.course)

    def _battle(self, counts: tuple[int, int], units: Sequence[int]) -> Game:
        """A game for -o, made large enough for the course's rules to change who wins."""
        rules = self.course.battle
        # An odd factor keeps halves that are not whole. The values add up to about 3 * first_to.
        factor = min((rules.first_to or 0) // 4 | 1, limits.VALUE.most // _MOST_VALUE - 1)
        least = max(counts[0], (rules.streak or 0) + 1, (rules.first_to or 0) // factor // 2)
        sizes = (min(least + more, limits.BATTLEFIELDS.most) for more in (0, counts[1] - counts[0]))
        game = self._game((next(sizes), next(sizes)), units)
        values = [factor * value for value in game.values]
        # A streak changes the winner only if what follows it is worth more.
        values[-1] *= rules.streak or 1
        near_one = (math.ceil(1 / (ratio - 1)) for ratio in _numbers(rules.ratio) if ratio > 1)
        grain = int(max(1, *_numbers(rules.lead), *near_one)) * math.ceil(len(values) / 5)
        return Game(values, min(game.units * grain, limits.UNITS.most), course=self.course)

    def _edge_case(self, game: Game, others: Sequence[Allocation]) -> Allocation:
        """One that wins a long run of battlefields, or one that nearly ties with another."""
        rng, fields = self.rng, range(game.battlefields)
        if not others or rng.random() < 0.5:
            first = rng.choice([0, fields[-1], rng.choice(fields)])
            return share_out(game.units, [int(field >= first) for field in fields])
        counts, source = list(rng.choice(others)), rng.choice(fields)
        needed = self.course.battle.units_to_take(source, counts[source]) - counts[source]
        moved = min(counts[source], rng.choice([1, needed - 1, needed]))
        counts[source] -= moved
        counts[rng.choice(fields)] += moved
        return tuple(counts)

    def _stock(self, game: Game, size: int) -> list[Allocation]:
        stock: dict[Allocation, None] = {}
        while len(stock) < min(size, game.allocation_count):
            if self.course.battle != PUBLISHED.battle and self.rng.random() < 0.5:
                stock[self._edge_case(game, list(stock))] = None
            else:
                stock[random_allocation(game, self.rng)] = None
        return list(stock)

    def plain(self, lengths: Sequence[int], operations: str, stock: int = 15) -> Run:
        """Files of these lengths. A small stock of allocations makes rows merge."""
        game = (self._battle if "-o" in operations else self._game)((3, 5), range(4, 10))
        rng, plays = self.rng, self._stock(game, stock)
        chosen = (sorted(rng.sample(plays, min(rows, len(plays)))) for rows in lengths)
        files = [tuple((each, rng.choice(_WHOLE_WEIGHTS)) for each in rows) for rows in chosen]
        return run_of(game, files, operations)

    def reading(self) -> Run:
        rng, game = self.rng, self._game((2, 4), [6, 12, 25], most=6)
        stock, weights = self._stock(game, 6), (1.0, 1.5, 2.0, 2.25, 3.0)
        files = [
            tuple((rng.choice(stock), rng.choice(weights)) for _ in range(rng.randint(2, 6)))
            for _ in range(rng.randint(1, 2))
        ]
        return run_of(game, files)

    def drop(self) -> Run:
        rng = self.rng
        size = rng.randint(3, 7)
        return self.plain(
            [rng.randint(1, 2) for _ in range(size)], f"-d {rng.randint(1, size - 1)}"
        )

    def crossover(self) -> Run:
        count = self.rng.choice([2, 2, 3, 4])
        lengths = [self.rng.randint(1, 6) for _ in range(count + 1)]
        return self.plain(lengths, f"-x {count}", self.rng.choice([7, 15]))

    def order(self, size: int = 0, weighted: bool = False) -> Run:
        """One row each. Few units make equal battlefields and drawn games common."""
        game = self._battle((3, 4), range(3, 7))
        stock = self._stock(game, size or self.rng.randint(3, 8))
        weights = _WHOLE_WEIGHTS if weighted else (1.0,)
        return run_of(game, [((each, self.rng.choice(weights)),) for each in stock], "-o")

    def sequence(self, shape: int | None = None) -> Run:
        rng = self.rng
        size, operations = rng.choice(_GENERATIONS) if shape is None else _GENERATIONS[shape]
        return without_ties(
            lambda: self.plain([rng.randint(2, 5) for _ in range(size)], operations)
        )

    def of_every_kind(self) -> Iterator[Run]:
        """Without end, taking the parts in turn."""

        def order() -> Run:
            return self.order(weighted=self.rng.random() < 0.5)

        kinds = self.reading, self.drop, self.crossover, order, self.sequence
        return (make() for make in cycle(kinds))
