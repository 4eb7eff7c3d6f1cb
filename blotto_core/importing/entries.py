"""From files' contents to the entries of one game. What cannot play is listed, never dropped."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import multimode

from blotto_core import limits
from blotto_core.errors import AmbiguousError, BlottoError, listed, quoted
from blotto_core.formats.sheet import Columns
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.game import Game
from blotto_core.importing.contents import (
    Candidate,
    Contents,
    failed_candidate,
    mixed_entry,
    row_candidates,
)
from blotto_core.importing.headings import names_in
from blotto_core.importing.layout import Layout, describe_layout, find_layout, found_values
from blotto_core.importing.repeats import Keep, repeated_senders
from blotto_core.pool import distinct_allocations
from blotto_core.roster import Entry, Roster

_MOST_PLACES = 4
_SHEET_ROW = re.compile(", row [0-9]+$")


@dataclass(frozen=True)
class Repeat:
    """Rows that share an e-mail address, a student id, or only a name."""

    positions: tuple[int, ...]
    """Among the verdicts, from first to latest."""
    shared: str
    order: str | None = None
    """What tells the latest. None where the rows may be different people's."""


@dataclass(frozen=True)
class ImportResult:
    """What became of every row and file, with notes on how they were read."""

    verdicts: tuple[Candidate, ...]
    notes: tuple[str, ...]
    repeats: tuple[Repeat, ...] = ()
    values: tuple[int, ...] | None = None
    """The battlefield values that a sheet seems to give."""
    names: tuple[str, ...] = ()
    """The battlefields' names in its headings."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(each.entry for each in self.verdicts if each.entry and not each.reason)

    @property
    def set_aside(self) -> tuple[Candidate, ...]:
        return tuple(each for each in self.verdicts if each.reason)

    def describe(self, repeat: Repeat) -> str:
        rows = [self.verdicts[position] for position in repeat.positions]
        name = f" ({quoted(rows[-1].name)})" if rows[-1].name else ""
        places = listed([row.place for row in rows], _MOST_PLACES)
        return f"{places}{name} have the same {repeat.shared}, and are kept as separate entries"

    def possible_heading(self, values: Sequence[int]) -> str | None:
        """A sheet's first row may give the values, or number the columns, and add up by chance."""
        first = next((each for each in self.verdicts if each.fits), None)
        if not (first and first.entry and not first.reason and _SHEET_ROW.search(first.place)):
            return None
        counts = list(first.entry.rows[0][0])
        if counts not in (list(values), list(range(1, len(counts) + 1))):
            return None
        what = "are the battlefield values" if counts == list(values) else "are 1, 2, 3 and so on"
        return (
            f"{first.place} ({quoted(first.name)}) plays, but may be a "
            f"heading, because its numbers {what}"
        )

    def roster(self, values: Sequence[int]) -> Roster:
        """The entries that play, in the game with these values."""
        if not (entries := self.entries):
            why = f" The first problem is in {self.set_aside[0]}" if self.set_aside else ""
            raise BlottoError(f"no entry can play.{why}")
        first = entries[0].strategy
        if len(values) != first.battlefields:
            raise BlottoError(
                f"{len(values)} values; expected {first.battlefields}, one for each battlefield"
            )
        names = self.names if len(self.names) == len(values) else ()
        return Roster(Game(values, first.units, names), entries)


def _commonest(numbers: Sequence[int], about: str, unit: str) -> int | None:
    tied = sorted(multimode(numbers), reverse=True)
    if len(tied) > 1:
        raise AmbiguousError(
            f"the entries are evenly split between {tied[0]} and {tied[1]} {unit}", about, tied
        )
    return tied[0] if tied else None


def _shape(
    candidates: Sequence[Candidate], battlefields: int | None, units: int | None
) -> tuple[int | None, int | None]:
    """What was given decides, and else the majority."""
    strategies = [each.entry.strategy for each in candidates if each.entry]
    if battlefields is None:
        fitting = [each for each in strategies if units in (None, each.units)] or strategies
        battlefields = _commonest([each.battlefields for each in fitting], "values", "battlefields")
    if units is None:
        totals = [each.units for each in strategies if each.battlefields == battlefields]
        units = _commonest(totals, "units", "units")
    return battlefields, units


def _wrong_shape(entry: Entry, battlefields: int | None, units: int | None) -> str | None:
    counts, total = entry.strategy.battlefields, entry.strategy.units
    if counts != battlefields:
        return f"{counts} unit counts; expected {battlefields}, one for each battlefield"
    if units is not None and total != units:
        side = "over" if total > units else "under"
        return f"{side} budget: the units total {total}; expected {units}"
    return None


def _verdict(
    contents: Contents, each: Candidate, shape: tuple[int | None, int | None]
) -> Candidate:
    fault = _wrong_shape(each.entry, *shape) if each.entry else each.reason
    each = replace(each, entry=each.entry and replace(each.entry, file=contents.source))
    if not fault:
        return replace(each, fits=True)
    if contents.strategy_text is not None:
        try:
            parse_entry(contents.strategy_text, contents.source, *shape)
        except BlottoError as error:
            first = failed_candidate(contents.source, error)
            each, fault = replace(each, place=first.place), first.reason
    return replace(each, reason=fault, unreadable=each.unreadable and not contents.zipped)


def _table_candidates(contents: Contents, layout: Layout, alone: bool) -> list[Candidate]:
    assert contents.table
    source = contents.source
    if layout.doubt:
        return [Candidate(source, reason=layout.doubt, unreadable=True, ask="columns")]
    if layout.weight_column is None:
        return list(row_candidates(contents.table, layout, source, alone))
    try:
        return [Candidate(source, mixed_entry(contents.table, layout, source))]
    except BlottoError as error:
        return [failed_candidate(source, error)]


def _repeats(candidates: Sequence[Candidate], units: int | None) -> Iterator[Repeat]:
    # A row with blanks and units left over is unfinished, and replaces no earlier entry.
    totals = [each.entry.strategy.units if each.entry else 0 for each in candidates]
    budget = units or min(multimode(filter(None, totals)), default=0)
    candidates = [
        Candidate(each.place) if each.has_blanks and total < budget else each
        for each, total in zip(candidates, totals, strict=True)
    ]
    later: set[int] = set()
    for positions, shared, order in repeated_senders([each.sender for each in candidates]):
        later.update(positions[1:])
        yield Repeat(tuple(positions), shared, order)
    namesakes: dict[str, list[int]] = {}
    for position, each in enumerate(candidates):
        if each.name and position not in later:
            namesakes.setdefault(each.name.casefold(), []).append(position)
    yield from (Repeat(tuple(group), "name") for group in namesakes.values() if len(group) > 1)


def _superseded(
    candidates: Sequence[Candidate], repeats: Sequence[Repeat], keep: Keep
) -> dict[int, str]:
    reasons: dict[int, str] = {}
    for repeat in repeats:
        if repeat.order and keep != Keep.ALL:
            kept = repeat.positions[-1 if keep == Keep.LATEST else 0]
            row = candidates[kept].place.rpartition(", ")[2]
            reason = f"{row} has the same {repeat.shared}, and is the {keep} by {repeat.order}"
            reasons |= {position: reason for position in repeat.positions if position != kept}
    return reasons


def import_entries(
    files: Sequence[Contents],
    battlefields: int | None = None,
    units: int | None = None,
    columns: Columns | Layout | None = None,
    keep: Keep = Keep.ALL,
    plays: Mapping[int, bool] | None = None,
) -> ImportResult:
    """The entries of one game. Raises AmbiguousError if they are evenly split between games.

    `plays` holds the user's own word on some rows, by their positions among the verdicts.
    """
    found: list[tuple[Contents, Candidate]] = []
    notes = [note for contents in files for note in contents.notes]
    values = None
    names: tuple[str, ...] = ()
    for contents in files:
        found += [(contents, each) for each in contents.candidates]
        if table := contents.table:
            layout = (
                columns
                if isinstance(columns, Layout)
                else find_layout(table, battlefields, columns)
            )
            found += [
                (contents, each) for each in _table_candidates(contents, layout, len(files) == 1)
            ]
            if not layout.doubt:
                values = values or found_values(table, layout.columns)
                names = names or names_in([table.heading(column) for column in layout.columns])
                guessed = not columns and (table.header or len(table.numeric) > len(layout.columns))
                remarks = [describe_layout(table, layout) if guessed else None, table.header_note]
                notes += [f"{contents.source}: {remark}." for remark in remarks if remark]
    candidates = [each for _, each in found]
    repeats = tuple(_repeats(candidates, units))
    left_out = _superseded(candidates, repeats, keep)
    for position, wanted in (plays or {}).items():
        left_out[position] = "" if wanted else left_out.get(position, "left out by you")
    shape = _shape(
        [each for n, each in enumerate(candidates) if not left_out.get(n)], battlefields, units
    )
    verdicts = [_verdict(contents, each, shape) for contents, each in found]
    verdicts = [
        replace(each, reason=each.reason or left_out.get(n, "")) for n, each in enumerate(verdicts)
    ]
    result = ImportResult(tuple(verdicts), tuple(notes), repeats, values, names)
    limits.STRATEGIES.check(len(result.entries))
    limits.ALLOCATIONS.check(len(distinct_allocations(each.strategy for each in result.entries)))
    return result
