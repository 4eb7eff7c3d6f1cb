"""A sheet's header, and what its headings say about the columns."""

import re
from collections.abc import Sequence

from blotto_core.formats.cells import Columns, SheetRow
from blotto_core.formats.text import is_number

_SAMPLED_ROWS = 200
_SHORTEST_ID = 4
_NAME_HEADINGS = (
    re.compile(r"(?<!user)name|^(first|last)$|\bnom\b|nombre|\bnome\b|\bnaam\b", re.IGNORECASE),
    re.compile(r"\b(team|student|player|entry|strategy|netid|user\w*|id|e-?mail)\b", re.IGNORECASE),
)
OTHER_HEADING = re.compile(
    r"#|no\.?|(\w+[ _])?(rank|id|score|total|sum|wins|losses|ties|place|year|participation)",
    re.IGNORECASE,
)
_HEADING_WORD = re.compile(
    r"(your |team |student )?(name|team|student|player|entry|id|castle|(battle)?field|value)s?:?",
    re.IGNORECASE,
)
_VALUE_HEADING = re.compile(r"[0-9]|worth|value|p(oin)?ts?|v\W?[0-9]", re.IGNORECASE)
_TIMESTAMP = re.compile(r"[0-9]+[-/.:][0-9]+[-/.:][0-9]+.*")


def _filled(row: SheetRow, columns: Columns) -> int:
    return sum(bool(row.cell(column)) for column in columns)


def split_header(
    rows: Sequence[SheetRow], columns: Columns
) -> tuple[SheetRow | None, Sequence[SheetRow]]:
    """The header, and the rows that should be entries. Only a header excuses rows above it."""

    def numbers(row: SheetRow) -> int:
        # "Name,4,3,2,1" is a header, though it adds up like an entry.
        labelled = any(map(_HEADING_WORD.fullmatch, row.cells))
        return 0 if labelled else sum(is_number(row.cell(column)) for column in columns)

    first = next((n for n, row in enumerate(rows) if 2 * numbers(row) > len(columns)), len(rows))
    wordy = [n for n in range(first) if not numbers(rows[n])]
    header = max(wordy, key=lambda n: _filled(rows[n], columns), default=None)
    if header is None or 2 * _filled(rows[header], columns) <= len(columns):
        return None, rows
    return rows[header], rows[header + 1 :]


def numbered_series(header: SheetRow | None, columns: Columns) -> list[Columns]:
    """Columns headed alike but for their numbers: Castle 1, Castle 2 ..."""
    groups: dict[str, list[int]] = {}
    for column in columns:
        if header and re.search("[0-9]", heading := header.cell(column).lower()):
            groups.setdefault(re.split("[0-9]", heading)[0].strip(), []).append(column)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def in_heading_order(header: SheetRow, columns: Columns) -> Columns:
    """Columns numbered 1, 2, 3 ... in some order, put in that order. Values do not count."""
    numbers = {c: re.findall("[0-9]{1,4}", header.cell(c))[:1] for c in columns}
    if not all(numbers.values()) or _VALUE_HEADING.match(header.cell(columns[0])):
        return columns
    ordered = tuple(sorted(columns, key=lambda column: int(numbers[column][0])))
    counting = [int(numbers[column][0]) for column in ordered] == list(range(1, len(columns) + 1))
    return ordered if counting else columns


def find_name_column(
    header: SheetRow | None, rows: Sequence[SheetRow], taken: Columns
) -> int | None:
    free = [c for c in range(max((len(row.cells) for row in rows), default=0)) if c not in taken]
    for pattern in _NAME_HEADINGS if header else ():
        for column in free:
            if (
                header
                and pattern.search(heading := header.cell(column))
                and "why" not in heading.lower()
            ):
                return column
    ids: list[int] = []
    for column in free:
        cells = [row.cell(column) for row in rows[:_SAMPLED_ROWS]]
        words = sum(bool(c) and not is_number(c) and not _TIMESTAMP.fullmatch(c) for c in cells)
        if not header and all(len(cell) >= _SHORTEST_ID and cell.isdigit() for cell in cells):
            ids = ids or [column]
        # Text after the battlefields is usually a comment.
        if 2 * words > len(cells) and (column < min(taken) or not header):
            return column
    return ids[0] if ids else None


def is_plainly_header(row: SheetRow) -> bool:
    """Otherwise it might be an entry written out in words."""
    marks = (re.compile("[0-9]"), _HEADING_WORD, *_NAME_HEADINGS)
    return any(mark.search(cell) for mark in marks for cell in row.cells)
