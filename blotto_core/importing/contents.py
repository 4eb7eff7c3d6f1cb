"""What a file holds, before the game is known."""

from dataclasses import dataclass, field

from blotto_core.errors import BlottoError
from blotto_core.importing.repeats import Sender
from blotto_core.importing.table import Table
from blotto_core.roster import Entry


@dataclass(frozen=True)
class Candidate:
    """A strategy that may not fit the game, or what was wrong where one should have been."""

    place: str
    entry: Entry | None = None
    fault: str | None = None
    name: str = ""
    sender: Sender = field(default_factory=Sender)
    whole_file: bool = False
    """Whether the fault is that of a whole file."""
    ask: str = ""
    """What the user could settle to mend it."""


@dataclass
class Contents:
    """Strategies, or a table whose columns are still to be chosen."""

    source: str
    candidates: list[Candidate] = field(default_factory=list)
    table: Table | None = None
    notes: list[str] = field(default_factory=list)
    strategy_text: str | None = None
    """A .in file's text. Which of its lines is the first at fault depends on the game."""
    sheet: str | None = None
    """Which of a workbook's sheets this is."""
    zipped: bool = False


def refusal(source: str, error: BlottoError) -> Candidate:
    """An error that begins with its file and line, as a candidate with that place."""
    line, _, fault = str(error).removeprefix(source).partition(": ")
    return Candidate(source + line, fault=fault, whole_file=True)
