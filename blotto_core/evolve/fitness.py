"""Fitness, which picks parents, and the fixed measure, which picks the best so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blotto_core.errors import BlottoError
from blotto_core.evolve.hooks import Fitness, checked_fitness
from blotto_core.evolve.measures import Exploitability, payoffs_against
from blotto_core.evolve.settings import Settings
from blotto_core.game import Game, Objective
from blotto_core.pool import Pool
from blotto_core.scoring import Floats
from blotto_core.strategy import Strategy, from_legal_rows, mixture
from blotto_core.tournament.archetypes import archetype_field

EXPLOITABILITY, OWN = "exploitability", "your fitness"
# The ladder's opponent is beaten by this share of the even result: at 65% for win.
_BEATEN_BY = 0.3
_MOST_LADDER_ROWS = 2_000
_DECIMALS = 11
_THREAT_POWER = 4


class Ladder(NamedTuple):
    rung: int
    opponent: Strategy


class Judge:
    def __init__(
        self, game: Game, settings: Settings, field: Strategy | None, own: Fitness | None = None
    ) -> None:
        self.game, self.objective = game, Objective(settings.objective)
        self.own, self.kind = own, OWN if own else settings.fitness
        self.field = field or archetype_field(game)
        game.check(self.field[0][0])
        self.exploitability = Exploitability(game, self.objective)
        if self.kind == EXPLOITABILITY and not self.exploitability.is_quick:
            raise BlottoError(
                f"this game is too large to find every strategy's exact exploitability for "
                f"{self.objective}; try the score objective, fewer units, or another fitness"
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
            # Counting every threat, the worst far the most, lets a step against the second-worst
            # show as progress. Like exploitability, this is 0 just at an equilibrium.
            return -np.linalg.norm(gains, _THREAT_POWER, axis=1), gains.max(axis=1)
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
