"""Finding a sheet's battlefield columns: those in which different rows share one total."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from blotto_core import limits
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.cells import Columns, column_letters
from blotto_core.formats.text import parse_whole
from blotto_core.importing.headings import canvas_questions, headed_alike, is_bookkeeping
from blotto_core.importing.table import Table
from blotto_core.scoring import Floats

_MOST_COMPARED = 300
_BEYOND_CHANCE = 3


class ColumnChoice(NamedTuple):
    """One way to take allocations from a sheet, and the evidence for it."""

    columns: Columns
    battlefields: int
    agreeing: int
    """How many of the sampled rows share the commonest total."""
    uniform: bool
    """Whether those rows are all the same, as bookkeeping often is. Such rows prove nothing."""
    marked: bool
    """Whether the sheet itself groups these counts, by like headings or in one cell."""


class ColumnSearch(NamedTuple):
    columns: Columns
    doubt: str | None = None
    """Why the user must confirm them."""
    proven: bool = False
    """Whether the rows' totals bear them out."""


def describe_columns(columns: Columns) -> str:
    if len(columns) > 1 and columns == tuple(range(columns[0], columns[-1] + 1)):
        return f"{column_letters(columns[0])}-{column_letters(columns[-1])}"
    return ",".join(map(column_letters, columns))


def _count_or_nan(cell: str) -> float:
    try:
        count = parse_whole(cell)
    except BlottoError:
        return np.nan
    return count if 0 <= count <= limits.UNITS.most else np.nan


def _judged(columns: Columns, counts: Floats, marked: bool) -> ColumnChoice:
    totals = counts.sum(axis=1)
    commonest = Counter(totals[totals > 0].tolist()).most_common(1)
    agreeing = counts[totals == commonest[0][0]] if commonest else counts[:0]
    uniform = bool((agreeing == agreeing[:1]).all())
    return ColumnChoice(columns, counts.shape[1], len(agreeing), uniform, marked)


def _list_reading(table: Table, column: int) -> Iterator[ColumnChoice]:
    found = []
    for row in table.sample:
        try:
            found.append(table.allocation(row, (column,)))
        except BlottoError:
            continue
    for width, _ in Counter(map(len, found)).most_common(1):
        counts = np.array([each for each in found if len(each) == width], float)
        yield _judged((column,), counts, marked=True)


def _readings(table: Table, usable: Columns, fewest: int) -> Iterator[ColumnChoice]:
    """Lists in one cell, columns headed alike, and every run of neighbours, the longest first."""
    cells = {c: np.array([_count_or_nan(cell) for cell in table.cells(c)]) for c in usable}
    for column in filter(table.holds_lists, usable):
        yield from _list_reading(table, column)
    plain = tuple(c for c in usable if not (table.holds_lists(c) and np.isnan(cells[c]).any()))
    if not plain:
        return
    counts = np.column_stack([cells[column] for column in plain])
    alike = headed_alike(table.header, plain) if table.header else []
    for group in alike:
        yield _judged(group, counts[:, [plain.index(column) for column in group]], marked=True)
    longest = min(len(plain), limits.BATTLEFIELDS.most + 1)
    for size in range(longest, fewest - 1, -1):
        for start in range(len(plain) - size + 1):
            if (run := plain[start : start + size]) not in alike:
                yield _judged(run, counts[:, start : start + size], marked=False)


def _outweighs(one: ColumnChoice, other: ColumnChoice) -> bool:
    if other.marked:
        return False
    if one.marked:
        return one.agreeing >= other.agreeing
    # Part of a run can agree better than the whole, when the rest is nearly always 0.
    return one.agreeing > other.agreeing and not set(one.columns) < set(other.columns)


def _contenders(table: Table, readings: Sequence[ColumnChoice]) -> list[ColumnChoice]:
    """The readings in which most rows share a total, less those with a plainly better rival."""
    likely = [
        each for each in readings if not each.uniform and 2 * each.agreeing >= len(table.sample)
    ]
    likely = sorted(likely, key=lambda each: (not each.marked, -each.agreeing))[:_MOST_COMPARED]
    return [each for each in likely if not any(_outweighs(rival, each) for rival in likely)]


def usable_columns(table: Table) -> Columns:
    """The columns of numbers that are not a learning system's bookkeeping."""
    if table.header and (questions := canvas_questions(table.header)):
        return tuple(column for column in questions if column in table.numeric)
    return tuple(column for column in table.numeric if not is_bookkeeping(table.heading(column)))


def find_columns(table: Table, battlefields: int | None, taken: Columns = ()) -> ColumnSearch:
    """The likeliest battlefield columns, with a doubt unless the evidence leaves no others."""
    usable = tuple(column for column in usable_columns(table) if column not in taken)
    if not (readings := list(_readings(table, usable, min(battlefields or 2, 2)))):
        return ColumnSearch((), "no column seems to hold unit counts")

    def is_chance(each: ColumnChoice) -> bool:
        """Two rows can share a total over some columns by accident."""
        return each.agreeing < _BEYOND_CHANCE and not each.marked and each.columns != usable

    telling = [r for r in readings if battlefields in (None, r.battlefields) or not is_chance(r)]
    proven = _contenders(table, telling)
    # Where the totals tell nothing, only the sheet's own grouping, or all of it, will do.
    found = proven or [each for each in readings if each.marked] or readings[:1]
    fitting = [each for each in found if battlefields in (None, each.battlefields)]
    if not fitting:
        best = found[0]
        doubt = (
            f"there seem to be {counted(best.battlefields, 'battlefield')}, in "
            f"{describe_columns(best.columns)}; expected {battlefields}, one for each value"
        )
        return ColumnSearch(best.columns, doubt, bool(proven))
    best, *rivals = fitting
    whole_sheet = not table.header and set(table.numeric) <= {*best.columns, *taken}
    if whole_sheet:
        rivals = [each for each in rivals if each.agreeing > best.agreeing]
    where = describe_columns(best.columns)
    if rivals:
        doubt = (
            f"the battlefields could be columns {where} or {describe_columns(rivals[0].columns)}"
        )
    elif proven and is_chance(best) and not battlefields:
        doubt = f"too few rows share a total to be sure of columns {where}"
    elif proven or whole_sheet:
        return ColumnSearch(best.columns, None, bool(proven))
    elif best.uniform and best.agreeing > 1:
        doubt = f"every entry would be the same if the battlefields were columns {where}"
    elif not best.marked and 2 * best.agreeing <= len(table.sample) and not battlefields:
        doubt = f"most rows do not share one total in columns {where}"
    else:
        return ColumnSearch(best.columns)
    return ColumnSearch(best.columns, doubt, bool(proven))
