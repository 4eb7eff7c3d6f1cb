"""The options and the loading that every subcommand with strategy files shares."""

import argparse
import re
from collections.abc import Sequence

from blotto_cli.console import read_input, warn
from blotto_cli.waiting import waiting
from blotto_core.errors import AmbiguousError, BlottoError, quoted
from blotto_core.formats.cells import Columns, column_index
from blotto_core.formats.text import parse_values
from blotto_core.importing.any_file import read_any
from blotto_core.importing.entries import ImportResult, import_entries
from blotto_core.importing.repeats import Keep
from blotto_core.roster import Roster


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


def _parse_columns(text: str) -> Columns:
    columns: list[int] = []
    for part in text.split(","):
        if not (span := re.fullmatch(r"([A-Za-z]{1,2})(?:[-:]([A-Za-z]{1,2}))?", part.strip())):
            raise BlottoError(f"--columns {quoted(text)}; expected letters, as in C-F or B,D,E")
        columns += range(column_index(span[1]), column_index(span[2] or span[1]) + 1)
    if not 0 < len(set(columns)) == len(columns):
        raise BlottoError(f"--columns {quoted(text)}; expected each once, and ranges left to right")
    return tuple(columns)


def _take_in(paths: Sequence[str], options: argparse.Namespace, battlefields: int) -> ImportResult:
    columns = _parse_columns(options.columns) if options.columns else None
    if columns is not None and len(columns) not in (1, battlefields):
        raise BlottoError(f"--columns names {len(columns)}; expected {battlefields}, one a value")
    # Before the clock starts, as someone may be typing it.
    typed = read_input("-") if "-" in paths else None
    files = []
    with waiting("reading") as report:
        for path in paths:
            report(f"reading {path}")
            data, source = typed if typed and path == "-" else read_input(path)
            files += read_any(data, source, battlefields, options.sheet)
        intake = import_entries(files, battlefields, options.units, columns, Keep(options.repeats))
    for each in intake.set_aside:
        if each.unreadable:
            raise AmbiguousError(str(each), each.ask) if each.ask else BlottoError(str(each))
    return intake


def load_files(paths: Sequence[str], options: argparse.Namespace) -> Roster:
    """The entries that can play. What was read, and the others, are listed on stderr."""
    values = parse_values(options.values)
    try:
        intake = _take_in(paths, options, len(values))
    except AmbiguousError as error:
        raise BlottoError(f"{error}; say which with --{error.about}") from None
    roster = intake.roster(values)
    for note in intake.notes:
        warn(f"note: {note}")
    if intake.values not in (None, values):
        found = ",".join(map(str, intake.values or ()))
        warn(f"note: the sheet seems to give the values {found}, but --values is {options.values}.")
    if doubt := intake.possible_heading(values):
        warn(f"note: {doubt}; if it is one, start it with the word Values.")
    for repeat in intake.repeats:
        if not repeat.order or options.repeats == Keep.ALL:
            advice = "--repeats latest keeps one" if repeat.order else "they may be two people"
            warn(f"note: {intake.describe(repeat)}; {advice}.")
    for row in intake.set_aside:
        warn(f"set aside: {row}")
    return roster
