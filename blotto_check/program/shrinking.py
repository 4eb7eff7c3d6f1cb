"""Smaller versions of an input that a program fails on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError

T = TypeVar("T")


def is_strictly_valid(run: Run) -> bool:
    """Whether the assignment itself allows the run: it also wants N < size in -x."""
    try:
        return bool(run.entries) and all(entry.rows for entry in run.entries) and not run.notes
    except BlottoError:
        return False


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
