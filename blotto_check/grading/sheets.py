"""The grader's own sheets: adjustments to marks, and a gradebook from Canvas or Moodle."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from blotto_check.grading.points import POINTS_HEADING, TOTAL, format_points
from blotto_check.grading.submissions import Submission
from blotto_core import limits
from blotto_core.errors import BlottoError, error_location, listed, quoted
from blotto_core.formats.exports import for_spreadsheets
from blotto_core.formats.sheet import SheetRow
from blotto_core.formats.text import as_decimal, decode, is_number, parse_decimal


def _read(data: bytes | str, source: str) -> tuple[list[SheetRow], str]:
    """The rows that are not empty, with their cells as they are, and the separator."""
    text = decode(data, source)
    limits.SHEET_CELLS.check(text.count("\n"))
    readings = {}
    for separator in "\t;,":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        try:
            rows = [SheetRow(number, cells) for number, cells in enumerate(reader, 1)]
        except csv.Error:
            continue
        readings[separator] = [row for row in rows if "".join(row.cells).strip()]
    if not readings:
        raise BlottoError(
            f"{source}: a quote is out of place or never closed; save it again as CSV"
        )
    # Both kinds of sheet have three columns or more.
    best = max(readings, key=lambda each: sum(len(row.cells) > 2 for row in readings[each]))
    return readings[best], best


@dataclass(frozen=True)
class Adjustment:
    points: float
    """Added to the mark out of 100."""
    reason: str


_ADJUSTMENT = ("student", "points", "reason")


def _folded(name: str) -> str:
    # grades.csv puts an apostrophe before a name that looks like a formula.
    return unicodedata.normalize("NFKC", name).strip().casefold().removeprefix("'")


def _student_named(name: str, submissions: Sequence[Submission]) -> str:
    found = [s.student for s in submissions if _folded(name) in map(_folded, (s.student, s.id))]
    if len(found) != 1:
        raise BlottoError(
            f"{quoted(name)} is {'more than one' if found else 'not a'} student of this class; "
            "expected a name or an id from grades.csv"
        )
    return found[0]


def parse_adjustments(
    data: bytes | str, source: str, submissions: Sequence[Submission]
) -> dict[str, list[Adjustment]]:
    """Each student's adjustments, from rows of a student, points and a reason."""
    rows, separator = _read(data, source)
    rows = [row for row in rows if not row.cell(0).startswith("#")]
    headings = [_folded(cell) for cell in rows[0].cells] if rows else []
    if set(headings) >= set(_ADJUSTMENT):
        order = [*map(headings.index, _ADJUSTMENT)]
        rows = [
            SheetRow(row.number, [*map(row.cell, order), *row.cells[len(headings) :]])
            for row in rows[1:]
        ]
    elif headings[1:] and POINTS_HEADING.fullmatch(headings[1]):
        rows = rows[1:]
    adjustments = defaultdict(list)
    for row in rows:
        with error_location(source, row.number):
            reason = separator.join(row.cells[2:]).strip(f"{separator} ")
            # A number there is the rest of a decimal comma.
            if not reason or is_number(row.cell(2).strip()):
                raise BlottoError("expected a student, points and a reason, as in: ada,-2.5,late")
            points = parse_decimal(
                row.cell(1).strip(), "the adjustment", "points, such as 5 or -10"
            )
            if abs(points) > TOTAL:
                raise BlottoError(f"found {points} points; expected -{TOTAL} to {TOTAL}")
            student = _student_named(row.cell(0).strip(), submissions)
            adjustments[student].append(Adjustment(float(points), reason))
    return dict(adjustments)


_MOST_TITLE_ROWS = 10
_PARTICIPANT = re.compile(r"[^\W\d][^\d]*(\d+)")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


@dataclass(frozen=True)
class Gradebook:
    rows: list[SheetRow]
    """From the headings on."""
    separator: str
    ids: dict[int, str]
    """The id in each student's row, by the row's number."""
    name_column: int
    column: int
    maximum: str
    """The column's points, as the site wrote them. Empty if it did not."""

    @property
    def students(self) -> dict[str, SheetRow]:
        return {self.ids[row.number]: row for row in self.rows if row.number in self.ids}

    def filled(self, totals: Mapping[str, float]) -> bytes:
        """The file to import, given totals by id. Other students' cells are blank."""
        scale = float(as_decimal(self.maximum)) / TOTAL if self.maximum else 1
        out = io.StringIO()
        # The site reads its own cells back, so none is escaped as `format_csv` would.
        writer = csv.writer(out, delimiter=self.separator)
        for row in self.rows:
            cells = [row.cell(n) for n in range(max(len(self.rows[0].cells), len(row.cells)))]
            if student := self.ids.get(row.number):
                mark = format_points(totals[student] * scale) if student in totals else ""
                cells[self.column] = mark.replace(".", ",") if "," in self.maximum else mark
            writer.writerow(cells)
        return for_spreadsheets(out.getvalue())


def _chosen_column(headings: Sequence[str], title: str | None, likely: Sequence[int]) -> int:
    found = list(likely)
    if title:
        pattern = re.compile(rf"{re.escape(title.strip())}( \(\d+\))?", re.IGNORECASE)
        found = [n for n in likely if pattern.fullmatch(headings[n])]
    if len(found) == 1:
        return found[0]
    if not likely:
        raise BlottoError(
            "no column is for grades. Give the assignment points, and export it again"
        )
    raise BlottoError(
        f"we cannot tell which column to fill in. Give --column with one of these titles: "
        f"{listed([repr(headings[n]) for n in found or likely], most=20)}"
    )


def _canvas(rows: list[SheetRow], separator: str, title: str | None) -> Gradebook:
    headings = [cell.strip() for cell in rows[0].cells]
    at = [*map(_folded, headings)].index("id")
    likely = [n for n, heading in enumerate(headings) if _ASSIGNMENT.fullmatch(heading)]
    column = _chosen_column(headings, title, likely)
    ids = {
        row.number: row.cell(at).strip().removesuffix(".0")
        for row in rows[1:]
        if row.cell(at).strip()
    }
    # Points Possible may be translated. It is the only row with a name and no id.
    above = [row for row in rows[1:] if row.number < min(ids, default=0) and row.cell(0).strip()]
    maximum = (above[-1].cell(column).strip() or "0") if above else ""
    return Gradebook(rows, separator, ids, 0, column, maximum)


def _moodle(rows: list[SheetRow], separator: str, title: str | None) -> Gradebook:
    headings = [cell.strip() for cell in rows[0].cells]
    ids = {r.number: m[1] for r in rows[1:] if (m := _PARTICIPANT.fullmatch(r.cell(0).strip()))}
    cells = [{r.cell(n).strip() for r in rows if r.number in ids} for n in range(len(headings))]
    # Headings may be translated. The grade comes before its maximum, which is one number for all.
    likely = [
        n
        for n in range(2, len(headings) - 1)
        if len(cells[n + 1]) == 1 and all(map(is_number, (cells[n] - {""}) | cells[n + 1]))
    ][-1:]
    if not likely:
        raise BlottoError(
            "we found no Maximum Grade that is the same number for everyone. Give the assignment "
            "points, and download its worksheet again"
        )
    column = _chosen_column(headings, title, likely)
    return Gradebook(rows, separator, ids, 1, column, cells[column + 1].pop())


def parse_gradebook(data: bytes | str, source: str, title: str | None = None) -> Gradebook:
    """Canvas's gradebook or Moodle's grading worksheet, and the column with this title."""
    rows, separator = _read(data, source)
    rows = [row for row in rows if len(row.cells) > 1]
    with error_location(source):
        for at, row in enumerate(rows[:-1][:_MOST_TITLE_ROWS]):
            is_canvas = "id" in map(_folded, row.cells[1:3])
            is_moodle = all(row.cell(n) for n in range(4)) and any(
                _PARTICIPANT.fullmatch(later.cell(0).strip()) for later in rows[at + 1 :]
            )
            if not (is_canvas or is_moodle):
                continue
            if wide := next((r for r in rows[at:] if any(r.cells[len(row.cells) :])), None):
                raise BlottoError(f"row {wide.number} has more cells than there are headings")
            book = (_canvas if is_canvas else _moodle)(rows[at:], separator, title)
            if book.maximum and not 0 < parse_decimal(book.maximum, "the maximum", "points") < 1e6:
                raise BlottoError(
                    f"the column is worth {book.maximum} points; expected more than 0"
                )
            return book
        raise BlottoError(
            "expected the CSV file of Canvas's gradebook, which has a column ID, or of Moodle's "
            "grading worksheet, whose rows start like Participant 12"
        )
