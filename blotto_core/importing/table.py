"""A sheet as a header and the rows below it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from blotto_core.errors import BlottoError, quoted
from blotto_core.formats.sheet import Columns, SheetRow, column_letters, is_list
from blotto_core.formats.text import is_number, parse_whole, split_counts
from blotto_core.game import Allocation, checked_allocation
from blotto_core.importing.headings import is_surely_header

_SAMPLED_ROWS = 200
# People leave a battlefield with no units empty, and Moodle and Excel show a dash for it.
BLANKS = ("", "-", "\u2013")


def _sampled(rows: Sequence[SheetRow]) -> Sequence[SheetRow]:
    return rows[:: len(rows) // _SAMPLED_ROWS + 1]


def _has_counts(cell: str) -> bool:
    return is_number(cell) or is_list(cell)


@dataclass(frozen=True)
class Table:
    header: SheetRow | None
    body: Sequence[SheetRow]

    @cached_property
    def width(self) -> int:
        return max(len(row.cells) for row in (*self.body, self.header) if row)

    @cached_property
    def sample(self) -> Sequence[SheetRow]:
        return _sampled(self.body)

    @cached_property
    def numeric(self) -> Columns:
        """The columns in which half or more of the filled cells hold a number, or a list."""
        filled = ([x for x in self.cells(c) if x not in BLANKS] for c in range(self.width))
        return tuple(c for c, x in enumerate(filled) if 0 < len(x) <= 2 * sum(map(_has_counts, x)))

    def cells(self, column: int) -> list[str]:
        """A column of the sample."""
        return [row.cell(column) for row in self.sample]

    def heading(self, column: int) -> str:
        return " ".join(self.header.cell(column).split()) if self.header else ""

    def label(self, column: int) -> str:
        """A column's letter with its full heading, safe to print."""
        heading = self.heading(column)
        return f"{column_letters(column)} {heading!r}" if heading else column_letters(column)

    def holds_lists(self, column: int) -> bool:
        """A form with one box for the whole allocation puts it in one cell."""
        cells = self.cells(column)
        return sum(map(is_list, cells)) > sum(cell.isdigit() for cell in cells)

    def allocation(self, row: SheetRow, columns: Columns) -> Allocation:
        """The row's unit counts. A blank is 0, which the check of the total then confirms."""
        words = [row.cell(column) for column in columns]
        if all(word in BLANKS for word in words):
            raise BlottoError("every battlefield is empty; expected unit counts")
        counts = split_counts(words[0]) if len(words) == 1 else words
        return checked_allocation(0 if word in BLANKS else parse_whole(word) for word in counts)

    @property
    def header_note(self) -> str | None:
        """Says which row was read as the header, unless that row cannot be an entry."""
        header = self.header
        if not header or (is_surely_header(header) and not any(map(_has_counts, header.cells))):
            return None
        first = quoted(next(filter(None, header.cells)))
        return f"read row {header.number} ({first}) as the header, so it does not play"


def table_of(rows: Sequence[SheetRow]) -> Table:
    """The header is the fullest row above the first entry. Only a header excuses rows above it."""
    numbers = Counter(
        column
        for row in _sampled(rows)
        for column, cell in enumerate(row.cells)
        if _has_counts(cell)
    )
    columns = tuple(sorted(c for c in numbers if 2 * numbers[c] >= max(numbers.values())))
    if not columns:
        raise BlottoError("no unit counts; expected rows such as name,3,5,2")

    def counts(row: SheetRow) -> int:
        found = sum(_has_counts(row.cell(column)) for column in columns)
        return 0 if found and is_surely_header(row) else found

    def is_worded(row: SheetRow) -> bool:
        return is_surely_header(row) and not any(_has_counts(row.cell(c)) for c in columns)

    def filled(position: int) -> int:
        return sum(bool(rows[position].cell(column)) for column in columns)

    first = next((n for n, row in enumerate(rows) if 2 * counts(row) > len(columns)), len(rows))
    above = (n for n in range(first) if not counts(rows[n]))
    header = max(above, key=lambda n: (filled(n), is_worded(rows[n])), default=None)
    # Numbers under an empty corner, above rows that all have names, head their columns.
    nameless = [n for n, row in enumerate(rows) if not row.cell(0)]
    if not first and len(rows) > 2 and nameless == [0] and not is_number(rows[1].cell(0)):
        header = 0
    if header is None or 2 * filled(header) < len(columns):
        return Table(None, rows)
    if header + 1 == len(rows):
        raise BlottoError(
            "there is a header, but no entries below it; expected rows such as name,3,5,2"
        )
    return Table(rows[header], rows[header + 1 :])
