"""The options and the loading that every subcommand with strategy files shares."""

import argparse
from collections.abc import Sequence

from blotto_core.formats.command import Command, Run
from blotto_core.formats.text import parse_values


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--values", required=True, metavar="1,2,3", help="battlefield values")
    parser.add_argument("--units", type=int, metavar="N", help="default: the commonest total")
    parser.add_argument("files", nargs="+", metavar="FILE")


def load_files(paths: Sequence[str], values: str, units: int | None) -> Run:
    return Command(parse_values(values), tuple(paths)).load()
