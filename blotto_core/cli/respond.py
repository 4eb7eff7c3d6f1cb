"""blotto-lab respond: the best response to the strategies in some files."""

import argparse

from blotto_core.cli.console import DONE
from blotto_core.cli.entries import add_game_options, load_files
from blotto_core.cli.waiting import waiting
from blotto_core.game import Objective, format_allocation
from blotto_core.solve.response import best_response, describe_exploitability


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument("files", nargs="+", metavar="FILE", help="several make one population")
    parser.add_argument("--objective", choices=[each.value for each in Objective], default="win")
    parser.add_argument("--seed", type=int, default=0, help="for the search in large win games")


def main(options: argparse.Namespace) -> int:
    roster = load_files(options.files, options)
    with waiting("looking for the best response"):
        response = best_response(
            roster.game, roster.population, options.objective, seed=options.seed
        )
    kind = "best response" if response.exact else "best response found"
    earns = "expected wins" if options.objective == Objective.WIN else "expected points"
    print(f"{kind}: {format_allocation(response.allocation)}")
    print(f"{earns}: {response.payoff:.6g}")
    print(f"exploitability: {describe_exploitability(response)}")
    return DONE
