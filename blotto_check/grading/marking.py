"""Building and examining one submission."""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cached_property

from blotto_check.grading.record import Record
from blotto_check.grading.submissions import Submission, copy_project, fingerprint
from blotto_check.mistakes import MISTAKES
from blotto_check.program.assignments import assignment_named
from blotto_check.program.running.runner import CannotRun, Runner, running
from blotto_check.program.tester import Sitting
from blotto_core.errors import BlottoError

BUILD_SECONDS = 120
_RUNS_IN_A_BUDGET = 24
_KEPT_LOG = 50_000
_TOOLS = ("valgrind", "make", "cc", "gcc", "g++", "clang", "javac")


@dataclass(frozen=True)
class Settings:
    assignment: str
    build: str
    seed: int
    seconds: float

    @cached_property
    def _digest(self) -> str:
        probes = assignment_named(self.assignment).probes(self.seed)
        # Installing a missing tool must not leave the zeros that its absence caused.
        tools = [bool(shutil.which(tool)) for tool in _TOOLS]
        facts = self, probes, [each.id for each in MISTAKES], tools
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def key(self, submission: Submission) -> str:
        try:
            return f"{self._digest} {fingerprint(submission)}"
        except (BlottoError, OSError) as error:
            return f"{self._digest} {error}"


def _marked(runner: Runner, submission: Submission, settings: Settings, key: str) -> Record:
    assignment, log = assignment_named(settings.assignment), ""
    try:
        project = copy_project(submission, runner.scratch / "build", assignment.executable)
        built = runner.run(settings.build, project, BUILD_SECONDS, "", _KEPT_LOG, _KEPT_LOG)
        log = f"$ {settings.build}\n{built.output}{built.errors}"
        if built.failure:
            ending = f"ended with exit status {built.status}" if built.refused else built.failure
            return Record(submission.student, key, log, unbuilt=f"The build {ending}.")
        program, budget = project / assignment.executable, _RUNS_IN_A_BUDGET * settings.seconds
        sitting = Sitting(runner, program, assignment, settings.seconds, budget)
        return Record(submission.student, key, log, sitting.examine(settings.seed))
    except CannotRun:
        reason = f"The build left no ./{assignment.executable} that can be run."
    except BlottoError as error:
        reason = f"It could not be tried: {error}."
    except OSError as error:
        reason = f"It could not be tried: {error.strerror}."
    return Record(submission.student, key, log, unbuilt=reason)


def mark(submission: Submission, settings: Settings, key: str) -> Record:
    with running() as runner:
        return _marked(runner, submission, settings, key)
