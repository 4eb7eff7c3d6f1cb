"""What a program is given, what it did, and what we make of that.

All of it is plain data, so that it can cross between processes and be stored.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from blotto_check.program.running.outcome import Outcome
from blotto_check.report.output import Verdict
from blotto_core.stored_ids import stored

REMARK = "remark"
"""In place of a part, for an input that a program may fail on at no cost."""


@stored("part about arguments files stdin")
@dataclass(frozen=True)
class Probe:
    """One input. The right answer is worked out from this text, wherever it was run."""

    part: str
    about: str
    arguments: tuple[str, ...]
    files: tuple[tuple[str, str], ...] = ()
    stdin: str = ""


@stored("probe outcome")
@dataclass(frozen=True)
class Trial:
    probe: Probe
    outcome: Outcome


Rerun = Callable[[Probe], Trial]


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    BLOCKED = "blocked"
    SKIPPED = "skipped"


@stored("trial note expected")
@dataclass(frozen=True)
class Example:
    trial: Trial
    note: str = ""
    expected: str | None = None


@stored("id explanation where example")
@dataclass(frozen=True)
class Named:
    id: str
    explanation: str
    where: str
    example: Example


@stored("name status detail mistakes facts example optional")
@dataclass(frozen=True)
class PartResult:
    name: str
    status: Status
    detail: str
    mistakes: tuple[Named, ...] = ()
    facts: tuple[str, ...] = ()
    example: Example | None = None
    """Of what goes wrong that no named mistake accounts for."""
    optional: bool = False


@stored("assignment verdict parts outputs wrong unexplained explanations idle remarks")
@dataclass(frozen=True)
class Examination:
    assignment: str
    verdict: Verdict
    """On valid input, and without the optional parts."""
    parts: tuple[PartResult, ...]
    outputs: int
    """How many valid inputs were judged, of which the next two count some."""
    wrong: int
    unexplained: int
    explanations: tuple[tuple[str, ...], ...] = ()
    """Sets of mistakes that fit equally well. Only those common to all are named."""
    idle: str | None = None
    """Set if the program does no work at all, to a sentence that says so."""
    remarks: tuple[str, ...] = ()

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(each.id for part in self.parts for each in part.mistakes))

    def having(self, status: Status) -> list[str]:
        return [part.name for part in self.parts if part.status == status]


@dataclass(frozen=True)
class Assignment:
    name: str
    executable: str
    points: Mapping[str, float]
    """Every part, in order, with its usual worth."""
    seconds: float
    """The usual limit on one run."""
    runs_are_quick: bool
    probes: Callable[[int], Sequence[Probe]]
    assess: Callable[[Sequence[Trial], Rerun | None], Examination]
    """With the program at hand, further inputs can be tried on it."""
