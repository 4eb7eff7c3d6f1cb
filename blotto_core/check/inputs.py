"""Inputs to try a program on: seeded random ones, and smaller versions of one that fails."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import TypeVar

from blotto_core.errors import BlottoError
from blotto_core.game import Game, random_allocation
from blotto_core.genetic.operations import Kind, Operation
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry

T = TypeVar("T")

_WEIGHTS = (0.25, 0.5, 1.0, 1.0, 1.5, 2.0, 3.0, 5.0)


def is_strictly_valid(run: Run) -> bool:
    """Whether the assignment itself allows the run: it also wants N < size in -x."""
    try:
        return bool(run.entries) and all(entry.rows for entry in run.entries) and not run.notes
    except BlottoError:
        return False


def random_run(rng: random.Random) -> Run:
    game = Game([rng.randint(1, 6) for _ in range(rng.randint(2, 5))], rng.choice([4, 6, 12, 20]))
    # Few allocations, so that rows often merge.
    stock = [random_allocation(game, rng) for _ in range(10)]
    entries = tuple(
        Entry(
            name, tuple((rng.choice(stock), rng.choice(_WEIGHTS)) for _ in range(rng.randint(1, 5)))
        )
        for name in ascii_lowercase[: rng.randint(3, 6)]
    )
    size, operations = len(entries), []
    for _ in range(rng.randint(1, 5)):
        options = [Operation(Kind.ORDER)]
        if size > 2:
            options.append(Operation(Kind.CROSS, rng.randint(2, min(size - 1, 4))))
            options.append(Operation(Kind.DROP, rng.randint(1, size - 2)))
        operations.append(rng.choice(options))
        size = operations[-1].size_after(size)
    return Run(game, entries, tuple(operations))


def _spliced(items: Sequence[T], position: int, *new: T) -> tuple[T, ...]:
    return (*items[:position], *new, *items[position + 1 :])


def _smaller(run: Run) -> Iterator[Run]:
    for position, operation in reversed(list(enumerate(run.operations))):
        yield replace(run, operations=_spliced(run.operations, position))
        if operation.count > 1:
            fewer = replace(operation, count=operation.count - 1)
            yield replace(run, operations=_spliced(run.operations, position, fewer))
    for position in reversed(range(len(run.entries))):
        yield replace(run, entries=_spliced(run.entries, position))
    for position, entry in enumerate(run.entries):
        simpler = [replace(entry, rows=_spliced(entry.rows, row)) for row in range(len(entry.rows))]
        simpler += [
            replace(entry, rows=_spliced(entry.rows, row, (allocation, 1.0)))
            for row, (allocation, weight) in enumerate(entry.rows)
            if weight != 1
        ]
        for each in simpler:
            yield replace(run, entries=_spliced(run.entries, position, each))


def shrink(run: Run, fails: Callable[[Run], bool]) -> Run:
    """A failing run from which no one operation, file or row can be taken."""
    while smaller := next(filter(fails, filter(is_strictly_valid, _smaller(run))), None):
        run = smaller
    return run
