"""Rows of cells from JSON that another program wrote: records, columns, or pairs."""

import json
import re
from typing import Any

from blotto_core.errors import BlottoError
from blotto_core.formats.cells import SheetRow, filled_rows

_WRAPPING = re.compile(r"^(```|//|#).*", re.MULTILINE)
_OBJECT_START = re.compile(r"^[ \t\[]*\{", re.MULTILINE)
_WEIGHTED = ["allocation", "weight"]
_EXPECTED = 'expected allocations with weights, as in {"[6, 4, 0]": 0.9, "[0, 4, 6]": 0.1}'


class _Pairs(list[tuple[str, Any]]):
    """An object. Unlike a dict, it loses nothing when a key repeats."""


def _is_flat(value: object) -> bool:
    return type(value) is list and all(isinstance(each, int | float) for each in value)


def _cell(value: object) -> str:
    if isinstance(value, list) and not _is_flat(value):
        raise BlottoError(f"this JSON is not a table; {_EXPECTED}")
    return "" if value is None else str(value)


def _object_table(pairs: _Pairs) -> list[Any]:
    if any(type(value) is list and not _is_flat(value) for _, value in pairs):
        # Beside columns, the game's values and single settings are no part of the table.
        pairs = _Pairs((k, v) for k, v in pairs if isinstance(v, list) and k != "values")
    keys, values = [key for key, _ in pairs], [value for _, value in pairs]
    if all(isinstance(value, int | float) for value in values):
        return [_WEIGHTED, *pairs]
    if all(map(_is_flat, values)):
        return [["name", "allocation"], *pairs]
    if not all(type(value) is list for value in values):
        return [keys, values]
    if len(set(map(len, values))) > 1:
        raise BlottoError(
            "the lists in this JSON differ in length; expected one item a row in each"
        )
    return [keys, *zip(*values, strict=True)]


def _table(document: list[Any]) -> list[Any]:
    if isinstance(document, _Pairs):
        return _object_table(document)
    if all(isinstance(each, _Pairs) for each in document):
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
        document = json.loads(text, object_pairs_hook=_Pairs)
    except (ValueError, RecursionError):
        if has_objects:
            raise BlottoError(f"this is not valid JSON; {_EXPECTED}") from None
        return None
    return filled_rows([_cell(value) for value in row] for row in _table(document))
