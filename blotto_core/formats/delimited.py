"""Rows of cells from text with any usual separator."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.cells import SheetRow, count_numbers, filled_rows
from blotto_core.formats.text import is_number, split_lines

_SAMPLED_ROWS = 60
_SAMPLED_CHARACTERS = 100_000
# A decimal comma makes "," find up to twice the numbers that the real separator does, and " "
# finds those inside names and headings too.
_TRUST = {"\t": 2, ";": 2, "|": 2, ",": 1, "[": 1, " ": 0.6}
_LIST_LINE = re.compile(r"([^\[(]*)([\[(][^\[\]()]*[\])])(.*)")
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"[|: ]*-[-|: ]*")


def _csv_rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    if separator in ",;\t":
        yield from _csv_rows(text, separator)
        return
    for line in split_lines(text):
        if separator == "[":
            found = _LIST_LINE.fullmatch(line)
            yield [part.strip(' \t,;:="') for part in found.groups()] if found else [line]
        elif separator == "|":
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
            yield [] if _MARKDOWN_RULE.fullmatch(line) else [c.replace("\\|", "|") for c in cells]
        else:
            words = line.split()
            start = next((n for n, word in enumerate(words) if is_number(word)), len(words))
            counts = list(takewhile(is_number, words[start:]))
            name, rest = " ".join(words[:start]), " ".join(words[start + len(counts) :])
            yield [name, *counts, rest] if name else [*counts, rest]


def _worth(text: str, separator: str) -> float:
    sampled = islice(_split(text, separator), _SAMPLED_ROWS)
    # A wrong separator can chop a long comment into more columns than a sheet may have.
    rows = [cells[: limits.SHEET_COLUMNS.most] for cells in sampled]
    # A list that fills a line is no sign of this separator.
    found = sum(count_numbers([cells], in_lists=len(cells) > 1) for cells in rows)
    return found * _TRUST[separator]


def find_separator(text: str) -> str:
    """Whichever yields the most numbers. "[" stands for lines such as name [3, 5, 2]."""
    sample = text.lstrip()[:_SAMPLED_CHARACTERS]
    return max(_TRUST, key=lambda each: _worth(sample, each))


def text_rows(text: str) -> list[SheetRow]:
    limits.SHEET_CELLS.check(text.count("\n"))
    text = _CODE_FENCE.sub("", text)
    try:
        for separator in ",;\t" if '"' in text else "":
            _refuse_swallowed_rows(text, separator)
        return filled_rows(_split(text, find_separator(text)))
    except csv.Error as error:
        raise BlottoError(f"this cannot be read as a table ({error}); is a quote open?") from None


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
        enough = max(2, count_numbers([cells], in_lists=False))
        if any(count_numbers([line.split(separator)], False) >= enough for line in inner):
            raise BlottoError(f"row {number} opens a quote that is never closed; remove it")
