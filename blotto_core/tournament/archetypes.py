"""Archetypes: simple plans that people often choose, for any game."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from blotto_core.game import Allocation, Game, random_allocation, share_out
from blotto_core.scoring import as_array
from blotto_core.strategy import Strategy, mixture
from blotto_core.tournament.standings import Standings, round_robin

_RANDOM_ROWS = 30
_UNITS_PER_BATTLEFIELD = (0.25, 0.5, 1, 2, 3, 5, 10, 20, 50)


@dataclass(frozen=True)
class Archetype:
    name: str
    strength: str
    weakness: str
    strategy: Strategy


def _by_value(game: Game, battlefields: Sequence[int]) -> Allocation:
    return share_out(game.units, [v * (n in battlefields) for n, v in enumerate(game.values)])


def _majority(game: Game, order: Sequence[int]) -> Allocation:
    """Battlefields in this order until over half the points, the last as cheap as will do."""
    chosen: list[int] = []
    for battlefield in order:
        held = sum(game.values[n] for n in chosen)
        enough = [
            n for n in order if n not in chosen and 2 * (held + game.values[n]) > game.total_value
        ]
        if enough:
            chosen.append(min(enough, key=game.values.__getitem__))
            break
        chosen.append(battlefield)
    return _by_value(game, chosen)


def _spoiler(game: Game, others: Strategy) -> Allocation:
    """One more than the others' median, first where a point costs the fewest units."""
    counts, weights = as_array(others.allocations), np.array(others.probabilities)
    prices = (np.quantile(counts, 0.5, axis=0, weights=weights, method="inverted_cdf") + 1).tolist()
    bids, left = [0] * game.battlefields, game.units
    for battlefield in sorted(range(game.battlefields), key=lambda n: prices[n] / game.values[n]):
        if prices[battlefield] <= left:
            bids[battlefield], left = prices[battlefield], left - prices[battlefield]
    spare = share_out(left, bids if any(bids) else game.values)
    return tuple(bid + extra for bid, extra in zip(bids, spare, strict=True))


def archetypes(game: Game, seed: int = 0) -> list[Archetype]:
    """Every archetype in this game. The spoiler is built to beat the others."""
    rng, pure = random.Random(seed), Strategy.pure
    by_value = sorted(range(game.battlefields), key=lambda n: -game.values[n])
    each, spare = divmod(game.units, game.battlefields)
    plans = [
        Archetype(
            "even spread",
            "Takes any battlefield that the opponent leaves empty.",
            "Spends as much on low values as on high values.",
            pure([each + (by_value.index(n) < spare) for n in range(game.battlefields)]),
        ),
        Archetype(
            "proportional",
            "Spends units in proportion to each battlefield's value.",
            "Loses to one more unit on just over half of the points.",
            pure(share_out(game.units, game.values)),
        ),
        Archetype(
            "bare majority",
            "Puts all its units on just enough battlefields to win.",
            "Usually loses if it loses one of those battlefields.",
            pure(_majority(game, by_value)),
        ),
        Archetype(
            "all-in",
            "Never loses the most valuable battlefield.",
            "Loses each other battlefield to a single unit.",
            pure(_by_value(game, by_value[:1])),
        ),
        Archetype(
            "sniper",
            "Takes the low-value battlefields that others ignore.",
            "Needs many battlefields, so each gets few units.",
            pure(_majority(game, by_value[::-1])),
        ),
        Archetype(
            "random",
            "The opponent cannot predict where its units go.",
            "Ignores what the battlefields are worth.",
            Strategy((random_allocation(game, rng), 1) for _ in range(_RANDOM_ROWS)),
        ),
    ]
    outbid = _spoiler(game, mixture([plan.strategy for plan in plans]))
    spoiler = Archetype(
        "spoiler",
        "Places one unit more than the other plans usually do.",
        "Fails if it guesses the opponent's plan wrongly.",
        pure(outbid),
    )
    return [*plans[:-1], spoiler, plans[-1]]


def archetype_field(game: Game) -> Strategy:
    """The even mixture of the archetypes, the default opponent in an evolution."""
    return mixture([each.strategy for each in archetypes(game)])


def scarce_to_plentiful(game: Game, seed: int = 0) -> dict[int, Standings]:
    """The archetypes' round robin at each of a range of budgets, this game's among them."""
    budgets = {max(1, round(share * game.battlefields)) for share in _UNITS_PER_BATTLEFIELD}
    games = (replace(game, units=units) for units in sorted(budgets | {game.units}))
    return {
        each.units: round_robin(each, [plan.strategy for plan in archetypes(each, seed=seed)])
        for each in games
    }
