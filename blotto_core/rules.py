"""The rules that a course may change. Every default is the published rule; see docs/rules.md."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any, TypeVar

from blotto_core import limits
from blotto_core.errors import BlottoError, counted, listed, quoted
from blotto_core.stored_ids import stored

T = TypeVar("T")

TIES, CROSSOVERS, PAIRS = ("split", "nobody"), ("alternate", "halves"), ("all", "neighbours")
MOST_DECIMALS = 6
MOST_POINTS = limits.BATTLEFIELDS.most * limits.VALUE.most


def _refuse(key: str, value: object, allowed: str) -> BlottoError:
    shown = str(value).lower() if isinstance(value, bool) else str(value)
    return BlottoError(f"{key} is {quoted(shown)}; expected {allowed}")


def _check_word(key: str, value: object, words: Sequence[str]) -> None:
    if value not in words:
        raise _refuse(key, value, " or ".join(f'"{word}"' for word in words))


def _check_whole(key: str, value: object, most: int) -> None:
    if type(value) is not int or not 1 <= value <= most:
        raise _refuse(key, value, f"a whole number from 1 to {most:,}")


def _one_or_each(key: str, value: Any, kinds: tuple[type, ...], what: str) -> Any:
    """One number from 1 up, or a tuple with one for each battlefield."""
    is_list, most = isinstance(value, list | tuple), limits.UNITS.most
    numbers = tuple(value) if is_list else (value,)
    is_sound = all(type(each) in kinds and 1 <= each <= most for each in numbers)
    if not (is_sound and 0 < len(numbers) <= limits.BATTLEFIELDS.most):
        raise _refuse(
            key, value, f"{what} from 1 to {most:,}, or a list with one for each battlefield"
        )
    return numbers if is_list else value


def _spelled(value: Any) -> str:
    return ", ".join(map(_spelled, value)) if isinstance(value, tuple) else f"{value:,.15g}"


@stored("lead ratio ties streak first_to")
@dataclass(frozen=True)
class BattleRules:
    """Who takes a battlefield, and when the battle ends."""

    lead: int | tuple[int, ...] = 1
    """A side needs at least this many units more than the other."""
    ratio: int | float | tuple[int | float, ...] = 1
    """It also needs more than this many times the other's units."""
    ties: str = "split"
    """A battlefield that neither takes is "split", or gives its points to "nobody"."""
    streak: int | None = None
    """Who takes this many in a row gets all the rest."""
    first_to: int | None = None
    """The battle stops once a side has this many points."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "lead", _one_or_each("lead", self.lead, (int,), "a whole number"))
        object.__setattr__(
            self, "ratio", _one_or_each("ratio", self.ratio, (int, float), "a number")
        )
        _check_word("ties", self.ties, TIES)
        if self.streak is not None:
            _check_whole("streak", self.streak, limits.BATTLEFIELDS.most)
        if self.first_to is not None:
            _check_whole("first_to", self.first_to, MOST_POINTS)
        if self.streak and self.first_to:
            raise BlottoError("streak and first_to are both given; expected at most one of them")

    @property
    def battlefields(self) -> int | None:
        """How many battlefields the rules are for, if they have a list."""
        lists = (each for each in (self.lead, self.ratio) if isinstance(each, tuple))
        return next(map(len, lists), None)

    def check_fit(self, battlefields: int) -> None:
        """Refuse a game whose battlefields the lists do not match."""
        for key, value in ("lead", self.lead), ("ratio", self.ratio):
            if isinstance(value, tuple) and len(value) != battlefields:
                raise BlottoError(
                    f"the rules give {key} for {counted(len(value), 'battlefield')}, but the game "
                    f"has {battlefields}; expected one number for each, or one for all"
                )

    def units_to_take(self, battlefield: int, other: int) -> int:
        """The fewest units that take a battlefield from `other` units."""
        lead = self.lead[battlefield] if isinstance(self.lead, tuple) else self.lead
        ratio = self.ratio[battlefield] if isinstance(self.ratio, tuple) else self.ratio
        # As it is written, so that 11 units are not more than 1.1 times 10.
        multiple = other if ratio == 1 else math.floor(Fraction(repr(ratio)) * other)
        return max(other + lead, multiple + 1)

    @property
    def sentences(self) -> list[str]:
        """How they differ from the published rules, in words."""
        needs = [f"at least {_spelled(self.lead)} more units"] if self.lead != 1 else []
        needs += [f"more than {_spelled(self.ratio)} times the other's units"] * (self.ratio != 1)
        in_order = ", in the battlefields' order" if self.battlefields else ""
        said = {
            f"To take a battlefield, a side needs {' and '.join(needs)}{in_order}.": needs,
            "A battlefield that neither side takes gives no points.": self.ties == "nobody",
            f"Whoever takes {self.streak} in a row gets all the rest.": self.streak,
            f"The battle stops when a side has {self.first_to} points.": self.first_to,
        }
        return [sentence for sentence, applies in said.items() if applies]


@stored("crossover pairs decimals")
@dataclass(frozen=True)
class GaRules:
    """How the assignment's -x works, and how its weights are printed."""

    crossover: str = "alternate"
    pairs: str = "all"
    decimals: int = 3

    def __post_init__(self) -> None:
        _check_word("crossover", self.crossover, CROSSOVERS)
        _check_word("pairs", self.pairs, PAIRS)
        _check_whole("decimals", self.decimals, MOST_DECIMALS)

    def deal(self, first: Sequence[T], second: Sequence[T]) -> tuple[list[T], list[T]]:
        """The parents' rows that each child gets."""
        if self.crossover == "alternate":
            return [*first[::2], *second[1::2]], [*second[::2], *first[1::2]]
        cut, other_cut = len(first) // 2, len(second) // 2
        return [*first[:cut], *second[other_cut:]], [*second[:other_cut], *first[cut:]]

    def pairs_among(self, count: int) -> Iterable[tuple[int, int]]:
        """The pairs that -x crosses, in order."""
        return combinations(range(count), 2) if self.pairs == "all" else pairwise(range(count))

    def children_of(self, count: int) -> int:
        """How many children -x adds."""
        return (count if self.pairs == "all" else 2) * (count - 1)

    @property
    def sentences(self) -> list[str]:
        """How they differ from the published rules, in words."""
        said = {
            "A child gets one parent's front half and the other's back half.": self.crossover
            == "halves",
            "-x crosses only neighbours: 0 with 1, 1 with 2, and so on.": self.pairs
            == "neighbours",
            f"Weights are printed to {counted(self.decimals, 'decimal')}.": self.decimals != 3,
        }
        return [sentence for sentence, applies in said.items() if applies]


@stored("battle ga")
@dataclass(frozen=True)
class Course:
    """One year's rules."""

    battle: BattleRules = BattleRules()
    ga: GaRules = GaRules()

    @property
    def sentences(self) -> list[str]:
        return self.battle.sentences + self.ga.sentences


PUBLISHED = Course()


def rules_from(kind: type[T], given: Mapping[str, Any]) -> T:
    """BattleRules or GaRules from keys and values. An unknown key is refused."""
    known = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    for key in given:
        if key not in known:
            raise BlottoError(
                f"{quoted(str(key))} is not a rule; the rules here are {listed(known, 9)}"
            )
    return kind(**given)
