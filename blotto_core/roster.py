"""Named strategies in one game: a class, a run's start, two parents."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.rules import Course
from blotto_core.stored_ids import stored
from blotto_core.strategy import Rows, Strategy, from_legal_rows


@stored("name rows final_newline file is_sample is_from_link? alias?")
@dataclass(frozen=True)
class Entry:
    """A named strategy, as its author wrote it.

    The order of the rows and the last newline are kept because faulty readers trip on them.
    """

    name: str
    rows: Rows
    final_newline: bool = True
    file: str | None = None
    """What it was read from, which is how a command or a later upload refers to it."""
    is_sample: bool = False
    """Ours, and not the visitor's own work."""
    is_from_link: bool = False
    """Someone else's, which came in a link."""
    alias: str | None = None
    """What to call it while names are hidden, if a room has given it a number already."""

    @cached_property
    def strategy(self) -> Strategy:
        return from_legal_rows(self.rows)


def without_names(entries: Iterable[Entry], first: int = 1) -> tuple[Entry, ...]:
    """With numbers for names, and no file names. The samples keep theirs, which are nobody's."""
    return tuple(
        entry
        if entry.is_sample
        else replace(entry, name=entry.alias or f"entry {number}", file=None)
        for number, entry in enumerate(entries, first)
    )


@dataclass(frozen=True)
class Roster:
    """Strategies of one game, each with a name."""

    game: Game
    entries: tuple[Entry, ...]

    @property
    def names(self) -> list[str]:
        """Each strategy's name, in order. Names may repeat."""
        return [entry.name for entry in self.entries]

    @cached_property
    def row_count(self) -> int:
        return sum(len(entry.rows) for entry in self.entries)

    @property
    def strategies(self) -> tuple[Strategy, ...]:
        """The strategies, in order."""
        return tuple(entry.strategy for entry in self.entries)

    @property
    def population(self) -> Population:
        """The strategies as a new population, without their names."""
        return Population(self.game, self.strategies)

    def anonymous(self) -> Self:
        """With numbers in place of people's names."""
        return replace(self, entries=without_names(self.entries))

    def under(self, course: Course) -> Self:
        """The same strategies under that course's rules."""
        is_same = course == self.game.course
        return self if is_same else replace(self, game=replace(self.game, course=course))

    def as_sample(self) -> Self:
        return replace(self, entries=tuple(replace(each, is_sample=True) for each in self.entries))
