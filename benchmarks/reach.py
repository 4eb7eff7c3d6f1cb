"""How long Blotto --find takes on the largest games that it is practical for."""

from collections.abc import Iterator

from benchmarks.measure import Row
from benchmarks.solvers import find


def rows() -> Iterator[Row]:
    for objective, units, most in (("win", 23, 6), ("score", 300, 10), ("lottery", 10_000, 10)):
        cost = find(objective, units, list(range(1, most + 1)), repeats=1)
        yield Row(f"{objective}, {units:,} units, values 1 to {most}", str(cost))
