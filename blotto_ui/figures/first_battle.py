"""The first page's battle: the visitor's units against the Colonel's."""

from collections.abc import Sequence
from typing import NamedTuple

from blotto_core.errors import counted
from blotto_core.game import Game
from blotto_core.matchup import Battle
from blotto_ui.figures.drawings.battle import battle_picture, battle_sentence

NAMES = "you", "the Colonel"
OPENING, COLONEL = (4, 2, 2, 2), (1, 2, 4, 3)
SETTING = "Two players each split 10 units over the battlefields, in secret."
RULES = (
    f"{SETTING} The side with more units on a battlefield takes its points, and a tie shares "
    "them. The higher total wins."
)


class FirstBattle(NamedTuple):
    battle: Battle
    is_legal: bool
    sentence: str
    """The result, or why there is none."""
    picture: str


def first_battle(game: Game, counts: Sequence[int]) -> FirstBattle:
    """Any whole numbers may be given. Only a legal allocation gets a result."""
    battle = Battle(game, tuple(max(count, 0) for count in counts), COLONEL)
    left, sentence = game.units - sum(counts), battle_sentence(battle, NAMES)
    is_legal = not left and min(counts) >= 0
    if min(counts) < 0:
        sentence = "A battlefield cannot get fewer than 0 units."
    elif left:
        units = counted(abs(left), "unit")
        sentence = f"Place {units} more." if left > 0 else f"That is {units} too many."
    drawn = battle_picture(battle, NAMES, None if is_legal else 0)
    return FirstBattle(battle, is_legal, sentence, drawn)
