"""What is found about one output of one run."""

from dataclasses import dataclass
from enum import StrEnum

from blotto_check.mistakes import Mistake
from blotto_check.output.births import WrongBirth
from blotto_check.output.diagnosis import Diagnosis
from blotto_check.output.marks import Marked
from blotto_check.output.ties import Order
from blotto_core.course_ga.history import Individual
from blotto_core.formats.transcript import Transcript


class Verdict(StrEnum):
    MATCH = "match"
    FORMAT = "format"
    MISMATCH = "mismatch"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Difference:
    position: int
    rows: Marked
    individual: Individual | None
    """Ours, with its ancestry, unless the run is too long to keep a history of."""
    remark: str | None = None
    """Set if what they print here is right in itself, and only out of place."""


@dataclass(frozen=True)
class Report:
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
