"""From files' contents to the entries of one game. What cannot play is listed, never dropped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mode, multimode

from blotto_core import limits
from blotto_core.errors import BlottoError, quoted
from blotto_core.formats.cells import Columns, SheetRow, column_letters
from blotto_core.formats.text import is_number, parse_whole, stem
from blotto_core.game import Allocation, Game, checked_allocation
from blotto_core.importing.any_file import Candidate, Contents
from blotto_core.importing.columns import Layout, guess_layout, layout_of
from blotto_core.importing.headings import is_plainly_header, split_header
from blotto_core.pool import distinct_allocations
from blotto_core.roster import Entry, Roster

_LABEL = re.compile(r"(values?|worth|points|total|sum|average|mean):?", re.IGNORECASE)
_TWO_PART_NAME = re.compile(
    r".*(first|given|last|family|sur).*\|.*(first|given|last|family|surname).*", re.IGNORECASE
)


@dataclass(frozen=True)
class SetAside:
    place: str
    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}{f' ({quoted(self.name)})' if self.name else ''}: {self.reason}"


@dataclass(frozen=True)
class Intake:
    entries: tuple[Entry, ...]
    set_aside: tuple[SetAside, ...]
    notes: tuple[str, ...]

    def roster(self, values: Sequence[int]) -> Roster:
        if not self.entries:
            why = f" The first: {self.set_aside[0]}" if self.set_aside else ""
            raise BlottoError(f"no entry can play.{why}")
        first = self.entries[0].strategy
        if len(values) != first.battlefields:
            raise BlottoError(
                f"{len(values)} values; expected {first.battlefields}, one a battlefield"
            )
        return Roster(Game(values, first.units), self.entries)


def _allocation(row: SheetRow, columns: Columns, spare: int | None) -> Allocation:
    counts = []
    for column in columns:
        if not row.cell(column):
            raise BlottoError(f"column {column_letters(column)} is empty; expected a unit count")
        counts.append(parse_whole(row.cell(column)))
    if spare is not None and is_number(row.cell(spare)):
        raise BlottoError(f"more numbers than the {len(counts)} that the other rows have")
    return checked_allocation(counts)


def _name_columns(header: SheetRow | None, column: int | None) -> list[int]:
    if column is None:
        return []
    pair = f"{header.cell(column)}|{header.cell(column + 1)}" if header else ""
    return [column, column + 1] if _TWO_PART_NAME.fullmatch(pair) else [column]


def _sheet_candidates(contents: Contents, layout: Layout, alone: bool) -> Iterator[Candidate]:
    header, body = split_header(contents.sheet, layout.columns)
    after, name_columns = max(layout.columns) + 1, _name_columns(header, layout.name_column)
    numbers_after = sum(is_number(row.cell(after)) for row in body)
    in_use = (header and header.cell(after)) or 2 * numbers_after > len(body)
    for row in body:
        place = f"{contents.source}, row {row.number}"
        name = " ".join(word for column in name_columns for word in row.cell(column).split())
        if _LABEL.fullmatch(name):
            yield Candidate(place, fault="this labels a row of the sheet, not a player", name=name)
            continue
        unnamed = (
            f"row {row.number}"
            if alone
            else stem(contents.source) + f" row {row.number}" * (len(body) > 1)
        )
        try:
            allocation = _allocation(row, layout.columns, None if in_use else after)
        except BlottoError as error:
            yield Candidate(place, fault=str(error), name=name)
        else:
            yield Candidate(place, Entry(name or unnamed, ((allocation, 1.0),)), name=name)


def _sheet_notes(contents: Contents, layout: Layout) -> Iterator[str]:
    if layout.doubt:
        yield f"{contents.source}: check the columns, as {layout.doubt}."
    header, _ = split_header(contents.sheet, layout.columns)
    if header and not is_plainly_header(header):
        row = f"row {header.number} ({quoted(header.cells[0])})"
        yield f"{contents.source}: took {row} for the header, as it has no numbers."


def _misfit(entry: Entry, battlefields: int, units: int) -> str | None:
    counts, total = entry.strategy.battlefields, entry.strategy.units
    if counts != battlefields:
        return f"{counts} unit counts; expected {battlefields}, one for each battlefield"
    if total != units:
        side = "over" if total > units else "under"
        return f"{side} budget: the units total {total}; expected {units}"
    return None


def _filed(contents: Contents, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    for each in candidates:
        yield replace(each, entry=each.entry and replace(each.entry, file=contents.source))


def take_in(
    files: Sequence[Contents],
    battlefields: int | None = None,
    units: int | None = None,
    columns: Columns | None = None,
    name_column: int | None = None,
) -> Intake:
    """Whatever of the shape is not given is the commonest. Columns not given are found."""
    candidates: list[Candidate] = []
    notes = [note for contents in files for note in contents.notes]
    for contents in files:
        candidates += _filed(contents, contents.candidates)
        if contents.sheet:
            try:
                if columns:
                    layout = layout_of(contents.sheet, columns, name_column)
                else:
                    layout = guess_layout(contents.sheet, battlefields)
            except BlottoError as error:
                candidates.append(Candidate(contents.source, fault=str(error)))
                continue
            notes += _sheet_notes(contents, layout)
            candidates += _filed(contents, _sheet_candidates(contents, layout, len(files) == 1))
    strategies = [each.entry.strategy for each in candidates if each.entry]
    if battlefields is None:
        battlefields = mode([each.battlefields for each in strategies] or [0])
    if units is None:
        totals = multimode(each.units for each in strategies if each.battlefields == battlefields)
        units = totals[0] if totals else 0
        if len(totals) > 1:
            notes.append(f"The totals {totals[0]} and {totals[1]} tie as commonest; took {units}.")
    entries, set_aside = [], []
    for each in candidates:
        fault = _misfit(each.entry, battlefields, units) if each.entry else each.fault
        if fault:
            set_aside.append(SetAside(each.place, each.name, fault))
        elif each.entry:
            entries.append(each.entry)
    limits.STRATEGIES.check(len(entries))
    limits.ALLOCATIONS.check(len(distinct_allocations(entry.strategy for entry in entries)))
    return Intake(tuple(entries), tuple(set_aside), tuple(notes))
