"""Run as a script by `workbook.py`: a workbook on stdin, its sheets or one's rows as JSON.

It imports nothing of ours, so that it starts in milliseconds and within a small cap on memory.
"""

import io
import json
import sys
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _shown(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _answer(data: bytes, position: int | None, most_cells: int, most_text: int) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if position is None:
        return {
            "visible": [
                (number, each.name)
                for number, each in enumerate(book.sheets_metadata)
                if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
            ]
        }
    sheet = book.get_sheet_by_index(position)
    last_row, last_column = sheet.end or (0, 0)
    cells, text, rows = (last_row + 1) * (last_column + 1), 0, []
    for row in sheet.to_python(skip_empty_area=False) if cells <= most_cells else ():
        rows.append([_shown(cell) for cell in row] if row.count("") < len(row) else [])
        if (text := text + sum(map(len, rows[-1]))) > most_text:
            return {"cells": cells, "text": text}
    return {"cells": cells, "text": text, "rows": rows}


def main() -> None:
    position, megabytes, most_cells, most_text = json.loads(sys.argv[1])
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 2**20,) * 2)
    print(json.dumps(_answer(sys.stdin.buffer.read(), position, most_cells, most_text)))


if __name__ == "__main__":
    main()
