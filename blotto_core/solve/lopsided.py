"""Games of any size in which one allocation settles everything."""

from collections.abc import Iterator

from blotto_core.game import Allocation, Game, Objective, share_out
from blotto_core.solve.estimate import Estimate
from blotto_core.solve.response import response_to
from blotto_core.strategy import Strategy
from blotto_core.two_sided import Sides

_MOST_TRIES = 8


def _fortresses(game: Game) -> Iterator[Allocation]:
    """All the units on some of the dearest battlefields, evenly or by their values."""
    order = sorted(range(game.battlefields), key=lambda n: -game.values[n])
    for count in range(game.battlefields, 0, -1 - game.battlefields // _MOST_TRIES):
        held = [value if n in order[:count] else 0 for n, value in enumerate(game.values)]
        if 2 * sum(held) > game.total_value:
            yield share_out(game.units, [min(value, 1) for value in held])
            yield share_out(game.units, held)


def _all_on_the_dearest(game: Game) -> Allocation:
    dearest = game.values.index(max(game.values))
    return tuple(game.units if n == dearest else 0 for n in range(game.battlefields))


def obvious_estimates(sides: Sides, objective: Objective) -> Iterator[Estimate]:
    game = sides[0]
    if len(sides) == 1:
        # Everything on a battlefield worth half the points cannot lose.
        if objective == Objective.WIN and (
            2 * max(game.values) >= game.total_value or not game.units
        ):
            yield Estimate((Strategy.pure(_all_on_the_dearest(game)),), (0.0,))
        return
    weak, strong = sorted(sides, key=lambda side: side.units)
    if objective == Objective.LOTTERY:
        return
    # The weaker side is shut out if even its best response gets fewer points than this.
    points = game.total_value / 2 if objective == Objective.WIN else 0.5
    for allocation in dict.fromkeys([*_fortresses(strong), _all_on_the_dearest(strong)]):
        fortress = Strategy.pure(allocation)
        best = response_to(weak, fortress, Objective.SCORE)
        if best.payoff < points:
            even, order = game.even_result(objective), 1 if game is strong else -1
            yield Estimate(
                (fortress, Strategy.pure(best.allocation))[::order], (even, -even)[::order]
            )
            return
