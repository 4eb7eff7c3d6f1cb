"""blotto-lab grade: build and check every student's program."""

import argparse
import contextlib
import os
import statistics
import tempfile
from pathlib import Path

from tqdm import tqdm

from blotto_check.grading.batch import Batch, claim_folder
from blotto_check.grading.marking import Settings
from blotto_check.grading.reports import Grade, grades_of, write_reports
from blotto_check.grading.submissions import find_submissions
from blotto_check.program.assignments import assignment_named
from blotto_check.program.examination import Status
from blotto_check.program.running.runner import unwinding_on_sigterm
from blotto_cli.console import DONE, progress_line, warn
from blotto_cli.exam_options import add_exam_options, chosen_points
from blotto_core.errors import BlottoError, counted, quoted

_RIGHTS = (
    "This builds and runs the students' code with your rights: it can read, change and send "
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
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="for the results")
    parser.add_argument("--build", metavar="CMD", default="make", help="default: make")
    parser.add_argument("--jobs", metavar="N", type=int, help="at a time (default: one a core)")
    add_exam_options(parser)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _mark_the_rest(batch: Batch, jobs: int) -> None:
    total = len(batch.submissions)
    try:
        with (
            tqdm(total=total, initial=len(batch.done), unit="student") as progress,
            contextlib.closing(batch.remaining(jobs)) as records,
        ):
            for _ in records:
                progress.update()
    except KeyboardInterrupt:
        warn(f"Stopped with {len(batch.done)} of {total} graded. Repeat the command to resume.")
        raise


def _print_outcome(grades: list[Grade], out: Path) -> None:
    examinations = [grade.record.examination for grade in grades]
    median = statistics.median(grade.total for grade in grades)
    print(f"Graded {counted(len(grades), 'student')}; the median is {median:.4g} out of 100.")
    if unbuilt := examinations.count(None):
        print(f"{counted(unbuilt, 'submission')} did not build; see {out / 'logs'}.")
    skips = [
        f"{part.name} was skipped, at no cost, for {{}}. {part.detail}"
        for each in filter(None, examinations)
        for part in each.parts
        if part.status == Status.SKIPPED and not part.optional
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
        raise BlottoError("--out is the folder of submissions; expected another")
    seconds = options.timeout or assignment.seconds
    settings = Settings(assignment.name, options.build, options.seed, seconds)
    with unwinding_on_sigterm(), tempfile.TemporaryDirectory(prefix="blotto-lab-") as scratch:
        with progress_line("reading the submissions"):
            submissions, others = find_submissions(options.submissions, Path(scratch), out)
            claim_folder(out)
            batch = Batch(submissions, settings, out)
        warn(_RIGHTS)
        for name in others:
            warn(f"Left out {quoted(name)}, which is neither a folder nor a zip.")
        for each in submissions:
            if each.student not in (each.path.name, each.path.stem):
                warn(f"{quoted(each.path.name)} is graded as {quoted(each.student)}.")
        if done := len(batch.done):
            warn(f"Resuming: {done} of {len(submissions)} are already graded and unchanged.")
        _mark_the_rest(batch, options.jobs or _cores())
    grades = grades_of(batch.records, points)
    write_reports(out, grades, assignment, points)
    _print_outcome(grades, out)
    return DONE
