"""How one run of a program ended, and what it printed."""

import signal
from dataclasses import dataclass
from enum import StrEnum

from blotto_core.stored_ids import stored

MOST_MEGABYTES = 1024
MOST_PROCESSES = 64
_ERROR_TAIL = 200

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
    Ending.TIME: "hung: it was stopped after {:g} s",
    Ending.OUTPUT: "printed more than 10 MB and was stopped",
    Ending.MEMORY: f"took more than {MOST_MEGABYTES:,} MB of memory and was stopped",
    Ending.PROCESSES: f"started more than {MOST_PROCESSES} processes and was stopped",
}


@stored("ending status output errors seconds")
@dataclass(frozen=True)
class Outcome:
    ending: Ending
    status: int = 0
    output: str = ""
    errors: str = ""
    """The end of its stderr or, under valgrind, the start of valgrind's report."""
    seconds: float = 0.0
    """The time that it was allowed."""

    @property
    def ran(self) -> bool:
        return self.ending == Ending.EXITED or self.stopped

    @property
    def stopped(self) -> bool:
        return self.ending in _STOPS

    @property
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
    def refused(self) -> bool:
        return self.status != 0 and not self.died

    @property
    def failure(self) -> str | None:
        """What went wrong, to follow "the program"."""
        if self.stopped:
            return _STOPS[self.ending].format(self.seconds)
        if self.crash:
            return f"crashed ({self.crash})"
        if not self.refused:
            return None
        said = f", saying {self.errors.strip()[-_ERROR_TAIL:]!r}" if self.errors.strip() else ""
        return f"ended with exit status {self.status}{said}"
