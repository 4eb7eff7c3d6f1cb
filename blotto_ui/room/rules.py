"""A live room's rules: its code, its players' names, and the stages of a round."""

import random
import re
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
# Unicode's default ignorable characters that are not controls, and the symbols that are blank.
_BLANK = (
    "\u034f\u115f\u1160\u17b4\u17b5\u2065\u2800\u3164\uffa0\ufff0-\ufff8\ufffc\U0001d159"
    "\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
)
# Joiners and variation selectors are invisible too, but Persian, Mongolian and emoji need them.
_SHAPING = re.compile("[\u200c\u200d\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_CONTROLS = ("Cc", "Cf", "Cs")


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
    text = re.sub(f"[{_BLANK}{''.join(_MARKS.values())}]", "", unicodedata.normalize("NFC", text))
    kept = (
        each
        for each in text
        if each.isspace() or _SHAPING.match(each) or unicodedata.category(each) not in _CONTROLS
    )
    name = " ".join("".join(kept).split())
    # Accents alone (M) and spaces (Z) cannot be read.
    if all(unicodedata.category(each)[0] in "MZ" for each in _SHAPING.sub("", name)):
        raise BlottoError("the name is empty; type the name that the class should see")
    limits.PLAYER_NAME.check(len(name))
    return name


def name_key(name: str) -> str:
    """Equal for names that read the same, such as Sam and SAM."""
    return " ".join(_SHAPING.sub("", unicodedata.normalize("NFKC", name).casefold()).split())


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
