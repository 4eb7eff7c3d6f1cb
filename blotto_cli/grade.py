"""blotto-lab grade: build and check every student's program."""

import argparse
import contextlib
import os
import statistics
import tempfile
from pathlib import Path

from blotto_check.grading.batch import Batch, GradingOptions, claim_folder
from blotto_check.grading.reports import Grade, grades_of, write_reports
from blotto_check.grading.submissions import find_submissions
from blotto_check.program.assignments import assignment_named
from blotto_check.program.tester import unwinding_on_sigterm
from blotto_check.report.model import PartStatus
from blotto_cli.check_options import add_check_options, chosen_points
from blotto_cli.console import DONE, progress_line, warn
from blotto_core.errors import BlottoError, counted, quoted

_RIGHTS = (
    "This builds and runs the students' code with your rights. That code can read, change and send "
    "anything that you can. docs/grading.md shows how to do it in a container."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _RIGHTS
    parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="a folder or zip, holding a folder or zip for each student",
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the folder for the results"
    )
    parser.add_argument(
        "--build",
        metavar="CMD",
        default="make",
        help="the command that builds a submission (default: make)",
    )
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=int,
        help="how many to grade at once (default: one for each core)",
    )
    add_check_options(parser)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _grade_the_rest(batch: Batch, jobs: int) -> None:
    def stage() -> str:
        return f"{len(batch.done)} of {len(batch.submissions)} graded"

    try:
        with (
            progress_line(stage(), at_once=True) as on_stage,
            contextlib.closing(batch.remaining(jobs)) as records,
        ):
            for _ in records:
                on_stage(stage())
    except KeyboardInterrupt:
        warn(f"Stopped with {stage()}. Repeat the command to go on from here.")
        raise


def _print_outcome(grades: list[Grade], out: Path) -> None:
    reports = [grade.record.report for grade in grades]
    median = statistics.median(grade.total for grade in grades)
    print(f"Graded {counted(len(grades), 'student')}; the median is {median:.4g} out of 100.")
    if build_failure := reports.count(None):
        print(f"{counted(build_failure, 'submission')} did not build; see {out / 'logs'}.")
    skips = [
        f"{part.name} was skipped for {{}}, and no points were taken for it. {part.detail}"
        for each in filter(None, reports)
        for part in each.parts
        if part.status == PartStatus.SKIPPED and not part.optional
    ]
    for skip in dict.fromkeys(skips):
        print(skip.format(counted(skips.count(skip), "student")))
    print(f"Wrote {out / 'grades.csv'}, {out / 'summary.html'} and {out / 'feedback'}.")


def main(options: argparse.Namespace) -> int:
    assignment, out = assignment_named(options.assignment), options.out
    points = chosen_points(options, assignment)
    if options.jobs is not None and options.jobs < 1:
        raise BlottoError(f"--jobs {options.jobs}; expected 1 or more")
    if out.resolve() == options.submissions.resolve():
        raise BlottoError(
            "--out is the folder of submissions. Choose another folder for the results"
        )
    seconds = options.timeout or assignment.seconds
    grading = GradingOptions(assignment.name, options.build, options.seed, seconds)
    with unwinding_on_sigterm(), tempfile.TemporaryDirectory(prefix="blotto-lab-") as scratch:
        with progress_line("reading the submissions"):
            submissions, others = find_submissions(options.submissions, Path(scratch), out)
            claim_folder(out)
            batch = Batch(submissions, grading, out)
        warn(_RIGHTS)
        for name in others:
            warn(f"Left out {quoted(name)}, which is neither a folder nor a zip.")
        for each in submissions:
            if each.student not in (each.path.name, each.path.stem):
                warn(f"{quoted(each.path.name)} is graded as {quoted(each.student)}.")
        if done := len(batch.done):
            warn(f"Resuming: {done} of {len(submissions)} are already graded and unchanged.")
        _grade_the_rest(batch, options.jobs or _cores())
    grades = grades_of(batch.records, points)
    write_reports(out, grades, assignment, points)
    _print_outcome(grades, out)
    return DONE
