"""Finding the columns that name a sheet's entries."""

import re
from collections.abc import Iterable

from blotto_core.formats.cells import Columns, is_date
from blotto_core.formats.text import is_number
from blotto_core.importing.headings import words
from blotto_core.importing.table import Table

_SHORTEST_ID = 4
_NAME = re.compile(
    r"\b((nick|sur|first|last|full|team|vor|nach)?names?|nom|nombre|nome|naam)\b|^(first|last)$"
)
_PLAYER = re.compile(r"\b(team|student|player)\b|^(entry|strategy)$")
_ID = re.compile(r"\b(id|netid|user|username|e ?mail|number)\b")
_NAME_PART = re.compile(r"\b(first|given|last|family|sur) ?name\b|^(first|last)$")


def _variety(table: Table, column: int) -> int:
    """How many entries a column tells apart. None, if it is mostly empty."""
    filled = [cell for cell in table.cells(column) if cell]
    return len(set(filled)) if 2 * len(filled) >= len(table.sample) else 0


def _is_text(table: Table, column: int) -> bool:
    cells = table.cells(column)
    wordy = sum(bool(cell) and not is_number(cell) and not is_date(cell) for cell in cells)
    return 2 * wordy > len(cells)


def holds_ids(table: Table, column: int) -> bool:
    return all(len(cell) >= _SHORTEST_ID and cell.isdigit() for cell in table.cells(column))


def _most_telling(table: Table, *groups: Iterable[int]) -> int | None:
    """The best of the first group that tells entries apart about as well as any."""
    varieties = [{column: _variety(table, column) for column in group} for group in groups]
    most = max((variety for group in varieties for variety in group.values()), default=0)
    for group in varieties:
        if group and 2 * max(group.values()) > most >= min(2, len(table.sample)):
            return max(group, key=group.__getitem__)
    return None


def find_name_column(table: Table, taken: Columns) -> int | None:
    free = {c: words(table.heading(c)) for c in range(table.width) if c not in taken}
    ids = [c for c in free if _ID.search(free[c]) or (not table.header and holds_ids(table, c))]
    headed = [c for c in free if c not in ids and not free[c].startswith("why")]
    names, players = ([c for c in headed if each.search(free[c])] for each in (_NAME, _PLAYER))
    # Under a header, text after the battlefields is usually a comment.
    text = [
        c for c in free if _is_text(table, c) and (not table.header or c < min(taken, default=0))
    ]
    for groups in ((names, players), (text[:1] if not table.header else text, ids)):
        if (column := _most_telling(table, *groups)) is not None:
            return column
    # One name on every row is still a name, if the sheet says so or has nothing else.
    return next((c for c in (names if table.header else text) if _variety(table, c)), None)


def name_columns(table: Table, column: int | None) -> Columns:
    """The column, with its neighbour if they hold a first and a last name."""
    if column is None:
        return ()
    for pair in ((column, column + 1), (column - 1, column)):
        if pair[0] >= 0 and all(_NAME_PART.search(words(table.heading(each))) for each in pair):
            return pair
    return (column,)
