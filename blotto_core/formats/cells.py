"""Rows of cells, from a workbook or from text with any usual separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import islice
from typing import NamedTuple

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.text import format_number, is_number, split_lines, split_numbers

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
XLSX_MEMBER = "xl/workbook.xml"

_SAMPLED_ROWS = 60
_SAMPLED_CHARACTERS = 100_000
_LIST_CELL = re.compile(r"[\[(]?[0-9]+([ ,;]+[0-9]+)+[\])]?")
_NUMBERS_ONLY = re.compile(r"[\[(]?[0-9][0-9 .,;]*[\])]?")
_MOST_ROWS = 2 * limits.STRATEGIES.most
_LIST_LINE = re.compile(r'([^\[(]*)[\[(]([^\[\]()]*)[\])][\s,;"]*([^\s,;"0-9].*)?')
_FILLED_CELL = re.compile(rb"""\br=["']([A-Za-z]+)([0-9]{1,9})["'][^<>/]*>""")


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
    return (
        reduce(lambda total, letter: total * 26 + ord(letter) - ord("A") + 1, letters.upper(), 0)
        - 1
    )


def _kept(rows: Iterator[list[str]], check: bool = True) -> list[SheetRow]:
    kept = []
    for number, raw in enumerate(rows, 1):
        limits.SHEET_CELLS.check(number)
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            limits.SHEET_COLUMNS.check(len(cells) * check)
            kept.append(SheetRow(number, cells))
            if len(kept) > _MOST_ROWS:
                limits.STRATEGIES.check(len(kept))
    return kept


def _numbers(rows: list[list[str]]) -> int:
    return sum(is_number(cell.strip()) for row in rows for cell in row)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    if separator not in "[ ":
        yield from csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        return
    for line in split_lines(text):
        if separator == "[":
            found = _LIST_LINE.fullmatch(line)
            yield [found[1].strip(' \t,;:="'), *split_numbers(found[2])] if found else [line]
        else:
            words = line.split()
            start = next((n for n, word in enumerate(words) if is_number(word)), len(words))
            yield [" ".join(words[:start]), *words[start:]]


def _with_lists_spread(rows: list[SheetRow]) -> list[SheetRow]:
    """A form with one box for the whole allocation puts it in one cell. Give each count its own."""
    lists = Counter(
        (column, len(split_numbers(cell)))
        for row in rows
        for column, cell in enumerate(row.cells)
        if _LIST_CELL.fullmatch(cell) and not is_number(cell)
    )
    for (column, width), count in lists.most_common(1):
        if 2 * count >= len(rows) and not any(_numbers([row.cells]) >= width for row in rows):
            limits.SHEET_COLUMNS.check(width)
            for row in rows:
                whole, parts = row.cell(column), split_numbers(row.cell(column))
                fits = len(parts) == width and any(map(is_number, parts))
                row.cells[column : column + 1] = parts if fits else [whole] * width
    return rows


def _worth(text: str, separator: str) -> int:
    rows = _kept(islice(_split(text, separator), _SAMPLED_ROWS), check=False)
    if any(len(row.cells) > 1 for row in rows) and separator not in "[ ":
        rows = _with_lists_spread(rows)
    # A decimal comma makes "," find up to twice the numbers that the real separator does.
    return _numbers([row.cells for row in rows]) * (2 if separator in "\t;" else 1)


def text_rows(text: str) -> list[SheetRow]:
    """Split by whichever separator yields the most numbers. "[" stands for [3, 5, 2] lines."""
    try:
        for separator in ",;\t" * (text.count('"') % 2):
            _refuse_swallowed_rows(_kept(_split(text, separator)), separator)
        sample = text.lstrip()[:_SAMPLED_CHARACTERS]
        rows = _kept(_split(text, max("[\t;|, ", key=lambda each: _worth(sample, each))))
    except csv.Error as error:
        raise BlottoError(f"this cannot be read as a table ({error}); is a quote open?") from None
    return _with_lists_spread(rows)


def _refuse_swallowed_rows(rows: list[SheetRow], separator: str) -> None:
    """An unclosed quote makes one cell of all the rows after it, and they would vanish."""
    for row in rows[-1:]:
        swallowed = split_lines(row.cells[-1])[1:]
        if swallowed and _numbers([swallowed[-1].split(separator)]) >= max(
            2, _numbers([row.cells])
        ):
            raise BlottoError(f"row {row.number} opens a quote that is never closed; remove it")


def check_extent(members: Mapping[str, bytes]) -> None:
    """One stray cell far from the rest would make the reader fill in all those between."""
    for name, content in members.items():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(content)):
            widest = max({letters for letters, _ in cells}, key=lambda each: (len(each), each))
            limits.SHEET_COLUMNS.check(column_index(widest[:4].decode()) + 1)
            limits.SHEET_CELLS.check(
                (column_index(widest.decode()) + 1) * max(int(row) for _, row in cells)
            )


def workbook_rows(data: bytes) -> tuple[list[SheetRow], str | None]:
    """The sheet with the most numbers, and its name if others hold numbers too."""
    from python_calamine import CalamineWorkbook

    def shown(cell: object) -> str:
        return format_number(cell) if isinstance(cell, float) else str(cell)

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the reader's Rust is not an Exception.
        raise BlottoError("the workbook is damaged or has a password; save it again") from None
    counts = {
        name: sum(
            bool(_NUMBERS_ONLY.fullmatch(shown(cell))) for row in rows for cell in row if cell != ""
        )
        for name, rows in sheets.items()
    }
    if not counts:
        raise BlottoError("the workbook has no sheets")
    best = max(counts, key=counts.__getitem__)
    rows = _kept([shown(cell) for cell in row] for row in sheets[best])
    return _with_lists_spread(rows), best if sum(map(bool, counts.values())) > 1 else None
