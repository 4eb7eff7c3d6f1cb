"""Strategies from a file of any kind, told apart by content."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from blotto_core import limits
from blotto_core.errors import BlottoError, located
from blotto_core.formats import workbook
from blotto_core.formats.archive import is_zip, unzip
from blotto_core.formats.cells import SheetRow
from blotto_core.formats.delimited import text_rows
from blotto_core.formats.equilibrium_csv import is_equilibrium_text, parse_equilibrium
from blotto_core.formats.population_text import is_population_text, parse_population
from blotto_core.formats.strategy_file import is_strategy_text, parse_entry
from blotto_core.formats.text import (
    base_name,
    content_lines,
    decode,
    parse_allocation,
    split_numbers,
    stem,
)
from blotto_core.game import Game
from blotto_core.roster import Entry
from blotto_core.strategy import Strategy, mixture


@dataclass(frozen=True)
class Candidate:
    """A strategy that may not fit the game, or what was wrong where one should have been."""

    place: str
    entry: Entry | None = None
    fault: str | None = None
    name: str = ""


@dataclass
class Contents:
    """What a file holds: strategies, or a sheet whose columns are still to be chosen."""

    source: str
    candidates: list[Candidate] = field(default_factory=list)
    sheet: list[SheetRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _read_text(data: bytes | str, source: str, battlefields: int | None) -> Contents:
    text = decode(data, source)
    first = next(content_lines(text), (1, ""))[0]
    place = f"{source}, line {first}"
    if is_population_text(text):
        found = [
            Candidate(source, entry, name=entry.name) for entry in parse_population(text, source)
        ]
        return Contents(
            source,
            found,
            notes=[f"{source} is printed output, which holds weights to three decimals."],
        )
    if is_strategy_text(text, source, battlefields):
        return Contents(source, [Candidate(place, parse_entry(text, source, battlefields))])
    if is_equilibrium_text(text, battlefields):
        return Contents(source, [Candidate(place, parse_equilibrium(text, source, battlefields))])
    with located(source):
        if not (rows := text_rows(text)):
            raise BlottoError("no rows; expected strategies or allocations")
    return Contents(source, sheet=rows)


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
            contents = Contents(name, [Candidate(source, fault=str(error))])
        if by_folder:
            contents.candidates = [
                replace(each, entry=each.entry and replace(each.entry, name=name[:-3]))
                for each in contents.candidates
            ]
        yield contents


def read_any(data: bytes | str, source: str, battlefields: int | None = None) -> list[Contents]:
    if isinstance(data, str) or not (is_zip(data) or data.startswith(workbook.XLS_SIGNATURE)):
        return [_read_text(data, source, battlefields)]
    with located(source):
        limits.FILE_BYTES.check(len(data))
        members = unzip(data) if is_zip(data) else {}
        if not is_zip(data) or workbook.XLSX_MEMBER in members:
            workbook.check_extent(members)
            rows, sheet = workbook.workbook_rows(data)
            if not rows:
                raise BlottoError("no rows; expected a row for each entry")
            notes = [f"{source}: read the sheet “{sheet}”, which has the most numbers."]
            return [Contents(source, sheet=rows, notes=notes if sheet else [])]
    return list(_read_members(members, source, battlefields))


def parse_one_strategy(text: str, source: str, game: Game) -> Strategy:
    """A pasted .in file, equilibrium CSV, printed output or single allocation."""
    if len(split_numbers(text)) == game.battlefields:
        with located(source):
            return Strategy.pure(parse_allocation(text, game))
    if text.lstrip().startswith("[") or is_population_text(text):
        printed = text if is_population_text(text) else f"INDIVIDUAL 0\n{text}"
        entries = parse_population(printed, source, game.battlefields, game.units)
        return mixture([entry.strategy for entry in entries])
    reader = parse_entry if is_strategy_text(text, "pasted.in", None) else parse_equilibrium
    return reader(text, source, game.battlefields, game.units).strategy
