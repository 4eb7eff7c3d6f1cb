"""Equilibria of a listed game: a double oracle (McMahan et al., ICML 2003) that adds in batches.

It serves win, and score under other rules than the plain ones. Cheap first-order rounds find
nearly the whole support, so only an LP or two are solved.
"""

from collections import Counter
from collections.abc import Sequence
from math import factorial, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective, Sides
from blotto_core.scoring import Floats, Ints, as_array, margin_blocks
from blotto_core.solve.estimate import Estimate, Estimates, Start, Work, as_strategy, numpy_rng
from blotto_core.solve.listing import all_allocations, can_list
from blotto_core.solve.matrix_game import optimal_mixtures, rough_mixtures
from blotto_core.strategy import Strategy

_MOST_ALLOCATIONS = 200_000
MOST_CLASSES = 250_000
MOST_IN_RESTRICTED_GAME = 5_000
_FIRST_CLASSES = 200
_MOST_ROUGH_ROUNDS, _ROUGH_ITERATIONS, _ROUGH_NEGLIGIBLE = 40, 300, 5e-6
# Past this size, a class that the first LP lacks costs more than longer rough rounds to find it.
_SLOW_LP, _POLISHES, _POLISH_ITERATIONS = 700, 2, 1500
_NEGLIGIBLE = 1e-11
_TOO_MANY = "the solver would need more than its limit of {:,} allocations. Try fewer units"
_TOO_LARGE = (
    f"an exact equilibrium for win is out of reach. The limit is {MOST_CLASSES:,} allocations, "
    "where those that differ only in the order of equal battlefields count as one. Try fewer "
    "units, or the score or lottery objective. `blotto-lab solve` finds a strategy that is near "
    "an equilibrium"
)
_TOO_LARGE_FOR_THE_RULES = (
    f"an equilibrium is out of reach. Under these rules we can solve games of up to "
    f"{MOST_CLASSES:,} allocations. Try fewer units or battlefields"
)


def _exchangeable_values(game: Game) -> Counter[int]:
    """How many battlefields have each value. Other rules can tell equal ones apart."""
    return Counter(game.values if game.is_plain else ())


class _SymmetryClasses:
    """A game's allocations, grouped where they differ only in the order of equal battlefields."""

    def __init__(self, game: Game, objective: Objective) -> None:
        self.game, self.objective = game, objective
        self.allocations = all_allocations(game)
        self.keys, first, self.of, self.sizes = np.unique(
            self._keys(self.allocations), return_index=True, return_inverse=True, return_counts=True
        )
        self.examples = self.allocations[first]

    def _keys(self, allocations: Ints) -> NDArray[np.void]:
        canonical = allocations.copy()
        for value in _exchangeable_values(self.game):
            equal = np.flatnonzero(np.array(self.game.values) == value)
            canonical[:, equal] = np.sort(canonical[:, equal], axis=1)
        return canonical.view(np.dtype((np.void, canonical.strides[0]))).ravel()

    def chances_in(self, strategy: Strategy) -> Floats:
        """The strategy's probability for each class."""
        classes = np.searchsorted(self.keys, self._keys(as_array(strategy.allocations)))
        return np.bincount(classes, strategy.probabilities, len(self)).astype(float)

    def __len__(self) -> int:
        return len(self.sizes)

    def members(self, classes: Ints) -> tuple[Ints, Ints]:
        """The classes' allocations, class by class, and the place in `classes` of each."""
        place = np.full(len(self), -1)
        place[classes] = np.arange(len(classes))
        chosen = np.flatnonzero(place[self.of] >= 0)
        if len(chosen) > _MOST_ALLOCATIONS:
            raise BlottoError(_TOO_MANY.format(_MOST_ALLOCATIONS))
        chosen = chosen[np.argsort(place[self.of[chosen]], kind="stable")]
        return self.allocations[chosen], place[self.of[chosen]]

    def table(self, rows: Ints, classes: Ints, dtype: type[np.floating[Any]]) -> Work[NDArray[Any]]:
        """Some allocations' mean outcomes against these classes, from -1 to 1."""
        columns, places = self.members(classes)
        table = np.zeros((len(rows), len(classes)), dtype)
        for span, block in margin_blocks(self.game, rows, columns, self.objective):
            yield
            if len(columns) == len(classes):
                table[:, span] = block
            else:
                present, starts = np.unique(places[span], return_index=True)
                table[:, present] += np.add.reduceat(block, starts, axis=1, dtype=np.int32)
        table /= self.sizes[classes] * 2 * self.game.even_result(self.objective)
        return table

    def spread(self, classes: Ints, chances: Floats) -> tuple[Ints, Floats]:
        """A mixture of classes as one of allocations."""
        allocations, places = self.members(classes)
        return allocations, (chances / chances.sum() / self.sizes[classes])[places]

    def gains(self, allocations: Ints, chances: Floats) -> Work[Floats]:
        """What each class gains against a spread mixture. By symmetry one example is enough."""
        gains = np.empty(len(self))
        for span, block in margin_blocks(self.game, allocations, self.examples, self.objective):
            yield
            gains[span] = np.einsum("r,rc->c", chances, block) / -2
        return gains


class _Side:
    """One side's classes, those of them in the restricted game, and their chances."""

    def __init__(self, game: Game, objective: Objective, rng: np.random.Generator) -> None:
        largest_class = prod(map(factorial, _exchangeable_values(game).values()))
        may_fit = can_list(game) and game.allocation_count <= MOST_CLASSES * largest_class
        if not may_fit or len(classes := _SymmetryClasses(game, objective)) > MOST_CLASSES:
            raise BlottoError(_TOO_LARGE if game.is_plain else _TOO_LARGE_FOR_THE_RULES)
        self.classes = classes
        self.batch = _FIRST_CLASSES + len(classes) // 250
        self.active: Ints = rng.permutation(len(classes))[:_FIRST_CLASSES]
        self.chances = np.full(len(self.active), 1 / len(self.active))
        self.gains = np.zeros(len(classes))

    def continue_from(self, strategy: Strategy) -> None:
        chances = self.classes.chances_in(strategy)
        likeliest = np.argsort(-chances, kind="stable")[: MOST_IN_RESTRICTED_GAME - self.batch]
        self.active = likeliest[chances[likeliest] > 0]
        self.chances = chances[self.active]

    def drop_negligible(self) -> None:
        kept = self.chances > _ROUGH_NEGLIGIBLE
        self.active, self.chances = self.active[kept], self.chances[kept]

    @property
    def shortfall(self) -> float:
        """How much more the best outsider gains than any class in the restricted game."""
        return float(self.gains.max() - self.gains[self.active].max())

    def widen(self, count: int) -> None:
        order = np.argsort(-self.gains, kind="stable")
        added = order[~np.isin(order, self.active)][:count]
        self.active = np.concatenate([self.active, added])
        self.chances = np.append(self.chances, np.zeros(len(added)))


def _table(sides: Sequence[_Side], dtype: type[np.floating[Any]]) -> Work[NDArray[Any]]:
    if max(len(side.active) for side in sides) > MOST_IN_RESTRICTED_GAME:
        raise BlottoError(_TOO_MANY.format(MOST_IN_RESTRICTED_GAME))
    first, last = sides[0], sides[-1]
    return (yield from last.classes.table(first.classes.examples[first.active], last.active, dtype))


def _estimate(
    sides: Sequence[_Side], mixtures: Sequence[Floats], negligible: float
) -> Work[Estimate]:
    strategies = []
    for side, other, chances in zip(sides, reversed(sides), mixtures, strict=True):
        side.chances = chances
        spread = side.classes.spread(
            side.active[chances > negligible], chances[chances > negligible]
        )
        other.gains = yield from other.classes.gains(*spread)
        strategies.append(as_strategy(*spread))
    return Estimate(tuple(strategies), tuple(float(side.gains.max()) for side in sides))


def _rough_estimates(sides: Sequence[_Side], iterations: int) -> Estimates:
    for _ in range(_MOST_ROUGH_ROUNDS):
        starts = [side.chances for side in sides]
        table = yield from _table(sides, np.float32)
        mixtures = yield from rough_mixtures(table, starts, iterations)
        yield (yield from _estimate(sides, mixtures, _ROUGH_NEGLIGIBLE))
        for side in sides:
            side.drop_negligible()
        # Once outsiders gain no more than insiders do, what is left is the method's own error.
        settled = not any(side.shortfall for side in sides)
        for side in sides:
            side.widen(side.batch // 2 if settled else side.batch)
        if settled:
            return


def listed_estimates(
    games: Sides, objective: Objective, tolerance: float, seed: int, start: Start = ()
) -> Estimates:
    """An estimate after each round, in a game whose allocations can all be listed."""
    rng = numpy_rng(seed)
    sides = [_Side(game, objective, rng) for game in games]
    if start:
        for side, strategy in zip(sides, start, strict=True):
            side.continue_from(strategy)
        yield (yield from _estimate(sides, [side.chances for side in sides], 0))
        for side in sides:
            side.widen(side.batch)
    yield from _rough_estimates(sides, _ROUGH_ITERATIONS)
    if min(len(side.active) for side in sides) > _SLOW_LP:
        for _ in range(_POLISHES):
            yield from _rough_estimates(sides, _POLISH_ITERATIONS)
    while True:
        mixtures = yield from optimal_mixtures((yield from _table(sides, np.float64)))
        yield (yield from _estimate(sides, mixtures[-len(sides) :], _NEGLIGIBLE))
        if max(side.shortfall for side in sides) <= tolerance / 10:
            return
        for side in sides:
            side.widen(side.batch // 3)
