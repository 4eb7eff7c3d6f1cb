"""Files on disk to a roster, for commands and notebooks, which cannot ask questions."""

import re
from collections.abc import Iterable, Iterator

from blotto_core.errors import AmbiguousError, BlottoError, quoted
from blotto_core.formats.sheet import Columns, column_index
from blotto_core.importing.any_file import read_any
from blotto_core.importing.entries import ImportResult, import_entries
from blotto_core.importing.repeats import Keep
from blotto_core.roster import Roster


def _parse_columns(text: str, battlefields: int) -> Columns:
    columns: list[int] = []
    for part in text.split(","):
        if not (span := re.fullmatch(r"([A-Za-z]{1,2})(?:[-:]([A-Za-z]{1,2}))?", part.strip())):
            raise BlottoError(f"--columns {quoted(text)}; expected letters, as in C-F or B,D,E")
        columns += range(column_index(span[1]), column_index(span[2] or span[1]) + 1)
    if not 0 < len(set(columns)) == len(columns):
        raise BlottoError(
            f"--columns {quoted(text)}; name each column once, and write ranges left to right"
        )
    if len(columns) not in (1, battlefields):
        raise BlottoError(
            f"--columns names {len(columns)} columns; expected {battlefields}, one for each value"
        )
    return tuple(columns)


def _remarks(result: ImportResult, values: tuple[int, ...], keep: Keep) -> Iterator[str]:
    yield from (f"note: {note}" for note in result.notes)
    if result.values not in (None, values):
        found, given = (",".join(map(str, each or ())) for each in (result.values, values))
        yield f"note: the sheet seems to give the values {found}, but --values is {given}."
    if doubt := result.possible_heading(values):
        yield f"note: {doubt}; if it is a heading, change its name to Values."
    for repeat in result.repeats:
        if not repeat.order or keep == Keep.ALL:
            advice = (
                "--repeats latest keeps only the latest"
                if repeat.order
                else "they may be two people"
            )
            yield f"note: {result.describe(repeat)}; {advice}."
    yield from (f"set aside: {row}" for row in result.set_aside)


def load_roster(
    files: Iterable[tuple[bytes, str]],
    values: tuple[int, ...],
    units: int | None = None,
    columns: str | None = None,
    sheet: str | None = None,
    keep: Keep = Keep.ALL,
) -> tuple[Roster, list[str]]:
    """The entries that can play, and lines that say what was read and what was left out.

    Each file is its bytes and its name.
    """
    size = len(values)
    chosen = _parse_columns(columns, size) if columns else None
    try:
        contents = [each for data, name in files for each in read_any(data, name, size, sheet)]
        result = import_entries(contents, size, units, chosen, keep)
        for row in result.set_aside:
            if row.unreadable:
                raise (AmbiguousError(str(row), row.ask) if row.ask else BlottoError(str(row)))
    except AmbiguousError as error:
        raise BlottoError(f"{error}; say which with --{error.about}") from None
    return result.roster(values), list(_remarks(result, values, keep))
