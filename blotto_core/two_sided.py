"""A game whose two sides may have different numbers of units."""

from dataclasses import dataclass

from blotto_core.game import Game

Sides = tuple[Game, ...]
"""The game as each side sees it. A symmetric game has one side, which plays against itself."""


@dataclass(frozen=True)
class TwoSidedGame:
    """The first side has the units of `game`, and its opponent has `opponent_units`."""

    game: Game
    opponent_units: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "opponent_units", self.opponent.units)

    def __str__(self) -> str:
        return f"{self.game} against {self.opponent_units:,}"

    @property
    def opponent(self) -> Game:
        """The game as the opponent sees it."""
        return Game(self.game.values, self.opponent_units, self.game.names)


def sides_of(game: Game | TwoSidedGame) -> Sides:
    if isinstance(game, Game):
        return (game,)
    return (game.game,) if game.opponent_units == game.game.units else (game.game, game.opponent)
