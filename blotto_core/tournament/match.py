"""Repeated play. A player's next strategy depends only on the rounds already over."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache, partial

from blotto_core import limits
from blotto_core.game import Allocation, Game, TwoSidedGame, random_allocation
from blotto_core.matchup import Battle
from blotto_core.scoring import expected_wins
from blotto_core.solve.response import quick_response
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy


class Adaptive(StrEnum):
    CHASER = "the chaser"
    """Best-responds to the other side's last move."""
    LEARNER = "the learner"
    """Best-responds to all the other side's moves so far."""


Player = Strategy | Adaptive


@stored("battle expected")
@dataclass(frozen=True)
class Round:
    battle: Battle
    expected: float
    """The first side's expected wins, given what each side had decided before its random draw."""


def past_moves_as_strategy(moves: Sequence[Allocation]) -> Strategy:
    """Moves as the mixed strategy that an observer would take them for."""
    return Strategy(Counter(moves).items())


def _choose_move(
    game: Game, player: Player, seen: Sequence[Allocation], seed: str
) -> tuple[Strategy, Allocation]:
    rng = random.Random(seed)
    if isinstance(player, Strategy):
        return player, rng.choices(player.allocations, player.probabilities)[0]
    if seen:
        studied = past_moves_as_strategy(seen[-1:] if player == Adaptive.CHASER else seen)
        move = quick_response(game, studied, rng.getrandbits(32))
    else:
        move = random_allocation(game, rng)
    return Strategy.pure(move), move


@stored("game seed number rounds opponent_units")
@dataclass(frozen=True)
class Match:
    """Moves against an opponent whose own depends on nothing but the seed and earlier rounds."""

    game: Game
    seed: int = 0
    number: int = 0
    """How many matches came before. Each draws afresh, or a room could replay the last."""
    rounds: tuple[Round, ...] = ()
    opponent_units: int | None = None
    """A handicap, if they are not the game's."""

    @property
    def moves(self) -> list[Allocation]:
        return [each.battle.own for each in self.rounds]

    def next_match(self) -> "Match":
        return replace(self, number=self.number + 1, rounds=())

    def after(self, move: Allocation, opponent: Player) -> "Match":
        """The match after one more round, in which the first side plays this move."""
        limits.ROUNDS.check(len(self.rounds) + 1)
        seed = f"{self.seed}/{self.number}/second/{len(self.rounds)}"
        both = TwoSidedGame(self.game, self.opponent_units)
        plan, answer = _choose_move(both.opponent, opponent, self.moves, seed)
        battle = Battle(self.game, self.game.check(move), answer)
        played = Round(battle, expected_wins(both, Strategy.pure(move), plan))
        return replace(self, rounds=(*self.rounds, played))


def duel(
    game: Game,
    first: Player,
    second: Player,
    rounds: int,
    seed: int,
    opponent_units: int | None = None,
) -> Iterator[Round]:
    """The rounds that two computer players play against each other."""
    limits.ROUNDS.check(rounds)
    both = TwoSidedGame(game, opponent_units)
    expected = lru_cache(1)(partial(expected_wins, both))
    own_moves: list[Allocation] = []
    other_moves: list[Allocation] = []
    for number in range(rounds):
        own_plan, own = _choose_move(game, first, other_moves, f"{seed}/first/{number}")
        other_plan, other = _choose_move(
            both.opponent, second, own_moves, f"{seed}/0/second/{number}"
        )
        own_moves.append(own)
        other_moves.append(other)
        yield Round(Battle(game, own, other), expected(own_plan, other_plan))
