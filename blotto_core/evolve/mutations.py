"""Ways to change one strategy a little."""

from collections.abc import Callable
from random import Random

from blotto_core.evolve.genes import bounded, on_budget, replacing
from blotto_core.game import Allocation, Game, random_allocation
from blotto_core.strategy import Strategy, from_legal_rows

_SWAP_CHANCE = 0.15
_LARGEST_NUDGE = 0.6
_LARGEST_SHAKE = 0.1
_NEW_ROW_SHARE = 0.5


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


def move(game: Game, strategy: Strategy, rng: Random) -> Strategy:
    """Move units from one battlefield to another, in one row."""
    position = rng.randrange(len(strategy))
    allocation, weight = strategy[position]
    return replacing(strategy, position, [(_moved(allocation, rng), weight)])


def nudge(game: Game, strategy: Strategy, rng: Random) -> Strategy:
    """Raise or lower one weight, within bounds."""
    position = rng.randrange(len(strategy))
    allocation, weight = strategy[position]
    factor = (1 + _LARGEST_NUDGE * rng.random()) ** rng.choice((-1, 1))
    return replacing(strategy, position, [(allocation, bounded(weight * factor))])


def add(game: Game, strategy: Strategy, rng: Random) -> Strategy:
    """Add a light row: a random allocation, or a neighbour of one that is there."""
    near = rng.random() < 0.5
    allocation = _moved(rng.choice(strategy.rows)[0], rng) if near else random_allocation(game, rng)
    weight = bounded(rng.random() * _NEW_ROW_SHARE * strategy.total_weight / len(strategy))
    return from_legal_rows([*strategy.rows, (allocation, weight)])


def drop(game: Game, strategy: Strategy, rng: Random) -> Strategy:
    """Drop the lighter of two rows drawn at random, unless it is the only row."""
    if len(strategy) == 1:
        return strategy
    position = min(rng.choices(range(len(strategy)), k=2), key=lambda row: strategy[row][1])
    return replacing(strategy, position, [])


MUTATIONS: dict[str, Callable[[Game, Strategy, Random], Strategy]] = {
    "move": move,
    "nudge": nudge,
    "add": add,
    "drop": drop,
}


def shake_directions(genes: int, rng: Random) -> list[int]:
    return rng.choices((1, -1, 0), (4, 4, 2), k=genes)


def shake(game: Game, strategy: Strategy, rng: Random) -> Strategy:
    """Every gene goes up (40%), down (40%) or stays (20%), by a small random amount."""
    if len(strategy) > 1:
        rows = zip(strategy.rows, shake_directions(len(strategy), rng), strict=True)
        return from_legal_rows(
            (
                allocation,
                bounded(weight * (1 + _LARGEST_SHAKE * rng.random()) ** way) if way else weight,
            )
            for (allocation, weight), way in rows
        )
    (allocation, weight), most = (
        strategy[0],
        max(1, round(_LARGEST_SHAKE * game.units / game.battlefields)),
    )
    genes = zip(allocation, shake_directions(len(allocation), rng), strict=True)
    counts = [max(0, count + way * rng.randint(1, most)) for count, way in genes]
    return from_legal_rows([(on_budget(counts, game.units, rng), weight)])


def newcomer(game: Game, rows: int, rng: Random) -> Strategy:
    return from_legal_rows((random_allocation(game, rng), 1.0) for _ in range(rows))
