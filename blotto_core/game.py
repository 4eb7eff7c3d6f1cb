"""A game: what the battlefields are worth and how many units each player has."""

import math
import operator
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import Any

from blotto_core import limits
from blotto_core.errors import BlottoError, check_type, counted, items_of
from blotto_core.rules import PUBLISHED, BattleRules, Course, rules_from
from blotto_core.stored_ids import stored

Allocation = tuple[int, ...]
OwnRule = Callable[[Any, Any], Any]
"""Gets two arrays of unit counts, with the battlefields last, and returns the first's points."""


class Objective(StrEnum):
    WIN = "win"
    SCORE = "score"
    LOTTERY = "lottery"

    @classmethod
    def _missing_(cls, value: object) -> "Objective":
        raise BlottoError(f"{value!r} is not an objective; expected win, score or lottery")


def whole_numbers(numbers: Iterable[int], what: str) -> tuple[int, ...]:
    """The numbers as ints. Floats and text are refused, in a message that names `what`."""
    try:
        return tuple(map(operator.index, numbers))
    except TypeError:
        raise BlottoError(f"{what} must be whole numbers") from None


def checked_values(values: Iterable[int]) -> tuple[int, ...]:
    """Battlefield values, if they are positive, whole and within the limits."""
    checked = whole_numbers(values, "battlefield values")
    if not checked:
        raise BlottoError("no battlefield values; expected positive whole numbers, as in 4 3 2 1")
    limits.BATTLEFIELDS.check(len(checked))
    limits.VALUE.check(max(checked))
    if min(checked) < 1:
        raise BlottoError(f"a battlefield is worth {min(checked)}; expected 1 or more")
    return checked


def checked_allocation(
    counts: Iterable[int], battlefields: int | None = None, units: int | None = None
) -> Allocation:
    """The counts as an allocation, of the given shape where one is given."""
    allocation = whole_numbers(counts, "unit counts")
    if battlefields is not None and len(allocation) != battlefields:
        raise BlottoError(
            f"{counted(len(allocation), 'unit count')}; "
            f"expected {battlefields}, one for each battlefield"
        )
    if not allocation:
        raise BlottoError("no unit counts; expected one for each battlefield")
    limits.BATTLEFIELDS.check(len(allocation))
    if min(allocation) < 0:
        raise BlottoError(f"the unit count {min(allocation)} is negative; expected 0 or more")
    total = sum(allocation)
    limits.UNITS.check(total)
    if units is not None and total != units:
        raise BlottoError(f"the units total {total}; expected {units}")
    return allocation


def _checked_names(names: Iterable[str], battlefields: int) -> tuple[str, ...]:
    given = tuple(items_of(names, "a list of the battlefields' names"))
    for name in given:
        check_type(name, str, "text as a battlefield's name")
    tidied = tuple(" ".join(name.split()) for name in given)
    if tidied and len(tidied) != battlefields:
        raise BlottoError(
            f"{counted(len(tidied), 'name')}; expected {battlefields}, one for each battlefield"
        )
    limits.NAME_CHARACTERS.check(max(map(len, tidied), default=0))
    return tidied if any(tidied) else ()


def format_allocation(allocation: Allocation) -> str:
    """As BlottoGA prints it: [4, 2, 2, 2]."""
    return str(list(allocation))


@stored("values units names course? rule?")
@dataclass(frozen=True, init=False)
class Game:
    """Battlefields with positive whole values, and the units that each player must spend."""

    values: tuple[int, ...]
    units: int
    names: tuple[str, ...] = ()
    """None, or one for each battlefield. They are only for show."""
    course: Course = PUBLISHED
    rule: OwnRule | None = None
    """The caller's own function, which then decides the points in place of `course.battle`."""

    def __init__(
        self,
        values: Iterable[int],
        units: int,
        names: Iterable[str] = (),
        *,
        rule: OwnRule | Mapping[str, Any] | None = None,
        course: Course = PUBLISHED,
    ) -> None:
        (units,) = whole_numbers([units], "units")
        if units < 0:
            raise BlottoError(f"{units} units; expected 0 or more")
        limits.UNITS.check(units)
        object.__setattr__(self, "values", checked_values(values))
        object.__setattr__(self, "units", units)
        object.__setattr__(self, "names", _checked_names(names, len(self.values)))
        if isinstance(rule, Mapping):
            course, rule = replace(course, battle=rules_from(BattleRules, rule)), None
        elif not (rule is None or callable(rule)):
            check_type(
                rule, Mapping, 'as the rule a function, or named rules such as {"streak": 3}'
            )
        course.battle.check_fit(len(self.values))
        object.__setattr__(self, "course", course)
        object.__setattr__(self, "rule", rule)

    @property
    def is_plain(self) -> bool:
        """Whether battles follow the published rules, which many shortcuts rely on."""
        return self.rule is None and self.course.battle == PUBLISHED.battle

    @property
    def has_constant_total(self) -> bool:
        """Whether the two sides' points always add up to the total value."""
        battle = self.course.battle
        return self.rule is None and battle.ties == "split" and not battle.first_to

    def check_objective(self, objective: Objective) -> None:
        """Refuse lottery under other rules, which say nothing about its chances."""
        if objective == Objective.LOTTERY and not self.is_plain:
            raise BlottoError("lottery works only with the published rules; choose win or score")

    def has_equilibrium(self, objective: Objective) -> bool:
        """Whether one side's gain is the other's loss, as equilibria and exploitability need."""
        return objective == Objective.WIN or self.has_constant_total

    def check_solvable(self, objective: Objective) -> None:
        """Refuse an objective that has no equilibrium or exploitability under these rules."""
        self.check_objective(objective)
        if not self.has_equilibrium(objective):
            raise BlottoError(
                "under these rules the two sides' points need not add up to the total, so score "
                "has no equilibrium and no exploitability; choose win"
            )

    @property
    def labels(self) -> tuple[str, ...]:
        """Each battlefield's name, or its number."""
        names = self.names or ("",) * self.battlefields
        return tuple(name or f"#{number}" for number, name in enumerate(names, 1))

    @property
    def unnamed(self) -> "Game":
        """The game as far as results depend on it."""
        return replace(self, names=())

    def __str__(self) -> str:
        return f"{counted(self.units, 'unit')} on values {' '.join(map(str, self.values))}"

    @property
    def battlefields(self) -> int:
        """How many battlefields there are."""
        return len(self.values)

    @property
    def total_value(self) -> int:
        """All the points at stake."""
        return sum(self.values)

    @property
    def allocation_count(self) -> int:
        """How many ways there are to spend the units."""
        return math.comb(self.units + self.battlefields - 1, self.battlefields - 1)

    def even_result(self, objective: Objective) -> float:
        """What a strategy gets against itself."""
        check_type(objective, str, "win, score or lottery")
        return 0.5 if Objective(objective) == Objective.WIN else self.total_value / 2

    def check(self, allocation: Iterable[int]) -> Allocation:
        """The allocation as a tuple. Raises BlottoError unless it is legal in this game."""
        return checked_allocation(allocation, self.battlefields, self.units)


def random_allocation(game: Game, rng: random.Random) -> Allocation:
    """Any allocation, all equally likely: dividers dropped among the units."""
    places = game.units + game.battlefields - 1
    dividers = sorted(rng.sample(range(places), game.battlefields - 1))
    return tuple(right - left - 1 for left, right in pairwise([-1, *dividers, places]))


def share_out(units: int, weights: Sequence[int]) -> Allocation:
    """All the units, in proportion to the weights. The largest remainders get the odd ones."""
    total = sum(weights)
    counts = [units * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda n: -(units * weights[n] % total))
    for battlefield in by_remainder[: units - sum(counts)]:
        counts[battlefield] += 1
    return tuple(counts)


Sides = tuple[Game, ...]
"""The game as each side sees it. A symmetric game has one side, which plays against itself."""


@stored("game opponent_units")
@dataclass(frozen=True, init=False)
class TwoSidedGame:
    """The first side has the units of `game`. Its opponent has `opponent_units`, or as many."""

    game: Game
    opponent_units: int

    def __init__(self, game: Game, opponent_units: int | None = None) -> None:
        check_type(game, Game, "a Game")
        other = game if opponent_units is None else replace(game, units=opponent_units)
        object.__setattr__(self, "game", game)
        object.__setattr__(self, "opponent_units", other.units)

    def __str__(self) -> str:
        is_even = self.opponent_units == self.game.units
        return str(self.game) if is_even else f"{self.game}, against {self.opponent_units:,}"

    @property
    def opponent(self) -> Game:
        """The game as the opponent sees it."""
        return replace(self.game, units=self.opponent_units)


def sides_of(game: Game | TwoSidedGame) -> Sides:
    """The game once if the budgets are equal, and else once for each side."""
    check_type(game, Game | TwoSidedGame, "a Game")
    if isinstance(game, Game):
        return (game,)
    return (game.game,) if game.opponent_units == game.game.units else (game.game, game.opponent)
