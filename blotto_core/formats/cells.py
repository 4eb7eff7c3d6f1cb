"""A sheet as rows of cells, wherever it came from."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from blotto_core import limits
from blotto_core.formats.text import is_number, split_numbers

_LIST_CELL = re.compile(r"[\[(]?[0-9]+([ ,;]+[0-9]+)+[\])]?")
_MOST_ROWS = 2 * limits.STRATEGIES.most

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


def filled_rows(rows: Iterator[list[str]]) -> list[SheetRow]:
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


def count_numbers(rows: list[list[str]]) -> int:
    return sum(is_number(cell.strip()) for row in rows for cell in row)


def with_lists_spread(rows: list[SheetRow]) -> list[SheetRow]:
    """A form with one box for the whole allocation puts it in one cell. Give each count its own."""
    lists = Counter(
        (column, len(split_numbers(cell)))
        for row in rows
        for column, cell in enumerate(row.cells)
        if _LIST_CELL.fullmatch(cell) and not is_number(cell)
    )
    for (column, width), count in lists.most_common(1):
        if 2 * count >= len(rows) and not any(count_numbers([row.cells]) >= width for row in rows):
            limits.SHEET_COLUMNS.check(width)
            for row in rows:
                whole, parts = row.cell(column), split_numbers(row.cell(column))
                fits = len(parts) == width and any(map(is_number, parts))
                row.cells[column : column + 1] = parts if fits else [whole] * width
    return rows
