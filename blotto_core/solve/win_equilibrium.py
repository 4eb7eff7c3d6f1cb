"""Equilibria for win: a restricted game grown by best responses (McMahan et al., ICML 2003).

Cheap first-order rounds find nearly the whole support, so only a few LPs are solved. Allocations
that differ by an exchange of equal battlefields form a class, which is played evenly.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective
from blotto_core.payoff import Floats, Ints, as_allocation, margin_blocks
from blotto_core.solve.listing import all_allocations, can_list
from blotto_core.solve.matrix_game import rough_equilibrium, safest_mixture
from blotto_core.strategy import Strategy, from_legal_rows

MOST_CLASSES = 250_000
MOST_IN_RESTRICTED_GAME = 5_000
_MOST_PLAYED = 200_000
_FIRST_CLASSES = 200
_MOST_ROUGH_ROUNDS, _ROUGH_ITERATIONS, _ROUGH_DUST = 40, 300, 5e-6
_DUST = 1e-11


class _Classes:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.allocations = all_allocations(game)
        canonical = self.allocations.copy()
        for value in set(game.values):
            equal = np.flatnonzero(np.array(game.values) == value)
            canonical[:, equal] = np.sort(canonical[:, equal], axis=1)
        keys = canonical.view(np.dtype((np.void, canonical.strides[0]))).ravel()
        _, first, self.of, self.sizes = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        self.examples = self.allocations[first]

    def members(self, classes: Ints) -> tuple[Ints, Ints]:
        """The classes' allocations, class by class, and the place in `classes` of each."""
        place = np.full(len(self.sizes), -1)
        place[classes] = np.arange(len(classes))
        chosen = np.flatnonzero(place[self.of] >= 0)
        if len(chosen) > _MOST_PLAYED:
            raise BlottoError(f"the equilibrium needs more than {_MOST_PLAYED:,} allocations")
        chosen = chosen[np.argsort(place[self.of[chosen]], kind="stable")]
        return self.allocations[chosen], place[self.of[chosen]]

    def table(self, classes: Ints, dtype: type[np.floating[Any]]) -> NDArray[Any]:
        """Mean outcomes, from -1 to 1. By symmetry one example of the row's class is enough."""
        if len(classes) > MOST_IN_RESTRICTED_GAME:
            raise BlottoError(
                f"the equilibrium needs more than {MOST_IN_RESTRICTED_GAME:,} allocations at once"
            )
        columns, places = self.members(classes)
        table = np.zeros((len(classes), len(classes)), dtype)
        for span, block in margin_blocks(self.game, self.examples[classes], columns, Objective.WIN):
            if len(columns) == len(classes):
                table[:, span] = block
            else:
                present, starts = np.unique(places[span], return_index=True)
                table[:, present] += np.add.reduceat(block, starts, axis=1, dtype=np.int32)
        table /= self.sizes[classes]
        return table

    def play(self, classes: Ints, chances: Floats) -> tuple[Strategy, Floats]:
        """A mixture of classes as a strategy, and what each class gains against it."""
        columns, places = self.members(classes)
        shares = (chances / chances.sum() / self.sizes[classes])[places]
        gains = np.zeros(len(self.examples))
        for span, block in margin_blocks(self.game, self.examples, columns, Objective.WIN):
            gains += block @ shares[span]
        return from_legal_rows(
            zip(map(as_allocation, columns), shares.tolist(), strict=True)
        ), gains / 2


def _best_outside(gains: Floats, inside: Ints, count: int) -> Ints:
    order = np.argsort(-gains, kind="stable")
    return order[~np.isin(order, inside)][:count]


def win_estimates(game: Game, tolerance: float, seed: int) -> Iterator[tuple[Strategy, float]]:
    classes = _Classes(game) if can_list(game) else None
    if classes is None or len(classes.sizes) > MOST_CLASSES:
        raise BlottoError(
            f"out of reach: for win the limit is {MOST_CLASSES:,} allocations, counting once those "
            "that only exchange equal battlefields. Try fewer units, or score or lottery"
        )
    count = len(classes.sizes)
    batch = _FIRST_CLASSES + count // 250
    active = np.random.default_rng(seed).permutation(count)[:_FIRST_CLASSES]
    chances = np.full(len(active), 1 / len(active))
    for _ in range(_MOST_ROUGH_ROUNDS):
        chances = rough_equilibrium(classes.table(active, np.float32), chances, _ROUGH_ITERATIONS)
        kept, chances = active[chances > _ROUGH_DUST], chances[chances > _ROUGH_DUST]
        strategy, gains = classes.play(kept, chances)
        yield strategy, float(gains.max())
        added = _best_outside(gains, kept, batch)
        # Once outsiders gain no more than insiders do, what is left is the method's own error.
        if not len(added) or gains[added[0]] <= max(gains[kept].max(), tolerance):
            active = np.concatenate([kept, added[: batch // 4]])
            break
        active, chances = np.concatenate([kept, added]), np.append(chances, np.zeros(len(added)))
    while True:
        chances = safest_mixture(classes.table(active, np.float64))
        strategy, gains = classes.play(active[chances > _DUST], chances[chances > _DUST])
        yield strategy, float(gains.max())
        added = _best_outside(gains, active, batch // 3)
        if not len(added) or gains[added[0]] <= tolerance / 10:
            return
        active = np.concatenate([active, added])
