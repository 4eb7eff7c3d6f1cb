"""What each column of a sheet is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from blotto_core.formats.cells import Columns, SheetRow, column_letters, is_date
from blotto_core.formats.text import as_decimal, is_number, split_counts
from blotto_core.importing import headings
from blotto_core.importing.columns import (
    ColumnSearch,
    describe_columns,
    find_columns,
    usable_columns,
)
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


_VALUES_LABEL = re.compile(r"values?|worth|points")
# Loose, so that probabilities rounded too far are refused and not passed over.
_ROUGHLY_ONE = 0.05


@dataclass(frozen=True)
class Layout:
    columns: Columns
    """The battlefields in order, or the one column that holds whole allocations."""
    name_column: int | None = None
    weight_column: int | None = None
    """With one, the rows are one mixed strategy and not separate entries."""
    doubt: str | None = None
    """Why this must not be used until the user confirms it."""
    may_have_weights: bool = False


def parse_share(cell: str) -> float | None:
    """A number such as 0.9 or 90%."""
    number = cell.removesuffix("%").strip()
    return float(as_decimal(number)) / (1 if number == cell else 100) if is_number(number) else None


def _holds_probabilities(table: Table, column: int, battlefields: int | None) -> bool:
    if not all(0 <= (parse_share(cell) or 0) <= 1 for cell in table.cells(column)):
        return False
    shares = [share for row in table.body if (share := parse_share(row.cell(column))) is not None]
    if 2 * len(shares) <= len(table.body) or any(share > 1 for share in shares):
        return False
    nameless, sums_to_one = len(table.numeric) == table.width, abs(sum(shares) - 1) < _ROUGHLY_ONE
    if not all(share in (0, 1) for share in shares):
        # Half a unit among whole ones is a slip in a battlefield's column.
        return sums_to_one or (nameless and 2 * sum(0 < each < 1 for each in shares) > len(shares))
    last = column == battlefields == table.width - 1
    return nameless and sums_to_one and last and not table.header


def _weight_column(table: Table, battlefields: int | None) -> int | None:
    free = {c: table.heading(c) for c in range(table.width)}
    headed = (c for c in free if headings.is_weight(free[c]) or headings.is_probability(free[c]))
    unnamed = (
        c
        for c in free
        if not headings.is_bookkeeping(free[c]) and _holds_probabilities(table, c, battlefields)
    )
    return next(headed, next(unnamed, None))


def _unexplained(table: Table, taken: Columns) -> int | None:
    """Where rows have no names, numbers beside the battlefields could be weights."""
    serials = [[str(n + start) for n in range(len(table.body))] for start in (0, 1)]
    for column in usable_columns(table):
        cells = [row.cell(column) for row in table.body]
        is_label = (len(cells) > 2 and cells in serials) or holds_ids(table, column)
        if column not in taken and not is_label and (len(set(cells)) > 1 or not table.header):
            return column
    return None


def _found_columns(table: Table, battlefields: int | None, weights: Columns) -> ColumnSearch:
    found = find_columns(table, battlefields, weights)
    if not table.header:
        return found
    return found._replace(columns=headings.in_numbered_order(table.header, found.columns))


def find_layout(table: Table, battlefields: int | None, chosen: Columns | None = None) -> Layout:
    """The layout that the evidence points to, around the battlefield columns if they are chosen."""
    weight = _weight_column(table, battlefields)
    weights = () if weight is None or weight in (chosen or ()) else (weight,)
    if chosen and len(split_counts(table.body[0].cell(chosen[0]))) == len(chosen) > 2:
        # B-E also names a list of four counts that stands in B.
        chosen = chosen[:1] if table.holds_lists(chosen[0]) else chosen
    columns, doubt, _ = (
        ColumnSearch(chosen) if chosen else _found_columns(table, battlefields, weights)
    )
    names = find_name_column(table, (*columns, *weights))
    # Rows with names of their own are entries, unless a heading says that they are one strategy.
    if weights and (names is None or headings.is_probability(table.heading(weights[0]))):
        return Layout(columns, None, weight, doubt, may_have_weights=True)
    spare = weights[0] if weights else _unexplained(table, columns) if names is None else None
    if spare is not None and not (chosen or doubt):
        word = "weight" if names is None else "probability"
        doubt = (
            f"the rows could be separate entries in columns {describe_columns(columns)}, or one "
            f"strategy weighted by column {column_letters(spare)} (if so, head it “{word}”)"
        )
    return Layout(columns, names, None, doubt, may_have_weights=spare is not None)


def describe_layout(table: Table, layout: Layout) -> str:
    parts = [f"the battlefields from {', '.join(map(table.label, layout.columns))}"]
    if layout.weight_column is not None:
        parts.append(f"one mixed strategy's weights from {table.label(layout.weight_column)}")
    if names := name_columns(table, layout.name_column):
        parts.append(f"the names from {', '.join(map(table.label, names))}")
    return f"read {'; '.join(parts)}"


def is_values_row(row: SheetRow) -> bool:
    return bool(_VALUES_LABEL.fullmatch(headings.words(next(filter(None, row.cells)))))


def found_values(table: Table, columns: Columns) -> tuple[int, ...] | None:
    """The values that a sheet seems to give, in a row labelled so or in its headings."""
    if len(columns) < 2:
        return None
    for row in filter(is_values_row, [*filter(None, [table.header]), *table.body]):
        if values := headings.values_in([f"value {row.cell(column)}" for column in columns]):
            return values
    return headings.values_in([table.heading(column) for column in columns])
