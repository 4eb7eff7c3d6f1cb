"""Rows of cells from an xlsx or xls workbook.

A tiny workbook can ask its reader for gigabytes, or crash it, so a child process does the reading.
"""

import json
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.formats.sheet import SheetRow, filled_rows

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
XLSX_MEMBER = "xl/workbook.xml"
_CHILD = Path(__file__).with_name("workbook_child.py")
# However many visitors upload at once.
_CHILD_SLOTS = threading.BoundedSemaphore(2)


def _run_child(data: bytes, position: int | None) -> Any:
    caps = limits.WORKBOOK_MEMORY, limits.SHEET_CELLS, limits.SHEET_TEXT
    request = json.dumps([position, *(cap.most for cap in caps)])
    try:
        with _CHILD_SLOTS:
            done = subprocess.run(
                [sys.executable, "-P", _CHILD, request],
                input=data,
                capture_output=True,
                timeout=limits.WORKBOOK_SECONDS.most,
            )
    except subprocess.TimeoutExpired:
        raise limits.WORKBOOK_SECONDS.error from None
    if done.returncode == 0:
        return json.loads(done.stdout)
    if re.search(rb"MemoryError|memory allocation|Cell limit", done.stderr):
        raise limits.WORKBOOK_MEMORY.error
    raise BlottoError("the workbook is damaged or has a password; save it again, with no password")


def visible_sheets(data: bytes) -> dict[str, int]:
    """The position of each sheet that is not hidden, by its name."""
    return {name: position for position, name in _run_child(data, None)["visible"]}


def sheet_rows(data: bytes, position: int) -> list[SheetRow]:
    """The rows of the sheet at a position that `visible_sheets` gave."""
    answer = _run_child(data, position)
    limits.SHEET_CELLS.check(answer["cells"])
    limits.SHEET_TEXT.check(answer["text"])
    return filled_rows(answer["rows"])
