"""The faulty steps that the catalogue's mistakes are made of."""

from collections.abc import Iterable

from blotto_check.mistakes.entry import Changes
from blotto_check.mistakes.model import RowFilter, Summing, total_of
from blotto_core.population import best_first
from blotto_core.scoring import Floats
from blotto_core.strategy import Row

_NOISE_DECIMALS = 9

INSERTIONS: tuple[Changes, ...] = (
    {"insertion": lambda source: (source.row, source.parent)},
    {"insertion": lambda source: (source.parent, source.row)},
    {"insertion": lambda source: (source.row % 2, source.row)},
)
"""The ways a child is filled: row by row, parent by parent, or even rows before odd ones."""

SUMMINGS: tuple[Changes, ...] = tuple({"summing": way} for way in Summing)


def overwritten(rows: Iterable[Row]) -> Iterable[Row]:
    return dict(rows).items()


def first_kept(rows: Iterable[Row]) -> Iterable[Row]:
    kept: list[Row] = []
    seen = set()
    for row in rows:
        if row[0] not in seen:
            seen.add(row[0])
            kept.append(row)
    return kept


def normalised(rows: Iterable[Row]) -> Iterable[Row]:
    rows = list(rows)
    total = total_of(rows) or 1.0
    return [(allocation, weight / total) for allocation, weight in rows]


def cut_to_whole(rows: Iterable[Row]) -> Iterable[Row]:
    return [(allocation, weight // 1) for allocation, weight in rows]


def rounded_to_whole(rows: Iterable[Row]) -> Iterable[Row]:
    return [(allocation, round(weight, 0)) for allocation, weight in rows]


def unsorted(rows: Iterable[Row], sort: RowFilter) -> Iterable[Row]:
    return rows


def against_first_row(rows: Iterable[Row], sort: RowFilter) -> Iterable[Row]:
    kept: list[Row] = []
    for row in rows:
        leads = next(iter(sort([*kept[:1], row]))) is row
        kept.insert(0 if leads else len(kept), row)
    return kept


def left_in_place(fitness: Floats, sign: int) -> list[list[int]]:
    return [[position] for position in range(len(fitness))]


def by_whole_fitness(fitness: Floats, sign: int) -> list[list[int]]:
    whole = sign * (fitness.round(_NOISE_DECIMALS) // 1)
    return [[position] for position in best_first(whole)]


def _leads_by_one(value: float, other: float) -> bool:
    return round(value - other, _NOISE_DECIMALS) >= 1


# A comparator that calls near values equal is no order, so the result depends on the algorithm.
def merge_sorted_by_whole_gaps(fitness: Floats, sign: int) -> list[list[int]]:
    """As the GNU C library's qsort does."""
    values = (sign * fitness).tolist()

    def sort(positions: list[int]) -> list[int]:
        if len(positions) < 2:
            return positions
        middle = len(positions) // 2
        left, right = sort(positions[:middle])[::-1], sort(positions[middle:])[::-1]
        done = []
        while left and right:
            done.append(
                (right if _leads_by_one(values[right[-1]], values[left[-1]]) else left).pop()
            )
        return done + left[::-1] + right[::-1]

    return [[position] for position in sort(list(range(len(values))))]


def insertion_sorted_by_whole_gaps(fitness: Floats, sign: int) -> list[list[int]]:
    """As a hand-written sort does, and BSD's qsort on a few items."""
    values = (sign * fitness).tolist()
    done: list[int] = []
    for position, value in enumerate(values):
        place = len(done)
        while place and _leads_by_one(value, values[done[place - 1]]):
            place -= 1
        done.insert(place, position)
    return [[position] for position in done]
