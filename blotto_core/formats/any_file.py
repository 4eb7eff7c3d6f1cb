"""Strategies from a file of any kind, told apart by content."""

from blotto_core.formats.equilibrium_csv import parse_equilibrium
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.game import Game
from blotto_core.strategy import Strategy


def parse_one_strategy(text: str, source: str, game: Game) -> Strategy:
    reader = parse_entry if " " in text.strip() else parse_equilibrium
    return reader(text, source, game.battlefields, game.units).strategy
