"""A live room's rules: its code, its players' names, and the stages of a round."""

import random
import secrets
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.game import Allocation, Game
from blotto_core.strategy import Strategy
from blotto_core.tournament.archetypes import archetypes

# No vowels, so no words, and at most one of any characters that look alike.
CODE_CHARACTERS = "CDFHJKMNPRTVWXY34679"
CODE_LENGTH = 6
# Persian and emoji need these two. Other unseen characters only disguise or reverse a name.
_JOINERS = "\u200c\u200d"
_UNSEEN = ("Cc", "Cf", "Cs")


class RoundStage(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    REVEALED = "revealed"

    def can_become(self, other: "RoundStage") -> bool:
        """A closed round can open again, but not once its entries have been seen."""
        return (self, other) in (("open", "closed"), ("closed", "open"), ("closed", "revealed"))


class PlayerKind(StrEnum):
    PHONE = "phone"
    PRACTICE = "practice"
    MARKED = "marked"
    """Entered by the host, and not part of the class."""


_MARKS = {PlayerKind.MARKED: "★", PlayerKind.PRACTICE: "☆"}


@dataclass(frozen=True)
class Player:
    number: int
    name: str
    kind: PlayerKind = PlayerKind.PHONE

    def label(self, hide_names: bool = False) -> str:
        """A hidden name is a number, which stays the same from round to round."""
        if self.kind in _MARKS:
            return f"{_MARKS[self.kind]} {self.name}"
        return f"player {self.number}" if hide_names else self.name


class RoundClosed(BlottoError):
    """An entry for a round that takes no more."""


def new_code() -> str:
    return "".join(secrets.choice(CODE_CHARACTERS) for _ in range(CODE_LENGTH))


def normalize_code(text: str) -> str:
    return "".join(text.split()).upper()


def checked_name(text: str) -> str:
    """The name on one line, without invisible characters or the host's players' marks."""
    kept = (
        character
        for character in unicodedata.normalize("NFC", text)
        if character.isspace()
        or character in _JOINERS
        or (unicodedata.category(character) not in _UNSEEN and character not in _MARKS.values())
    )
    name = " ".join("".join(kept).split())
    if not name_key(name):
        raise BlottoError("the name is empty; type the name that the class should see")
    limits.PLAYER_NAME.check(len(name))
    return name


def name_key(name: str) -> str:
    """Equal for names that read the same, such as Sam and SAM."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(each for each in folded if each not in _JOINERS).split())


def distinct_name(name: str, taken_keys: Container[str]) -> str:
    """Sam, then Sam (2), and so on."""
    key = name_key(name)
    if key not in taken_keys:
        return name
    return next(f"{name} ({n})" for n in count(2) if f"{key} ({n})" not in taken_keys)


def practice_allocations(
    game: Game, players: int, seed: str, last_winner: Strategy | None = None
) -> list[Allocation]:
    """Archetypes with a few units moved. After a first round, about half copy its winner."""
    rng = random.Random(seed)
    plans = [plan.strategy for plan in archetypes(game, seed=rng.randrange(2**32))]
    allocations = []
    for _ in range(players):
        plan = last_winner if last_winner and rng.random() < 0.5 else rng.choice(plans)
        counts = list(rng.choices(plan.allocations, plan.probabilities)[0])
        for _ in range(3):
            giver, taker = rng.randrange(game.battlefields), rng.randrange(game.battlefields)
            moved = rng.randint(0, min(counts[giver], max(1, game.units // 20)))
            counts[giver] -= moved
            counts[taker] += moved
        allocations.append(tuple(counts))
    return allocations
