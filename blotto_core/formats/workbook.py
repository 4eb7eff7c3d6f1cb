"""Rows of cells from an xlsx or xls workbook."""

import io
import re
from collections.abc import Mapping

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.cells import SheetRow, column_index, filled_rows, with_lists_spread
from blotto_core.formats.text import format_number

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
XLSX_MEMBER = "xl/workbook.xml"
_NUMBERS_ONLY = re.compile(r"[\[(]?[0-9][0-9 .,;]*[\])]?")
_FILLED_CELL = re.compile(rb"""\br=["']([A-Za-z]+)([0-9]{1,9})["'][^<>/]*>""")


def check_extent(members: Mapping[str, bytes]) -> None:
    """One stray cell far from the rest would make the reader fill in all those between."""
    for name, content in members.items():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(content)):
            widest = max({letters for letters, _ in cells}, key=lambda each: (len(each), each))
            limits.SHEET_COLUMNS.check(column_index(widest[:4].decode()) + 1)
            limits.SHEET_CELLS.check(
                (column_index(widest.decode()) + 1) * max(int(row) for _, row in cells)
            )


def workbook_rows(data: bytes) -> tuple[list[SheetRow], str | None]:
    """The sheet with the most numbers, and its name if others hold numbers too."""
    from python_calamine import CalamineWorkbook

    def shown(cell: object) -> str:
        return format_number(cell) if isinstance(cell, float) else str(cell)

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {}
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            last_row, last_column = sheet.end or (0, 0)
            limits.SHEET_CELLS.check((last_row + 1) * (last_column + 1))
            sheets[name] = sheet.to_python(skip_empty_area=False)
    except (BlottoError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the reader's Rust is not an Exception.
        raise BlottoError("the workbook is damaged or has a password; save it again") from None
    counts = {
        name: sum(
            bool(_NUMBERS_ONLY.fullmatch(shown(cell))) for row in rows for cell in row if cell != ""
        )
        for name, rows in sheets.items()
    }
    if not counts:
        raise BlottoError("the workbook has no sheets")
    best = max(counts, key=counts.__getitem__)
    rows = filled_rows([shown(cell) for cell in row] for row in sheets[best])
    return with_lists_spread(rows), best if sum(map(bool, counts.values())) > 1 else None
