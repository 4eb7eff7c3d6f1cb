"""Finding a sheet's battlefield columns: by their headings, or by rows that share one total."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blotto_core import limits
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.cells import Columns, SheetRow, column_letters
from blotto_core.formats.text import is_number, parse_whole
from blotto_core.importing.headings import (
    OTHER_HEADING,
    find_name_column,
    in_heading_order,
    numbered_series,
    split_header,
)

NO_NAMES = -1
_SAMPLED_ROWS = 200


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


def layout_of(rows: Sequence[SheetRow], columns: Columns, name_column: int | None) -> Layout:
    """A layout of chosen columns. The names are found unless given; NO_NAMES asks for none."""
    if name_column is None:
        name_column = find_name_column(*split_header(rows, columns), columns)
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
        tuple(c for c in numeric if not (header and OTHER_HEADING.fullmatch(header.cell(c))))
        or numeric
    )
    sample = _Sample(body, numeric)

    enough = min(2, sample.size // 2)
    series = [each for each in numbered_series(header, usable) if sample.agreement(each) >= enough]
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
    if header and (ordered := in_heading_order(header, chosen)) != chosen:
        chosen = ordered
        doubt = f"they were put in their headings' order, {describe_columns(ordered)}"
    return Layout(chosen, find_name_column(header, body, chosen), doubt)
