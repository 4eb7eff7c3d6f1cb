"""Allocations that only exchange equal battlefields form a class, which is played evenly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from blotto_core.errors import BlottoError
from blotto_core.game import Game, Objective
from blotto_core.scoring import Floats, Ints, margin_blocks
from blotto_core.solve.listing import all_allocations

_MOST_PLAYED = 200_000


class Classes:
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

    def __len__(self) -> int:
        return len(self.sizes)

    def members(self, classes: Ints) -> tuple[Ints, Ints]:
        """The classes' allocations, class by class, and the place in `classes` of each."""
        place = np.full(len(self), -1)
        place[classes] = np.arange(len(classes))
        chosen = np.flatnonzero(place[self.of] >= 0)
        if len(chosen) > _MOST_PLAYED:
            raise BlottoError(f"the equilibrium needs more than {_MOST_PLAYED:,} allocations")
        chosen = chosen[np.argsort(place[self.of[chosen]], kind="stable")]
        return self.allocations[chosen], place[self.of[chosen]]

    def table(self, rows: Ints, classes: Ints, dtype: type[np.floating[Any]]) -> NDArray[Any]:
        """Some allocations' mean outcomes against these classes, from -1 to 1."""
        columns, places = self.members(classes)
        table = np.zeros((len(rows), len(classes)), dtype)
        for span, block in margin_blocks(self.game, rows, columns, Objective.WIN):
            if len(columns) == len(classes):
                table[:, span] = block
            else:
                present, starts = np.unique(places[span], return_index=True)
                table[:, present] += np.add.reduceat(block, starts, axis=1, dtype=np.int32)
        table /= self.sizes[classes]
        return table

    def spread(self, classes: Ints, chances: Floats) -> tuple[Ints, Floats]:
        """A mixture of classes as one of allocations."""
        allocations, places = self.members(classes)
        return allocations, (chances / chances.sum() / self.sizes[classes])[places]

    def gains(self, allocations: Ints, chances: Floats) -> Floats:
        """What each class gains against a spread mixture. By symmetry one example is enough."""
        blocks = margin_blocks(self.game, allocations, self.examples, Objective.WIN)
        losses: list[Floats] = [np.einsum("r,rc->c", chances, block) for _, block in blocks]
        return np.concatenate(losses) / -2
