"""blotto-lab solve: both sides' strategies and the value, as nearly as time allows."""

import argparse
import json
from contextlib import suppress
from itertools import chain

from blotto_cli.console import DONE, progress_line
from blotto_cli.options import positive_number
from blotto_core.errors import counted
from blotto_core.formats.equilibrium_csv import format_equilibrium
from blotto_core.formats.text import parse_values
from blotto_core.game import Game, Objective, TwoSidedGame
from blotto_core.solve.response import format_payoff
from blotto_core.solve.solution import Solution, describe_nearness, solution_steps
from blotto_core.strategy import Strategy


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--values", required=True, metavar="1,2,3", help="battlefield values; 1-10 means 1 to 10")
    add("--units", required=True, type=int, metavar="N", help="the first player's units")
    add("--opponent-units", type=int, metavar="M", help="default: the same as --units")
    add("--objective", choices=[each.value for each in Objective], default="win")
    limit = "time limit (default: 60 if the game is too large to solve exactly)"
    add("--seconds", type=positive_number, metavar="T", help=limit)
    add("--seed", type=int, default=0, metavar="S", help="the random seed (default: 0)")
    add("--json", action="store_true", help="print JSON")


def _best_found(game: TwoSidedGame, options: argparse.Namespace) -> Solution:
    """Ctrl+C ends the work, and what it has reached is still printed."""
    steps = solution_steps(game, Objective(options.objective), options.seconds, options.seed)
    with progress_line("solving", at_once=True) as report:
        best = first = next(steps)
        with suppress(KeyboardInterrupt):
            for best in chain([first], steps):
                report(f"exploitability {describe_nearness(best)}")
    return best


def _as_json(solution: Solution) -> str:
    return json.dumps(
        {
            "value": solution.value,
            "strategy": solution.strategy.rows,
            "opponent": solution.opponent.rows,
            "exploitability": solution.exploitability,
            "exact": solution.exact,
        }
    )


def _section(who: str, strategy: Strategy) -> str:
    size = f"{counted(strategy.units, 'unit')}, {counted(len(strategy), 'allocation')}"
    return f"{who} ({size}):\n{format_equilibrium(strategy)}"


def _as_text(solution: Solution, objective: str) -> str:
    earns = "expected wins" if objective == Objective.WIN else "expected points"
    if solution.strategy == solution.opponent:
        strategies = _section("both players", solution.strategy)
    else:
        strategies = _section("first player", solution.strategy)
        strategies += _section("opponent", solution.opponent)
    return (
        f"{'equilibrium' if solution.exact else 'near-equilibrium, not certified'}\n"
        f"value: {format_payoff(solution.value)} {earns} for the first player\n"
        f"exploitability: {describe_nearness(solution)}\n{strategies.rstrip()}"
    )


def main(options: argparse.Namespace) -> int:
    game = Game(parse_values(options.values), options.units, course=options.course)
    solution = _best_found(TwoSidedGame(game, options.opponent_units), options)
    print(_as_json(solution) if options.json else _as_text(solution, options.objective))
    return DONE
