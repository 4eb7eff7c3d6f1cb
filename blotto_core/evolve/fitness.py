"""Fitness, which picks parents, and the fixed measures, which pick the best strategy so far."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blotto_core.errors import BlottoError
from blotto_core.evolve.hooks import Fitness, checked_fitness
from blotto_core.evolve.settings import MOST_ROWS, Settings
from blotto_core.game import Game, Objective
from blotto_core.pool import Pool
from blotto_core.scoring import Floats, advantage_table, advantages, as_allocation
from blotto_core.solve.knapsack import knapsack_gains, knapsack_work
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.response import QUICKLY_LISTED_WORK, best_response, listing_work
from blotto_core.strategy import Strategy, from_legal_rows, mixture
from blotto_core.tournament.archetypes import archetype_field

_LARGEST_TABLE = 1_500
_BATCHED_UNITS = 200
_QUICK_KNAPSACK_WORK = 3 * 10**7
EXPLOITABILITY, OWN = "exploitability", "your fitness"
# The ladder's opponent is beaten by this share of the even result: at 65% for win.
_BEATEN_BY = 0.3
_MOST_LADDER_ROWS = 2_000
_DECIMALS = 11
_GAIN_NORM = 4


def payoffs_against(
    game: Game, strategies: Sequence[Strategy], opponent: Strategy, objective: Objective
) -> Floats:
    """Each strategy's expected payoff against one opponent."""
    pool = Pool(game, strategies, objective)
    owners, indices, chances = pool.shares(strategies)
    gains = advantages(game, pool.array, opponent, objective)
    return np.asarray(game.even_result(objective) + np.bincount(owners, chances * gains[indices]))


class Exploitability:
    """Exact, for the games in which that is quick enough to do in every generation."""

    def __init__(self, game: Game, objective: Objective) -> None:
        self.game, self.objective = game, objective
        self._has_knapsack = objective != Objective.WIN and game.is_plain
        self.is_tabled = game.allocation_count <= _LARGEST_TABLE

    @property
    def is_quick(self) -> bool:
        if not self._has_knapsack:
            is_small = listing_work(self.game, MOST_ROWS) <= QUICKLY_LISTED_WORK
            return is_small and self.game.has_equilibrium(self.objective)
        return knapsack_work(self.game, self.objective, MOST_ROWS) <= _QUICK_KNAPSACK_WORK

    @cached_property
    def _table(self) -> tuple[dict[tuple[int, ...], int], Floats]:
        rows = all_allocations(self.game)
        index = {as_allocation(row): number for number, row in enumerate(rows)}
        return index, advantage_table(self.game, rows, rows, self.objective)

    def _marginals(self, strategies: Sequence[Strategy]) -> Floats:
        pool, battlefields = Pool(self.game, strategies), np.arange(self.game.battlefields)
        owners, indices, chances = pool.shares(strategies)
        marginals = np.zeros((len(strategies), len(battlefields), self.game.units + 1))
        np.add.at(marginals, (owners[:, None], battlefields, pool.array[indices]), chances[:, None])
        return marginals

    def gains(self, strategies: Sequence[Strategy]) -> Floats:
        """For each strategy, what every allocation gains against it, or just the best one."""
        can_batch = self._has_knapsack and self.game.units <= _BATCHED_UNITS
        if can_batch and not self.is_tabled:
            return knapsack_gains(self.game, self._marginals(strategies), self.objective)[:, None]
        if not self.is_tabled:
            responses = (best_response(self.game, each, self.objective) for each in strategies)
            return np.array([[response.exploitability] for response in responses])
        index, table = self._table
        masses = np.zeros((len(strategies), len(index)))
        for mass, strategy in zip(masses, strategies, strict=True):
            allocations, weights = zip(*strategy.rows, strict=True)
            mass[[index[allocation] for allocation in allocations]] = weights
        return np.asarray(np.maximum(masses @ table.T / masses.sum(axis=1, keepdims=True), 0))

    def __call__(self, strategies: Sequence[Strategy]) -> Floats:
        return np.asarray(self.gains(strategies).max(axis=1))


class Ladder(NamedTuple):
    """The opponent of the ladder fitness, and how many times it has been beaten."""

    rung: int
    opponent: Strategy


class FitnessEvaluator:
    """Ranks a generation by the chosen fitness, and finds its best by the fixed measure."""

    def __init__(
        self, game: Game, settings: Settings, field: Strategy | None, own: Fitness | None = None
    ) -> None:
        self.game, self.objective = game, Objective(settings.objective)
        self.own, self.kind = own, OWN if own else settings.fitness
        self.field = field or archetype_field(game)
        game.check(self.field[0][0])
        self.exploitability = Exploitability(game, self.objective)
        game.check_objective(self.objective)
        if self.kind == EXPLOITABILITY and not self.exploitability.is_quick:
            game.check_solvable(self.objective)
            may_score = self.objective != Objective.SCORE and game.is_plain
            raise BlottoError(
                "the exploitability fitness needs an exact best response to every strategy, and "
                f"this game is too large for that with the {self.objective} objective. "
                "Try "
                f"{'the score objective, ' if may_score else ''}"
                "fewer units or another fitness"
            )
        by_field = self.kind == "field" or not self.exploitability.is_quick
        earned = "wins" if self.objective == Objective.WIN else "points"
        fixed = f"{earned} against the field" if by_field else EXPLOITABILITY
        self.measure = OWN if own else fixed
        self.first_ladder = Ladder(1, mixture([self.field]))

    def is_better(self, result: float, than: float) -> bool:
        return result < than if self.measure == EXPLOITABILITY else result > than

    def ladder_after(self, ladder: Ladder, leader: Strategy, fitness: float) -> Ladder:
        """A leader that beats the opponent joins it, with as much weight as each before."""
        beaten = fitness >= (1 + _BEATEN_BY) * self.game.even_result(self.objective)
        if self.kind != "ladder" or not beaten or len(ladder.opponent) > _MOST_LADDER_ROWS:
            return ladder
        return Ladder(ladder.rung + 1, from_legal_rows([*ladder.opponent, *mixture([leader])]))

    def _fitness(self, members: Sequence[Strategy], ladder: Ladder) -> tuple[Floats, Floats | None]:
        """Fitness, and the fixed measure too where it comes at no extra cost."""
        if self.own:
            results = checked_fitness(self.own, members)
            return results, results
        if self.kind == EXPLOITABILITY:
            gains = self.exploitability.gains(members)
            # The norm counts every gain, the largest by far the most, so lowering the second
            # largest is progress. Like exploitability, it is 0 only at an equilibrium.
            return -np.linalg.norm(gains, _GAIN_NORM, axis=1), gains.max(axis=1)
        if self.kind == "round-robin":
            totals = Pool(self.game, members, self.objective).fitness(members)
            alone = np.array([self.game.even_result(self.objective)])
            return totals / (len(members) - 1) if len(members) > 1 else alone, None
        opponent = ladder.opponent if self.kind == "ladder" else self.field
        payoffs = payoffs_against(self.game, members, opponent, self.objective)
        return payoffs, payoffs if self.kind == "field" else None

    def _rounded(self, results: Floats) -> Floats:
        """So that rounding error decides no tie. A caller's fitness may be on any scale."""
        return results if self.own else results.round(_DECIMALS)

    def rank(
        self, members: Sequence[Strategy], ladder: Ladder
    ) -> tuple[tuple[Strategy, ...], tuple[float, ...], Strategy, float]:
        """The members best first, their fitness, and the best by the measure with its result."""
        fitness, results = self._fitness(members, ladder)
        fitness = self._rounded(fitness)
        order = np.argsort(-fitness, kind="stable")
        ranked = tuple(members[position] for position in order)
        if results is not None:
            results = results[order]
        elif self.measure == EXPLOITABILITY:
            results = self.exploitability(ranked if self.exploitability.is_tabled else ranked[:1])
        else:
            results = payoffs_against(self.game, ranked, self.field, self.objective)
        results = self._rounded(results)
        best = int(results.argmin() if self.measure == EXPLOITABILITY else results.argmax())
        return ranked, tuple(fitness[order].tolist()), ranked[best], float(results[best])
