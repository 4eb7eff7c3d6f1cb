"""The options and the loading that every subcommand with strategy files shares."""

import argparse
import re
from collections.abc import Sequence

from blotto_core.cli.console import read_input, warn
from blotto_core.errors import BlottoError, quoted
from blotto_core.formats.cells import Columns, column_index
from blotto_core.formats.text import parse_values
from blotto_core.importing.any_file import read_any
from blotto_core.importing.intake import take_in
from blotto_core.roster import Roster


def add_game_options(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument("--values", required=required, metavar="1,2,3", help="battlefield values")
    parser.add_argument(
        "--units", type=int, metavar="N", help="default: the files' commonest total"
    )
    parser.add_argument(
        "--columns", metavar="C-F", help="a sheet's battlefield columns, if not found"
    )


def _parse_columns(text: str) -> Columns:
    columns: list[int] = []
    for part in text.split(","):
        if not (span := re.fullmatch(r"([A-Za-z]{1,2})(?:[-:]([A-Za-z]{1,2}))?", part.strip())):
            raise BlottoError(f"--columns {quoted(text)}; expected letters, as in C-F or B,D,E")
        columns += range(column_index(span[1]), column_index(span[2] or span[1]) + 1)
    return tuple(columns)


def load_files(paths: Sequence[str], options: argparse.Namespace) -> Roster:
    """The entries that can play. The others are listed on stderr."""
    values = parse_values(options.values)
    columns = _parse_columns(options.columns) if options.columns else None
    if columns is not None and len(columns) != len(values):
        raise BlottoError(f"--columns names {len(columns)}; expected {len(values)}, one a value")
    files = [each for path in paths for each in read_any(*read_input(path), len(values))]
    intake = take_in(files, len(values), options.units, columns)
    roster = intake.roster(values)
    for note in intake.notes:
        warn(f"note: {note}")
    for row in intake.set_aside:
        warn(f"set aside: {row}")
    return roster
