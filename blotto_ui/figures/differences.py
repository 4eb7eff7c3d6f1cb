"""A student's lines beside ours, and their program's parts, as HTML tables that fit a phone."""

from collections.abc import Iterable
from html import escape

from blotto_check.output.marks import Marked
from blotto_check.program.examination import Examination, Example, Status
from blotto_check.report.output_wording import side_by_side
from blotto_check.report.program_wording import compared
from blotto_ui.figures.tables import table

_MOST_ROWS = 40
_SIGNS = {Status.PASS: "✓", Status.FAIL: "✗", Status.BLOCKED: "⊘", Status.SKIPPED: "–"}


def _cell(text: str, is_wrong: bool, remark: str = "") -> str:
    kind = "row fault" if is_wrong else "row"
    return f'<td class="{kind}">{escape(text)}<small>{remark}</small></td>'


def _beside(rows: Iterable[str], of: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return table([f"expected {of}", "yours"], body, "difference")


def difference_table(marked: Marked, remarks: bool = True, of: str = "") -> str:
    lines = side_by_side(marked, remarks)
    first = next((n for n, line in enumerate(lines) if line[1] or line[3]), 0)
    rows = [
        _cell(ours, bool(lack), lack) + _cell(theirs, bool(fault), fault)
        for ours, lack, theirs, fault in lines[max(0, first - _MOST_ROWS // 2) :][:_MOST_ROWS]
    ]
    if len(rows) < len(lines):
        rows.append(f'<td class="muted" colspan="2">{len(rows)} of {len(lines):,} rows</td>')
    return _beside(rows, of)


def children_tables(marked: Iterable[Marked | None]) -> str:
    pairs = zip(("first child", "second child"), marked, strict=False)
    return "".join(difference_table(each, of=name) for name, each in pairs if each)


def example_table(example: Example) -> str:
    return _beside(
        _cell(ours, False) + _cell(f"≠ {theirs}" if differs else theirs, differs)
        for ours, theirs, differs in compared(example)
    )


def parts_table(examination: Examination) -> str:
    body = ""
    for part in examination.parts:
        kind = "fault" if part.status == Status.FAIL else ""
        names = escape(", ".join(mistake.id for mistake in part.mistakes))
        optional = " (optional)" if part.optional else ""
        body += (
            f'<tr><td>{part.name}</td><td class="{kind}">{_SIGNS[part.status]} {part.status}</td>'
            f"<td>{escape(part.detail)}{optional} <b>{names}</b></td></tr>"
        )
    return table(["part", "result", ""], body, "parts")
