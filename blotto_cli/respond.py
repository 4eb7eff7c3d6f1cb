"""blotto-lab respond: the best response to the strategies in some files."""

import argparse
from dataclasses import replace

from blotto_cli.console import DONE, progress_line
from blotto_cli.options import add_game_options, load_files
from blotto_core.errors import BlottoError
from blotto_core.game import Objective, TwoSidedGame, format_allocation
from blotto_core.solve.response import best_response, describe_exploitability, format_payoff


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument("files", nargs="+", metavar="FILE", help="the opponent's strategies")
    parser.add_argument(
        "--opponent-units", type=int, metavar="M", help="the opponent's units; default: --units"
    )
    parser.add_argument("--objective", choices=[each.value for each in Objective], default="win")
    parser.add_argument("--seed", type=int, default=0, help="the random seed (default: 0)")


def main(options: argparse.Namespace) -> int:
    own_units = options.units
    if options.opponent_units is not None:
        if own_units is None:
            raise BlottoError(
                "--opponent-units says how many units the strategies in the files use. "
                "Give --units too, for the units of the response"
            )
        options.units = options.opponent_units
    roster = load_files(options.files, options)
    own = roster.game if own_units is None else replace(roster.game, units=own_units)
    game = TwoSidedGame(own, roster.game.units)
    with progress_line("looking for the best response"):
        response = best_response(game, roster.population, options.objective, seed=options.seed)
    kind = "best response" if response.exact else "best response found"
    earns = "expected wins" if options.objective == Objective.WIN else "expected points"
    print(f"{kind}: {format_allocation(response.allocation)}")
    print(f"{earns}: {format_payoff(response.payoff)}")
    if own.units == roster.game.units and own.has_equilibrium(options.objective):
        print(f"exploitability: {describe_exploitability(response)}")
    elif response.exact:
        # Here the even result is not the game's value, so nothing is "exploited".
        print(f"no allocation gets more (exact: {response.method})")
    else:
        print("another allocation may get more (this is only the best that a search found)")
    return DONE
