"""Strategies from a file of any kind: text, a workbook or a zip."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from blotto_core import limits
from blotto_core.errors import AmbiguousError, BlottoError, listed, located, quoted
from blotto_core.formats import workbook
from blotto_core.formats.archive import is_zip, unzip
from blotto_core.formats.cells import count_numbers
from blotto_core.formats.equilibrium_csv import parse_equilibrium
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.text import base_name, decode, parse_allocation, split_counts, stem
from blotto_core.game import Game
from blotto_core.importing.any_text import read_text
from blotto_core.importing.columns import find_columns
from blotto_core.importing.contents import Contents, refusal
from blotto_core.importing.entries import take_in
from blotto_core.importing.table import Table, table_of
from blotto_core.strategy import Strategy, mixture

_MOST_SHEETS_TRIED, _MOST_SHEETS_NAMED = 8, 4


def _read_text(data: bytes | str, source: str, battlefields: int | None) -> Contents:
    return read_text(decode(data, source), source, battlefields, source.lower().endswith(".in"))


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
        yield Contents(
            source,
            notes=[f"{source}: left out {len(others):,} not ending in .in, such as {others[0]}."],
        )
    # Folders named after their owners often hold files that are all named alike.
    by_folder = len(set(map(stem, names))) < len(names)
    for name in names:
        try:
            contents = _read_text(members[name], name, battlefields)
        except BlottoError as error:
            contents = Contents(name, [refusal(name, error)])
        if by_folder:
            contents.candidates = [
                replace(each, entry=each.entry and replace(each.entry, name=name[:-3]))
                for each in contents.candidates
            ]
        yield replace(contents, zipped=True)


def _listed(names: list[str]) -> str:
    return listed([quoted(name) for name in names], _MOST_SHEETS_NAMED)


def _read_workbook(data: bytes, source: str, chosen: str | None) -> Contents:
    """The sheet that was chosen, or else the only visible one that holds entries."""
    with located(source):
        if not (sheets := workbook.visible_sheets(data)):
            raise BlottoError("the workbook has no visible sheet")
        if chosen is not None and chosen not in sheets:
            raise BlottoError(f"no sheet is named {quoted(chosen)}; it has {_listed([*sheets])}")
    tried = [*sheets] if chosen is None else [chosen]
    tables: dict[str, Table] = {}
    faults = []
    for name in tried if len(tried) <= _MOST_SHEETS_TRIED else ():
        try:
            with located(f"{source}, sheet {quoted(name)}"):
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
        where = _listed(likely or tried)
        raise AmbiguousError(f"{source}: the entries could be on {where}", "sheet", [*sheets])
    notes = [f"{source}: read the sheet {quoted(likely[0])}."] if len(tried) > 1 else []
    notes += [f"Passed over {fault}." for fault in faults]
    return Contents(source, table=tables[likely[0]], notes=notes, sheet=likely[0])


def _zip_members(data: bytes, source: str) -> dict[str, bytes]:
    with located(source):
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
    if isinstance(data, bytes):
        members = _zip_members(data, source)
        if _is_workbook(data, members):
            return [_read_workbook(data, source, sheet)]
        if is_zip(data):
            return list(_read_members(members, source, battlefields))
    return [_read_text(data, source, battlefields)]


def parse_one_strategy(text: str, source: str, game: Game) -> Strategy:
    """A pasted .in file, equilibrium, printed output or single allocation."""
    text, shape = decode(text, source), (game.battlefields, game.units)
    if len(split_counts(text)) == game.battlefields:
        with located(source):
            return Strategy.pure(parse_allocation(text, game))
    for reader in (parse_entry, parse_equilibrium):
        with suppress(BlottoError):
            return reader(text, source, *shape).strategy
    spaced = not set(text) & set(",;[{|")
    intake = take_in([read_text(text, source, game.battlefields, spaced)], *shape)
    if intake.set_aside:
        raise BlottoError(str(intake.set_aside[0]))
    strategies = [entry.strategy for entry in intake.entries]
    return strategies[0] if len(strategies) == 1 else mixture(strategies)
