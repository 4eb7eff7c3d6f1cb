"""A test run of a student's program: its input, its limits, and how it ended."""

import shlex
import signal
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from blotto_check.mistakes.model import Part
from blotto_core.stored_ids import stored

EXECUTABLES = {"ga": "BlottoGA", "equilibrium": "Blotto"}
"""The program that each assignment asks for."""
# With our own, it fits into the 768 MB that Gradescope gives.
MOST_MEGABYTES = 512
MOST_PROCESSES = 64
KEPT_ERRORS = 2_000
# A sanitizer then shows a crash as a crash, and leaves leaks and the slow search for source lines
# to the memory part.
ENVIRONMENT = dict.fromkeys(
    ("ASAN_OPTIONS", "LSAN_OPTIONS"),
    "abort_on_error=1:detect_leaks=0:allocator_may_return_null=1:symbolize=0",
)
KEPT_OUTPUT = 64_000
_ERROR_TAIL = 200
_STDIN_FILE = "strategy.csv"

# By number, as results may come from another system. A shell reports a signal as 128 more.
_SIGNALS = {
    4: "illegal instruction",
    5: "trap",
    6: "aborted",
    7: "bus error",
    8: "arithmetic error",
    9: "killed",
    10: "bus error",
    11: "segmentation fault",
}
_WINDOWS_CRASHES = {
    0x80000003: "trap",
    0xC0000005: "access violation",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000374: "heap corruption",
    0xC0000409: "aborted",
}
_WINDOWS_ERRORS = range(0xC0000000, 0xD0000000)


class Ending(StrEnum):
    EXITED = "exited"
    TIME = "time"
    OUTPUT = "output"
    MEMORY = "memory"
    PROCESSES = "processes"
    NOT_RUN = "not-run"
    NO_VALGRIND = "no-valgrind"
    SCRIPT = "script"
    SANITIZED = "sanitized"
    STATIC = "static"


_STOPS = {
    Ending.TIME: "did not finish within {:g} s and was stopped",
    Ending.OUTPUT: "printed more than 10 MB and was stopped",
    Ending.MEMORY: f"took more than {MOST_MEGABYTES:,} MB of memory and was stopped",
    Ending.PROCESSES: f"started more than {MOST_PROCESSES} processes and was stopped",
}
_STOP_CAUSES = {
    Ending.TIME: "hang",
    Ending.OUTPUT: "too-much-output",
    Ending.MEMORY: "too-much-memory",
    Ending.PROCESSES: "too-many-processes",
}


@stored("ending status output errors seconds")
@dataclass(frozen=True)
class Outcome:
    ending: Ending
    status: int = 0
    output: str = ""
    errors: str = ""
    """The end of its stderr or, for the memory part, the report of valgrind or a sanitizer."""
    seconds: float = 0.0
    """The time that it was allowed."""

    @property
    def ran(self) -> bool:
        return self.ending == Ending.EXITED or self.stopped

    @property
    def stopped(self) -> bool:
        return self.ending in _STOPS

    @cached_property
    def crash(self) -> str | None:
        if self.ending != Ending.EXITED:
            return None
        if self.status < 0:
            known = -self.status in signal.valid_signals() and signal.strsignal(-self.status)
            return _SIGNALS.get(-self.status) or known or f"signal {-self.status}"
        if self.status in _WINDOWS_CRASHES or self.status in _WINDOWS_ERRORS:
            return _WINDOWS_CRASHES.get(self.status, f"exception 0x{self.status:X}")
        return _SIGNALS.get(self.status - 128)

    @property
    def died(self) -> bool:
        """Whether it crashed or had to be stopped, which no input excuses."""
        return self.stopped or self.crash is not None

    @property
    def cause(self) -> str | None:
        """A short id for how it died, if it did."""
        return "crash" if self.crash else _STOP_CAUSES.get(self.ending)

    @property
    def refused(self) -> bool:
        return self.status != 0 and not self.died

    @property
    def failure(self) -> str | None:
        """What went wrong, to follow "Your program"."""
        if self.stopped:
            return _STOPS[self.ending].format(self.seconds)
        if self.crash:
            return f"crashed ({self.crash})"
        if not self.refused:
            return None
        said = (
            f" and the message {self.errors.strip()[-_ERROR_TAIL:]!r}"
            if self.errors.strip()
            else ""
        )
        return f"ended with exit status {self.status}{said}"


REMARK = "remark"
"""In place of a part, for an input that a program may fail on at no cost."""


@stored("part about arguments files stdin")
@dataclass(frozen=True)
class TestInput:
    """One input. The right answer is worked out from this text, wherever it was run."""

    __test__ = False  # For pytest, which goes by the name.

    part: str
    about: str
    arguments: tuple[str, ...]
    files: tuple[tuple[str, str], ...] = ()
    stdin: str = ""

    @property
    def redirection(self) -> str:
        return f" < {_STDIN_FILE}" if self.stdin else ""

    @property
    def all_files(self) -> dict[str, str]:
        """Its files, and one that holds its stdin."""
        return dict(self.files) | ({_STDIN_FILE: self.stdin} if self.stdin else {})

    def command(self, executable: str) -> str:
        """As typed in a POSIX shell, beside `all_files`."""
        return shlex.join([executable, *self.arguments]) + self.redirection


@stored("probe outcome")
@dataclass(frozen=True)
class TestRun:
    """One input, and what the program did with it."""

    __test__ = False  # For pytest, which goes by the name.

    input: TestInput
    outcome: Outcome


Rerun = Callable[[TestInput], TestRun]


def stops_allowed(part: str) -> int:
    """How often a program may have to be stopped before the rest of a part is left out."""
    return 3 if part in (Part.BAD_INPUT, REMARK) else 1
