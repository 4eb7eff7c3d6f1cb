"""The files that grading writes: grades.csv, feedback pages, a summary and Gradescope's results."""

import json
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from blotto_check.grading.batch import RECORDS, Batch, page_names
from blotto_check.grading.points import Points, earned, earns, format_points
from blotto_check.grading.record import GradeRecord
from blotto_check.grading.sheets import Adjustment
from blotto_check.grading.submissions import Submission
from blotto_check.program.assignments import Assignment
from blotto_check.report.as_html import STYLE, Draw, report_html
from blotto_check.report.as_text import sections_text
from blotto_check.report.model import PartStatus
from blotto_check.report.outline import Section, part_sections, printable, summary, tally
from blotto_core.formats.exports import for_spreadsheets, format_csv, write_atomically

_MOST_CHARTED = 15
_MEANINGS = {
    "build-failed": "The submission did not build.",
    "not-tested": "We could not open or test the submission.",
    "starter-code": "The program does no work.",
    "leak": "The program does not free all of its memory.",
    "memory-error": "The program uses memory that is not its own, or that it never set.",
    "crash": "The program crashes.",
    "hang": "The program does not finish in time.",
    "too-much-output": "The program prints too much.",
    "too-much-memory": "The program takes too much memory.",
    "too-many-processes": "The program starts too many processes.",
    "format": "The output is not in the required format.",
    "exit-status": "The program does not end with exit status 0.",
    "unknown": "The output is wrong, and no known mistake explains it.",
    "unfinished": "A part could not be tested, because the program does not finish its runs.",
    "out-of-time": "The computer was too busy to finish the tests.",
    "not-written": "An optional part that is worth points is missing.",
}
GRADESCOPE_SECONDS = 420
"""For all runs together. It leaves time for our own work within the service's ten minutes."""
LAST_COLUMNS = ("mistakes", "id", "late", "review", "adjustment")


@dataclass(frozen=True)
class Grade:
    """A record under this batch's points and adjustments."""

    submission: Submission
    record: GradeRecord
    page: str
    points: Points
    adjustments: Sequence[Adjustment]

    @property
    def scores(self) -> dict[str, float]:
        return earned(self.record.report, self.points)

    @property
    def adjustment(self) -> float:
        return sum(each.points for each in self.adjustments)

    @property
    def total(self) -> float:
        return max(0.0, sum(self.scores.values()) + self.adjustment)

    @property
    def review(self) -> str:
        return self.record.review_reason(self.points)

    @property
    def causes(self) -> list[str]:
        """An id for every fault, so that no point is lost without one."""
        skipped = self.record.report.having(PartStatus.SKIPPED) if self.record.report else []
        is_missing = any(self.scores[name] < self.points[name] for name in skipped)
        return self.record.mistake_ids + (["not-written"] if is_missing else [])


def grades_of(
    batch: Batch, points: Points, adjustments: Mapping[str, Sequence[Adjustment]]
) -> list[Grade]:
    """The grades of a finished batch."""
    pages = page_names([each.student for each in batch.submissions])
    return [
        Grade(each, batch.done[name], page, points, adjustments.get(name, ()))
        for each, (name, page) in zip(batch.submissions, pages.items(), strict=True)
    ]


def _grades_csv(grades: Sequence[Grade], points: Points) -> str:
    rows = (
        [
            grade.record.student,
            *map(format_points, (grade.total, *grade.scores.values())),
            " ".join(grade.causes),
            grade.submission.id,
            "yes" if grade.submission.late else "",
            grade.review,
            grade.adjustment if grade.adjustments else "",
        ]
        for grade in grades
    )
    return format_csv([["student", "total", *points, *LAST_COLUMNS], *rows])


def _class_facts(grades: Sequence[Grade], points: Points) -> dict[str, object]:
    parts = [part for grade in grades if grade.record.report for part in grade.record.report.parts]
    named = {
        each.id: each.first_sentence.replace("Your program", "The program")
        for p in parts
        for each in p.mistakes
    }
    extra = {f"{name}-failed": f"The extra test {name} fails." for name in points}
    counts = Counter(result for grade in grades for result in grade.causes)
    totals = [grade.total for grade in grades]
    return {
        "grades": grades,
        "to_review": [grade for grade in grades if grade.review],
        "mean": statistics.mean(totals),
        "median": statistics.median(totals),
        "commonest": sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_CHARTED],
        "meanings": extra | _MEANINGS | named,
        "statuses": list(PartStatus),
        "tallies": {name: Counter(p.status for p in parts if p.name == name) for name in points},
    }


def write_reports(
    out: Path, grades: Sequence[Grade], assignment: Assignment, points: Points, draw: Draw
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
            grade=grade, report="".join(report_html(report, draw, shown)) if report else ""
        )
        said = filter(None, [grade.record.build_failure, grade.record.log])
        files[f"logs/{grade.page}.txt"] = "\n\n".join(said) + "\n"
    files["summary.html"] = templates.get_template("summary.html").render(
        _class_facts(grades, points)
    )
    write_atomically(out / "grades.csv", for_spreadsheets(_grades_csv(grades, points)))
    # A student who has left the class must not keep a page from an earlier batch.
    pages = {grade.page for grade in grades}
    for record in (out / RECORDS).glob("*.json"):
        if record.stem not in pages:
            (out / "feedback" / f"{record.stem}.html").unlink(missing_ok=True)
            (out / "logs" / f"{record.stem}.txt").unlink(missing_ok=True)
    for name, text in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        write_atomically(out / name, text.encode())


def gradescope_results(record: GradeRecord, points: Points) -> bytes:
    """Gradescope's results.json, with a test for each part."""
    report, scores = record.report, earned(record.report, points)
    tests = (
        [
            {
                "name": part.name,
                "score": round(scores[part.name], 2),
                "max_score": round(points[part.name], 2),
                # Without this, a part that is worth nothing would always show as passed.
                "status": "passed" if earns(part) else "failed",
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
        if report
        else []
    )
    if report:
        output = [summary(report), tally(report), *report.remarks]
    else:
        output = [record.build_failure or "", "", record.log]
    if record.review_reason(points):
        reason = replace(record, review="").review_reason(points)
        output.append(f"Ask your teacher to review this mark. {reason}".strip())
    results = {
        "score": round(sum(scores.values()), 2),
        "output": "\n".join(output),
        "output_format": "text",
        "tests": tests,
    }
    return json.dumps(results, indent=2).encode() + b"\n"
