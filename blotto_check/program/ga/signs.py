"""Seeing a known mistake in outputs that another, unknown fault spoils too.

Such outputs cannot be reproduced. But a mistake changes particular things in an output: which child
has a row, say. If the program shows those changes wherever the mistake predicts them, it has it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations

from blotto_core.game import Allocation
from blotto_core.strategy import Rows

Individuals = Sequence[Rows]
View = Callable[[Individuals], Counter[Hashable]]
"""One kind of fact about a population."""


def allocations_of(individuals: Individuals) -> list[tuple[Allocation, ...]]:
    """Each individual without its weights."""
    return [tuple(allocation for allocation, _ in rows) for rows in individuals]


def _size(individuals: Individuals) -> Counter[Hashable]:
    return Counter([len(individuals)])


def _ranking(individuals: Individuals) -> Counter[Hashable]:
    return Counter(combinations(allocations_of(individuals), 2))


def _places(individuals: Individuals) -> Counter[Hashable]:
    return Counter((n, each) for n, rows in enumerate(individuals) for each, _ in rows)


def _row_order(individuals: Individuals) -> Counter[Hashable]:
    held = enumerate(allocations_of(individuals))
    return Counter((n, pair) for n, each in held for pair in combinations(each, 2))


def _weights(individuals: Individuals) -> Counter[Hashable]:
    return Counter(
        (n, each, f"{weight:.1f}") for n, rows in enumerate(individuals) for each, weight in rows
    )


RANKING_VIEWS: tuple[View, ...] = (_ranking,)
ROW_VIEWS: tuple[View, ...] = (_size, _places, _row_order, _weights)
"""Coarsest first, so that a fault in the weights cannot hide one in the rows' places."""


def _lead(seen: int, mistaken: int, right: int) -> int:
    """Given how often a fact holds in each: by how much the output is nearer to the mistake."""
    return abs(seen - right) - abs(seen - mistaken)


def sign_of_mistake(
    printed: Individuals, with_it: Individuals, without_it: Individuals, views: Sequence[View]
) -> int | None:
    """How many more of a mistake's changes show than do not, or None if it changes nothing."""
    if with_it == without_it:
        return None
    for view in views:
        mistaken, right = view(with_it), view(without_it)
        if changed := {fact for fact, _ in mistaken.items() ^ right.items()}:
            seen = view(printed)
            lead = sum(_lead(seen[fact], mistaken[fact], right[fact]) for fact in changed)
            if any(mistaken[fact] > right[fact] for fact in changed):
                return lead
            # A fault that loses far more rows would otherwise pass for one that loses a few.
            return lead - max(0, mistaken.total() - seen.total())
    return None
