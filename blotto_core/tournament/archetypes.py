"""Plans that people come up with, for any game."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blotto_core.game import Allocation, Game, random_allocation, share_out
from blotto_core.scoring import as_array
from blotto_core.strategy import Strategy, mixture
from blotto_core.tournament.standings import Standings, round_robin

_RANDOM_ROWS = 30
_UNITS_A_BATTLEFIELD = (0.25, 0.5, 1, 2, 3, 5, 10, 20, 50)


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


def _spoiler(game: Game, crowd: Strategy) -> Allocation:
    """One more than the crowd's median, on the best bargains first."""
    counts, weights = as_array(crowd.allocations), np.array(crowd.probabilities)
    prices = (np.quantile(counts, 0.5, axis=0, weights=weights, method="inverted_cdf") + 1).tolist()
    bids, left = [0] * game.battlefields, game.units
    for battlefield in sorted(range(game.battlefields), key=lambda n: prices[n] / game.values[n]):
        if prices[battlefield] <= left:
            bids[battlefield], left = prices[battlefield], left - prices[battlefield]
    spare = share_out(left, bids if any(bids) else game.values)
    return tuple(bid + extra for bid, extra in zip(bids, spare, strict=True))


def archetypes(game: Game, seed: int = 0) -> list[Archetype]:
    """The crowd that the spoiler outbids is the other archetypes."""
    rng, pure = random.Random(seed), Strategy.pure
    dearest_first = sorted(range(game.battlefields), key=lambda n: -game.values[n])
    each, spare = divmod(game.units, game.battlefields)
    plans = [
        Archetype(
            "even spread",
            "Takes whatever others leave empty.",
            "Spends as much on cheap battlefields as on dear ones.",
            pure([each + (dearest_first.index(n) < spare) for n in range(game.battlefields)]),
        ),
        Archetype(
            "proportional",
            "Pays the same for every point.",
            "One more unit on just over half the points beats it.",
            pure(share_out(game.units, game.values)),
        ),
        Archetype(
            "bare majority",
            "Outnumbers wide plans where it counts.",
            "Loses if any one of its targets falls.",
            pure(_majority(game, dearest_first)),
        ),
        Archetype(
            "all-in",
            "Never loses the dearest battlefield.",
            "Gives away all the rest for a unit each.",
            pure(_by_value(game, dearest_first[:1])),
        ),
        Archetype(
            "sniper",
            "Collects the cheap battlefields that others neglect.",
            "Needs so many that it is thin.",
            pure(_majority(game, dearest_first[::-1])),
        ),
        Archetype(
            "random",
            "Hard to read, so hard to outbid.",
            "Ignores what the battlefields are worth.",
            Strategy((random_allocation(game, rng), 1) for _ in range(_RANDOM_ROWS)),
        ),
    ]
    outbid = _spoiler(game, mixture([plan.strategy for plan in plans]))
    spoiler = Archetype(
        "spoiler",
        "Wins battlefields by one unit over the other plans.",
        "Only as good as its guess of what others play.",
        pure(outbid),
    )
    return [*plans[:-1], spoiler, plans[-1]]


def archetype_field(game: Game) -> Strategy:
    return mixture([each.strategy for each in archetypes(game)])


def scarce_to_plentiful(game: Game, seed: int = 0) -> dict[int, Standings]:
    """The archetypes' round robin at each of a range of budgets, this game's among them."""
    budgets = {max(1, round(share * game.battlefields)) for share in _UNITS_A_BATTLEFIELD}
    games = (Game(game.values, units) for units in sorted(budgets | {game.units}))
    return {
        each.units: round_robin(each, [plan.strategy for plan in archetypes(each, seed=seed)])
        for each in games
    }
