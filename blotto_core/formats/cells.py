"""A sheet as rows of cells, wherever it came from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from blotto_core import limits
from blotto_core.formats.text import is_number, split_counts

_LIST = re.compile(r"[\[(]? *[0-9]+(\.0+)?([\s,;/-]+[0-9]+(\.0+)?)+[ ,]*[\])]?")
_DATE = re.compile(
    r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([ T,].*)?|.*\b[0-9]{4}\b.* [0-9]{1,2}:[0-9]{2}.*"
)
_LONGEST_DATE, _LONGEST_LIST = 60, 2_000
# An equilibrium may have a row for every allocation, below a header and titles.
_MOST_ROWS = limits.ALLOCATIONS.most + 100

Columns = tuple[int, ...]


class SheetRow(NamedTuple):
    number: int
    """As a spreadsheet counts: a cell of several lines is still one row."""
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def column_letters(column: int) -> str:
    higher, last = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def column_index(letters: str) -> int:
    higher = column_index(letters[:-1]) + 1 if letters[:-1] else 0
    return 26 * higher + ord(letters[-1].upper()) - ord("A")


def filled_rows(rows: Iterable[list[str]]) -> list[SheetRow]:
    kept = []
    for number, raw in enumerate(rows, 1):
        limits.SHEET_CELLS.check(number)
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            limits.SHEET_COLUMNS.check(len(cells))
            kept.append(SheetRow(number, cells))
            if len(kept) > _MOST_ROWS:
                limits.STRATEGIES.check(len(kept))
    return kept


def is_date(cell: str) -> bool:
    return len(cell) <= _LONGEST_DATE and bool(_DATE.fullmatch(cell))


def is_list(cell: str) -> bool:
    """Whether a cell holds several counts, as 3, 5, 2 or [3 5 2] or 3/5/2."""
    return len(cell) <= _LONGEST_LIST and bool(_LIST.fullmatch(cell)) and not _is_full_date(cell)


def _is_full_date(cell: str) -> bool:
    return is_date(cell) and bool(re.search(r"(19|20)[0-9]{2}", cell))


def count_numbers(rows: Iterable[list[str]], in_lists: bool = True) -> int:
    return sum(
        1 if is_number(cell) else len(split_counts(cell)) if in_lists and is_list(cell) else 0
        for row in rows
        for cell in map(str.strip, row)
    )
