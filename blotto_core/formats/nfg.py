"""A small game in Gambit's strategic form (.nfg, payoff version), in exact fractions."""

from blotto_core import limits
from blotto_core.game import Game, Objective
from blotto_core.matchup import Battle
from blotto_core.scoring import as_allocation
from blotto_core.solve.listing import all_allocations


def format_nfg(game: Game, objective: Objective) -> str:
    limits.NFG_ALLOCATIONS.check(game.allocation_count)
    allocations = [as_allocation(row) for row in all_allocations(game)]
    title = (
        f"Colonel Blotto, {objective}, {game.units} units, values "
        f"{' '.join(map(str, game.values))}, allocations in lexicographic order"
    )
    total, size = int(2 * game.even_result(objective)), len(allocations)
    lines = [f'NFG 1 R "{title}" {{ "Player 1" "Player 2" }} {{ {size} {size} }}', ""]
    # Player 1's strategy varies fastest.
    for second in allocations:
        payoffs = (Battle(game, first, second).payoff(objective) for first in allocations)
        lines.append(" ".join(f"{payoff} {total - payoff}" for payoff in payoffs))
    return "\n".join(lines) + "\n"
