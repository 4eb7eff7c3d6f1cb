"""A sheet as rows of cells, and reading one from separated text or from another program's JSON."""

import csv
import io
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any, NamedTuple

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.text import is_number, split_counts, split_lines

_LIST = re.compile(r"[\[(]? *[0-9]+(\.0+)?([\s,;/-]+[0-9]+(\.0+)?)+[ ,]*[\])]?")
_DATE = re.compile(
    r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([ T,].*)?|.*\b[0-9]{4}\b.* [0-9]{1,2}:[0-9]{2}.*"
)
_LONGEST_DATE, _LONGEST_LIST = 60, 2_000
# An equilibrium may have a row for every allocation, below a header and titles.
_MOST_ROWS = limits.ALLOCATIONS.most + 100

Columns = tuple[int, ...]


class SheetRow(NamedTuple):
    number: int
    """As a spreadsheet counts: a cell of several lines is still one row."""
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def column_letters(column: int) -> str:
    """A spreadsheet's name for a column: 0 is A, and 26 is AA."""
    higher, last = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def column_index(letters: str) -> int:
    higher = column_index(letters[:-1]) + 1 if letters[:-1] else 0
    return 26 * higher + ord(letters[-1].upper()) - ord("A")


def filled_rows(rows: Iterable[list[str]]) -> list[SheetRow]:
    """The rows that are not empty, numbered, with spaces trimmed from their cells."""
    kept = []
    for number, raw in enumerate(rows, 1):
        limits.SHEET_CELLS.check(number)
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            limits.SHEET_COLUMNS.check(len(cells))
            kept.append(SheetRow(number, cells))
            if len(kept) > _MOST_ROWS:
                limits.STRATEGIES.check(len(kept))
    return kept


def is_date(cell: str) -> bool:
    return len(cell) <= _LONGEST_DATE and bool(_DATE.fullmatch(cell))


def is_list(cell: str) -> bool:
    """Whether a cell holds several counts, as 3, 5, 2 or [3 5 2] or 3/5/2."""
    return len(cell) <= _LONGEST_LIST and bool(_LIST.fullmatch(cell)) and not _is_full_date(cell)


def _is_full_date(cell: str) -> bool:
    return is_date(cell) and bool(re.search(r"(19|20)[0-9]{2}", cell))


def count_numbers(rows: Iterable[list[str]], in_lists: bool = True) -> int:
    """How many numbers the cells hold, with those in cells such as [3, 5, 2] if `in_lists`."""
    return sum(
        1 if is_number(cell) else len(split_counts(cell)) if in_lists and is_list(cell) else 0
        for row in rows
        for cell in map(str.strip, row)
    )


_SAMPLED_ROWS = 60
_SAMPLED_CHARACTERS = 100_000
# A decimal comma makes "," find up to twice the numbers that the real separator does, and " "
# finds those inside names and headings too.
_SEPARATOR_WEIGHTS = {"\t": 2, ";": 2, "|": 2, ",": 1, "[": 1, " ": 0.6}
_LIST_LINE = re.compile(r"([^\[(]*)([\[(][^\[\]()]*[\])])(.*)")
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"[|: ]*-[-|: ]*")


def _csv_rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    stream = io.StringIO(text, newline="")
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)


def _split_cells(text: str, separator: str) -> Iterator[list[str]]:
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


def _separator_score(text: str, separator: str) -> float:
    sampled = islice(_split_cells(text, separator), _SAMPLED_ROWS)
    # A wrong separator can chop a long comment into more columns than a sheet may have.
    rows = [cells[: limits.SHEET_COLUMNS.most] for cells in sampled]
    # A list that fills a line is no sign of this separator.
    found = sum(count_numbers([cells], in_lists=len(cells) > 1) for cells in rows)
    return found * _SEPARATOR_WEIGHTS[separator]


def find_separator(text: str) -> str:
    """Whichever yields the most numbers. "[" stands for lines such as name [3, 5, 2]."""
    sample = text.lstrip()[:_SAMPLED_CHARACTERS]
    return max(_SEPARATOR_WEIGHTS, key=lambda each: _separator_score(sample, each))


def text_rows(text: str) -> list[SheetRow]:
    """The rows of CSV, TSV, a Markdown table or spaced text."""
    limits.SHEET_CELLS.check(text.count("\n"))
    text = _CODE_FENCE.sub("", text)
    try:
        for separator in ",;\t" if '"' in text else "":
            _refuse_swallowed_rows(text, separator)
        return filled_rows(_split_cells(text, find_separator(text)))
    except csv.Error:  # When it is not strict, a long cell is all that csv refuses.
        raise BlottoError(
            f"a cell is longer than {csv.field_size_limit():,} characters; "
            "shorten it, or look for a quote that is never closed"
        ) from None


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


_WRAPPING = re.compile(r"^(```|//|#).*", re.MULTILINE)
_OBJECT_START = re.compile(r"^[ \t\[]*\{", re.MULTILINE)
_WEIGHTED = ["allocation", "weight"]
_EXPECTED_JSON = 'expected allocations with weights, as in {"[6, 4, 0]": 0.9, "[0, 4, 6]": 0.1}'


class _JsonObject(list[tuple[str, Any]]):
    """An object. Unlike a dict, it loses nothing when a key repeats."""


def _is_flat(value: object) -> bool:
    return type(value) is list and all(isinstance(each, int | float) for each in value)


def _json_cell(value: object) -> str:
    if isinstance(value, list) and not _is_flat(value):
        raise BlottoError(f"this JSON is not a table; {_EXPECTED_JSON}")
    return "" if value is None else str(value)


def _object_table(pairs: _JsonObject) -> list[Any]:
    if any(type(value) is list and not _is_flat(value) for _, value in pairs):
        # Beside columns, the game's values and single settings are no part of the table.
        pairs = _JsonObject((k, v) for k, v in pairs if isinstance(v, list) and k != "values")
    keys, values = [key for key, _ in pairs], [value for _, value in pairs]
    if all(isinstance(value, int | float) for value in values):
        return [_WEIGHTED, *pairs]
    if all(map(_is_flat, values)):
        return [["name", "allocation"], *pairs]
    if not all(type(value) is list for value in values):
        return [keys, values]
    if len(set(map(len, values))) > 1:
        raise BlottoError(
            "the lists in this JSON differ in length; expected one item in each list for every row"
        )
    return [keys, *zip(*values, strict=True)]


def _json_table(document: list[Any]) -> list[Any]:
    if isinstance(document, _JsonObject):
        return _object_table(document)
    if all(isinstance(each, _JsonObject) for each in document):
        keys = [key for key, _ in document[0]] if document else []
        return [keys, *([record.get(key) for key in keys] for record in map(dict, document))]
    if not all(isinstance(each, list) for each in document):
        return [[document]]
    weighted = all(len(row) == 2 and _is_flat(row[0]) and _is_flat(row[1:]) for row in document)
    return [_WEIGHTED, *document] if weighted else document


def json_rows(text: str) -> list[SheetRow] | None:
    """None if the text is not JSON, and does not look meant to be."""
    text = _WRAPPING.sub("", text).strip()
    has_objects = _OBJECT_START.search(text[:1000])
    if not has_objects and not text.startswith("["):
        return None
    try:
        document = json.loads(text, object_pairs_hook=_JsonObject)
    except (ValueError, RecursionError):
        if has_objects:
            raise BlottoError(f"this is not valid JSON; {_EXPECTED_JSON}") from None
        return None
    return filled_rows([_json_cell(value) for value in row] for row in _json_table(document))
