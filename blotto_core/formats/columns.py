"""Finding a sheet's battlefield columns: by their headings, or by rows that share one total."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blotto_core import limits
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.cells import SheetRow, column_letters
from blotto_core.formats.text import is_number, parse_whole

Columns = tuple[int, ...]

NO_NAMES = -1
_SAMPLED_ROWS = 200
_SHORTEST_ID = 4
_NAME_HEADINGS = (
    re.compile(r"(?<!user)name|^(first|last)$|\bnom\b|nombre|\bnome\b|\bnaam\b", re.IGNORECASE),
    re.compile(r"\b(team|student|player|entry|strategy|netid|user\w*|id|e-?mail)\b", re.IGNORECASE),
)
_OTHER_HEADING = re.compile(
    r"#|no\.?|(\w+[ _])?(rank|id|score|total|sum|wins|losses|ties|place|year|participation)",
    re.IGNORECASE,
)
_HEADING_WORD = re.compile(
    r"(your |team |student )?(name|team|student|player|entry|id|castle|(battle)?field|value)s?:?",
    re.IGNORECASE,
)
_VALUE_HEADING = re.compile(r"[0-9]|worth|value|p(oin)?ts?|v\W?[0-9]", re.IGNORECASE)
_TIMESTAMP = re.compile(r"[0-9]+[-/.:][0-9]+[-/.:][0-9]+.*")


@dataclass(frozen=True)
class Layout:
    columns: Columns
    name_column: int | None
    doubt: str | None = None
    """Why these columns may be the wrong ones."""


def describe_columns(columns: Columns) -> str:
    if len(columns) > 1 and columns == tuple(range(columns[0], columns[-1] + 1)):
        return f"{column_letters(columns[0])}-{column_letters(columns[-1])}"
    return ",".join(map(column_letters, columns))


def _filled(row: SheetRow, columns: Columns) -> int:
    return sum(bool(row.cell(column)) for column in columns)


def split_header(
    rows: Sequence[SheetRow], columns: Columns
) -> tuple[SheetRow | None, Sequence[SheetRow]]:
    """The header, and the rows that should be entries. Only a header excuses rows above it."""

    def is_entry(row: SheetRow) -> bool:
        numbers = sum(is_number(row.cell(column)) for column in columns)
        # "Name,4,3,2,1" is a header, though it adds up like an entry.
        return 2 * numbers > len(columns) and not any(map(_HEADING_WORD.fullmatch, row.cells))

    first = next((n for n, row in enumerate(rows) if is_entry(row)), len(rows))
    header = max(range(first), key=lambda n: _filled(rows[n], columns), default=None)
    if header is None or 2 * _filled(rows[header], columns) <= len(columns):
        return None, rows
    return rows[header], rows[header + 1 :]


def _whole_or_nan(cell: str) -> float:
    try:
        count = parse_whole(cell)
    except BlottoError:
        return np.nan
    return count if 0 <= count <= limits.UNITS.most else np.nan


class _Sample:
    def __init__(self, rows: Sequence[SheetRow], columns: Columns) -> None:
        rows = rows[:: len(rows) // _SAMPLED_ROWS + 1]
        self.counts = {c: np.array([_whole_or_nan(row.cell(c)) for row in rows]) for c in columns}
        self.size = len(rows)

    def agreement(self, columns: Columns) -> int:
        """How many rows share one total over these columns."""
        totals = np.sum([self.counts[column] for column in columns], axis=0)
        totals = totals[totals > 0]
        return max(Counter(totals.tolist()).values(), default=0)

    def varies(self, columns: Columns) -> bool:
        return any(np.ptp(np.nan_to_num(self.counts[column])) for column in columns)


def _series(header: SheetRow | None, columns: Columns) -> list[Columns]:
    """Columns headed alike but for their numbers: Castle 1, Castle 2 ..."""
    groups: dict[str, list[int]] = {}
    for column in columns:
        if header and re.search("[0-9]", heading := header.cell(column).lower()):
            groups.setdefault(re.split("[0-9]", heading)[0].strip(), []).append(column)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def _in_heading_order(header: SheetRow, columns: Columns) -> Columns:
    """Columns numbered 1, 2, 3 ... in some order, put in that order. Values do not count."""
    numbers = {c: re.findall("[0-9]{1,4}", header.cell(c))[:1] for c in columns}
    if not all(numbers.values()) or _VALUE_HEADING.match(header.cell(columns[0])):
        return columns
    ordered = tuple(sorted(columns, key=lambda column: int(numbers[column][0])))
    counting = [int(numbers[column][0]) for column in ordered] == list(range(1, len(columns) + 1))
    return ordered if counting else columns


def _best_of(candidates: Sequence[Columns], sample: _Sample) -> list[Columns]:
    """The candidates on which most rows agree, the likeliest first."""
    scores = {each: sample.agreement(each) for each in candidates}
    # Columns that never change agree on any rows, and prove nothing.
    telling = [each for each in scores if sample.varies(each) and 2 * scores[each] > sample.size]
    top = max((scores[each] for each in telling or scores), default=0)
    return sorted(
        (each for each in telling or scores if scores[each] == top), key=len, reverse=True
    )


def _windows(columns: Columns, sizes: Sequence[int]) -> list[Columns]:
    return [columns[n : n + size] for size in sizes for n in range(len(columns) - size + 1)]


def _name_column(header: SheetRow | None, rows: Sequence[SheetRow], taken: Columns) -> int | None:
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


def layout_of(rows: Sequence[SheetRow], columns: Columns, name_column: int | None) -> Layout:
    """A layout of chosen columns. The names are found unless given; NO_NAMES asks for none."""
    if name_column is None:
        name_column = _name_column(*split_header(rows, columns), columns)
    return Layout(columns, None if name_column == NO_NAMES else name_column)


def guess_layout(rows: Sequence[SheetRow], battlefields: int | None) -> Layout:
    probe = rows[:: len(rows) // _SAMPLED_ROWS + 1]
    numbers = Counter(c for row in probe for c, cell in enumerate(row.cells) if is_number(cell))
    numeric = tuple(sorted(c for c in numbers if 2 * numbers[c] >= max(numbers.values())))
    if not numeric:
        raise BlottoError("no unit counts; expected rows such as name,3,5,2")
    header, body = split_header(rows, numeric)
    if not body:
        raise BlottoError("a header but no entries; expected rows such as name,3,5,2")
    usable = (
        tuple(c for c in numeric if not (header and _OTHER_HEADING.fullmatch(header.cell(c))))
        or numeric
    )
    sample = _Sample(body, numeric)

    enough = min(2, sample.size // 2)
    series = [each for each in _series(header, usable) if sample.agreement(each) >= enough]
    sizes = range(min(2, len(usable)), min(len(usable), limits.BATTLEFIELDS.most + 1) + 1)
    best = _best_of(series or _windows(usable, sizes), sample)
    if battlefields is not None:
        fitting = [each for each in series if len(each) == battlefields]
        fitting = _best_of(fitting if series else _windows(usable, [battlefields]), sample)
        if not fitting or 2 * sample.agreement(fitting[0]) <= sample.agreement(best[0]) > 1:
            raise BlottoError(
                f"the battlefields seem to be the {counted(len(best[0]), 'column')} "
                f"{describe_columns(best[0])}; expected {battlefields}, one for each value"
            )
        best = fitting
    limits.BATTLEFIELDS.check(len(best[0]))
    chosen, doubt = best[0], None
    if len(best) > 1 and (battlefields or sample.size > 2):
        doubt = (
            f"columns {describe_columns(best[1])} would fit as well as {describe_columns(chosen)}"
        )
    elif len(numeric) > len(chosen) and 2 * sample.agreement(chosen) <= sample.size:
        doubt = f"most rows do not share one total in columns {describe_columns(chosen)}"
    if header and (ordered := _in_heading_order(header, chosen)) != chosen:
        chosen = ordered
        doubt = f"they were put in their headings' order, {describe_columns(ordered)}"
    return Layout(chosen, _name_column(header, body, chosen), doubt)
