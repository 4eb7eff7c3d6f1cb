"""Ways to choose a parent. Each takes the population's size and returns a rank, 0 the best."""

from collections.abc import Callable
from random import Random

_TRUNCATED_SHARE = 0.25
_TOURNAMENT_SIZE = 3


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
