"""blotto-lab grade: build and check every student's program."""

import argparse
import contextlib
import os
import re
import statistics
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from blotto_check.grading.batch import RECORDS, Batch, claim_folder
from blotto_check.grading.downloads import find_submissions
from blotto_check.grading.marking import GradingOptions, grade
from blotto_check.grading.points import TOTAL, Points, format_points, plain_name
from blotto_check.grading.reports import (
    GRADESCOPE_SECONDS,
    LAST_COLUMNS,
    Grade,
    grades_of,
    gradescope_results,
    write_reports,
)
from blotto_check.grading.sheets import Adjustment, Gradebook, parse_adjustments, parse_gradebook
from blotto_check.grading.submissions import Submission
from blotto_check.program.assignments import Assignment, assignment_named
from blotto_check.program.tester import unwinding_on_sigterm
from blotto_check.report.model import PartStatus, WrongBirth
from blotto_check.report.outline import printable
from blotto_cli.check_options import add_check_options, chosen_assignment, chosen_points
from blotto_cli.console import DONE, progress_line, warn
from blotto_core.course_ga.history import Individual
from blotto_core.errors import BlottoError, counted, quoted
from blotto_core.formats.exports import write_atomically
from blotto_core.formats.text import read_file
from blotto_ui.figures.drawings.canvas import drawing_style
from blotto_ui.figures.drawings.crossover import birth_picture

_RIGHTS = (
    "This builds and runs the students' code with your rights. That code can read, change and send "
    "anything that you can. docs/grading.md shows how to do it in a container."
)
_DEFAULT_SEED = (
    "The default seed uses the inputs that students have seen in their own checks. For other "
    "inputs, give --seed with a number that they do not know."
)
_EXTRA_TEST = re.compile(r"([A-Za-z][\w-]*)=(.*\S.*)", re.DOTALL)
_EXTRA_POINTS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _RIGHTS
    parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        help="a download from Canvas or the like, or a folder or zip of all students' work",
    )
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--out", metavar="DIR", type=Path, help="the folder for the results")
    target.add_argument(
        "--gradescope",
        metavar="FILE",
        type=Path,
        help="grade SUBMISSIONS as one student's work, and write Gradescope's results to this file",
    )
    parser.add_argument(
        "--provide", metavar="DIR", type=Path, help="files to add to each submission, or to replace"
    )
    parser.add_argument(
        "--extra-test",
        metavar="NAME=COMMAND",
        action="append",
        default=[],
        help="add a part that passes if the command exits with 0 in the built folder; repeatable",
    )
    parser.add_argument(
        "--gradebook", metavar="FILE", type=Path, help="a CSV file from Canvas or Moodle to fill in"
    )
    parser.add_argument("--column", metavar="TITLE", help="the gradebook's column to fill in")
    parser.add_argument(
        "--adjustments",
        metavar="FILE",
        type=Path,
        help="a CSV file with a student, points to add and a reason on each line",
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


def _extra_tests(options: argparse.Namespace, assignment: Assignment) -> dict[str, str]:
    tests: dict[str, str] = {}
    for text in options.extra_test:
        if not (found := _EXTRA_TEST.fullmatch(text)):
            raise BlottoError(
                f"--extra-test {quoted(text)}; expected NAME=COMMAND, as in "
                "'unit=make Unit && ./Unit'"
            )
        taken = ["student", "total", *assignment.points, *LAST_COLUMNS, *tests]
        if plain_name(found[1]) in map(plain_name, taken):
            raise BlottoError(
                f"--extra-test: {found[1]} already names a column. Choose another name"
            )
        tests[found[1]] = found[2]
    return tests


def _adjustments(
    given: Path | None, out: Path, submissions: list[Submission]
) -> dict[str, list[Adjustment]]:
    """Those in the file that was given now or, without one, the last time."""
    memo = out / RECORDS / "adjustments"
    path = given or (Path(os.fsdecode(memo.read_bytes())) if memo.exists() else None)
    if not path:
        return {}
    if not given:
        warn(f"Using the adjustments in {path}, as before. --adjustments names another file.")
    adjustments = parse_adjustments(read_file(path), str(path), submissions)
    write_atomically(memo, os.fsencode(path.absolute()))
    return adjustments


def _gradebook(options: argparse.Namespace, submissions: list[Submission]) -> Gradebook | None:
    path, written = options.gradebook, options.out / "gradebook.csv"
    if not path:
        if written.exists():
            warn(f"{written} is from an earlier run. Give --gradebook to bring it up to date.")
        return None
    if path.resolve() == written.resolve():
        raise BlottoError(f"{path} would be overwritten. Move it out of the folder for the results")
    book = parse_gradebook(read_file(path), str(path), options.column)
    if not book.students.keys() & {each.id for each in submissions}:
        raise BlottoError(
            f"{path}: it has none of the submissions' ids, such as {quoted(submissions[0].id)}. "
            "Export the gradebook and the submissions from the same assignment"
        )
    return book


def _print_list(heading: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"{heading} ({len(lines)}):", *(f"  {printable(line)}" for line in lines), sep="\n")


def _write_gradebook(book: Gradebook, grades: list[Grade], path: Path) -> None:
    # Two submissions under one id cannot both be right.
    counts = Counter(grade.submission.id for grade in grades)
    sure = (grade for grade in grades if not grade.review and counts[grade.submission.id] == 1)
    totals, students = {grade.submission.id: grade.total for grade in sure}, book.students
    write_atomically(path, book.filled(totals))
    title = book.rows[0].cell(book.column)
    scale = book.maximum or "100, as the gradebook does not give its points"
    print(f"Wrote {path}, with {quoted(title)} out of {scale}.")
    blank = [
        f"{row.cell(book.name_column)}: {'needs review' if counts[each] else 'submitted nothing'}"
        + (f"; the gradebook had {had}" if (had := row.cell(book.column).strip()) else "")
        for each, row in students.items()
        if each not in totals
    ]
    _print_list("Left blank", blank)
    absent = [grade.record.student for grade in grades if grade.submission.id not in students]
    _print_list("Graded, but not in the gradebook", absent)


def _print_outcome(grades: list[Grade], out: Path) -> None:
    doubts = [f"{grade.record.student}: {grade.review}" for grade in grades if grade.review]
    _print_list("To review, and tried again when you repeat the command", doubts)
    reports = [grade.record.report for grade in grades]
    median = statistics.median(grade.total for grade in grades)
    print(f"Graded {counted(len(grades), 'student')}; the median is {median:.4g} out of 100.")
    causes = Counter(grade.record.cause for grade in grades if not grade.record.report)
    for cause, count in sorted(causes.items()):
        what = "did not build" if cause == "build-failed" else "could not be opened or tested"
        print(f"{counted(count, 'submission')} {what}; see {out / 'logs'}.")
    for each in (each for each in grades if round(each.total, 2) > TOTAL):
        total = format_points(each.total)
        warn(f"With adjustments, {quoted(each.record.student)} has {total} out of {TOTAL}.")
    skips = Counter(
        (part.name, part.detail)
        for each in filter(None, reports)
        for part in each.parts
        if part.status == PartStatus.SKIPPED and not part.optional
    )
    for (name, detail), count in skips.items():
        students = counted(count, "student")
        print(f"{name} was skipped for {students}, and no points were taken for it. {detail}")
    print(f"Wrote {out / 'grades.csv'}, {out / 'summary.html'} and {out / 'feedback'}.")


def _drawing(subject: WrongBirth | Individual) -> str | None:
    if not isinstance(subject, WrongBirth):
        return None
    birth, names = subject.birth, [parent.name for parent in subject.children[0].parents]
    picture = birth_picture(birth, names, len(birth.order) + 1, subject.marked)
    return f'<style>{drawing_style()}</style><div class="picture">{picture}</div>'


def _grade_class(options: argparse.Namespace, grading: GradingOptions, points: Points) -> None:
    out = options.out
    if out.resolve() == options.submissions.resolve():
        raise BlottoError(
            "--out is the folder of submissions. Choose another folder for the results"
        )
    with tempfile.TemporaryDirectory(prefix="blotto-lab-") as scratch:
        with progress_line("reading the submissions"):
            submissions, others = find_submissions(options.submissions, Path(scratch), out)
            book = _gradebook(options, submissions)
            claim_folder(out)
            adjustments = _adjustments(options.adjustments, out, submissions)
            batch = Batch(submissions, grading, out, points)
        warn(_RIGHTS)
        for name in others:
            warn(f"Left out {quoted(name)}, which is neither a folder nor an archive.")
        for each in submissions:
            if each.renamed:
                warn(f"{quoted(each.path.name)} is graded as {quoted(each.student)}.")
        if done := len(batch.done):
            warn(f"Resuming: {done} of {len(submissions)} are already graded and unchanged.")
        _grade_the_rest(batch, options.jobs or _cores())
    grades = grades_of(batch, points, adjustments)
    assignment = assignment_named(grading.assignment, grading.course)
    write_reports(out, grades, assignment, points, _drawing)
    _print_outcome(grades, out)
    if book:
        _write_gradebook(book, grades, out / "gradebook.csv")


def _check_together(options: argparse.Namespace) -> None:
    if options.jobs is not None and options.jobs < 1:
        raise BlottoError(f"--jobs {options.jobs}; expected 1 or more")
    if options.provide and not options.provide.is_dir():
        raise BlottoError(f"--provide {options.provide}: there is no such folder")
    if options.column and not options.gradebook:
        raise BlottoError("--column only works together with --gradebook")
    if options.gradescope and (options.gradebook or options.adjustments):
        raise BlottoError("--gradebook and --adjustments are for a class. Give --out DIR")
    if not options.submissions.exists():
        raise BlottoError(f"{options.submissions}: there is no such folder or zip")


def main(options: argparse.Namespace) -> int:
    _check_together(options)
    assignment = chosen_assignment(options)
    tests = _extra_tests(options, assignment)
    usual = {**assignment.points, **dict.fromkeys(tests, _EXTRA_POINTS)}
    points = chosen_points(options, replace(assignment, points=usual))
    for name in (name for name in tests if not points[name]):
        warn(f"{name} is worth nothing, because {options.points} gives it no points.")
    if options.seed == 0:
        warn(_DEFAULT_SEED)
    seconds = options.timeout or assignment.seconds
    grading = GradingOptions(
        assignment.name,
        options.build,
        options.seed,
        seconds,
        options.provide,
        (*tests.items(),),
        assignment.course,
    )
    with unwinding_on_sigterm():
        if options.gradescope:
            record = grade(Submission("", options.submissions), grading, budget=GRADESCOPE_SECONDS)
            write_atomically(options.gradescope, gradescope_results(record, points))
        else:
            _grade_class(options, grading, points)
    return DONE
