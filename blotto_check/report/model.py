"""What a check found, about one output or about a whole program.

A `ProgramReport` is plain data, so that it can pass between processes and be stored.
"""

from dataclasses import dataclass
from enum import StrEnum

from blotto_check.mistakes import Mistake
from blotto_check.output.diagnosis import (
    Diagnosis,
)
from blotto_check.output.marks import Marked
from blotto_check.output.replay import (
    Order,
)
from blotto_check.program.runs import EXECUTABLES, TestRun
from blotto_core.course_ga.crossover import Birth, trace_crossover
from blotto_core.course_ga.history import Individual
from blotto_core.formats.transcript import Transcript
from blotto_core.rules import PUBLISHED, Course, GaRules
from blotto_core.stored_ids import stored


class Verdict(StrEnum):
    MATCH = "match"
    FORMAT = "format"
    MISMATCH = "mismatch"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Difference:
    """The first individual that differs from ours."""

    position: int
    rows: Marked
    individual: Individual | None
    """Ours, with its ancestry, unless the run is too long to keep a history of."""
    remark: str | None = None
    """Set if what they print here is right in itself, and only out of place."""


def birth_of(child: Individual, rules: GaRules) -> Birth:
    """The crossover that gave one of our children."""
    return trace_crossover(*(parent.strategy for parent in child.parents), rules=rules)


@dataclass(frozen=True)
class WrongBirth:
    """The first crossover whose children differ from ours."""

    children: tuple[Individual, Individual]
    """Ours, with their parents."""
    marked: tuple[Marked | None, ...]
    """Theirs, where known."""
    positions: tuple[int | None, ...]
    """Where each wrong child stands in their output, if it lasted."""
    rules: GaRules
    replayed_with: tuple[Mistake, ...] = ()
    """The mistakes whose replay gave their children. Without any, their rows identified them."""

    @property
    def birth(self) -> Birth:
        return birth_of(self.children[0], self.rules)


@dataclass(frozen=True)
class OutputReport:
    """What was found in one output of one run."""

    verdict: Verdict
    transcript: Transcript
    by_ties: bool = False
    truncated: bool = False
    certain: tuple[str, ...] = ()
    """Faults that no order of ties could explain."""
    difference: Difference | None = None
    diagnosis: Diagnosis | None = None
    failure: str | None = None
    """How the program crashed or hung, if it did."""
    blind_spots: tuple[Mistake, ...] = ()
    """For a match, the mistakes that would have matched too."""
    birth: WrongBirth | None = None
    orders: tuple[Order, ...] = ()
    """For a mismatch, the order of ties at each -o that comes closest."""

    @property
    def can_be_diagnosed(self) -> bool:
        whole_lines = bool(self.transcript.individuals) and not self.transcript.cut_line
        return self.verdict == Verdict.MISMATCH and whole_lines


class PartStatus(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    BLOCKED = "blocked"
    SKIPPED = "skipped"


@stored("trial note expected")
@dataclass(frozen=True)
class Example:
    """A test run that shows a fault."""

    test_run: TestRun
    note: str = ""
    expected: str | None = None


@stored("id explanation where example")
@dataclass(frozen=True)
class NamedMistake:
    id: str
    explanation: str
    where: str
    example: Example

    @property
    def first_sentence(self) -> str:
        return self.explanation.partition(". ")[0].rstrip(".") + "."


@stored("name status detail mistakes facts example optional causes? review?")
@dataclass(frozen=True)
class PartResult:
    name: str
    status: PartStatus
    detail: str
    mistakes: tuple[NamedMistake, ...] = ()
    facts: tuple[str, ...] = ()
    example: Example | None = None
    """Shows a fault that no named mistake explains."""
    optional: bool = False
    causes: tuple[str, ...] = ()
    """Short ids for faults that are not in the catalogue, such as leak, crash or unknown."""
    review: str = ""
    """Why a person must look at this part, if we could not tell."""

    @property
    def title(self) -> str:
        return f"{self.name} (optional)" if self.optional else self.name


@stored("assignment verdict parts outputs wrong unexplained explanations idle remarks course?")
@dataclass(frozen=True)
class ProgramReport:
    """What was found in a whole program, part by part."""

    assignment: str
    verdict: Verdict
    """On valid input, and without the optional parts."""
    parts: tuple[PartResult, ...]
    outputs: int
    """How many valid inputs were checked. `wrong` and `unexplained` count some of these."""
    wrong: int
    unexplained: int
    explanations: tuple[tuple[str, ...], ...] = ()
    """Sets of mistakes that fit equally well. Only those common to all are named."""
    starter_code: str | None = None
    """Set if the program does no work at all, to a sentence that says so."""
    remarks: tuple[str, ...] = ()
    course: Course = PUBLISHED

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(each.id for part in self.parts for each in part.mistakes))

    @property
    def executable(self) -> str:
        return EXECUTABLES[self.assignment]

    @property
    def examples(self) -> dict[str, Example]:
        """Each under its mistake's id or, if no mistake explains it, under its part's name."""
        examples: dict[str, Example] = {}
        for part in self.parts:
            for mistake in part.mistakes:
                examples.setdefault(mistake.id, mistake.example)
            if part.example:
                examples[part.name] = part.example
        return examples

    def having(self, status: PartStatus) -> list[str]:
        """The names of the parts with this status."""
        return [part.name for part in self.parts if part.status == status]


Report = OutputReport | ProgramReport
