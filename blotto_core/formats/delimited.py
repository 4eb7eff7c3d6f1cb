"""Rows of cells from text with any usual separator."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.cells import SheetRow, count_numbers, filled_rows, with_lists_spread
from blotto_core.formats.text import is_number, split_lines, split_numbers

_SAMPLED_ROWS = 60
_SAMPLED_CHARACTERS = 100_000
_LIST_LINE = re.compile(r'([^\[(]*)[\[(]([^\[\]()]*)[\])][\s,;"]*([^\s,;"0-9].*)?')


def _csv_rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    if separator not in "[ ":
        yield from _csv_rows(text, separator)
        return
    for line in split_lines(text):
        if separator == "[":
            found = _LIST_LINE.fullmatch(line)
            yield [found[1].strip(' \t,;:="'), *split_numbers(found[2])] if found else [line]
        else:
            words = line.split()
            start = next((n for n, word in enumerate(words) if is_number(word)), len(words))
            yield [" ".join(words[:start]), *words[start:]]


def _worth(text: str, separator: str) -> int:
    sampled = islice(_split(text, separator), _SAMPLED_ROWS)
    # A wrong separator can chop a long comment into more columns than a sheet may have.
    rows = filled_rows(cells[: limits.SHEET_COLUMNS.most] for cells in sampled)
    if any(len(row.cells) > 1 for row in rows) and separator not in "[ ":
        rows = with_lists_spread(rows)
    # A decimal comma makes "," find up to twice the numbers that the real separator does.
    return count_numbers([row.cells for row in rows]) * (2 if separator in "\t;" else 1)


def text_rows(text: str) -> list[SheetRow]:
    """Split by whichever separator yields the most numbers. "[" stands for [3, 5, 2] lines."""
    try:
        for separator in ",;\t" if '"' in text else "":
            _refuse_swallowed_rows(text, separator)
        sample = text.lstrip()[:_SAMPLED_CHARACTERS]
        rows = filled_rows(_split(text, max("[\t;|, ", key=lambda each: _worth(sample, each))))
    except csv.Error as error:
        raise BlottoError(f"this cannot be read as a table ({error}); is a quote open?") from None
    return with_lists_spread(rows)


def _is_well_quoted(text: str, separator: str) -> bool:
    try:
        deque(_csv_rows(text, separator, strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _refuse_swallowed_rows(text: str, separator: str) -> None:
    """A quote left open makes one cell of the rows after it, and they would vanish."""
    if _is_well_quoted(text, separator):
        return
    for number, cells in enumerate(_csv_rows(text, separator), 1):
        inner = (line for cell in cells for line in split_lines(cell)[1:])
        enough = max(2, count_numbers([cells]))
        if any(count_numbers([line.split(separator)]) >= enough for line in inner):
            raise BlottoError(f"row {number} opens a quote that is never closed; remove it")
