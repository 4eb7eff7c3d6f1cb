"""What became of each row or file that was taken in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from blotto_core.errors import BlottoError, listed, quoted
from blotto_core.game import Game
from blotto_core.roster import Entry, Roster

_MOST_PLACES = 4
_SHEET_ROW = re.compile(", row [0-9]+$")


@dataclass(frozen=True)
class Verdict:
    """What became of a row, or of a file that is one strategy."""

    place: str
    name: str
    reason: str = ""
    """Why it does not play, if it does not."""
    entry: Entry | None = None
    """What it holds, if that could be read."""
    fits: bool = False
    """Whether it is legal in the game, and so plays unless it is left out."""
    unreadable: bool = False
    """Whether this is a whole file, given by itself, that no game would make right."""
    ask: str = ""
    """What the user could settle to have it read."""

    def __str__(self) -> str:
        return f"{self.place}{f' ({quoted(self.name)})' if self.name else ''}: {self.reason}"


@dataclass(frozen=True)
class Repeat:
    """Rows that share an e-mail address, a student id, or only a name."""

    positions: tuple[int, ...]
    """Among the verdicts, from first to latest."""
    shared: str
    order: str | None = None
    """What tells the latest. None where the rows may be different people's."""


@dataclass(frozen=True)
class Intake:
    verdicts: tuple[Verdict, ...]
    notes: tuple[str, ...]
    repeats: tuple[Repeat, ...] = ()
    values: tuple[int, ...] | None = None
    """The battlefield values that a sheet seems to give."""
    names: tuple[str, ...] = ()
    """The battlefields' names in its headings."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(each.entry for each in self.verdicts if each.entry and not each.reason)

    @property
    def set_aside(self) -> tuple[Verdict, ...]:
        return tuple(each for each in self.verdicts if each.reason)

    def describe(self, repeat: Repeat) -> str:
        rows = [self.verdicts[position] for position in repeat.positions]
        name = f" ({quoted(rows[-1].name)})" if rows[-1].name else ""
        places = listed([row.place for row in rows], _MOST_PLACES)
        return f"{places}{name} repeat one {repeat.shared}, and all count"

    def possible_heading(self, values: Sequence[int]) -> str | None:
        """A sheet's first row may give the values, or number the columns, and add up by chance."""
        first = next((each for each in self.verdicts if each.fits), None)
        if not (first and first.entry and not first.reason and _SHEET_ROW.search(first.place)):
            return None
        counts = list(first.entry.rows[0][0])
        if counts not in (list(values), list(range(1, len(counts) + 1))):
            return None
        what = "are the values" if counts == list(values) else "count the columns"
        return (
            f"{first.place} ({quoted(first.name)}) plays, but may be a "
            f"heading, as its numbers {what}"
        )

    def roster(self, values: Sequence[int]) -> Roster:
        if not (entries := self.entries):
            why = f" The first: {self.set_aside[0]}" if self.set_aside else ""
            raise BlottoError(f"no entry can play.{why}")
        first = entries[0].strategy
        if len(values) != first.battlefields:
            raise BlottoError(
                f"{len(values)} values; expected {first.battlefields}, one a battlefield"
            )
        names = self.names if len(self.names) == len(values) else ()
        return Roster(Game(values, first.units, names), entries)
