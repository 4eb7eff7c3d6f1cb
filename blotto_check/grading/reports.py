"""The files that grading writes: grades.csv, feedback pages, a summary and Gradescope's results."""

import json
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from blotto_check.grading.batch import RECORDS, GradeRecord, page_names
from blotto_check.grading.points import Points, earned, format_points
from blotto_check.program.assignments import Assignment
from blotto_check.report.as_html import STYLE, report_html
from blotto_check.report.as_text import sections_text
from blotto_check.report.model import PartStatus, ProgramReport
from blotto_check.report.outline import Section, part_sections, printable, summary, tally
from blotto_core.formats.exports import format_csv, write_atomically

_MOST_CHARTED = 15
_MEANINGS = {
    "build-failed": "The submission did not build.",
    "starter-code": "The program does no work.",
}


@dataclass(frozen=True)
class Grade:
    record: GradeRecord
    page: str
    scores: dict[str, float]

    @property
    def total(self) -> float:
        return sum(self.scores.values())


def grades_of(records: Sequence[GradeRecord], points: Points) -> list[Grade]:
    pages = page_names([record.student for record in records])
    return [Grade(each, pages[each.student], earned(each.report, points)) for each in records]


def _grades_csv(grades: Sequence[Grade], points: Points) -> str:
    rows = (
        [
            grade.record.student,
            *map(format_points, (grade.total, *grade.scores.values())),
            " ".join(grade.record.mistake_ids),
        ]
        for grade in grades
    )
    return format_csv([["student", "total", *points, "mistakes"], *rows])


def _class_facts(grades: Sequence[Grade], points: Points) -> dict[str, object]:
    parts = [part for grade in grades if grade.record.report for part in grade.record.report.parts]
    named = {
        each.id: each.first_sentence.replace("Your program", "The program")
        for p in parts
        for each in p.mistakes
    }
    counts = Counter(result for grade in grades for result in grade.record.mistake_ids)
    totals = [grade.total for grade in grades]
    return {
        "grades": grades,
        "mean": statistics.mean(totals),
        "median": statistics.median(totals),
        "commonest": sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_CHARTED],
        "meanings": _MEANINGS | named,
        "statuses": list(PartStatus),
        "tallies": {name: Counter(p.status for p in parts if p.name == name) for name in points},
    }


def write_reports(
    out: Path, grades: Sequence[Grade], assignment: Assignment, points: Points
) -> None:
    """Write grades.csv, summary.html, and each student's feedback page and build log."""
    templates = Environment(
        loader=PackageLoader("blotto_check.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["points"] = format_points
    templates.filters["printable"] = printable
    templates.globals |= {"executable": assignment.executable, "worth": points, "style": STYLE}
    files = {}
    for grade in grades:
        shown = {
            name: f"{format_points(score)} / {format_points(points[name])}"
            for name, score in grade.scores.items()
        }
        report = grade.record.report
        files[f"feedback/{grade.page}.html"] = templates.get_template("feedback.html").render(
            grade=grade, report="".join(report_html(report, points=shown)) if report else ""
        )
        files[f"logs/{grade.page}.txt"] = grade.record.log or f"{grade.record.build_failure}\n"
    files["summary.html"] = templates.get_template("summary.html").render(
        _class_facts(grades, points)
    )
    files["grades.csv"] = _grades_csv(grades, points)
    # A student who has left the class must not keep a page from an earlier batch.
    pages = {grade.page for grade in grades}
    for record in (out / RECORDS).glob("*.json"):
        if record.stem not in pages:
            (out / "feedback" / f"{record.stem}.html").unlink(missing_ok=True)
            (out / "logs" / f"{record.stem}.txt").unlink(missing_ok=True)
    for name, text in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        write_atomically(out / name, text.encode())


def gradescope_results(report: ProgramReport, points: Points) -> str:
    """The text of Gradescope's results.json, with a test for each part."""
    scores = earned(report, points)
    tests = [
        {
            "name": part.name,
            "score": round(scores[part.name], 2),
            "max_score": round(points[part.name], 2),
            "output": sections_text(
                [
                    Section("", [f"{part.status}: {part.detail}"]),
                    *part_sections(part, report.executable),
                ]
            ),
            "visibility": "visible",
        }
        for part in report.parts
    ]
    output = [summary(report), tally(report), *report.remarks]
    results = {"score": round(sum(scores.values()), 2), "output": "\n".join(output), "tests": tests}
    return json.dumps(results, indent=2) + "\n"


def gradescope_zero(reason: str) -> str:
    """Gradescope's results.json when there is no program to check."""
    return json.dumps({"score": 0, "output": reason, "tests": []}, indent=2) + "\n"
