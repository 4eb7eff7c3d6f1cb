"""The built-in operators: selection, crossover and mutation. `settings.py` lists them by name.

A selection takes the population's size and returns a rank, 0 the best.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from random import Random
from types import MappingProxyType

from blotto_core.course_ga.crossover import crossover
from blotto_core.game import Allocation, Game, random_allocation, share_out
from blotto_core.strategy import Row, Strategy, from_legal_rows

_TRUNCATED_SHARE = 0.25
_TOURNAMENT_SIZE = 3
LOWEST_WEIGHT, HIGHEST_WEIGHT = 0.01, 100.0
_SWAP_CHANCE = 0.15
_LARGEST_NUDGE = 0.6
_LARGEST_SHAKE = 0.1
_NEW_ROW_SHARE = 0.5


def _eligible(size: int) -> int:
    return max(min(2, size), int(size * _TRUNCATED_SHARE))


def truncation(size: int, rng: Random) -> int:
    """Any of the top quarter."""
    return rng.randrange(_eligible(size))


def tournament(size: int, rng: Random) -> int:
    """The best of three drawn at random."""
    return min(rng.randrange(size) for _ in range(_TOURNAMENT_SIZE))


def roulette(size: int, rng: Random) -> int:
    """Weights n, n - 1 ... 1 by rank: of 20, the best gets 9.5% and the worst 0.5%."""
    return rng.choices(range(size), range(size, 0, -1))[0]


SELECTIONS: dict[str, Callable[[int, Random], int]] = {
    "truncation": truncation,
    "tournament": tournament,
    "roulette": roulette,
}


def selection_chances(selection: str, size: int) -> list[float]:
    """Each rank's chance of being chosen as a parent."""
    from_the_end = range(size, 0, -1)
    weights = {
        "truncation": [int(rank < _eligible(size)) for rank in range(size)],
        "tournament": [n**_TOURNAMENT_SIZE - (n - 1) ** _TOURNAMENT_SIZE for n in from_the_end],
        "roulette": list(from_the_end),
    }[selection]
    return [weight / sum(weights) for weight in weights]


def _bounded(weight: float) -> float:
    return min(max(weight, LOWEST_WEIGHT), HIGHEST_WEIGHT)


def within_bounds(strategy: Strategy) -> Strategy:
    """Rescaled if a weight has passed the top, as merging would otherwise double it without end."""
    highest = max(weight for _, weight in strategy.rows)
    if highest <= HIGHEST_WEIGHT:
        return strategy
    return from_legal_rows((a, _bounded(w / highest * HIGHEST_WEIGHT)) for a, w in strategy.rows)


def _scaled_to_budget(counts: Sequence[int], units: int, rng: Random) -> Allocation:
    """The counts scaled to the budget, with no battlefield favoured in the rounding."""
    if sum(counts) == units:
        return tuple(counts)
    order = rng.sample(range(len(counts)), len(counts))
    scaled = share_out(units, [counts[n] for n in order] if any(counts) else [1] * len(counts))
    return tuple(count for _, count in sorted(zip(order, scaled, strict=True)))


def _with_row_replaced(strategy: Strategy, position: int, rows: Iterable[Row]) -> Strategy:
    return from_legal_rows([*strategy.rows[:position], *rows, *strategy.rows[position + 1 :]])


Mask = Callable[[int, Random], list[bool]]
"""For each position (row or battlefield), whether the first child takes the second parent's."""


def alternating(length: int, rng: Random) -> list[bool]:
    return [position % 2 == 1 for position in range(length)]


def one_point(length: int, rng: Random) -> list[bool]:
    cut = rng.randint(1, max(length - 1, 1))
    return [position >= cut for position in range(length)]


def uniform(length: int, rng: Random) -> list[bool]:
    return [rng.random() < 0.5 for _ in range(length)]


def _recombine(mask: Mask, first: Strategy, second: Strategy, rng: Random) -> list[Strategy]:
    """Two children. Single rows exchange unit counts, and other strategies exchange rows."""
    parents = first, second
    if len(first) == len(second) == 1:
        swaps = mask(first.battlefields, rng)
        mixes = (
            [parents[swap ^ child][0][0][n] for n, swap in enumerate(swaps)] for child in (0, 1)
        )
        return [
            from_legal_rows([(_scaled_to_budget(counts, first.units, rng), parent[0][1])])
            for counts, parent in zip(mixes, parents, strict=True)
        ]
    if mask is alternating:
        return list(crossover(first, second))
    # Rows are lined up by allocation, so what both parents play, both children play.
    weights = dict(first.rows), dict(second.rows)
    allocations = sorted(weights[0] | weights[1])
    swapped = list(zip(allocations, mask(len(allocations), rng), strict=True))
    children = []
    for child in (0, 1):
        rows = [(a, weight) for a, swap in swapped if (weight := weights[swap ^ child].get(a))]
        children.append(from_legal_rows(rows) if rows else parents[child])
    return children


CROSSOVERS: Mapping[str, Callable[[Strategy, Strategy, Random], list[Strategy]]] = MappingProxyType(
    {
        "alternating": partial(_recombine, alternating),
        "one-point": partial(_recombine, one_point),
        "uniform": partial(_recombine, uniform),
    }
)
"""By name. Each fits the `crossover` hook of `evolve`."""


def _moved(allocation: Allocation, rng: Random) -> Allocation:
    holders = [battlefield for battlefield, count in enumerate(allocation) if count]
    if not holders or len(allocation) == 1:
        return allocation
    counts, source = list(allocation), rng.choice(holders)
    target = (source + rng.randrange(1, len(counts))) % len(counts)
    # Mostly a few units, sometimes most of them, and sometimes enough to exchange the two.
    amount = round(counts[source] ** rng.random() ** 2)
    if rng.random() < _SWAP_CHANCE and counts[source] != counts[target]:
        amount = counts[source] - counts[target]
    counts[source] -= amount
    counts[target] += amount
    return tuple(counts)


def move(strategy: Strategy, rng: Random) -> Strategy:
    """Move units from one battlefield to another, in one row."""
    position = rng.randrange(len(strategy))
    allocation, weight = strategy[position]
    return _with_row_replaced(strategy, position, [(_moved(allocation, rng), weight)])


def nudge(strategy: Strategy, rng: Random) -> Strategy:
    """Raise or lower one weight, within bounds."""
    position = rng.randrange(len(strategy))
    allocation, weight = strategy[position]
    factor = (1 + _LARGEST_NUDGE * rng.random()) ** rng.choice((-1, 1))
    return _with_row_replaced(strategy, position, [(allocation, _bounded(weight * factor))])


def add(strategy: Strategy, rng: Random) -> Strategy:
    """Add a light row: a random allocation, or a neighbour of one that is there."""
    near, game = rng.random() < 0.5, Game([1] * strategy.battlefields, strategy.units)
    allocation = _moved(rng.choice(strategy.rows)[0], rng) if near else random_allocation(game, rng)
    weight = _bounded(rng.random() * _NEW_ROW_SHARE * strategy.total_weight / len(strategy))
    return from_legal_rows([*strategy.rows, (allocation, weight)])


def drop(strategy: Strategy, rng: Random) -> Strategy:
    """Drop the lighter of two rows drawn at random, unless it is the only row."""
    if len(strategy) == 1:
        return strategy
    position = min(rng.choices(range(len(strategy)), k=2), key=lambda row: strategy[row][1])
    return _with_row_replaced(strategy, position, [])


MUTATIONS: Mapping[str, Callable[[Strategy, Random], Strategy]] = MappingProxyType(
    {"move": move, "nudge": nudge, "add": add, "drop": drop}
)
"""By name. Each fits the `mutation` hook of `evolve`."""


def _shake_directions(length: int, rng: Random) -> list[int]:
    return rng.choices((1, -1, 0), (4, 4, 2), k=length)


def _shaken(weight: float, way: int, rng: Random) -> float:
    return _bounded(weight * (1 + _LARGEST_SHAKE * rng.random()) ** way) if way else weight


def shake(game: Game, strategy: Strategy, rng: Random) -> Strategy:
    """Each weight, or each unit count of a single row, goes up (40%), down (40%) or stays."""
    if len(strategy) > 1:
        rows = zip(strategy.rows, _shake_directions(len(strategy), rng), strict=True)
        return from_legal_rows((each, _shaken(weight, way, rng)) for (each, weight), way in rows)
    allocation, weight = strategy[0]
    most = max(1, round(_LARGEST_SHAKE * game.units / game.battlefields))
    changes = zip(allocation, _shake_directions(len(allocation), rng), strict=True)
    counts = [max(0, count + way * rng.randint(1, most)) for count, way in changes]
    return from_legal_rows([(_scaled_to_budget(counts, game.units, rng), weight)])


def newcomer(game: Game, rows: int, rng: Random) -> Strategy:
    """A strategy of so many random allocations, with equal weights."""
    return from_legal_rows((random_allocation(game, rng), 1.0) for _ in range(rows))
