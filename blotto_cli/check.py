"""blotto-lab check: compare a student's output, or their program, with ours."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from blotto_check.grading.record import GradeRecord
from blotto_check.grading.reports import GRADESCOPE_SECONDS, gradescope_results
from blotto_check.output.check import check_output
from blotto_check.program.assignments import Assignment, assignment_named
from blotto_check.program.failure_folder import failure_files, leave_failures
from blotto_check.program.ga.own_command import check_own_command
from blotto_check.program.tester import CannotRun, ProgramTester, running, unwinding_on_sigterm
from blotto_check.report.as_json import report_json
from blotto_check.report.as_text import report_text
from blotto_check.report.model import ProgramReport, Report, Verdict
from blotto_cli.check_options import add_check_options, chosen_assignment, chosen_points
from blotto_cli.console import DONE, NO, NO_VERDICT, progress_line, read_input, warn
from blotto_core.course_ga.operations import operation_label
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.command import parse_command, shell_line
from blotto_core.formats.transcript import parse_transcript

_STATUS = {Verdict.MATCH: DONE, Verdict.FORMAT: NO, Verdict.MISMATCH: NO}


class _Checked(NamedTuple):
    report: Report
    extra_keys: dict[str, Any]
    """For --json."""
    opening_lines: list[str]
    """Printed above the report."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "blotto-lab check --output FILE [--json] -- VALUE... FILE... [OPERATION...]\n"
        "       blotto-lab check --program PATH [OPTION...] [-- VALUE... FILE... [OPERATION...]]"
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--output", metavar="FILE", help="a file with what your program printed, or - for stdin"
    )
    source.add_argument("--program", metavar="PATH", type=Path, help="your compiled program")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_check_options(parser)
    parser.add_argument(
        "--gradescope",
        metavar="FILE",
        type=Path,
        help="also write Gradescope's results to this file",
    )


@contextmanager
def _tester(options: argparse.Namespace, assignment: Assignment) -> Iterator[ProgramTester]:
    with unwinding_on_sigterm(), running() as runner, progress_line("starting") as on_stage:
        budget = GRADESCOPE_SECONDS if options.gradescope else inf
        yield ProgramTester(runner, options.program, assignment, options.timeout, budget, on_stage)


def _check_output(options: argparse.Namespace) -> _Checked:
    run = parse_command(options.run_arguments).load(course=options.course)
    transcript = parse_transcript(*read_input(options.output), run.game.battlefields)
    with progress_line("looking for the mistake"):
        return _Checked(check_output(run, transcript), {}, [])


def _check_own_command(options: argparse.Namespace) -> _Checked:
    command = parse_command(options.run_arguments)
    with _tester(options, assignment_named("ga", options.course)) as tester:
        run, report = check_own_command(tester, command, options.seed)
    keys, lines = {"runs": tester.runs}, [f"We ran your program {counted(tester.runs, 'time')}."]
    if report.verdict == Verdict.MISMATCH:
        keys["step"] = step = len(run.operations)
        what = (
            operation_label(step, run.operations[-1]) if step else "reading and printing the files"
        )
        lines.append(f"The first step that goes wrong is {what}.")
    return _Checked(report, keys, [*lines, *(f"Note: {note}." for note in run.notes), ""])


def _save_failures(report: ProgramReport) -> Path | None:
    try:
        return leave_failures(Path(), failure_files(report))
    except OSError as error:
        warn(f"blotto-lab: the failing inputs could not be saved in this folder ({error.strerror})")
        return None


def _check_program(options: argparse.Namespace) -> _Checked:
    assignment = chosen_assignment(options)
    points = chosen_points(options, assignment)
    try:
        with _tester(options, assignment) as tester:
            report = tester.check_program(options.seed)
    except CannotRun as error:
        if options.gradescope:
            reason = f"There is no program to check. Did it build? ({error})"
            record = GradeRecord("", "", "", build_failure=reason)
            options.gradescope.write_bytes(gradescope_results(record, points))
        raise
    if options.gradescope:
        options.gradescope.write_bytes(gradescope_results(GradeRecord("", "", "", report), points))
    keys: dict[str, Any] = {"runs": tester.runs}
    lines = [f"We ran your program {counted(tester.runs, 'time')}."]
    if folder := _save_failures(report):
        first = next(iter(report.examples.values())).test_run.input
        keys |= {"saved": str(folder), "command": first.command(report.executable)}
        lines += [
            f"The failing inputs are saved in {folder}. To try the first, go there and run:",
            f"    {shell_line([str(tester.program), *first.arguments])}{first.redirection}",
        ]
    return _Checked(report, keys, [*lines, ""])


def main(options: argparse.Namespace) -> int:
    if options.points and not options.gradescope:
        raise BlottoError("--points only works together with --gradescope")
    if options.program and not options.run_arguments:
        checked = _check_program(options)
    elif options.gradescope or options.assignment != "ga":
        option = "--gradescope" if options.gradescope else f"--assignment {options.assignment}"
        raise BlottoError(
            f"{option} is for checking a whole program. Give --program PATH, and nothing after --"
        )
    elif not options.run_arguments:
        raise BlottoError(
            "we need the command that made this output. Add its arguments after --, as in: -- 4 "
            "3 2 1 a.in b.in -o"
        )
    else:
        checked = _check_own_command(options) if options.program else _check_output(options)
    if options.json:
        print(json.dumps(report_json(checked.report) | checked.extra_keys, indent=2))
    else:
        print(*checked.opening_lines, report_text(checked.report), sep="\n")
    return _STATUS.get(checked.report.verdict, NO_VERDICT)
