"""What a file holds before the game is known: strategies, or a table whose rows become them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.equilibrium_csv import check_probabilities
from blotto_core.formats.sheet import SheetRow
from blotto_core.formats.strategy_file import RowReader
from blotto_core.formats.text import is_number, stem
from blotto_core.game import checked_allocation
from blotto_core.importing.headings import is_probability, is_surely_header, is_weight
from blotto_core.importing.layout import Layout, name_columns, parse_share
from blotto_core.importing.repeats import Sender, senders
from blotto_core.importing.table import BLANKS, Table
from blotto_core.roster import Entry
from blotto_core.strategy import checked_weight


@dataclass(frozen=True)
class Candidate:
    """A row of a sheet, or a file that is one strategy, and whether it plays."""

    place: str
    entry: Entry | None = None
    """What it holds, if that could be read."""
    reason: str = ""
    """Why it does not play, if it does not."""
    name: str = ""
    sender: Sender = field(default_factory=Sender)
    has_blanks: bool = False
    fits: bool = False
    """Whether it is legal in the game, and so plays unless it is left out."""
    unreadable: bool = False
    """Whether this is a whole file, given by itself, that no game would make right."""
    ask: str = ""
    """What the user could choose, such as "columns", to have it read."""

    def __str__(self) -> str:
        return f"{self.place}{f' ({quoted(self.name)})' if self.name else ''}: {self.reason}"


@dataclass
class Contents:
    """Strategies, or a table whose columns are still to be chosen."""

    source: str
    candidates: list[Candidate] = field(default_factory=list)
    table: Table | None = None
    notes: list[str] = field(default_factory=list)
    strategy_text: str | None = None
    """A .in file's text. Which of its lines is the first at fault depends on the game."""
    sheet: str | None = None
    """Which of a workbook's sheets this is."""
    zipped: bool = False


def failed_candidate(source: str, error: BlottoError) -> Candidate:
    """An error that begins with its file and line, as a candidate with that place."""
    line, _, fault = str(error).removeprefix(source).partition(": ")
    return Candidate(source + line, reason=fault, unreadable=True)


_LABEL = re.compile(r"(values?|worth|points|total|sum|average|mean):?", re.IGNORECASE)


def mixed_entry(table: Table, layout: Layout, source: str) -> Entry:
    """The rows as one strategy. One bad row refuses it all, as the rest would be another."""
    assert layout.weight_column is not None
    reader = RowReader()
    for row in table.body:
        with error_location(f"{source}, row {row.number}"):
            cell = row.cell(layout.weight_column)
            if (weight := parse_share(cell)) is None:
                raise BlottoError(f"the weight {quoted(cell)} is not a number; expected 0 or more")
            counts = table.allocation(row, layout.columns)
            if weight:
                reader.add(list(map(str, counts)), checked_weight(weight))
            else:
                checked_allocation(counts, reader.battlefields, reader.units)
    with error_location(source):
        entry = reader.entry(stem(source))
        # Only fractions claim to be probabilities. Counts such as 9 and 1 need no sum.
        heading, heaviest = table.heading(layout.weight_column), max(w for _, w in entry.rows)
        if is_probability(heading) or (heaviest < 1 and not is_weight(heading)):
            check_probabilities(weight for _, weight in entry.rows)
    return entry


def _heads_another_table(table: Table, layout: Layout, row: SheetRow) -> bool:
    """The same header again, as where exports were joined, does not."""
    cells = [row.cell(column) for column in layout.columns]
    headings = [table.heading(column) for column in layout.columns]
    is_header = all(cells) and (sorted(cells) == sorted(headings) or is_surely_header(row))
    return bool(table.header) and is_header and cells != headings and not any(map(is_number, cells))


def row_candidates(table: Table, layout: Layout, source: str, alone: bool) -> Iterator[Candidate]:
    """One candidate for each row. `alone` says that no other file is being imported."""
    after, names = max(layout.columns) + 1, name_columns(table, layout.name_column)
    after_is_spare = not table.heading(after) and (
        after not in table.numeric or "" in table.cells(after)
    )
    another: SheetRow | None = None
    has_entries = False
    for row, sender in zip(table.body, senders(table, layout.name_column, source), strict=True):
        place = f"{source}, row {row.number}"
        name = " ".join(word for column in names for word in row.cell(column).split())
        if not another and has_entries and _heads_another_table(table, layout, row):
            another = row
        if another:
            fault = f"row {another.number} starts another table; give each table its own sheet"
            yield Candidate(place, reason=fault, name=name)
            continue
        if _LABEL.fullmatch(name):
            yield Candidate(
                place,
                reason="this row's name is a label, such as Total or Values, and not a player",
                name=name,
            )
            continue
        blanks = any(row.cell(column) in BLANKS for column in layout.columns)
        try:
            allocation = table.allocation(row, layout.columns)
            if after_is_spare and is_number(row.cell(after)):
                raise BlottoError(
                    f"this row has more numbers than the others; expected {len(allocation)}"
                )
        except BlottoError as error:
            yield Candidate(place, None, str(error), name, sender, blanks)
            continue
        has_entries = True
        if alone:
            unnamed = f"row {row.number}"
        else:
            unnamed = f"{stem(source)} row {row.number}" if len(table.body) > 1 else stem(source)
        entry = Entry(name or unnamed, ((allocation, 1.0),))
        yield Candidate(place, entry, "", name, sender, blanks)
