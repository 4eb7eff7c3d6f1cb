"""Building one submission and testing it, for a class and for Gradescope alike."""

import hashlib
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import inf
from pathlib import Path

from blotto_check.grading.record import VERSION, GradeRecord
from blotto_check.grading.submissions import Submission, copy_project, fingerprint, has_c_source
from blotto_check.mistakes import MISTAKES
from blotto_check.mistakes.model import Part
from blotto_check.program.assignments import assignment_named
from blotto_check.program.ga.robustness import NO_VALGRIND
from blotto_check.program.runs import EXECUTABLES, Outcome
from blotto_check.program.tester import (
    CannotRun,
    OutOfTime,
    ProgramRunner,
    ProgramTester,
    running,
    unfinished,
)
from blotto_check.report.model import PartResult, PartStatus, ProgramReport
from blotto_core import limits
from blotto_core.errors import BlottoError, listed
from blotto_core.rules import PUBLISHED, Course

BUILD_SECONDS = 120
_KEPT_LOG, _KEPT_LINE, _SHOWN_LINES = 50_000, 300, 10
_TOOLS = ("valgrind", "make", "cc", "gcc", "g++", "clang", "javac")
# Ends the report of an error that the program might have survived, unlike a segmentation fault.
_SANITIZER_STOP = "Shadow byte legend"
# Messages are in English, and make goes on to the other targets after an error.
_BUILD_ENVIRONMENT = {"LANGUAGE": "C", "LC_MESSAGES": "C", "MAKEFLAGS": "k"}
_NO_MAKEFILE = "We found no file called Makefile."
# What a shell ends with if it cannot run a command, or cannot find it.
_NOT_STARTED = (126, 127)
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


def _has_makefile(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("Makefile", "makefile", "GNUmakefile"))


def _build_failure(built: Outcome) -> tuple[str, str]:
    """What went wrong, with the first error, and why a person should look at it, if they should."""
    if built.stopped:
        return f"The build {built.failure}.", f"The build {built.failure}."
    failure = f"The build ended with exit status {built.status}."
    lines = f"{built.errors}\n{built.output}".splitlines()
    errors = [line for line in lines if _ERROR.search(line) and "warning:" not in line]
    if first := "".join(errors[:1])[:_KEPT_LINE]:
        failure += f" Its first error is:\n{first}"
    # Compilers differ in what they warn of. Lines with *** are make's own.
    if {"-Werror" in line for line in errors if "***" not in line} == {True}:
        return failure, f"The build fails only because -Werror makes a warning an error: {first}"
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
    failed = PartResult(name, PartStatus.FAIL, detail, facts=facts, causes=(f"{name}-failed",))
    if outcome.status in _NOT_STARTED:
        return replace(failed, review=f"The command {command} was not found, or cannot be run.")
    return failed


def _with_doubt(part: PartResult, is_c: bool) -> PartResult:
    """Ask for a review where the same code, built another way, could get another mark."""
    if part.review == NO_VALGRIND:
        # A student who reads this cannot install it.
        reason = "The grading computer has no valgrind, so we could not test for leaks."
        return replace(part, detail=reason, review=reason)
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


def _build(runner: ProgramRunner, command: str, program: Path) -> tuple[Outcome, str]:
    """How the build ended, and its log. The order of a makefile's targets does not matter."""

    def run(line: str) -> tuple[Outcome, str]:
        most = limits.FILE_BYTES.most
        done = runner.run(line, program.parent, BUILD_SECONDS, "", most, most, _BUILD_ENVIRONMENT)
        return done, f"$ {line}\n{done.output[:_KEPT_LOG]}{done.errors[:_KEPT_LOG]}"

    built, log = run(command)
    if command == "make" and _has_makefile(program.parent) and not built.stopped:
        # The first target may be another program, or its recipe may stop before it gets to ours.
        for retry in (f"make {program.name}", *(["make -i"] if built.failure else [])):
            if not program.exists():
                more = run(retry)[1]
                log += more if program.exists() or not built.failure else ""
    return built, log


def _check(runner: ProgramRunner, program: Path, options: GradingOptions) -> ProgramReport:
    assignment = assignment_named(options.assignment, options.course)
    is_c = has_c_source(program.parent)
    report = ProgramTester(runner, program, assignment, options.seconds).check_program(options.seed)
    return replace(report, parts=tuple(_with_doubt(part, is_c) for part in report.parts))


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _build_and_check(
    runner: ProgramRunner, submission: Submission, options: GradingOptions, key: str
) -> GradeRecord:
    executable, log = EXECUTABLES[options.assignment], ""
    record = partial(GradeRecord, submission.student, key)
    try:
        uses_make = options.build.split()[:1] == ["make"] and "-C" not in options.build
        copy = runner.scratch / "build"
        project = copy_project(submission, copy, executable, options.provided, uses_make)
        program = project.folder / executable
        was_handed_in = program.exists()
        built, log = _build(runner, options.build, program)
        failure, doubt = _build_failure(built) if built.failure else ("", "")
        if failure and uses_make and not _has_makefile(project.folder):
            failure, doubt = f"{_NO_MAKEFILE} {failure}", _NO_MAKEFILE
        if project.unused:
            doubt = _sentences(doubt, f"We did not use {listed(project.unused, most=4)}.")
        review = project.sourceless and f"{project.sourceless} came compiled, with no source."
        report = None
        with suppress(CannotRun):
            report = _check(runner, program, options)
        # A launcher script is there even when the program that it starts was not built.
        if not report or (failure and not report.having(PartStatus.PASS)):
            if not failure:
                failure = f"The build did not make a program ./{executable} that can be run."
                # A script may need an interpreter that this computer lacks.
                doubt = _sentences(doubt, failure if program.is_file() else "")
            review = _sentences(review, submission.doubt, doubt)
            return record(log, build_failure=failure, review=review)
        extra = (
            _extra_test(runner, name, command, project.folder, options.seconds)
            for name, command in options.extra_tests
        )
        report = replace(report, parts=(*report.parts, *extra))
        if failure and was_handed_in:
            review = review or f"The build failed, so ./{executable} may not run the latest code."
        has_lost = report.having(PartStatus.FAIL) or report.having(PartStatus.BLOCKED)
        return record(log, report, review=_sentences(review, doubt if has_lost else ""))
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
