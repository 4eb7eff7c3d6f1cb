"""Telling the text formats apart."""

from contextlib import suppress
from itertools import islice

from blotto_core.errors import AmbiguousError, BlottoError, located
from blotto_core.formats.delimited import find_separator, text_rows
from blotto_core.formats.equilibrium_csv import parse_equilibrium
from blotto_core.formats.json_table import json_rows
from blotto_core.formats.population_text import is_population_text, parse_population
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.text import content_lines, is_number
from blotto_core.importing.contents import Candidate, Contents, refusal
from blotto_core.importing.headings import is_weight
from blotto_core.importing.layout import find_layout
from blotto_core.importing.rows import mixed_entry
from blotto_core.importing.table import Table, table_of

_SAMPLED_LINES = 50


def _first_place(text: str, source: str) -> str:
    return f"{source}, line {next(content_lines(text), (1, ''))[0]}"


def _as_strategy_file(text: str, source: str) -> Contents:
    try:
        found = Candidate(_first_place(text, source), parse_entry(text, source))
    except BlottoError as error:
        found = refusal(source, error)
    return Contents(source, [found], strategy_text=text)


def _as_equilibrium_or_table(text: str, source: str, battlefields: int | None) -> Contents:
    entry = None
    with suppress(BlottoError):
        entry = parse_equilibrium(text, source)
    if entry:
        size = entry.strategy.battlefields
        if len(entry.rows) > 1 or size == battlefields:
            return Contents(source, [Candidate(_first_place(text, source), entry)])
        if battlefields is None:
            message = f"{source}: the last number could be a probability or a unit count"
            raise AmbiguousError(message, "values", [size, size + 1])
    with located(source):
        if not (rows := json_rows(text) or text_rows(text)):
            raise BlottoError("no rows; expected strategies or allocations")
        return Contents(source, table=table_of(rows))


def _starts_with_weights(text: str, source: str, battlefields: int | None) -> bool:
    """Whether spaced numbers are a .in file under another name, and not bare allocations."""
    lines = [line for _, line in islice(content_lines(text), _SAMPLED_LINES)]
    rows = [line.split() for line in lines]
    weight, *counts = rows[0] if rows else [""]
    is_numeric = is_number(weight.replace("/", ".")) and not weight.endswith(",")
    if not (is_numeric and "".join(counts).isdecimal()):
        return False
    if not weight.isdigit():
        return True
    if "\t" in lines[0]:
        return False
    if battlefields is not None:
        return len(counts) == battlefields
    rows = [row for row in rows if all(word.isdecimal() and len(word) < 9 for word in row[1:])]
    if len({sum(map(int, row[1:])) for row in rows}) != 1:
        return False
    if len({row[0] for row in rows}) == 1:
        message = f"{source}: the first number on a line could be a weight or a unit count"
        raise AmbiguousError(message, "values", [len(counts), len(counts) + 1])
    return True


def _is_no_strategy_file(table: Table, text: str, source: str, battlefields: int | None) -> bool:
    """Whether a table has names or probabilities, which no slip in a .in file could give it."""
    layout = find_layout(table, battlefields)
    separator = find_separator(text)
    if layout.weight_column is not None:
        last = layout.weight_column > max(layout.columns, default=table.width)
        weights = is_weight(table.heading(layout.weight_column))
        return (
            last and not weights and separator != " " and bool(mixed_entry(table, layout, source))
        )
    if layout.name_column is None or separator in " \t":
        return False
    names = table.cells(layout.name_column)
    return bool(table.header) or 2 * sum(any(map(str.isalpha, name)) for name in names) > len(names)


def read_text(text: str, source: str, battlefields: int | None, named_in: bool) -> Contents:
    """What is named .in is judged as BlottoGA judges it, unless it is plainly something else."""
    if is_population_text(text):
        found = [
            Candidate(f"{source}, {entry.name}", entry, name=entry.name)
            for entry in parse_population(text, source)
        ]
        note = f"{source} is printed output, which holds weights to three decimals."
        return Contents(source, found, notes=[note])
    if not named_in and not _starts_with_weights(text, source, battlefields):
        return _as_equilibrium_or_table(text, source, battlefields)
    strict = _as_strategy_file(text, source)
    if strict.candidates[0].fault:
        try:
            other = _as_equilibrium_or_table(text, source, battlefields)
            if not other.table or _is_no_strategy_file(other.table, text, source, battlefields):
                return other
        except AmbiguousError:
            raise
        except BlottoError:
            pass
    return strict
