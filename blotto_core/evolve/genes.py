"""What crossover and mutation share.

A mixed strategy's genes are its rows. A one-row strategy has too few of those, so its genes are
its unit counts, which must be brought back to the budget after any change.
"""

from collections.abc import Iterable, Sequence
from random import Random

from blotto_core.game import Allocation, share_out
from blotto_core.strategy import Row, Strategy, from_legal_rows

LOWEST_WEIGHT, HIGHEST_WEIGHT = 0.01, 100.0


def bounded(weight: float) -> float:
    return min(max(weight, LOWEST_WEIGHT), HIGHEST_WEIGHT)


def within_bounds(strategy: Strategy) -> Strategy:
    """Rescaled if a weight has passed the top, as merging would otherwise double it without end."""
    highest = max(weight for _, weight in strategy.rows)
    if highest <= HIGHEST_WEIGHT:
        return strategy
    return from_legal_rows((a, bounded(w / highest * HIGHEST_WEIGHT)) for a, w in strategy.rows)


def on_budget(counts: Sequence[int], units: int, rng: Random) -> Allocation:
    """The counts scaled to the budget, with no battlefield favoured in the rounding."""
    if sum(counts) == units:
        return tuple(counts)
    order = rng.sample(range(len(counts)), len(counts))
    scaled = share_out(units, [counts[n] for n in order] if any(counts) else [1] * len(counts))
    return tuple(count for _, count in sorted(zip(order, scaled, strict=True)))


def replacing(strategy: Strategy, position: int, rows: Iterable[Row]) -> Strategy:
    return from_legal_rows([*strategy.rows[:position], *rows, *strategy.rows[position + 1 :]])
