"""The options that several subcommands share, and loading the files that they name."""

import argparse
from argparse import ArgumentTypeError
from collections.abc import Sequence
from contextlib import suppress

from blotto_cli.console import progress_line, read_input, warn
from blotto_core.formats.text import parse_values
from blotto_core.importing.load_files import load_roster
from blotto_core.importing.repeats import Keep
from blotto_core.roster import Roster

_LARGEST = 1_000_000


def positive_number(word: str) -> float:
    with suppress(ValueError):
        if 0 < (number := float(word)) <= _LARGEST:
            return number
    raise ArgumentTypeError(f"{word!r}; expected a number above 0 and at most {_LARGEST:,}")


def add_game_options(parser: argparse.ArgumentParser, required: bool = True) -> None:
    add = parser.add_argument
    add("--values", required=required, metavar="1,2,3", help="battlefield values; 1-10 is ten")
    add("--units", type=int, metavar="N", help="default: the files' commonest total")
    add("--columns", metavar="C-F", help="a sheet's battlefield columns, in the values' order")
    add("--sheet", metavar="NAME", help="which sheet of a workbook")
    add(
        "--repeats",
        choices=[each.value for each in Keep],
        default=Keep.ALL.value,
        help="which rows play when an e-mail address or student id repeats; default: all",
    )


def load_files(paths: Sequence[str], options: argparse.Namespace) -> Roster:
    """The entries that can play. What was read, and what was left out, is listed on stderr."""
    values, keep = parse_values(options.values), Keep(options.repeats)
    # Before the clock starts, as someone may be typing it.
    typed = read_input("-") if "-" in paths else None
    with progress_line("reading the files"):
        files = (typed if typed and path == "-" else read_input(path) for path in paths)
        roster, remarks = load_roster(
            files, values, options.units, options.columns, options.sheet, keep
        )
    for remark in remarks:
        warn(remark)
    return roster
