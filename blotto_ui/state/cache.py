"""Results that can be worked out again. Any of them may vanish, and nobody can tell."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import History
from blotto_core.course_ga.operations import OperationKind
from blotto_core.errors import BlottoError

T = TypeVar("T")


class Cache:
    """One result under each name, for as long as its inputs stay the same."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        held = self._held.get(name)
        if held is None or held[0] != inputs:
            held = self._held[name] = inputs, compute()
        result: T = held[1]
        return result


MOST_BYTES = 512 * 2**20
_SMALL_BYTES = 4 * 2**20
_BYTES_A_ROW, _BYTES_A_BIRTH, _BYTES_A_PLACE = 80, 300, 24

_one_at_a_time = threading.Lock()
_large: WeakValueDictionary[Run, History] = WeakValueDictionary()


class NoStrategies(BlottoError):
    """What a page that needs a population meets in a new game."""


def _bytes(rows: int, births: int, places: int) -> int:
    return rows * _BYTES_A_ROW + births * _BYTES_A_BIRTH + places * _BYTES_A_PLACE


def _most_bytes(run: Run) -> int:
    """A ceiling, from the operations alone."""
    births = sum(each.count**2 for each in run.operations if each.kind == OperationKind.CROSS)
    places = len(run.operations) * (len(run.entries) + births)
    return _bytes((1 + births) * run.row_count, births, places)


def _held_bytes(run: Run, history: History) -> int:
    last = history.steps[-1]
    return _bytes(run.row_count + last.rows_born, last.births, last.places)


def history_of(run: Run, earlier: History | None = None) -> History:
    """`earlier` is the history of a run with the same roster, whose steps can be shared."""
    if not run.entries:
        raise NoStrategies("this game has no strategies yet")
    limits.STARTING_ROWS.check(run.row_count)
    if _most_bytes(run) <= _SMALL_BYTES:
        return (earlier or History.start(run)).replayed(run.operations)
    with _one_at_a_time:
        if history := _large.get(run):
            return history
        others = sum(_held_bytes(*each) for each in _large.items() if each[1] is not earlier)
        # Judged by its ceiling, as building it to find out would take the time and the memory.
        if others + min(_most_bytes(run), MOST_BYTES // 2) > MOST_BYTES:
            raise BlottoError(
                "the server is busy with other large runs; try again shortly, or shorten yours"
            )
        history = (earlier or History.start(run)).replayed(run.operations)
        if _held_bytes(run, history) > _SMALL_BYTES:
            _large[run] = history
        return history
