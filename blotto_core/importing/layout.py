"""What each column of a sheet is for: battlefields, names or weights.

The battlefields are the columns in which different rows share one total.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from blotto_core import limits
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.sheet import Columns, column_letters, is_date
from blotto_core.formats.text import as_decimal, is_number, parse_whole, split_counts
from blotto_core.importing import headings
from blotto_core.importing.headings import canvas_questions, headed_alike, is_bookkeeping, words
from blotto_core.importing.table import BLANKS, Table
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
    proven: bool = False
    """Whether the rows' totals confirm the battlefield columns."""


def describe_columns(columns: Columns) -> str:
    if len(columns) > 1 and columns == tuple(range(columns[0], columns[-1] + 1)):
        return f"{column_letters(columns[0])}-{column_letters(columns[-1])}"
    return ",".join(map(column_letters, columns))


def _count_or_nan(cell: str) -> float:
    with suppress(BlottoError):
        if 0 <= (count := 0 if cell in BLANKS else parse_whole(cell)) <= limits.UNITS.most:
            return count
    return np.nan


def _column_choice(columns: Columns, counts: Floats, marked: bool) -> ColumnChoice:
    totals = counts.sum(axis=1)
    commonest = Counter(totals[totals > 0].tolist()).most_common(1)
    agreeing = counts[totals == commonest[0][0]] if commonest else counts[:0]
    uniform = bool((agreeing == agreeing[:1]).all())
    return ColumnChoice(columns, counts.shape[1], len(agreeing), uniform, marked)


def _list_choice(table: Table, column: int) -> Iterator[ColumnChoice]:
    found = []
    for row in table.sample:
        with suppress(BlottoError):
            found.append(table.allocation(row, (column,)))
    for width, _ in Counter(map(len, found)).most_common(1):
        counts = np.array([each for each in found if len(each) == width], float)
        yield _column_choice((column,), counts, marked=True)


def _column_choices(table: Table, usable: Columns, fewest: int) -> Iterator[ColumnChoice]:
    """Lists in one cell, columns headed alike, and every run of neighbours, the longest first."""
    cells = {c: np.array([_count_or_nan(cell) for cell in table.cells(c)]) for c in usable}
    for column in filter(table.holds_lists, usable):
        yield from _list_choice(table, column)
    plain = tuple(c for c in usable if not (table.holds_lists(c) and np.isnan(cells[c]).any()))
    if not plain:
        return
    counts = np.column_stack([cells[column] for column in plain])
    alike = headed_alike(table.header, plain) if table.header else []
    for group in alike:
        yield _column_choice(
            group, counts[:, [plain.index(column) for column in group]], marked=True
        )
    longest = min(len(plain), limits.BATTLEFIELDS.most + 1)
    for size in range(longest, fewest - 1, -1):
        for start in range(len(plain) - size + 1):
            if (run := plain[start : start + size]) not in alike:
                yield _column_choice(run, counts[:, start : start + size], marked=False)


def _outweighs(one: ColumnChoice, other: ColumnChoice) -> bool:
    if other.marked:
        return False
    if one.marked:
        return one.agreeing >= other.agreeing
    # Part of a run can agree better than the whole, when the rest is nearly always 0.
    return one.agreeing > other.agreeing and not set(one.columns) < set(other.columns)


def _best_choices(table: Table, choices: Sequence[ColumnChoice]) -> list[ColumnChoice]:
    """The choices in which most rows share a total, less those with a plainly better rival."""
    likely = [
        each for each in choices if not each.uniform and 2 * each.agreeing >= len(table.sample)
    ]
    likely = sorted(likely, key=lambda each: (not each.marked, -each.agreeing))[:_MOST_COMPARED]
    return [each for each in likely if not any(_outweighs(rival, each) for rival in likely)]


def usable_columns(table: Table) -> Columns:
    """The columns of numbers that are not a learning system's bookkeeping."""
    if table.header and (questions := canvas_questions(table.header)):
        return tuple(column for column in questions if column in table.numeric)
    return tuple(column for column in table.numeric if not is_bookkeeping(table.heading(column)))


def find_columns(table: Table, battlefields: int | None, taken: Columns = ()) -> Layout:
    """The likeliest battlefield columns, with a doubt unless the evidence leaves no others."""
    usable = tuple(column for column in usable_columns(table) if column not in taken)
    if not (choices := list(_column_choices(table, usable, min(battlefields or 2, 2)))):
        return Layout((), doubt="no column seems to hold unit counts")

    def is_chance(each: ColumnChoice) -> bool:
        """Two rows can share a total over some columns by accident."""
        return each.agreeing < _BEYOND_CHANCE and not each.marked and each.columns != usable

    telling = [r for r in choices if battlefields in (None, r.battlefields) or not is_chance(r)]
    proven = _best_choices(table, telling)
    # Where the totals tell nothing, only the sheet's own grouping, or all of it, will do.
    found = proven or [each for each in choices if each.marked] or choices[:1]
    fitting = [each for each in found if battlefields in (None, each.battlefields)]
    if not fitting:
        best = found[0]
        doubt = (
            f"there seem to be {counted(best.battlefields, 'battlefield')}, in columns "
            f"{describe_columns(best.columns)}; expected {battlefields}, one for each value"
        )
        return Layout(best.columns, doubt=doubt, proven=bool(proven))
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
        doubt = f"the battlefields may be columns {where}, but there are too few rows to be sure"
    elif proven or whole_sheet:
        doubt = ""
    elif best.uniform and best.agreeing > 1:
        doubt = f"every entry would be the same if the battlefields were columns {where}"
    elif not best.marked and 2 * best.agreeing <= len(table.sample) and not battlefields:
        doubt = f"the battlefields may be columns {where}, but their total differs from row to row"
    else:
        doubt = ""
    return Layout(best.columns, doubt=doubt or None, proven=bool(proven))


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


def _most_varied(table: Table, *groups: Iterable[int]) -> int | None:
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
        if (column := _most_varied(table, *groups)) is not None:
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
        # Half a unit among whole ones is a mistake in a battlefield's column.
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


def _possible_weight_column(table: Table, taken: Columns) -> int | None:
    """Where rows have no names, numbers beside the battlefields could be weights."""
    serials = [[str(n + start) for n in range(len(table.body))] for start in (0, 1)]
    for column in usable_columns(table):
        cells = [row.cell(column) for row in table.body]
        is_label = (len(cells) > 2 and cells in serials) or holds_ids(table, column)
        if column not in taken and not is_label and (len(set(cells)) > 1 or not table.header):
            return column
    return None


def find_layout(table: Table, battlefields: int | None, chosen: Columns | None = None) -> Layout:
    """The layout that the evidence points to, around the battlefield columns if they are chosen."""
    weight = _weight_column(table, battlefields)
    weights = () if weight is None or weight in (chosen or ()) else (weight,)
    if chosen and len(split_counts(table.body[0].cell(chosen[0]))) == len(chosen) > 2:
        # B-E also names a list of four counts that stands in B.
        chosen = chosen[:1] if table.holds_lists(chosen[0]) else chosen
    found = Layout(chosen) if chosen else find_columns(table, battlefields, weights)
    columns, doubt = found.columns, found.doubt
    if table.header and not chosen:
        columns = headings.in_numbered_order(table.header, columns)
    names = find_name_column(table, (*columns, *weights))
    # Rows with names of their own are entries, unless a heading says that they are one strategy.
    if weights and (names is None or headings.is_probability(table.heading(weights[0]))):
        return Layout(columns, None, weight, doubt, may_have_weights=True)
    spare = (
        weights[0]
        if weights
        else _possible_weight_column(table, columns)
        if names is None
        else None
    )
    if spare is not None and not (chosen or doubt):
        word = "weight" if names is None else "probability"
        doubt = (
            f"the rows could be separate entries in columns {describe_columns(columns)}, or one "
            f"strategy weighted by column {column_letters(spare)} "
            f"(for one strategy, give that column the heading “{word}”)"
        )
    return Layout(columns, names, None, doubt, may_have_weights=spare is not None)


def describe_layout(table: Table, layout: Layout) -> str:
    """A note that tells the user which columns were read as what."""
    parts = [f"the battlefields from {', '.join(map(table.label, layout.columns))}"]
    if layout.weight_column is not None:
        parts.append(f"one mixed strategy's weights from {table.label(layout.weight_column)}")
    if names := name_columns(table, layout.name_column):
        parts.append(f"the names from {', '.join(map(table.label, names))}")
    return f"read {'; '.join(parts)}"


def found_values(table: Table, columns: Columns) -> tuple[int, ...] | None:
    """The values that a sheet seems to give, in a row labelled so or in its headings."""
    if len(columns) < 2:
        return None
    for row in filter(None, [table.header, *table.body]):
        is_labelled = _VALUES_LABEL.fullmatch(words(next(filter(None, row.cells))))
        if is_labelled and (
            values := headings.values_in([f"value {row.cell(c)}" for c in columns])
        ):
            return values
    return headings.values_in([table.heading(column) for column in columns])
