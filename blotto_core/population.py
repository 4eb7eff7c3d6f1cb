"""A population: strategies of one game, in order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cmp_to_key

import numpy as np

from blotto_core import limits
from blotto_core.errors import BlottoError, check_type, items_of
from blotto_core.game import Allocation, Game, whole_numbers
from blotto_core.pool import Pool
from blotto_core.scoring import Floats
from blotto_core.strategy import Strategy, check_strategies

TIE = 1e-9


def tie_groups(fitness: Floats) -> list[list[int]]:
    """Positions from best to worst, in runs whose neighbours are tied."""
    values = fitness.tolist()
    groups: list[list[int]] = []
    previous = np.inf
    for position in sorted(range(len(values)), key=values.__getitem__, reverse=True):
        if previous - values[position] > TIE:
            groups.append([])
        groups[-1].append(position)
        previous = values[position]

    def compare(first: int, second: int) -> int:
        gap = values[second] - values[first]
        return first - second if abs(gap) <= TIE else 1 if gap > 0 else -1

    # A run of ties can span more than TIE, and then its ends are not tied with each other.
    key = cmp_to_key(compare)
    return [sorted(sorted(group), key=key) if len(group) > 1 else group for group in groups]


def best_first(fitness: Floats) -> list[int]:
    """Positions from best to worst; ties keep their order."""
    return [position for group in tie_groups(fitness) for position in group]


def win_rates(fitness: Floats) -> Floats:
    """Fitness per opponent, which compares across sizes. One strategy alone counts as even."""
    return fitness / (len(fitness) - 1) if len(fitness) > 1 else np.full(len(fitness), 0.5)


class Population:
    """A list of strategies that all fit one game and stay within the limits."""

    def __init__(self, game: Game, strategies: Iterable[Strategy] = ()) -> None:
        check_type(game, Game, "a Game")
        self._game = game
        self._strategies: list[Strategy] = []
        self._holders: Counter[Allocation] = Counter()
        for strategy in items_of(strategies, "a list of strategies"):
            self.append(strategy)

    @property
    def game(self) -> Game:
        """The game that every member fits."""
        return self._game

    def append(self, strategy: Strategy) -> None:
        """Add a strategy at the end."""
        check_strategies(strategy)
        allocations = strategy.allocations
        self._game.check(allocations[0])
        limits.STRATEGIES.check(len(self) + 1)
        unseen = sum(allocation not in self._holders for allocation in allocations)
        limits.ALLOCATIONS.check(len(self._holders) + unseen)
        self._holders.update(allocations)
        self._strategies.append(strategy)

    def drop(self, count: int) -> None:
        """Remove the last `count` strategies. At least one must stay."""
        (count,) = whole_numbers([count], "counts of strategies to drop")
        if not 1 <= count < len(self):
            raise BlottoError(
                f"cannot drop {count} of {len(self)} strategies; drop at least 1 and keep 1"
            )
        for _ in range(count):
            for allocation in self._strategies.pop().allocations:
                self._holders[allocation] -= 1
                if not self._holders[allocation]:
                    del self._holders[allocation]

    def fitness(self) -> Floats:
        """Each member's expected wins, summed over every other member."""
        return Pool(self._game, self).fitness(self._strategies)

    def matrix(self) -> Floats:
        """The expected wins of each member (row) against each member (column)."""
        limits.MATRIX_STRATEGIES.check(len(self))
        singles = [[strategy] for strategy in self]
        return Pool(self._game, self).matrix(singles, singles)

    def __len__(self) -> int:
        return len(self._strategies)

    def __iter__(self) -> Iterator[Strategy]:
        return iter(self._strategies)

    def __getitem__(self, index: int) -> Strategy:
        return self._strategies[index]
