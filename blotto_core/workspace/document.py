"""All that a visitor has set up, as one immutable value. Every change returns another."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, NamedTuple

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import Operation
from blotto_core.errors import BlottoError, counted, error_location
from blotto_core.evolve.settings import Settings
from blotto_core.game import Game
from blotto_core.roster import Entry, Roster, without_names
from blotto_core.rules import PUBLISHED, Course
from blotto_core.workspace.lesson import Lesson, aliases_in

StartName = Literal["random", "population"]
FieldName = Literal["archetypes", "population", "class", "equilibrium"]
FIRST_TITLE = "My lesson"


@dataclass(frozen=True)
class EvolveSetup:
    settings: Settings
    start: StartName = "random"
    field: FieldName = "archetypes"
    objective_chosen: bool = True
    """Until it is, the objective follows the size of the game."""


class EntryAtPosition(NamedTuple):
    """An entry and where it was seen, so that a repeated change cannot hit its neighbour."""

    position: int
    entry: Entry

    def splice(self, entries: Sequence[Entry], *new: Entry) -> tuple[Entry, ...]:
        if tuple(entries[self.position : self.position + 1]) != (self.entry,):
            raise BlottoError("that strategy has been moved or changed since; nothing was done")
        return (*entries[: self.position], *new, *entries[self.position + 1 :])


@dataclass(frozen=True)
class Document:
    run: Run
    """It has no entries in a new game."""
    spare: tuple[Entry, ...] = ()
    """Strategies kept aside since they left the run, oldest first. A command can name them."""
    tournament: Roster | None = None
    set_aside: tuple[str, ...] = ()
    evolve: EvolveSetup | None = None
    lesson: Lesson | None = None
    """A ready lesson, or someone else's, that is being shown."""
    own_lesson: Lesson | None = None
    """The one of the visitor's own lessons that new pictures go to."""
    course: Course = PUBLISHED
    """The rules of the run and the class. Only a lesson's run keeps rules of its own."""
    other_lessons: tuple[Lesson, ...] = ()
    """The rest of the visitor's own. No two have one title, and none needs the document's run."""

    @property
    def own_lessons(self) -> list[Lesson]:
        """All the visitor's own, by title."""
        lessons = filter(None, (self.own_lesson, *self.other_lessons))
        return sorted(lessons, key=lambda lesson: lesson.title.casefold())

    def aliases(self, lesson: Lesson) -> dict[str, str]:
        """What Hide names calls each of the document's people, in that lesson's words."""
        if lesson.needs_run and not self.own_entries:
            return {}  # It is about samples, and a student may have named an entry "even".
        aside = dict.fromkeys(aliases_in(Roster(self.run.game, self.spare)), "an entry")
        return aside | aliases_in(self.tournament) | aliases_in(self.run)

    @property
    def own_entries(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.run.entries if not entry.is_sample)

    @property
    def people(self) -> list[str]:
        """The names in the run and the class that may be students'."""
        entries = (*self.run.entries, *(self.tournament.entries if self.tournament else ()))
        return [entry.name for entry in entries if not entry.is_sample]

    @property
    def is_only_slides(self) -> bool:
        """Whether it is a shared lesson that needs no run."""
        return bool(self.lesson and not (self.run.entries or self.spare or self.tournament))

    def _with(self, run: Run, spare: Iterable[Entry]) -> "Document":
        # A lesson's sentences would no longer be true of another run.
        is_outdated = self.lesson and self.lesson.needs_run and run != self.run
        lesson = None if is_outdated else self.lesson
        run = run if lesson and lesson.needs_run else run.under(self.course)
        in_run = set(run.entries)
        spare = tuple(entry for entry in dict.fromkeys(spare) if entry not in in_run)
        with error_location("you have too many strategies kept aside; forget some on Set up"):
            limits.STRATEGIES.check(len(spare))
        limits.STARTING_ROWS.check(run.row_count + sum(len(entry.rows) for entry in spare))
        _ = run.population  # Refuses what does not fit the game or its limits.
        tournament = self.tournament and self.tournament.under(self.course)
        return replace(self, run=run, spare=spare, lesson=lesson, tournament=tournament)

    def with_course(self, course: Course) -> "Document":
        """Under other rules. If they are for other battlefields, a sample makes way."""
        run, size = self.run, course.battle.battlefields
        if size not in (None, run.game.battlefields) and not self.own_entries:
            run = Run(Game(range(1, (size or 0) + 1), run.game.units), ())
        return replace(self, course=course)._with(run, self.spare)

    def with_run(self, run: Run) -> "Document":
        """Another run. What leaves is kept aside, unless it is a sample or still in the class."""
        return self._with(run, self._aside_and_leaving)

    @property
    def _aside_and_leaving(self) -> list[Entry]:
        in_class = set(self.tournament.entries if self.tournament else ())
        return [*self.spare, *(entry for entry in self.own_entries if entry not in in_class)]

    def with_uploaded_run(self, run: Run, uploaded: Iterable[Entry]) -> "Document":
        """The same, but the visitor's earlier versions of the uploaded files are not kept."""
        files = {(entry.file, entry.strategy.battlefields) for entry in uploaded}
        changed = self.with_run(run)
        kept = (
            entry
            for entry in changed.spare
            if entry.is_from_link or (entry.file, entry.strategy.battlefields) not in files
        )
        return replace(changed, spare=tuple(kept))

    def with_lesson(self, run: Run, lesson: Lesson | None) -> "Document":
        return replace(self, run=run, lesson=lesson)._with(run, self._aside_and_leaving)

    def with_values(self, values: Sequence[int], names: Sequence[str] | None = None) -> "Document":
        """Values for another number of battlefields start a new game, in place of a sample."""
        present = self.run.game
        fits = len(values) == present.battlefields
        game = Game(values, present.units, present.names if fits and names is None else names or ())
        if fits:
            return self._with(replace(self.run, game=game), self.spare)
        if self.own_entries:
            raise BlottoError(
                f"{counted(len(values), 'value')}; expected {self.run.game.battlefields}, as many "
                "as your strategies have battlefields. For another number, start a new game."
            )
        return self.with_run(Run(game, ()))

    def with_operations(self, operations: Iterable[Operation]) -> "Document":
        return self._with(replace(self.run, operations=tuple(operations)), self.spare)

    def with_entries(self, entries: Iterable[Entry]) -> "Document":
        return self._with(replace(self.run, entries=tuple(entries)), self.spare)

    def adding(self, entries: Iterable[Entry]) -> "Document":
        """With these at the end, but for any that are there already."""
        present = set(self.run.entries)
        return self.with_entries([*self.run.entries, *(e for e in entries if e not in present)])

    def replacing(self, target: EntryAtPosition, *entries: Entry) -> "Document":
        """With these entries, or none, in the place of one."""
        return self.with_entries(target.splice(self.run.entries, *entries))

    def authoring(self, entry: Entry, target: EntryAtPosition | None = None) -> "Document":
        """With a typed strategy, new or in the place of one. It must not take another's file."""
        others = target.splice(self.run.entries) if target else self.run.entries
        old = target.entry if target else entry
        is_renamed = target is None or old.name != entry.name
        rivals = (each for each in (*others, *self.spare) if each != old)
        if is_renamed and any(e.name == entry.name or e.file == entry.file for e in rivals):
            raise BlottoError("another of your strategies has that name; choose a different one")
        return self.replacing(target, entry) if target else self.adding([entry])

    def moving(self, target: EntryAtPosition, position: int) -> "Document":
        others = target.splice(self.run.entries)
        return self.with_entries([*others[:position], target.entry, *others[position:]])

    def without_spare(self, target: EntryAtPosition) -> "Document":
        return replace(self, spare=target.splice(self.spare))

    def _with_own_lessons(self, *lessons: Lesson | None) -> "Document":
        """New pictures go to the first."""
        kept = tuple(filter(None, lessons))
        return replace(self, own_lesson=kept[0] if kept else None, other_lessons=kept[1:])

    def _lessons_but(self, title: str) -> list[Lesson]:
        return [lesson for lesson in self.own_lessons if lesson.title != title]

    def lesson_titled(self, title: str) -> Lesson | None:
        """That one of the visitor's own."""
        return next((lesson for lesson in self.own_lessons if lesson.title == title), None)

    def free_title(self, title: str) -> str:
        """The title, with (2) or (3) after it if one of the visitor's lessons has it."""
        titles = (title if number == 1 else f"{title} ({number})" for number in count(1))
        return next(each for each in titles if not self.lesson_titled(each))

    def with_new_lesson(self, lesson: Lesson) -> "Document":
        """With one more of the visitor's own, which new pictures now go to."""
        slides = tuple(slide.keeping(self.run) for slide in lesson.slides)
        new = Lesson(self.free_title(lesson.title), slides)
        return self._with_own_lessons(new, *self.own_lessons)

    def with_own_lesson(
        self, change: Callable[[Lesson], Lesson], title: str | None = None
    ) -> "Document":
        """With that lesson changed, and new pictures going to it. By default, the same one."""
        old = self.own_lesson or Lesson(FIRST_TITLE) if title is None else self.lesson_titled(title)
        if not old:
            raise BlottoError("that lesson has been renamed or deleted since; nothing was done")
        changed = change(old)
        if changed.title != old.title and self.lesson_titled(changed.title):
            raise BlottoError("another of your lessons has that title; choose a different one")
        return self._with_own_lessons(changed, *self._lessons_but(old.title))

    def without_lesson(self, title: str) -> "Document":
        lessons = (self.own_lesson, *self.other_lessons)
        return self._with_own_lessons(*(each for each in lessons if each and each.title != title))

    def _with_lessons_of(self, other: "Document") -> "Document":
        """One that is here already, even under a numbered title, is not added again."""
        merged = self
        for lesson in filter(None, (other.own_lesson, *other.other_lessons)):
            numbered = re.compile(rf"{re.escape(lesson.title)}( \(\d+\))?")
            if not any(
                mine.slides == lesson.slides and numbered.fullmatch(mine.title)
                for mine in self.own_lessons
            ):
                new = replace(lesson, title=merged.free_title(lesson.title))
                merged = merged._with_own_lessons(merged.own_lesson, *merged.other_lessons, new)
        return merged

    def opening(self, other: "Document", is_link: bool = False) -> "Document":
        """With all that the other brings. The rest stays, and what is replaced is kept aside."""
        if other.is_only_slides:
            return replace(self._with_lessons_of(other), lesson=other.lesson)
        mine = {*self.run.entries, *self.spare}
        entries = (
            replace(entry, is_from_link=True)
            if is_link and not (entry.is_sample or entry in mine)
            else entry
            for entry in other.run.entries
        )
        opened = replace(
            self._with_lessons_of(other),
            spare=(*self.spare, *other.spare),
            course=self.course if other.lesson and other.course == PUBLISHED else other.course,
            evolve=other.evolve or self.evolve,
        )
        if other.tournament:
            staying = set(other.tournament.entries)
            leaving = self.tournament.entries if self.tournament else ()
            spare = (*opened.spare, *(e for e in leaving if not e.is_sample and e not in staying))
            opened = replace(opened, spare=spare).with_tournament(other.tournament, other.set_aside)
        return opened.with_lesson(replace(other.run, entries=tuple(entries)), other.lesson)

    def anonymous(self) -> "Document":
        """With no student's name anywhere. Snapshots that show one are left out."""

        def hide(lesson: Lesson | None) -> Lesson | None:
            return lesson and lesson.anonymous(self.aliases(lesson))

        hidden = Document(
            self.run.anonymous(),
            without_names(self.spare, len(self.run.entries) + 1),
            self.tournament and self.tournament.anonymous(),
            (),
            self.evolve,
            hide(self.lesson),
            course=self.course,
        )
        own = map(hide, (self.own_lesson, *self.other_lessons))
        return hidden._with_lessons_of(hidden._with_own_lessons(*own))

    def with_tournament(self, roster: Roster, set_aside: Iterable[str] = ()) -> "Document":
        return replace(self, tournament=roster.under(self.course), set_aside=tuple(set_aside))


@dataclass(frozen=True)
class Workspace:
    """A document with the part of a view that files and links carry."""

    document: Document
    step: int = 0
    slide: int = 0
    hide_names: bool = False

    def anonymous(self) -> "Workspace":
        document = self.document.anonymous()
        before = self.document.lesson.slides[: self.slide] if self.document.lesson else ()
        last = len(document.lesson.slides) - 1 if document.lesson else 0
        slide = min(sum(not each.shows_names for each in before), last)
        return Workspace(document, self.step, slide, hide_names=True)
