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
    """An argparse type for options such as --seconds."""
    with suppress(ValueError):
        if 0 < (number := float(word)) <= _LARGEST:
            return number
    raise ArgumentTypeError(f"got {word!r}; expected a number above 0 and at most {_LARGEST:,}")


def add_game_options(parser: argparse.ArgumentParser, required: bool = True) -> None:
    """Add --values, and the options that say how to read the files."""
    add = parser.add_argument
    add(
        "--values",
        required=required,
        metavar="1,2,3",
        help="the battlefields' values; 1-10 means 1,2,...,10",
    )
    add(
        "--units",
        type=int,
        metavar="N",
        help="units for each player; default: the most common total in the files",
    )
    add(
        "--columns",
        metavar="C-F",
        help="the columns of a sheet that hold the units, in the same order as --values",
    )
    add("--sheet", metavar="NAME", help="the sheet to read, if a workbook has several")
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
    return roster.under(options.course)
