"""Triples in which A beats B, B beats C and C beats A."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from blotto_core import limits
from blotto_core.game import Game
from blotto_core.population import TIE, Population
from blotto_core.strategy import Strategy

_MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Cycles:
    among: int
    """How many of the first strategies were examined."""
    count: int
    examples: list[tuple[int, int, int]]
    """Those among the earliest strategies."""

    @property
    def triples(self) -> int:
        return math.comb(self.among, 3)


def find_cycles(game: Game, strategies: Sequence[Strategy]) -> Cycles:
    examined = Population(game, strategies[: limits.MATRIX_STRATEGIES.most])
    beats = examined.matrix() > 0.5 + TIE
    arrows = beats.astype(np.float32)
    count = int(((arrows @ arrows) * arrows.T).sum(dtype=float)) // 3
    examples = (
        (int(first), int(second), last)
        for last in range(len(beats) if count else 0)
        for first, second in np.argwhere(
            beats[:last, :last] & beats[last, :last, None] & beats[:last, last]
        )
    )
    return Cycles(len(examined), count, list(islice(examples, _MOST_EXAMPLES)))
