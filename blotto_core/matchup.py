"""The sum behind one matchup, in exact fractions of the weights as they are written."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from blotto_core.game import Allocation, Game, Objective
from blotto_core.scoring import EQUAL_POINTS, as_array, expected_wins, own_rule_points
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy

_LARGEST_READABLE_DENOMINATOR = 10_000
_MOST_EXACT_TERMS = 2_500


class FieldResult(NamedTuple):
    """What became of one battlefield."""

    taker: int
    """1 if `own` gets it, -1 if `other` does, and else 0."""
    how: Literal["taken", "split", "nobody", "streak", "not fought"]


@stored("game own other")
@dataclass(frozen=True)
class Battle:
    """One allocation against another."""

    game: Game
    own: Allocation
    other: Allocation

    @property
    def fields(self) -> list[FieldResult]:
        """Each battlefield in order, under the course's rules."""
        rules = self.game.course.battle
        results: list[FieldResult] = []
        for number, (own, other) in enumerate(zip(self.own, self.other, strict=True)):
            recent = [each.taker for each in results[-rules.streak :]] if rules.streak else []
            if recent and abs(sum(recent)) == rules.streak:
                results.append(FieldResult(recent[0], "streak"))
            elif rules.first_to and max(self._points_from(results)) >= rules.first_to:
                results.append(FieldResult(0, "not fought"))
            elif own >= rules.units_to_take(number, other):
                results.append(FieldResult(1, "taken"))
            elif other >= rules.units_to_take(number, own):
                results.append(FieldResult(-1, "taken"))
            else:
                results.append(FieldResult(0, "split" if rules.ties == "split" else "nobody"))
        return results

    def _points_from(self, results: Sequence[FieldResult]) -> tuple[float, float]:
        pairs = list(zip(self.game.values, results, strict=False))
        own, other = (
            sum(
                value * (0.5 if each.how == "split" else each.taker == side)
                for value, each in pairs
            )
            for side in (1, -1)
        )
        return float(own), float(other)

    @property
    def takers(self) -> tuple[int, ...]:
        return tuple(each.taker for each in self.fields)

    @property
    def points(self) -> tuple[float, float]:
        if not self.game.rule:
            return self._points_from(self.fields)
        sides = as_array([self.own, self.other])
        own, other = own_rule_points(self.game, sides, sides[::-1]).tolist()
        return own, other

    @property
    def result(self) -> Fraction:
        own, other = self.points
        return Fraction(1 + (own > other + EQUAL_POINTS) - (own < other - EQUAL_POINTS), 2)

    def payoff(self, objective: Objective) -> Fraction:
        """Exactly what `own` gets under an objective."""
        self.game.check_objective(objective)
        if objective != Objective.LOTTERY:
            return self.result if objective == Objective.WIN else Fraction(self.points[0])
        shares = (
            Fraction(value * a * a, a * a + b * b) if a or b else Fraction(value, 2)
            for value, a, b in zip(self.game.values, self.own, self.other, strict=True)
        )
        return sum(shares, Fraction(0))


@dataclass(frozen=True)
class Term:
    """A pair of rows, and its part of the expected wins."""

    battle: Battle
    own_chance: Fraction
    other_chance: Fraction

    @property
    def chance(self) -> Fraction:
        return self.own_chance * self.other_chance

    @property
    def wins(self) -> Fraction:
        return self.chance * self.battle.result


def exact_probabilities(strategy: Strategy) -> list[Fraction]:
    """Each row's probability, taking a weight such as 0.1 as exactly 1/10."""
    weights = [Fraction(repr(weight)) for _, weight in strategy]
    total = sum(weights)
    return [weight / total for weight in weights]


def terms(game: Game, strategy: Strategy, opponent: Strategy, rows: slice) -> list[Term]:
    """A page of the sum, which runs through the opponent's rows for each of the strategy's."""
    own_chances, other_chances = exact_probabilities(strategy), exact_probabilities(opponent)
    pairs = (divmod(term, len(opponent)) for term in range(len(strategy) * len(opponent))[rows])
    return [
        Term(Battle(game, strategy[i][0], opponent[j][0]), own_chances[i], other_chances[j])
        for i, j in pairs
    ]


def format_expected_wins(game: Game, strategy: Strategy, opponent: Strategy) -> str:
    """Such as "= 7/12 ≈ 0.583": with the fraction where that is quick to sum and to read."""
    decimal = f"≈ {expected_wins(game, strategy, opponent):.3f}"
    if len(strategy) * len(opponent) > _MOST_EXACT_TERMS:
        return decimal
    total = sum(term.wins for term in terms(game, strategy, opponent, slice(None)))
    if total.denominator > _LARGEST_READABLE_DENOMINATOR:
        return decimal
    if 1000 % total.denominator:
        return f"= {total} {decimal}"
    return f"= {total}" if total.denominator == 1 else f"= {total} = {float(total):g}"


def format_fraction(number: Fraction) -> str:
    """The fraction while it is readable, else a decimal marked as rounded."""
    if number.denominator <= _LARGEST_READABLE_DENOMINATOR:
        return str(number)
    return f"≈{float(number):.4g}"
