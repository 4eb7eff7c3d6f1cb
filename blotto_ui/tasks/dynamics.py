"""The task for a population's dynamics."""

from collections.abc import Iterator
from dataclasses import dataclass

from blotto_core.dynamics.leading_shares import LeadingShares, leading_shares
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.strategy import Strategy
from blotto_ui.tasks.task import Task

_QUICK_ROWS, _QUICK_TIME = 100, 100


@dataclass(frozen=True)
class FollowShares(Task[LeadingShares]):
    game: Game
    strategies: tuple[Strategy, ...]
    model: str
    until: int
    leader: int | None
    seed: int

    @property
    def is_quick(self) -> bool:
        return sum(map(len, self.strategies)) <= _QUICK_ROWS and self.until <= _QUICK_TIME

    def results(self) -> Iterator[LeadingShares]:
        population = Population(self.game, self.strategies)
        yield leading_shares(population, self.model, self.until, self.leader, self.seed)
