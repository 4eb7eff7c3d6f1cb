"""blotto-lab check: compare a student's output, or their program, with ours."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from blotto_check.grading.gradescope import gradescope_results, gradescope_zero
from blotto_check.output.verdict import check_output
from blotto_check.program.assignments import assignment_named
from blotto_check.program.examination import Assignment, Examination
from blotto_check.program.failure_folder import examples_of, failure_files, leave_failures
from blotto_check.program.ga.prefixes import try_prefixes
from blotto_check.program.running.runner import CannotRun, running, unwinding_on_sigterm
from blotto_check.program.tester import Sitting
from blotto_check.report import program_wording
from blotto_check.report.output import Verdict
from blotto_cli.check_report import examination_json, report_json, report_lines
from blotto_cli.console import DONE, NO, NO_VERDICT, progress_line, read_input, warn
from blotto_cli.exam_options import add_exam_options, chosen_points
from blotto_core.course_ga.operations import operation_label
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.command import parse_command, shell_line
from blotto_core.formats.transcript import parse_transcript

_STATUS = {Verdict.MATCH: DONE, Verdict.FORMAT: NO, Verdict.MISMATCH: NO}


class _Findings(NamedTuple):
    facts: dict[str, Any]
    lines: list[str]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "blotto-lab check --output FILE [--json] -- VALUE... FILE... [OPERATION...]\n"
        "       blotto-lab check --program PATH [OPTION...] [-- VALUE... FILE... [OPERATION...]]"
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--output", metavar="FILE", help="what your program printed; - for stdin")
    source.add_argument("--program", metavar="PATH", type=Path, help="your executable")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_exam_options(parser)
    parser.add_argument("--gradescope", metavar="FILE", type=Path, help="write results.json there")


@contextmanager
def _sitting(options: argparse.Namespace, assignment: Assignment) -> Iterator[Sitting]:
    with unwinding_on_sigterm(), running() as runner, progress_line("starting") as report:
        yield Sitting(runner, options.program, assignment, options.timeout, report=report)


def _check_output(options: argparse.Namespace) -> _Findings:
    run = parse_command(options.run_arguments).load()
    transcript = parse_transcript(*read_input(options.output), run.game.battlefields)
    with progress_line("looking for the mistake"):
        report = check_output(run, transcript)
    return _Findings(report_json(report), report_lines(report))


def _check_command(options: argparse.Namespace) -> _Findings:
    command = parse_command(options.run_arguments)
    with _sitting(options, assignment_named("ga")) as sitting:
        run, report = try_prefixes(sitting, command, options.seed)
    facts = report_json(report) | {"runs": sitting.runs}
    lines = [f"Ran the program {counted(sitting.runs, 'time')}."]
    if report.verdict == Verdict.MISMATCH:
        facts["step"] = step = len(run.operations)
        culprit = (
            operation_label(step, run.operations[-1]) if step else "reading and printing the files"
        )
        lines.append(f"The first step that goes wrong is {culprit}.")
    lines += [f"Note: {note}." for note in run.notes]
    return _Findings(facts, [*lines, "", *report_lines(report)])


def _save(examination: Examination, executable: str, program: Path) -> _Findings:
    try:
        folder = leave_failures(Path(), failure_files(examination, executable))
    except OSError as error:
        warn(f"blotto-lab: the failing inputs could not be saved here ({error.strerror})")
        folder = None
    if not folder:
        return _Findings({}, [])
    probe = next(iter(examples_of(examination).values())).trial.probe
    command = program_wording.command_text(probe, executable).removeprefix("./")
    theirs = shell_line([str(program), *probe.arguments]) + program_wording.redirection(probe)
    lines = [f"The inputs below are saved in {folder}. There, this shows the first:", f"  {theirs}"]
    return _Findings({"saved": str(folder), "command": command}, [*lines, ""])


def _check_program(options: argparse.Namespace) -> _Findings:
    assignment = assignment_named(options.assignment)
    points = chosen_points(options, assignment)
    try:
        with _sitting(options, assignment) as sitting:
            examination = sitting.examine(options.seed)
    except CannotRun as error:
        if options.gradescope:
            reason = f"There is no program to check. Did it build? ({error})"
            options.gradescope.write_bytes(gradescope_zero(reason).encode())
        raise
    if options.gradescope:
        results = gradescope_results(examination, assignment.executable, points)
        options.gradescope.write_bytes(results.encode())
    saved = _save(examination, assignment.executable, sitting.program)
    return _Findings(
        examination_json(examination) | {"runs": sitting.runs} | saved.facts,
        [
            f"Ran the program {counted(sitting.runs, 'time')}.",
            *(saved.lines or [""]),
            *program_wording.report_lines(examination, assignment.executable),
        ],
    )


def main(options: argparse.Namespace) -> int:
    if options.points and not options.gradescope:
        raise BlottoError("--points is for --gradescope; nothing else here gives points")
    if options.program and not options.run_arguments:
        findings = _check_program(options)
    elif options.gradescope or options.assignment != "ga":
        option = "--gradescope" if options.gradescope else f"--assignment {options.assignment}"
        raise BlottoError(
            f"{option} checks a whole program; expected --program, and no run after --"
        )
    elif not options.run_arguments:
        raise BlottoError("no run to compare with; expected -- VALUE... FILE... after the options")
    else:
        findings = _check_command(options) if options.program else _check_output(options)
    print(json.dumps(findings.facts, indent=2) if options.json else "\n".join(findings.lines))
    return _STATUS.get(findings.facts["verdict"], NO_VERDICT)
