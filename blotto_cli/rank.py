"""blotto-lab rank: a tournament's leaderboard as CSV."""

import argparse
import sys

from blotto_cli.console import DONE, progress_line
from blotto_cli.options import add_game_options, load_files
from blotto_core.formats.exports import HEADINGS, format_csv, leaderboard_rows
from blotto_core.tournament.standings import round_robin


def configure(parser: argparse.ArgumentParser) -> None:
    add_game_options(parser)
    parser.add_argument(
        "--by",
        choices=["wins", "score"],
        default="wins",
        help="rank by battles won, or by mean points; default: wins",
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="a sheet, .in files or a zip")


def main(options: argparse.Namespace) -> int:
    roster = load_files(options.files, options)
    with progress_line(f"playing {len(roster.entries):,} entries against each other"):
        standings = round_robin(roster.game, roster.strategies)
    rows = leaderboard_rows(roster.names, roster.strategies, standings, options.by == "score")
    sys.stdout.write(format_csv([HEADINGS, *rows]))
    return DONE
