"""Building and checking a whole class in parallel. Each result is kept, so a batch can resume."""

import contextlib
import hashlib
import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from blotto_check.grading.submissions import Submission, copy_project, fingerprint
from blotto_check.mistakes import MISTAKES
from blotto_check.program.assignments import assignment_named
from blotto_check.program.tester import (
    CannotRun,
    ProgramRunner,
    ProgramTester,
    running,
    unwinding_on_sigterm,
)
from blotto_check.report.model import ProgramReport
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import file_names, write_atomically
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name

VERSION = 1
_KIND = "grade"
# The fields whose key in a stored record is not their name.
_STORED_KEYS = {
    "report": "examination",
    "build_failure": "unbuilt",
    "starter_code": "idle",
    "test_run": "trial",
    "input": "probe",
}


@dataclass(frozen=True)
class GradeRecord:
    """One student's result, as it is kept on disk."""

    student: str
    key: str
    """Stands for the submission and the settings. With another key, the work is done again."""
    log: str
    report: ProgramReport | None = None
    build_failure: str | None = None
    """Why there is no report."""

    @property
    def mistake_ids(self) -> list[str]:
        """The ids of its mistakes, or of what kept any from being looked for."""
        if not self.report:
            return ["build-failed"]
        return self.report.mistakes + (["starter-code"] if self.report.starter_code else [])


class _StoredGrade(Envelope):
    record: dict[str, Any]


def _with_keys(data: Any, keys: Mapping[str, str]) -> Any:
    if isinstance(data, dict):
        return {keys.get(key, key): _with_keys(value, keys) for key, value in data.items()}
    return [_with_keys(each, keys) for each in data] if isinstance(data, list | tuple) else data


def _format_record(record: GradeRecord) -> bytes:
    stored = _with_keys(msgspec.to_builtins(record), _STORED_KEYS)
    return msgspec.json.encode(_StoredGrade(format_name(_KIND), VERSION, stored))


def parse_record(data: bytes, source: str) -> GradeRecord:
    """Read one student's result, as an earlier batch kept it."""
    stored = decode_versioned(data, source, _KIND, VERSION, _StoredGrade).record
    fields = _with_keys(stored, {key: name for name, key in _STORED_KEYS.items()})
    try:
        return msgspec.convert(fields, GradeRecord)
    except msgspec.ValidationError:
        raise BlottoError(f"{source}: this grade is damaged") from None


BUILD_SECONDS = 120
_TIMEOUTS_PER_STUDENT = 24
_KEPT_LOG = 50_000
_TOOLS = ("valgrind", "make", "cc", "gcc", "g++", "clang", "javac")


@dataclass(frozen=True)
class GradingOptions:
    assignment: str
    build: str
    seed: int
    seconds: float

    @cached_property
    def _digest(self) -> str:
        inputs = assignment_named(self.assignment).inputs(self.seed)
        # Installing a missing tool must not leave the zeros that its absence caused.
        tools = [bool(shutil.which(tool)) for tool in _TOOLS]
        facts = self, inputs, [each.id for each in MISTAKES], tools
        # Stored keys were made under these class names. With others, no earlier batch would resume.
        text = repr(facts).replace("GradingOptions(", "Settings(").replace("TestInput(", "Probe(")
        return hashlib.sha256(text.encode()).hexdigest()

    def key(self, submission: Submission) -> str:
        try:
            return f"{self._digest} {fingerprint(submission)}"
        except (BlottoError, OSError) as error:
            return f"{self._digest} {error}"


def _build_and_check(
    runner: ProgramRunner, submission: Submission, options: GradingOptions, key: str
) -> GradeRecord:
    assignment, log = assignment_named(options.assignment), ""
    try:
        project = copy_project(submission, runner.scratch / "build", assignment.executable)
        built = runner.run(options.build, project, BUILD_SECONDS, "", _KEPT_LOG, _KEPT_LOG)
        log = f"$ {options.build}\n{built.output}{built.errors}"
        if built.failure:
            ending = f"ended with exit status {built.status}" if built.refused else built.failure
            return GradeRecord(submission.student, key, log, build_failure=f"The build {ending}.")
        program, budget = project / assignment.executable, _TIMEOUTS_PER_STUDENT * options.seconds
        tester = ProgramTester(runner, program, assignment, options.seconds, budget)
        return GradeRecord(submission.student, key, log, tester.check_program(options.seed))
    except CannotRun:
        reason = f"The build did not make a program ./{assignment.executable} that can be run."
    except BlottoError as error:
        reason = f"We could not test this submission: {error}."
    except OSError as error:
        reason = f"We could not test this submission: {error.strerror}."
    return GradeRecord(submission.student, key, log, build_failure=reason)


def grade(submission: Submission, options: GradingOptions, key: str) -> GradeRecord:
    """Build one submission and check its program."""
    with running() as runner:
        return _build_and_check(runner, submission, options, key)


RECORDS = ".records"
OUTPUTS = ("grades.csv", "summary.html", "feedback", "logs")


def page_names(students: Sequence[str]) -> dict[str, str]:
    """For each student, a distinct name that is safe for a file."""
    stems = (name.removesuffix(".in") for name in file_names(students))
    return dict(zip(students, stems, strict=True))


def claim_folder(out: Path) -> None:
    """Make `out` the folder of a batch, unless that would overwrite someone else's files."""
    if not (out / RECORDS).is_dir():
        if taken := next((name for name in OUTPUTS if (out / name).exists()), None):
            raise BlottoError(
                f"{out / taken} already exists, and grade did not write it. Choose another folder "
                "for --out"
            )
        (out / RECORDS).mkdir(parents=True)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _work(submission: Submission, options: GradingOptions, key: str) -> GradeRecord:
    try:
        with unwinding_on_sigterm():
            return grade(submission, options, key)
    except SystemExit:
        # The pool would take this for a result, and start on the next student.
        os._exit(1)


@contextlib.contextmanager
def _workers(count: int) -> Iterator[ProcessPoolExecutor]:
    before = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - before:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class Batch:
    """A class's submissions, with the records that earlier batches left in `out`."""

    def __init__(
        self, submissions: Sequence[Submission], options: GradingOptions, out: Path
    ) -> None:
        self.submissions, self.options = submissions, options
        names = page_names([each.student for each in submissions])
        self._paths = {student: out / RECORDS / f"{name}.json" for student, name in names.items()}
        self._keys = {each.student: options.key(each) for each in submissions}
        self.done: dict[str, GradeRecord] = {}
        for student, path in self._paths.items():
            with contextlib.suppress(OSError, BlottoError):
                record = parse_record(path.read_bytes(), path.name)
                if (record.student, record.key) == (student, self._keys[student]):
                    self.done[student] = record

    @property
    def records(self) -> list[GradeRecord]:
        return [self.done[each.student] for each in self.submissions]

    def remaining(self, jobs: int) -> Generator[GradeRecord, None, None]:
        """Grade those not yet done, and give each record as it is finished."""
        if not (waiting := [each for each in self.submissions if each.student not in self.done]):
            return
        with _workers(min(jobs, len(waiting))) as pool:
            futures = [
                pool.submit(_work, each, self.options, self._keys[each.student]) for each in waiting
            ]
            for future in as_completed(futures):
                try:
                    record = future.result()
                except BrokenProcessPool:
                    raise BlottoError(
                        "a grading process was killed. Repeat the command to go on from here"
                    ) from None
                write_atomically(self._paths[record.student], _format_record(record))
                self.done[record.student] = record
                yield record
