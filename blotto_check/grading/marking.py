"""Building one submission and testing it, for a class and for Gradescope alike."""

import hashlib
import re
import shutil
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import inf
from pathlib import Path

from blotto_check.grading.record import VERSION, GradeRecord
from blotto_check.grading.submissions import Submission, copy_project, fingerprint, has_c_source
from blotto_check.mistakes import MISTAKES
from blotto_check.mistakes.model import Part
from blotto_check.program.assignments import assignment_named
from blotto_check.program.runs import Outcome
from blotto_check.program.tester import (
    CannotRun,
    OutOfTime,
    ProgramRunner,
    ProgramTester,
    running,
    unfinished,
)
from blotto_check.report.model import PartResult, PartStatus
from blotto_core import limits
from blotto_core.errors import BlottoError
from blotto_core.rules import PUBLISHED, Course

BUILD_SECONDS = 120
_KEPT_LOG, _KEPT_LINE, _SHOWN_LINES = 50_000, 300, 10
_TOOLS = ("valgrind", "make", "cc", "gcc", "g++", "clang", "javac")
# Ends the report of an error that the program might have survived, unlike a segmentation fault.
_SANITIZER_STOP = "Shadow byte legend"
_IN_ENGLISH = {"LANGUAGE": "C", "LC_MESSAGES": "C"}
_ERROR = re.compile(
    r"\berror:|undefined reference|multiple definition|cannot find|not found|No such file|\*\*\*"
)
# The tool, library, header or file that is missing may be one that the grader should supply.
_MISSING = re.compile(r"not found|No such file|cannot find -l|No rule to make|Error 127")


@dataclass(frozen=True)
class GradingOptions:
    assignment: str
    build: str
    seed: int
    seconds: float
    provided: Path | None = None
    """A folder whose files replace the student's."""
    extra_tests: tuple[tuple[str, str], ...] = ()
    """Each one's name and command."""
    course: Course = PUBLISHED

    @cached_property
    def _digest(self) -> str:
        inputs = assignment_named(self.assignment, self.course).inputs(self.seed)
        # Installing a missing tool must not leave the zeros that its absence caused.
        tools = [bool(shutil.which(tool)) for tool in _TOOLS]
        settings = replace(self, provided=None), self.provided and fingerprint(self.provided)
        facts = VERSION, settings, inputs, [each.id for each in MISTAKES], tools
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def key(self, submission: Submission) -> str:
        """Changes whenever the submission must be graded again."""
        digest = self._digest
        try:
            return f"{digest} {fingerprint(submission.path)}"
        except (BlottoError, OSError):
            return digest


def _build_failure(built: Outcome) -> tuple[str, str]:
    """What went wrong, with the first error, and why a person should look at it, if they should."""
    if built.stopped:
        return f"The build {built.failure}.", f"The build {built.failure}."
    failure = f"The build ended with exit status {built.status}."
    lines = [line[:_KEPT_LINE] for line in f"{built.errors}\n{built.output}".splitlines()]
    errors = (line for line in lines if _ERROR.search(line) and "warning:" not in line)
    if first := next(errors, ""):
        failure += f" Its first error is:\n{first}"
    if not _MISSING.search(first):
        return failure, ""
    return failure, f"The build lacks something that you may need to install or --provide: {first}"


def _extra_test(
    runner: ProgramRunner, name: str, command: str, project: Path, seconds: float
) -> PartResult:
    passed = PartResult(name, PartStatus.PASS, f"The command {command} ended with exit status 0.")
    try:
        outcome = runner.run(command, project, seconds, kept=_KEPT_LOG)
    except OutOfTime:
        return unfinished(passed)
    if not outcome.failure:
        return passed
    detail = f"The command {command} {replace(outcome, errors='').failure}."
    lines = f"{outcome.output}\n{outcome.errors}".strip().splitlines()[-_SHOWN_LINES:]
    facts = tuple(f"It printed: {line[:_KEPT_LINE]}" for line in lines if line.strip())
    return PartResult(name, PartStatus.FAIL, detail, facts=facts, causes=(f"{name}-failed",))


def _with_doubt(part: PartResult, is_c: bool) -> PartResult:
    """Ask for a review where the same code, built another way, could get another mark."""
    if is_c and (part.name, part.status) == (Part.MEMORY, PartStatus.SKIPPED) and not part.review:
        return replace(
            part, review="The program is a script, so its C code was not checked for leaks."
        )
    errors = part.example.test_run.outcome.errors if part.example else ""
    if _SANITIZER_STOP in errors:
        return replace(
            part,
            review="The program's own sanitizer stopped it at a memory error. Built without "
            "-fsanitize, it may pass more parts.",
        )
    return part


def _build_and_check(
    runner: ProgramRunner, submission: Submission, options: GradingOptions, key: str
) -> GradeRecord:
    assignment, log = assignment_named(options.assignment, options.course), ""
    record, executable = partial(GradeRecord, submission.student, key), assignment.executable
    try:
        uses_make = options.build.split()[:1] == ["make"] and "-C" not in options.build
        copy = runner.scratch / "build"
        project = copy_project(submission, copy, executable, options.provided, uses_make)
        is_c, most = has_c_source(project), limits.FILE_BYTES.most
        built = runner.run(options.build, project, BUILD_SECONDS, "", most, most, _IN_ENGLISH)
        log = f"$ {options.build}\n{built.output[:_KEPT_LOG]}{built.errors[:_KEPT_LOG]}"
        if built.failure:
            failure, review = _build_failure(built)
            return record(log, build_failure=failure, review=submission.doubt or review)
        tester = ProgramTester(runner, project / executable, assignment, options.seconds)
        report = tester.check_program(options.seed)
        parts = [_with_doubt(part, is_c) for part in report.parts]
        parts += [
            _extra_test(runner, name, command, project, options.seconds)
            for name, command in options.extra_tests
        ]
        return record(log, replace(report, parts=tuple(parts)))
    except CannotRun:
        failure = f"The build did not make a program ./{executable} that can be run."
        # A script may need an interpreter that this computer lacks.
        review = failure if (project / executable).is_file() else submission.doubt
        return record(log, build_failure=failure, review=review)
    except BlottoError as error:
        failure = f"We could not test this submission: {error}."
    except OSError as error:
        failure = f"We could not test this submission: {error.strerror}."
    return record(log, build_failure=failure, cause="not-tested", review=failure)


def grade(
    submission: Submission, options: GradingOptions, key: str = "", budget: float = inf
) -> GradeRecord:
    """Build one submission and check its program, within `budget` seconds."""
    with running() as runner:
        runner.budget = budget
        return _build_and_check(runner, submission, options, key)
