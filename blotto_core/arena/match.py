"""Repeated play. A player's next strategy depends only on the rounds already over."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from blotto_core import limits
from blotto_core.game import Allocation, Game, random_allocation
from blotto_core.matchup import Battle
from blotto_core.payoff import expected_wins
from blotto_core.solve.response import quick_response
from blotto_core.strategy import Strategy


class Adaptive(StrEnum):
    CHASER = "the chaser"
    """Best-responds to the other side's last move."""
    LEARNER = "the learner"
    """Best-responds to all the other side's moves so far."""


Player = Strategy | Adaptive


@dataclass(frozen=True)
class Round:
    battle: Battle
    expected: float
    """The first side's expected wins, given what each side had decided before its dice fell."""


def habits(moves: Sequence[Allocation]) -> Strategy:
    """Moves as the mixed strategy that an observer would take them for."""
    return Strategy(Counter(moves).items())


def _commit(
    game: Game, player: Player, seen: Sequence[Allocation], dice: str
) -> tuple[Strategy, Allocation]:
    rng = random.Random(dice)
    if isinstance(player, Strategy):
        return player, rng.choices(player.allocations, player.probabilities)[0]
    if seen:
        studied = habits(seen[-1:] if player == Adaptive.CHASER else seen)
        move = quick_response(game, studied, rng.getrandbits(32))
    else:
        move = random_allocation(game, rng)
    return Strategy.pure(move), move


@dataclass
class Match:
    """Moves against an opponent that has always chosen its own already."""

    game: Game
    opponent: Player
    seed: int = 0
    rounds: list[Round] = field(default_factory=list)

    _earlier_matches: int = 0

    def __post_init__(self) -> None:
        self._commit()

    def restart(self) -> None:
        """With new dice, or the room could replay what it has just seen."""
        self.rounds, self._earlier_matches = [], self._earlier_matches + 1
        self._commit()

    def _commit(self) -> None:
        dice = f"{self.seed}/{self._earlier_matches}/second/{len(self.rounds)}"
        self._plan, self._move = _commit(self.game, self.opponent, self.moves, dice)

    @property
    def moves(self) -> list[Allocation]:
        return [each.battle.own for each in self.rounds]

    def play(self, move: Allocation, plan: Strategy | None = None) -> Round:
        """`plan` is the mixture that the move was drawn from, if it was."""
        limits.ROUNDS.check(len(self.rounds) + 1)
        battle = Battle(self.game, self.game.check(move), self._move)
        plans = plan or Strategy.pure(move), self._plan
        if not self.rounds or plans != self._last_plans:
            self._last_plans: tuple[Strategy, Strategy] = plans
            self._expected = expected_wins(self.game, *plans)
        self.rounds.append(Round(battle, self._expected))
        self._commit()
        return self.rounds[-1]


def duel(game: Game, first: Player, second: Player, rounds: int, seed: int) -> Iterator[Round]:
    match = Match(game, second, seed)
    seen: list[Allocation] = []
    for number in range(rounds):
        plan, move = _commit(game, first, seen, f"{seed}/first/{number}")
        yield match.play(move, plan)
        seen.append(match.rounds[-1].battle.other)
