"""A strategy: allocations with positive weights, merged and in lexicographic order."""

import math
import reprlib
from collections.abc import Iterable, Iterator, Sequence

from blotto_core.errors import BlottoError, check_type, items_of
from blotto_core.game import Allocation, checked_allocation, whole_numbers

Row = tuple[Allocation, float]
Rows = tuple[Row, ...]

_MOST_SHOWN = 20


def typed_rows(rows: Iterable[tuple[Sequence[int], float]]) -> Iterator[Row]:
    """A caller's rows as tuples of ints with floats. Only their types are checked."""
    for row in items_of(rows, "a list of rows, such as [((5, 5), 1.0)]"):
        try:
            counts, weight = row
            # Unlike float, ldexp takes every kind of number but no text.
            weight = math.ldexp(weight, 0)
        except (TypeError, ValueError, OverflowError):
            raise BlottoError(
                f"expected an allocation and a finite number as its weight, such as ((5, 5), 1.0), "
                f"but got {reprlib.repr(row)}"
            ) from None
        yield whole_numbers(counts, "unit counts"), weight


def checked_weight(weight: float) -> float:
    """The weight, if it is finite and above 0."""
    if not 0 < weight < math.inf:
        raise BlottoError(f"the weight is {weight:g}; expected a finite number above 0")
    return float(weight)


def merged(rows: Iterable[Row]) -> Iterable[Row]:
    """Equal allocations as one row. Weights add in the order given, as doubles do in C."""
    weights: dict[Allocation, float] = {}
    for allocation, weight in rows:
        weights[allocation] = weights.get(allocation, 0.0) + weight
    return weights.items()


class Strategy:
    """An immutable mixed strategy, made from (allocation, weight) rows in any order."""

    __slots__ = ("_rows", "_total")
    _rows: Rows
    _total: float

    def __init__(self, rows: Iterable[tuple[Sequence[int], float]]) -> None:
        checked: list[Row] = []
        shape: tuple[int, ...] = ()
        for counts, weight in typed_rows(rows):
            allocation = checked_allocation(counts, *shape)
            shape = shape or (len(allocation), sum(allocation))
            checked.append((allocation, checked_weight(weight)))
        if not checked:
            raise BlottoError("no rows; a strategy needs at least one allocation")
        self._store(checked)

    def _store(self, rows: Iterable[Row]) -> None:
        self._rows = tuple(sorted(merged(rows)))
        self._total = sum([weight for _, weight in self._rows])
        if self._total == math.inf:
            raise BlottoError(
                "the weights add up to more than a double can hold; their sum must be finite"
            )

    @staticmethod
    def pure(allocation: Sequence[int]) -> "Strategy":
        """The strategy that always plays one allocation."""
        return Strategy([(allocation, 1.0)])

    @property
    def rows(self) -> Rows:
        """The (allocation, weight) pairs, in lexicographic order."""
        return self._rows

    @property
    def total_weight(self) -> float:
        """The sum of the weights, which are never normalised."""
        return self._total

    @property
    def allocations(self) -> tuple[Allocation, ...]:
        """Each row's unit counts."""
        return tuple(allocation for allocation, _ in self._rows)

    @property
    def probabilities(self) -> tuple[float, ...]:
        """Each row's share of the total weight."""
        return tuple(weight / self._total for _, weight in self._rows)

    @property
    def battlefields(self) -> int:
        """How many battlefields an allocation covers."""
        return len(self._rows[0][0])

    @property
    def units(self) -> int:
        """How many units an allocation spends."""
        return sum(self._rows[0][0])

    def with_row(self, allocation: Sequence[int], weight: float) -> "Strategy":
        """A copy with one more row, or more weight if the allocation is already there."""
        return Strategy([*self._rows, (allocation, weight)])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __getitem__(self, index: int) -> Row:
        return self._rows[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        return f"Strategy({list(self._rows)})"

    def _repr_html_(self) -> str:
        """A notebook's table: every row or, past _MOST_SHOWN, the heaviest."""
        shown = sorted(sorted(self._rows, key=lambda row: -row[1])[:_MOST_SHOWN])
        headings = [*(f"#{n + 1}" for n in range(self.battlefields)), "weight", "probability"]
        lines = ["".join(f"<th>{each}</th>" for each in headings)]
        for allocation, weight in shown:
            cells = [*allocation, f"{weight:.6g}", f"{100 * (weight / self._total):.3g}%"]
            lines.append("".join(f"<td>{each}</td>" for each in cells))
        cut = f"<caption>the likeliest {len(shown)} of {len(self):,} rows</caption>"
        rows = "".join(f"<tr>{line}</tr>" for line in lines)
        return f"<table>{cut if len(shown) < len(self) else ''}{rows}</table>"


def check_strategies(*values: object) -> None:
    """Refuse an argument of the public API that is not a Strategy."""
    for value in values:
        check_type(value, Strategy, "a Strategy")


def from_legal_rows(rows: Iterable[Row]) -> Strategy:
    """Build a strategy from rows that were checked before, as crossover's are."""
    strategy = Strategy.__new__(Strategy)
    strategy._store(rows)
    return strategy


def any_mixed(strategies: Iterable[Strategy]) -> bool:
    """Whether any of them has more than one row."""
    return any(len(each) > 1 for each in strategies)


def mixture(strategies: Sequence[Strategy]) -> Strategy:
    """The strategy that draws one of `strategies` at even odds and plays it."""
    if not strategies:
        raise BlottoError("the population is empty; expected at least one strategy")
    return from_legal_rows(
        (allocation, share)
        for strategy in strategies
        for allocation, weight in strategy
        if (share := weight / strategy.total_weight / len(strategies)) > 0
    )
