"""A game whose two sides may have different numbers of units."""

from dataclasses import dataclass

from blotto_core.game import Game

Sides = tuple[Game, ...]
"""The game as each side sees it. A symmetric game has one side, which plays against itself."""


@dataclass(frozen=True, init=False)
class TwoSidedGame:
    """The first side has the units of `game`. Its opponent has `opponent_units`, or as many."""

    game: Game
    opponent_units: int

    def __init__(self, game: Game, opponent_units: int | None = None) -> None:
        other = game if opponent_units is None else Game(game.values, opponent_units)
        object.__setattr__(self, "game", game)
        object.__setattr__(self, "opponent_units", other.units)

    def __str__(self) -> str:
        is_even = self.opponent_units == self.game.units
        return str(self.game) if is_even else f"{self.game}, against {self.opponent_units:,}"

    @property
    def opponent(self) -> Game:
        """The game as the opponent sees it."""
        return Game(self.game.values, self.opponent_units, self.game.names)


def sides_of(game: Game | TwoSidedGame) -> Sides:
    if isinstance(game, Game):
        return (game,)
    return (game.game,) if game.opponent_units == game.game.units else (game.game, game.opponent)
