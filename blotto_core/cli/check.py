"""blotto-lab check: compare a student's output, or their program, with ours."""

import argparse
import json
import shlex
from itertools import count
from pathlib import Path
from typing import Any

from blotto_core.check import wording
from blotto_core.check.program import Attempt, try_inputs, try_prefixes
from blotto_core.check.verdict import Report, Verdict, check_output
from blotto_core.cli.console import DONE, NO, NO_VERDICT, positive_number, read_input
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.command import parse_command
from blotto_core.formats.exports import command_of, entry_files, run_files, write_files
from blotto_core.formats.population_text import format_row
from blotto_core.formats.transcript import parse_transcript
from blotto_core.genetic.operations import label

_STATUS = {Verdict.MATCH: DONE, Verdict.FORMAT: NO, Verdict.MISMATCH: NO}
_MOST_LISTED = 40


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "blotto-lab check --output FILE [--json] -- VALUE... FILE... [OPERATION...]\n"
        "       blotto-lab check --program PATH [--json] [-- VALUE... FILE... [OPERATION...]]"
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--output", metavar="FILE", help="what your program printed; - for stdin")
    source.add_argument("--program", metavar="PATH", type=Path, help="your executable")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--seed", type=int, default=0, help="for --program's random inputs")
    parser.add_argument(
        "--timeout", type=positive_number, default=5, metavar="S", help="seconds a run (default 5)"
    )


def _report_lines(report: Report) -> list[str]:
    lines = [wording.summary(report), *report.certain]
    if report.blind_spots:
        lines.append(wording.blind_spots(report.blind_spots))
    if report.difference:
        rows = [("expected", "", "yours", ""), *wording.side_by_side(report.difference.rows)]
        widths = [max(len(row[column]) for row in rows) for column in range(4)]
        lines += ["", f"INDIVIDUAL {report.difference.position}"]
        lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += filter(None, [report.difference.remark])
        if report.difference.individual:
            lines += wording.lineage(report.difference.individual)
    if report.diagnosis:
        lines += ["", wording.diagnosis_summary(report.diagnosis)]
        for mistake in report.diagnosis.mistakes:
            lines += [f"  {mistake.id}: {mistake.explanation}", f"    Look at: {mistake.where}"]
    if differences := report.transcript.format_differences:
        lines += ["", "Differences of format:", *(f"  {each}" for each in differences)]
    if aside := report.transcript.set_aside:
        lines += ["", f"Set aside {counted(len(aside), 'line')}:"]
        lines += [f"  line {number}: {text!r}" for number, text in aside[:_MOST_LISTED]]
        lines += ["  ... --json lists them all"] * (len(aside) > _MOST_LISTED)
    return lines


def _report_json(report: Report) -> dict[str, Any]:
    diagnosis, difference = report.diagnosis, report.difference
    return {
        "verdict": report.verdict,
        "summary": wording.summary(report),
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
            "ancestry": wording.lineage(difference.individual) if difference.individual else [],
        },
    }


def _save(attempt: Attempt) -> Path:
    names = (Path("blotto-failure" + f"-{number}" * (number > 1)) for number in count(1))
    folder = next(name for name in names if not name.exists())
    folder.mkdir()
    write_files(folder, run_files(attempt.prepared.run) | {"yours.txt": attempt.outcome.output})
    return folder


def _check_program(options: argparse.Namespace) -> tuple[Report, dict[str, Any], list[str]]:
    if options.run_arguments:
        command = parse_command(options.run_arguments)
        attempt, runs = try_prefixes(options.program, command, options.timeout)
    else:
        attempt, runs = try_inputs(options.program, options.seed, options.timeout)
    facts: dict[str, Any] = {"runs": runs}
    lines = [f"Ran the program {counted(runs, 'time')}."]
    run = attempt.prepared.run
    if options.run_arguments and attempt.is_wrong:
        facts["step"] = step = len(run.operations)
        culprit = label(step, run.operations[-1]) if step else "reading and printing the files"
        lines.append(f"The first step that goes wrong is {culprit}.")
    elif not options.run_arguments and attempt.report.verdict != Verdict.MATCH:
        facts |= {"saved": str(_save(attempt)), "command": str(command_of(run))}
        theirs = shlex.join([str(options.program.absolute()), *command_of(run).arguments])
        lines += [f"The input is saved in {facts['saved']}/, where this shows it:", f"  {theirs}"]
        for name, text in entry_files(run.entries).items():
            ending = "" if text.endswith("\n") else "   (no newline at the end)"
            lines.append(f"  {name}: {' / '.join(text.splitlines())}{ending}")
    return attempt.report, facts, [*lines, *(f"Note: {note}." for note in run.notes), ""]


def main(options: argparse.Namespace) -> int:
    if options.program:
        report, facts, lines = _check_program(options)
    elif not options.run_arguments:
        raise BlottoError("no run to compare with; expected -- VALUE... FILE... after the options")
    else:
        run = parse_command(options.run_arguments).load()
        transcript = parse_transcript(*read_input(options.output), run.game.battlefields)
        report, facts, lines = check_output(run, transcript), {}, []
    if options.json:
        print(json.dumps(_report_json(report) | facts, indent=2))
    else:
        print(*lines, *_report_lines(report), sep="\n")
    return _STATUS.get(report.verdict, NO_VERDICT)
