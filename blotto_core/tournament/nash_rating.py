"""Nash averaging (Balduzzi et al., NeurIPS 2018): a ranking that copies cannot sway.

The entries are a game's moves. Of its equilibria we take the one of maximum entropy, over distinct
strategies, and rate each entry by its result against that mixture.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.scoring import Floats
from blotto_core.solve.estimate import finished
from blotto_core.solve.matrix_game import load_piqp, optimal_mixtures, solve_dense
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy

_BATCH = 100
_NEARLY_EVEN = 1e-6
_MOST_NEWTON_STEPS = 60
_FAILED = "the solver could not find the Nash rating of these entries. Rank them by wins instead"


@stored("shares results")
@dataclass(frozen=True)
class NashRating:
    shares: Floats
    """Each entry's probability in the mixture. Copies split theirs evenly."""
    results: Floats
    """Each entry's expected wins against the mixture: 1/2 at best."""


def _widest_equilibrium(table: Floats) -> Floats:
    """An equilibrium that uses every strategy that any equilibrium uses."""
    active = np.argsort(-table.sum(axis=1), kind="stable")[:_BATCH]
    while True:
        chances = np.zeros(len(table))
        chances[active] = finished(optimal_mixtures(table[np.ix_(active, active)]))[1]
        gains = table @ chances
        rivals = np.setdiff1d(np.flatnonzero(gains > -_NEARLY_EVEN), active)
        if not len(rivals):
            # At an interior optimum each strategy has a share or a loss, and the other is about 0.
            return np.where(chances > np.maximum(-gains, 1e-9), chances, 0)
        active = np.append(active, rivals[np.argsort(-gains[rivals], kind="stable")[:_BATCH]])


def _most_even(table: Floats, start: Floats) -> Floats:
    """Newton's method on the entropy, each step a QP over the equilibria."""
    used = np.flatnonzero(start)
    chances = start[used] / start.sum()
    # With one way to balance the strategies in use, the equilibrium is unique.
    if np.linalg.matrix_rank(table[np.ix_(used, used)]) < len(used) - 1:
        for _ in range(_MOST_NEWTON_STEPS):
            ones, zeros = np.ones(len(used)), np.zeros(len(used))
            solved = solve_dense(np.diag(1 / chances), np.log(chances), ones, table[:, used], zeros)
            if solved is None:
                raise BlottoError(_FAILED)
            target = solved[0]
            change = target - chances
            chances = chances + change * (1 if (target > chances / 10).all() else 0.9)
            if np.abs(change).max() < 1e-8:
                break
    result = np.zeros(len(table))
    result[used] = chances / chances.sum()
    return result


def nash_rating(game: Game, strategies: Sequence[Strategy]) -> NashRating:
    """Each entry's share of the maximum-entropy equilibrium, and its result against that."""
    # Simplex would find an equilibrium too, but not the widest.
    load_piqp("the Nash rating")
    kinds: dict[object, int] = {}
    keys = ((s.allocations, tuple(round(p, 12) for p in s.probabilities)) for s in strategies)
    kind_of = np.array([kinds.setdefault(key, len(kinds)) for key in keys])
    limits.MATRIX_STRATEGIES.check(len(kinds))
    _, first, copies = np.unique(kind_of, return_index=True, return_counts=True)
    table = Population(game, (strategies[n] for n in first)).matrix() - 0.5
    table = np.round((table - table.T) / 2, 13)
    chances = _most_even(table, _widest_equilibrium(table))
    gains = table @ chances
    if gains.max() > _NEARLY_EVEN:
        raise BlottoError(_FAILED)
    return NashRating((chances / copies)[kind_of], np.round(0.5 + gains, 7)[kind_of])
