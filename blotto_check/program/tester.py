"""Running a student's program on this computer, on each of its test inputs.

Every run goes through the supervisor, which limits its time, memory and output.
"""

import contextlib
import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import IO

from blotto_check.mistakes.model import Part
from blotto_check.program import valgrind
from blotto_check.program.assignments import Assignment
from blotto_check.program.runs import (
    ENVIRONMENT,
    KEPT_ERRORS,
    KEPT_OUTPUT,
    MOST_MEGABYTES,
    MOST_PROCESSES,
    REMARK,
    Ending,
    Outcome,
    TestInput,
    TestRun,
    stops_allowed,
)
from blotto_check.report.model import PartResult, PartStatus, ProgramReport
from blotto_core import limits
from blotto_core.errors import BlottoError


class CannotRun(BlottoError):
    """The file is missing, or is not a program."""


class OutOfTime(BlottoError):
    """We gave up on a run before the program had used its own time, so it is not to blame."""

    def __init__(self) -> None:
        super().__init__("the computer was too busy, or the time for all tests ran out")


def unfinished(part: PartResult) -> PartResult:
    """The result of a part that `OutOfTime` cut short."""
    detail = f"We could not finish testing this: {OutOfTime()}."
    return replace(
        part, status=PartStatus.BLOCKED, detail=detail, causes=("out-of-time",), review=detail
    )


# On a busy computer, a run may last this many times its limit.
_PATIENCE, _LEAST_PATIENCE = 10, 5.0


def _tail_of(path: Path, most: int) -> str:
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - most))
        return stream.read(most).decode(errors="replace")


class ProgramRunner:
    """Sends commands to the supervisor, one at a time."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], scratch: Path) -> None:
        self._requests, self._replies, self.scratch = requests, replies, scratch
        self.budget = inf
        """The seconds left for all runs together, where a service sets a limit."""

    def run(
        self,
        command: Sequence[str] | str,
        folder: Path,
        seconds: float,
        stdin: str = "",
        kept: int = limits.FILE_BYTES.most,
        kept_errors: int = KEPT_ERRORS,
        environment: Mapping[str, str] | None = None,
    ) -> Outcome:
        """Run a list of words, or a line for the shell. The end of its output is kept."""
        if self.budget <= 0:
            raise OutOfTime
        began = time.monotonic()
        streams = {name: self.scratch / name for name in ("stdin", "stdout", "stderr")}
        for name, path in streams.items():
            path.write_bytes(stdin.encode() if name == "stdin" else b"")
        request = {
            **{name: str(path) for name, path in streams.items()},
            "command": command,
            "folder": str(folder),
            "environment": {**ENVIRONMENT, **(environment or {})},
            "seconds": seconds,
            "patience": max(_LEAST_PATIENCE, min(_PATIENCE * seconds, self.budget)),
            "bytes": limits.FILE_BYTES.most,
            "megabytes": MOST_MEGABYTES,
            "processes": MOST_PROCESSES,
        }
        with contextlib.suppress(BrokenPipeError):
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
        if not (line := self._replies.readline()):
            raise BlottoError(
                "something stopped the process that supervises the program. Run the command again"
            )
        reply = json.loads(line)
        self.budget -= time.monotonic() - began
        if "error" in reply:
            raise CannotRun(
                f"{command[0]}: this cannot be run ({reply['error']}). Give the path of your "
                "compiled program"
            )
        if (ending := Ending(reply["ending"])) == Ending.NOT_RUN:
            raise OutOfTime
        output = "" if ending == Ending.OUTPUT else _tail_of(streams["stdout"], kept)
        errors = _tail_of(streams["stderr"], kept_errors)
        return Outcome(ending, reply["status"], output, errors, seconds)


@contextlib.contextmanager
def running() -> Iterator[ProgramRunner]:
    """A runner and its scratch folder. Nothing that it started is left afterwards."""
    scratch = Path(tempfile.mkdtemp(prefix="blotto-lab-"))
    words = [sys.executable, "-P", str(Path(__file__).with_name("supervisor.py")), str(scratch)]
    # In a session of its own, a signal to our whole group does not end it before it cleans up.
    supervisor = subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )
    assert supervisor.stdin and supervisor.stdout
    try:
        yield ProgramRunner(supervisor.stdin, supervisor.stdout, scratch)
    finally:
        with contextlib.suppress(BrokenPipeError):
            supervisor.stdin.close()
        supervisor.wait()
        supervisor.stdout.close()
        shutil.rmtree(scratch, ignore_errors=True)


@contextlib.contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Treat SIGTERM as an exit, so that the programs are gone by the time that we are."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


_LEAST_TIMEOUT, _TIMEOUT_FACTOR = 1.0, 20


def _located_program(path: Path) -> Path:
    if sys.platform == "win32" and not path.is_file():
        path = path.with_name(path.name + ".exe")
    if not path.is_file():
        what = "this is a folder" if path.is_dir() else "there is no such file"
        raise CannotRun(f"{path}: {what}. Give the path of your compiled program")
    return path.absolute()


class ProgramTester:
    """One program's runs. `budget` is the time that they may take together.

    Without one, only runs that had to be stopped count against the program.
    """

    def __init__(
        self,
        runner: ProgramRunner,
        program: Path,
        assignment: Assignment,
        seconds: float | None = None,
        budget: float = inf,
        on_stage: Callable[[str], None] = lambda stage: None,
    ) -> None:
        self.runner, self.program, self.assignment = runner, _located_program(program), assignment
        self.seconds = seconds or assignment.seconds
        self.runs = 0
        runner.budget = min(runner.budget, budget)
        self._on_stage = on_stage
        self._for_valgrind = self.program
        self._given_up: set[str] = set()
        self._slowest = 0.0
        self._stops: Counter[str] = Counter()

    def _timeout(self) -> float:
        """Once the program has hung, later runs are given less time."""
        if self._stops and self.assignment.runs_are_quick:
            return min(self.seconds, max(_LEAST_TIMEOUT, round(_TIMEOUT_FACTOR * self._slowest)))
        return self.seconds

    def _memory_run(self, arguments: Sequence[str], folder: Path) -> Outcome:
        """A run under valgrind or the program's own sanitizer, whose report replaces stderr."""
        seconds = max(valgrind.SLOWDOWN * self.assignment.seconds, self.seconds)
        run = partial(self.runner.run, folder=folder, seconds=seconds, kept=KEPT_OUTPUT)
        words = [str(self._for_valgrind), *arguments]
        if valgrind.finds_own_leaks(self.program):
            outcome = run(
                words, kept_errors=valgrind.KEPT_REPORT, environment=valgrind.LEAK_ENVIRONMENT
            )
            return replace(outcome, errors=f"{valgrind.SANITIZER_HEADING}\n{outcome.errors}")
        report = self.runner.scratch / "valgrind.xml"
        report.write_bytes(b"")
        outcome = run(["valgrind", *valgrind.OPTIONS, f"--xml-file={report}", *words])
        with report.open(encoding="utf-8", errors="replace") as text:
            outcome = replace(outcome, errors=text.read(valgrind.KEPT_REPORT))
        if (
            self._for_valgrind == self.program
            and not valgrind.parse_memcheck(outcome.errors).started
        ):
            # Valgrind gives up on debug information that is newer than itself.
            copy = self.runner.scratch / "stripped"
            with contextlib.suppress(CannotRun):
                if not run(["objcopy", "--strip-debug", str(self.program), str(copy)]).failure:
                    self._for_valgrind = copy
                    return self._memory_run(arguments, folder)
        return outcome

    def _outcome(self, test_input: TestInput) -> Outcome:
        is_memory = test_input.part == Part.MEMORY
        if is_memory and (obstacle := valgrind.obstacle(self.program)):
            return Outcome(obstacle)
        # Valgrind would only hang too, and for longer.
        hangs = is_memory and self._stops.keys() - {Part.BAD_INPUT, REMARK}
        if (
            hangs
            or test_input.part in self._given_up
            or self._stops[test_input.part] >= stops_allowed(test_input.part)
        ):
            return Outcome(Ending.NOT_RUN)
        scratch = Path(tempfile.mkdtemp(dir=self.runner.scratch))
        for name, text in test_input.files:
            (scratch / name).write_bytes(text.encode())
        # A script may look for its other files in the folder that it is started in.
        folder = scratch if test_input.files else self.program.parent
        words, began = [str(self.program), *test_input.arguments], time.monotonic()
        try:
            if is_memory:
                outcome = self._memory_run(test_input.arguments, folder)
            else:
                seconds = self._timeout()
                outcome = self.runner.run(words, folder, seconds, test_input.stdin, KEPT_OUTPUT)
        except OutOfTime:
            self._given_up.add(test_input.part)
            return Outcome(Ending.NOT_RUN)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        self.runs += 1
        if outcome.stopped:
            self._stops[test_input.part] += 1
        elif not is_memory:
            self._slowest = max(self._slowest, time.monotonic() - began)
        return outcome

    def run_here(self, arguments: list[str], folder: Path) -> Outcome:
        """A run on the student's own files, with all of its output."""
        self.runs += 1
        self._on_stage(f"run {self.runs}, of your command")
        return self.runner.run([str(self.program), *arguments], folder, self.seconds)

    def attempt(self, test_input: TestInput) -> TestRun:
        """Run the program on one input, unless it has hung too often or used up its time."""
        self._on_stage(f"run {self.runs + 1}, for {test_input.part}")
        return TestRun(test_input, self._outcome(test_input))

    def check_program(self, seed: int) -> ProgramReport:
        """Run the program on all of the assignment's inputs, and report on it."""
        test_runs = [self.attempt(test_input) for test_input in self.assignment.inputs(seed)]
        self._on_stage("looking for the mistakes")
        report = self.assignment.make_report(test_runs, self.attempt)
        parts = (
            unfinished(part)
            if part.name in self._given_up
            and part.status in (PartStatus.BLOCKED, PartStatus.SKIPPED)
            else part
            for part in report.parts
        )
        return replace(report, parts=tuple(parts))
