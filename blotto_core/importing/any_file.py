"""Strategies from a file of any kind: text, a workbook or a zip."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from blotto_core import limits
from blotto_core.errors import AmbiguousError, BlottoError, counted, error_location, listed, quoted
from blotto_core.formats import workbook
from blotto_core.formats.archive import is_zip, unzip
from blotto_core.formats.equilibrium_csv import parse_equilibrium
from blotto_core.formats.population_text import is_population_text, parse_population
from blotto_core.formats.sheet import count_numbers, find_separator, json_rows, text_rows
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.text import (
    base_name,
    content_lines,
    decode,
    is_number,
    parse_allocation,
    split_counts,
    stem,
)
from blotto_core.game import Game
from blotto_core.importing.contents import Candidate, Contents, failed_candidate, mixed_entry
from blotto_core.importing.entries import import_entries
from blotto_core.importing.headings import is_weight
from blotto_core.importing.layout import find_columns, find_layout
from blotto_core.importing.table import Table, table_of
from blotto_core.strategy import Strategy, mixture

_SAMPLED_LINES = 50


def _first_place(text: str, source: str) -> str:
    return f"{source}, line {next(content_lines(text), (1, ''))[0]}"


def _as_strategy_file(text: str, source: str) -> Contents:
    try:
        found = Candidate(_first_place(text, source), parse_entry(text, source))
    except BlottoError as error:
        found = failed_candidate(source, error)
    return Contents(source, [found], strategy_text=text)


def _as_equilibrium_or_table(text: str, source: str, battlefields: int | None) -> Contents:
    entry = None
    with suppress(BlottoError):
        entry = parse_equilibrium(text, source)
    if entry:
        size = entry.strategy.battlefields
        if len(entry.rows) > 1 or size == battlefields:
            return Contents(source, [Candidate(_first_place(text, source), entry)])
        if battlefields is None:
            message = f"{source}: the last number could be a probability or a unit count"
            raise AmbiguousError(message, "values", [size, size + 1])
    with error_location(source):
        if not (rows := json_rows(text) or text_rows(text)):
            raise BlottoError("no rows; expected strategies or allocations")
        return Contents(source, table=table_of(rows))


def _starts_with_weights(text: str, source: str, battlefields: int | None) -> bool:
    """Whether spaced numbers are a .in file under another name, and not bare allocations."""
    lines = [line for _, line in islice(content_lines(text), _SAMPLED_LINES)]
    rows = [line.split() for line in lines]
    weight, *counts = rows[0] if rows else [""]
    is_numeric = is_number(weight.replace("/", ".")) and not weight.endswith(",")
    if not (is_numeric and "".join(counts).isdecimal()):
        return False
    if not weight.isdigit():
        return True
    if "\t" in lines[0]:
        return False
    if battlefields is not None:
        return len(counts) == battlefields
    rows = [row for row in rows if all(word.isdecimal() and len(word) < 9 for word in row[1:])]
    if len({sum(map(int, row[1:])) for row in rows}) != 1:
        return False
    if len({row[0] for row in rows}) == 1:
        message = f"{source}: the first number on a line could be a weight or a unit count"
        raise AmbiguousError(message, "values", [len(counts), len(counts) + 1])
    return True


def _is_no_strategy_file(table: Table, text: str, source: str, battlefields: int | None) -> bool:
    """Whether a table has names or probabilities, which no typo could add to a .in file."""
    layout = find_layout(table, battlefields)
    separator = find_separator(text)
    if layout.weight_column is not None:
        last = layout.weight_column > max(layout.columns, default=table.width)
        weights = is_weight(table.heading(layout.weight_column))
        return (
            last and not weights and separator != " " and bool(mixed_entry(table, layout, source))
        )
    if layout.name_column is None or separator in " \t":
        return False
    names = table.cells(layout.name_column)
    return bool(table.header) or 2 * sum(any(map(str.isalpha, name)) for name in names) > len(names)


def _read_text(text: str, source: str, battlefields: int | None, named_in: bool) -> Contents:
    """What is named .in is judged as BlottoGA judges it, unless it is plainly something else."""
    if is_population_text(text):
        found = [
            Candidate(f"{source}, {entry.name}", entry, name=entry.name)
            for entry in parse_population(text, source)
        ]
        note = f"{source} is printed output, so its weights have only the printed decimals."
        return Contents(source, found, notes=[note])
    if not named_in and not _starts_with_weights(text, source, battlefields):
        return _as_equilibrium_or_table(text, source, battlefields)
    strict = _as_strategy_file(text, source)
    if strict.candidates[0].reason:
        try:
            other = _as_equilibrium_or_table(text, source, battlefields)
            if not other.table or _is_no_strategy_file(other.table, text, source, battlefields):
                return other
        except AmbiguousError:
            raise
        except BlottoError:
            pass
    return strict


_MOST_SHEETS_TRIED, _MOST_SHEETS_NAMED = 8, 4


def _read_text_file(data: bytes | str, source: str, battlefields: int | None) -> Contents:
    return _read_text(decode(data, source), source, battlefields, source.lower().endswith(".in"))


def _read_members(
    members: dict[str, bytes], source: str, battlefields: int | None
) -> Iterator[Contents]:
    # Archivers on a Mac add hidden twins of every file.
    visible = [name for name in members if not base_name(name).startswith(".")]
    names = [name for name in visible if name.lower().endswith(".in")]
    if not names:
        raise BlottoError(f"{source}: no .in files inside; expected a zip of them, or an xlsx file")
    if len(names) < len(visible):
        others = [name for name in visible if not name.lower().endswith(".in")]
        skipped = f"{counted(len(others), 'file')} not ending in .in, such as {others[0]}"
        yield Contents(source, notes=[f"{source}: skipped {skipped}."])
    # Folders named after their owners often hold files that are all named alike.
    by_folder = len(set(map(stem, names))) < len(names)
    for name in names:
        try:
            contents = _read_text_file(members[name], name, battlefields)
        except BlottoError as error:
            contents = Contents(name, [failed_candidate(name, error)])
        if by_folder:
            contents.candidates = [
                replace(each, entry=each.entry and replace(each.entry, name=name[:-3]))
                for each in contents.candidates
            ]
        yield replace(contents, zipped=True)


def _listed_sheets(names: list[str]) -> str:
    return listed([quoted(name) for name in names], _MOST_SHEETS_NAMED)


def _read_workbook(data: bytes, source: str, chosen: str | None) -> Contents:
    """The sheet that was chosen, or else the only visible one that holds entries."""
    with error_location(source):
        if not (sheets := workbook.visible_sheets(data)):
            raise BlottoError("the workbook has no visible sheet")
        if chosen is not None and chosen not in sheets:
            raise BlottoError(
                f"no sheet is named {quoted(chosen)}; it has {_listed_sheets([*sheets])}"
            )
    tried = [*sheets] if chosen is None else [chosen]
    tables: dict[str, Table] = {}
    faults = []
    for name in tried if len(tried) <= _MOST_SHEETS_TRIED else ():
        try:
            with error_location(f"{source}, sheet {quoted(name)}"):
                rows = workbook.sheet_rows(data, sheets[name])
                if len(tried) == 1 or any(count_numbers([row.cells]) > 1 for row in rows):
                    tables[name] = table_of(rows)
        except BlottoError as error:
            faults.append(str(error))
    proven = [
        name for name in tables if len(tables) > 1 and find_columns(tables[name], None).proven
    ]
    likely = proven or [*tables]
    if faults and not likely:
        raise BlottoError(faults[0])
    if len(likely) != 1:
        where = _listed_sheets(likely or tried)
        raise AmbiguousError(
            f"{source}: more than one sheet could hold the entries: {where}", "sheet", [*sheets]
        )
    notes = [f"{source}: read the sheet {quoted(likely[0])}."] if len(tried) > 1 else []
    notes += [f"Skipped {fault}." for fault in faults]
    return Contents(source, table=tables[likely[0]], notes=notes, sheet=likely[0])


def _zip_members(data: bytes, source: str) -> dict[str, bytes]:
    with error_location(source):
        limits.FILE_BYTES.check(len(data))
        return unzip(data) if is_zip(data) else {}


def _is_workbook(data: bytes, members: dict[str, bytes]) -> bool:
    return data.startswith(workbook.XLS_SIGNATURE) or workbook.XLSX_MEMBER in members


def sheet_names(data: bytes, source: str) -> list[str]:
    """The sheets that a user may pick from, of which only a workbook has any."""
    is_workbook = _is_workbook(data, _zip_members(data, source))
    return [*workbook.visible_sheets(data)] if is_workbook else []


def read_any(
    data: bytes | str, source: str, battlefields: int | None = None, sheet: str | None = None
) -> list[Contents]:
    """What a file holds, told by its content. A zip gives one item for each .in file."""
    if isinstance(data, bytes):
        members = _zip_members(data, source)
        if _is_workbook(data, members):
            return [_read_workbook(data, source, sheet)]
        if is_zip(data):
            return list(_read_members(members, source, battlefields))
    return [_read_text_file(data, source, battlefields)]


def parse_one_strategy(text: str, source: str, game: Game) -> Strategy:
    """A pasted .in file, equilibrium, printed output or single allocation."""
    text, shape = decode(text, source), (game.battlefields, game.units)
    if len(split_counts(text)) == game.battlefields:
        with error_location(source):
            return Strategy.pure(parse_allocation(text, game))
    for reader in (parse_entry, parse_equilibrium):
        with suppress(BlottoError):
            return reader(text, source, *shape).strategy
    spaced = not set(text) & set(",;[{|")
    result = import_entries([_read_text(text, source, game.battlefields, spaced)], *shape)
    if result.set_aside:
        raise BlottoError(str(result.set_aside[0]))
    strategies = [entry.strategy for entry in result.entries]
    return strategies[0] if len(strategies) == 1 else mixture(strategies)
