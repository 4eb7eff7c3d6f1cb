"""What a batch hands on: grades.csv, a page for each student, and the class's summary."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from blotto_check.grading.batch import RECORDS, page_names
from blotto_check.grading.points import Points, earned, format_points
from blotto_check.grading.record import Record
from blotto_check.program.examination import Assignment, Status
from blotto_check.report import program_wording
from blotto_core.formats.exports import format_csv, write_atomically

_MOST_CHARTED = 15
_MEANINGS = {
    "build-failed": "The submission did not build.",
    "starter-code": "The program does no work.",
}


@dataclass(frozen=True)
class Grade:
    record: Record
    page: str
    scores: dict[str, float]

    @property
    def total(self) -> float:
        return sum(self.scores.values())


def grades_of(records: Sequence[Record], points: Points) -> list[Grade]:
    pages = page_names([record.student for record in records])
    return [Grade(each, pages[each.student], earned(each.examination, points)) for each in records]


def grades_csv(grades: Sequence[Grade], points: Points) -> str:
    rows = (
        [
            grade.record.student,
            *map(format_points, (grade.total, *grade.scores.values())),
            " ".join(grade.record.findings),
        ]
        for grade in grades
    )
    return format_csv([["student", "total", *points, "mistakes"], *rows])


def _class_facts(grades: Sequence[Grade], points: Points) -> dict[str, object]:
    parts = [
        part
        for grade in grades
        if grade.record.examination
        for part in grade.record.examination.parts
    ]
    named = {each.id: each.explanation.partition(". ")[0] for p in parts for each in p.mistakes}
    counts = Counter(finding for grade in grades for finding in grade.record.findings)
    totals = [grade.total for grade in grades]
    return {
        "grades": grades,
        "mean": statistics.mean(totals),
        "median": statistics.median(totals),
        "commonest": sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_CHARTED],
        "meanings": _MEANINGS | named,
        "statuses": list(Status),
        "tallies": {name: Counter(p.status for p in parts if p.name == name) for name in points},
    }


def write_reports(
    out: Path, grades: Sequence[Grade], assignment: Assignment, points: Points
) -> None:
    templates = Environment(
        loader=PackageLoader("blotto_check.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["points"] = format_points
    templates.globals |= {
        "wording": program_wording,
        "executable": assignment.executable,
        "worth": points,
    }
    files = {}
    for grade in grades:
        files[f"feedback/{grade.page}.html"] = templates.get_template("feedback.html").render(
            grade=grade, record=grade.record, examination=grade.record.examination
        )
        files[f"logs/{grade.page}.txt"] = grade.record.log or f"{grade.record.unbuilt}\n"
    files["summary.html"] = templates.get_template("summary.html").render(
        _class_facts(grades, points)
    )
    files["grades.csv"] = grades_csv(grades, points)
    # A student who has left the class must not keep a page from an earlier batch.
    pages = {grade.page for grade in grades}
    for record in (out / RECORDS).glob("*.json"):
        if record.stem not in pages:
            (out / "feedback" / f"{record.stem}.html").unlink(missing_ok=True)
            (out / "logs" / f"{record.stem}.txt").unlink(missing_ok=True)
    for name, text in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        write_atomically(out / name, text.encode())
