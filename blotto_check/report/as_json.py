"""A report as JSON. Other programs read these keys, which docs/commands.md lists."""

from typing import Any

from blotto_check.mistakes.model import Part
from blotto_check.output.diagnosis import Diagnosis
from blotto_check.program.ga.parts import VALID_PARTS
from blotto_check.program.ga.search import example_report
from blotto_check.report.model import Difference, OutputReport, ProgramReport, Report, WrongBirth
from blotto_check.report.outline import lineage, summary
from blotto_core.formats.population_text import format_row
from blotto_core.formats.transcript import Transcript


def _difference(difference: Difference) -> dict[str, Any]:
    return {
        "individual": difference.position,
        "expected": [format_row(row, difference.rows.decimals) for row in difference.rows.ours],
        "found": [format_row(row, difference.rows.decimals) for row, _ in difference.rows.theirs],
        "ancestry": lineage(difference.individual) if difference.individual else [],
    }


def _birth(birth: WrongBirth) -> dict[str, Any]:
    child = birth.children[0]
    return {"operation": child.born, "parents": [parent.name for parent in child.parents]}


def _output(report: OutputReport) -> dict[str, Any]:
    diagnosis = report.diagnosis or Diagnosis()
    return {
        "verdict": report.verdict,
        "summary": summary(report),
        "mistakes": [mistake.id for mistake in diagnosis.mistakes],
        "explanations": [[mistake.id for mistake in each] for each in diagnosis.explanations],
        "ties": report.by_ties,
        "truncated": report.truncated,
        "failure": report.failure,
        "certain": report.certain,
        "format": report.transcript.format_differences,
        "set_aside": [{"line": n, "text": text} for n, text in report.transcript.set_aside],
        "first_difference": report.difference and _difference(report.difference),
        "first_birth": report.birth and _birth(report.birth),
        "parts": [],
    }


def _program(report: ProgramReport) -> dict[str, Any]:
    """The keys about one output describe the first example of a wrong one."""
    optional = {part.name for part in report.parts if part.optional}
    runs = [
        example.test_run
        for example in report.examples.values()
        if example.test_run.input.part not in {Part.BAD_INPUT, Part.MEMORY, *optional}
    ]
    first = OutputReport(report.verdict, Transcript(()))
    if runs and runs[0].input.part in VALID_PARTS:
        first = example_report(runs[0], report.course)
    crashes = (each.outcome.failure for each in runs if each.outcome.died)
    return _output(first) | {
        "verdict": report.verdict,
        "summary": summary(report),
        "mistakes": report.mistakes,
        "explanations": report.explanations,
        "failure": first.failure or next(crashes, None),
        "unexplained": report.unexplained,
        "remarks": report.remarks,
        "rules": report.course.sentences,
        "parts": [
            {
                "name": part.name,
                "status": part.status,
                "mistakes": [mistake.id for mistake in part.mistakes],
                "detail": " ".join([part.detail, *part.facts]),
                "optional": part.optional,
                "causes": part.causes,
                "review": part.review,
            }
            for part in report.parts
        ],
    }


def report_json(report: Report) -> dict[str, Any]:
    """Plain data, ready for `json.dumps`."""
    return _output(report) if isinstance(report, OutputReport) else _program(report)
