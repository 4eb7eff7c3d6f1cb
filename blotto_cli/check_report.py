"""What `blotto-lab check` prints, as lines and as JSON."""

from typing import Any

from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import Examination
from blotto_check.program.failure_folder import examples_of
from blotto_check.program.ga.assessment import VALID_PARTS
from blotto_check.program.ga.observation import prepared_run
from blotto_check.program.ga.prefixes import judge_outcome
from blotto_check.report import output_wording
from blotto_check.report import program_wording as exam_wording
from blotto_check.report.output import Report
from blotto_core.errors import counted
from blotto_core.formats.population_text import format_row
from blotto_core.formats.transcript import Transcript

_MOST_LISTED = 40


def _table(rows: list[tuple[str, str, str, str]]) -> list[str]:
    rows = [("expected", "", "yours", ""), *rows]
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def report_lines(report: Report) -> list[str]:
    lines = [output_wording.summary(report), *report.certain]
    if report.blind_spots:
        lines.append(output_wording.blind_spots(report.blind_spots))
    if birth := report.birth:
        lines.append(output_wording.birth_source(birth))
        for ordinal, marked in zip(("First", "Second"), birth.marked, strict=True):
            if marked:
                lines += ["", f"{ordinal} child", *_table(output_wording.side_by_side(marked))]
    elif difference := report.difference:
        rows = output_wording.side_by_side(difference.rows, remarks=not difference.remark)
        lines += ["", f"INDIVIDUAL {difference.position}", *_table(rows)]
        lines += filter(None, [difference.remark])
        if difference.individual:
            lines += output_wording.lineage(difference.individual)
    if report.diagnosis:
        lines += ["", output_wording.diagnosis_summary(report.diagnosis)]
        for mistake in report.diagnosis.mistakes:
            lines += [f"  {mistake.id}: {mistake.explanation}", f"    Look at: {mistake.where}"]
    if differences := report.transcript.format_differences:
        lines += ["", "Differences of format:", *(f"  {each}" for each in differences)]
    if aside := report.transcript.set_aside:
        lines += ["", f"Set aside {counted(len(aside), 'line')}:"]
        lines += [f"  line {number}: {text!r}" for number, text in aside[:_MOST_LISTED]]
        if len(aside) > _MOST_LISTED:
            lines.append("  ... --json lists them all")
    return lines


def report_json(report: Report) -> dict[str, Any]:
    diagnosis, difference = report.diagnosis, report.difference
    return {
        "verdict": report.verdict,
        "summary": output_wording.summary(report),
        "mistakes": [mistake.id for mistake in diagnosis.mistakes] if diagnosis else [],
        "explanations": [[m.id for m in each] for each in diagnosis.explanations]
        if diagnosis
        else [],
        "ties": report.by_ties,
        "truncated": report.truncated,
        "failure": report.failure,
        "certain": report.certain,
        "format": report.transcript.format_differences,
        "set_aside": [{"line": n, "text": text} for n, text in report.transcript.set_aside],
        "first_difference": difference
        and {
            "individual": difference.position,
            "expected": [format_row(row) for row in difference.rows.ours],
            "found": [format_row(row) for row, _ in difference.rows.theirs],
            "ancestry": output_wording.lineage(difference.individual)
            if difference.individual
            else [],
        },
        "first_birth": report.birth
        and {
            "operation": report.birth.children[0].born,
            "parents": [parent.name for parent in report.birth.children[0].parents],
        },
        "parts": [],
    }


def examination_json(examination: Examination) -> dict[str, Any]:
    """The keys about one output describe the first example of a wrong one."""
    optional = {part.name for part in examination.parts if part.optional}
    trials = [
        example.trial
        for example in examples_of(examination).values()
        if example.trial.probe.part not in {Part.BAD_INPUT, Part.MEMORY, *optional}
    ]
    report = Report(examination.verdict, Transcript(()))
    if trials and trials[0].probe.part in VALID_PARTS:
        report = judge_outcome(prepared_run(trials[0].probe), trials[0].outcome)
    failures = (each.outcome.failure for each in trials if each.outcome.died or report.failure)
    return report_json(report) | {
        "verdict": examination.verdict,
        "summary": exam_wording.summary(examination),
        "mistakes": examination.mistakes,
        "explanations": examination.explanations,
        "failure": report.failure or next(filter(None, failures), None),
        "unexplained": examination.unexplained,
        "remarks": examination.remarks,
        "parts": [
            {
                "name": part.name,
                "status": part.status,
                "mistakes": [mistake.id for mistake in part.mistakes],
                "detail": " ".join([part.detail, *part.facts]),
                "optional": part.optional,
            }
            for part in examination.parts
        ],
    }
