"""A model of a student's program: each decision it makes, with the right one as the default."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from blotto_core.game import Allocation
from blotto_core.genetic.crossover import Source, deal, sources
from blotto_core.genetic.engine import all_but_last, pairs_in_order
from blotto_core.roster import Entry
from blotto_core.strategy import Row, Rows, merged

Hands = tuple[list[Source], list[Source]]
RowFilter = Callable[[Iterable[Row]], Iterable[Row]]
RowOrder = Callable[[Allocation], Any]


class Held(NamedTuple):
    """A strategy as a program holds it, which may be unsorted, unmerged or wrongly totalled."""

    rows: Rows
    total_weight: float


def unchanged(rows: Iterable[Row]) -> Iterable[Row]:
    return rows


def total_of(rows: Iterable[Row]) -> float:
    return sum(weight for _, weight in rows)


class Scoring(NamedTuple):
    """How one allocation's result against another is counted."""

    draw: float = 0.5
    split: tuple[float, float] = (0.5, 0.5)
    """The shares of an equal battlefield that are counted for and against."""
    by_points: bool = False


@dataclass(frozen=True)
class Model:
    read: Callable[[Entry], Rows] = lambda entry: entry.rows
    merge_file: RowFilter = merged
    sort_file: RowFilter | None = None
    """In place of sorting, as `sort_child` is."""
    finish_file: RowFilter = unchanged
    row_order: RowOrder = lambda allocation: allocation
    descending: bool = False

    deal: Callable[[Sequence[Source], Sequence[Source]], Hands] = deal
    insertion: Callable[[Source], Any] = lambda source: source
    """The order in which a child receives its rows. It shows only if they go unsorted."""
    merge_child: RowFilter = merged
    sort_child: RowFilter | None = None
    finish_child: RowFilter = unchanged
    child_total: Callable[[Rows, Held], float] = lambda rows, parent: total_of(rows)
    children_step: int = 1

    divisor: Callable[[Held], float] = lambda held: held.total_weight
    draw: float = Scoring().draw
    split: tuple[float, float] = Scoring().split
    by_points: bool = Scoring().by_points
    direction: int = 1

    pairs: Callable[[int], Iterable[tuple[int, int]]] = pairs_in_order
    survivors: Callable[[int], slice] = all_but_last
    show: RowFilter = unchanged

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.draw, self.split, self.by_points)

    def _sorted(self, rows: Iterable[Row]) -> Iterable[Row]:
        return sorted(rows, key=lambda row: self.row_order(row[0]), reverse=self.descending)

    def load(self, entry: Entry) -> Held:
        arranged = (self.sort_file or self._sorted)(self.merge_file(self.read(entry)))
        rows = tuple(self.finish_file(arranged))
        return Held(rows, total_of(rows))

    def children(self, first: Held, second: Held) -> list[Held]:
        parents = first, second
        hands = self.deal(sources(len(first.rows), 0), sources(len(second.rows), 1))
        born = []
        for hand, parent in zip(hands, parents, strict=True):
            dealt = [parents[side].rows[row] for row, side in sorted(hand, key=self.insertion)]
            arranged = (self.sort_child or self._sorted)(self.merge_child(dealt))
            rows = tuple(self.finish_child(arranged))
            born.append(Held(rows, self.child_total(rows, parent)))
        return born[:: self.children_step]


CORRECT = Model()
