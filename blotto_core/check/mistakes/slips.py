"""The faulty steps that the catalogue's mistakes are made of."""

from collections.abc import Callable, Iterable, Sequence

from blotto_core.check.model import Hands, total_of
from blotto_core.genetic.crossover import Source, deal
from blotto_core.roster import Entry
from blotto_core.strategy import Row, Rows


def without_unfinished_line(entry: Entry) -> Rows:
    return entry.rows if entry.final_newline else entry.rows[:-1]


def overwritten(rows: Iterable[Row]) -> Iterable[Row]:
    return dict(rows).items()


def normalised(rows: Iterable[Row]) -> Iterable[Row]:
    rows = list(rows)
    total = total_of(rows)
    return [(allocation, weight / total) for allocation, weight in rows]


def against_first_row(rows: Iterable[Row]) -> Iterable[Row]:
    kept: list[Row] = []
    for row in rows:
        kept.insert(0 if kept and row < kept[0] else len(kept), row)
    return kept


def tail_stays(first: Sequence[Source], second: Sequence[Source]) -> Hands:
    shared = min(len(first), len(second))
    one, two = tail_lost(first, second)
    return [*one, *first[shared:]], [*two, *second[shared:]]


def tail_lost(first: Sequence[Source], second: Sequence[Source]) -> Hands:
    return deal(first[: len(second)], second[: len(first)])


def cut_in_half(round_up: bool) -> Callable[[Sequence[Source], Sequence[Source]], Hands]:
    def halves(first: Sequence[Source], second: Sequence[Source]) -> Hands:
        i, j = (len(first) + round_up) // 2, (len(second) + round_up) // 2
        return [*first[:i], *second[j:]], [*second[:j], *first[i:]]

    return halves


INSERTIONS: tuple[Callable[[Source], tuple[int, int]], ...] = (
    lambda source: (source.row, source.parent),
    lambda source: (source.parent, source.row),
    lambda source: (source.row % 2, source.row),
)
"""The ways a child is filled: row by row, parent by parent, or even rows before odd ones."""
