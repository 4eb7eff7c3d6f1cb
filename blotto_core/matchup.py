"""The sum behind one matchup, in exact fractions of the weights as they are written."""

from dataclasses import dataclass
from fractions import Fraction

from blotto_core.game import Allocation, Game, Objective
from blotto_core.scoring import expected_wins
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy

_LARGEST_READABLE_DENOMINATOR = 10_000
_MOST_EXACT_TERMS = 2_500


@stored("game own other")
@dataclass(frozen=True)
class Battle:
    """One allocation against another."""

    game: Game
    own: Allocation
    other: Allocation

    @property
    def takers(self) -> tuple[int, ...]:
        """For each battlefield: 1 if `own` takes it, -1 if `other` does, 0 if it is split."""
        return tuple((a > b) - (a < b) for a, b in zip(self.own, self.other, strict=True))

    @property
    def points(self) -> tuple[float, float]:
        """The points of `own` and of `other`."""
        margin = sum(v * taker for v, taker in zip(self.game.values, self.takers, strict=True))
        return (self.game.total_value + margin) / 2, (self.game.total_value - margin) / 2

    @property
    def result(self) -> Fraction:
        """1 if `own` wins, 1/2 for a draw, 0 if it loses."""
        own, other = self.points
        return Fraction(1 + (own > other) - (own < other), 2)

    def payoff(self, objective: Objective) -> Fraction:
        """Exactly what `own` gets under an objective."""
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
