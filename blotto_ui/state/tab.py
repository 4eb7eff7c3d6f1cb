"""A browser tab: the one way to read a visitor's document, to change it, and to look at it.

Pages draw from `run`, `history` and `tournament`, which obey Hide names. `document` never does.
"""

import secrets
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import History, Individual, Step
from blotto_core.course_ga.operations import Operation
from blotto_core.game import Game
from blotto_core.roster import Roster
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, with_aliases
from blotto_ui.samples import generated_class
from blotto_ui.state.activities import Activities
from blotto_ui.state.cache import Cache, history_of
from blotto_ui.state.visitor import View, Visitor

DRAFT = "draft of "
"""Starts the name of a choice that holds refused text."""
_SHOWING, _EDITING, _ANSWERED = "showing own lesson", "editing the lesson", "answered slide"

T = TypeVar("T")
R = TypeVar("R", bound=Roster)


class Tab:
    def __init__(self, visitor: Visitor, earlier_id: str = "") -> None:
        self.visitor, self.cache = visitor, Cache()
        self.activities = Activities(visitor, self.cache)
        # Always a new one, so that a duplicated tab looks its own way.
        self.id = secrets.token_hex(4)
        self.view = visitor.view(earlier_id)
        visitor.save_view(self.id, self.view)
        self.document, self.revision = self.visitor.first_document(), 0
        self.can_undo = False
        self._latest: tuple[Run, History] | None = None
        self.catch_up()

    def catch_up(self) -> None:
        """Take the document as it now is in the store, where other tabs change it too."""
        while (revisions := self.visitor.revisions()) and revisions[0] != self.revision:
            if document := self.visitor.document(revisions[0]):
                self.document, self.revision = document, revisions[0]
        if self.revision and not revisions:
            held, self.document, self.revision = self.document, self.visitor.first_document(), 0
            if self.visitor.store.problem:
                # The store's file was lost, and this is the last copy of the work.
                self.visitor.push(held, self.document, 0, 0)
                return self.catch_up()
        self.can_undo = len(revisions) > 1
        return None

    def edit(self, change: Callable[[Document], Document], step: int | None = None) -> None:
        """Apply a change to the latest document, as one step of the undo list."""
        while True:
            self.catch_up()
            changed = change(self.document)
            if changed == self.document:
                break
            if changed.run.entries:
                self._history_of(self._shown(changed.run))  # Refuses before anything is stored.
            if revision := self.visitor.push(
                changed, self.document, self.revision, self.step_number
            ):
                self.document, self.revision, self.can_undo = changed, revision, True
                break
        if step is not None:
            self.go_to(step)

    def end_activity(self, name: str) -> None:
        """As one step of the undo list, so that Undo brings it back."""
        self.catch_up()
        while not self.visitor.push(
            self.document, self.document, self.revision, self.step_number, name
        ):
            self.catch_up()
        self.catch_up()

    def undo(self, revision: int) -> None:
        step = self.visitor.undo(revision)
        self.catch_up()
        choices = {k: v for k, v in self.view.choices.items() if not k.startswith(DRAFT)}
        self.set_view(step=self.view.step if step is None else step, choices=choices)

    def open(self, workspace: Workspace, is_link: bool = False) -> None:
        # Opening must not put names back on a projector.
        self.set_view(hide_names=self.view.hide_names or workspace.hide_names)
        other = workspace.document
        step = None if other.is_only_slides else workspace.step
        self.edit(lambda document: document.opening(other, is_link), step)
        self.choose(_SHOWING, None)
        self.choose(_ANSWERED, None)
        self.set_view(slide=workspace.slide)

    def erase(self) -> None:
        self.visitor.erase()
        self.document, self.revision, self.can_undo = self.visitor.first_document(), 0, False
        self.view = View(hide_names=self.view.hide_names)

    def set_operations(self, change: Callable[[Run], Sequence[Operation]]) -> None:
        """Change the operations, and go to the first that changed."""
        before = self.document.run.operations
        self.edit(lambda document: document.with_operations(change(document.run)))
        if (after := self.document.run.operations) != before:
            pairs = enumerate(zip(before, after, strict=False))
            self.go_to(1 + next((n for n, (old, new) in pairs if old != new), len(before)))

    @property
    def workspace(self) -> Workspace:
        slide = self.slide_number if self.lesson is self.document.lesson else 0
        return Workspace(self.document, self.step_number, slide, self.view.hide_names)

    def set_view(self, **changes: Any) -> None:
        if (view := replace(self.view, **changes)) != self.view:
            self.view = view
            self.visitor.save_view(self.id, view)

    def chosen(self, name: str, default: T) -> T:
        choice: T = self.view.choices.get(name, default)
        return choice

    def choose(self, name: str, choice: object) -> None:
        """None forgets the choice."""
        others = {key: value for key, value in self.view.choices.items() if key != name}
        self.set_view(choices=others if choice is None else others | {name: choice})

    @property
    def last_step(self) -> int:
        return len(self.document.run.operations)

    @property
    def step_number(self) -> int:
        return min(self.view.step, self.last_step)

    def go_to(self, step: int) -> None:
        self.set_view(step=min(max(step, 0), self.last_step))

    def move(self, steps: int) -> None:
        self.go_to(self.step_number + steps)

    def _own_lesson(self, choice: str) -> Lesson | None:
        title: str | bool = self.chosen(choice, False)
        # Stores of version 2 hold True, as a visitor had only one.
        if isinstance(title, bool):
            return self.document.own_lesson if title else None
        return self.document.lesson_titled(title)

    @property
    def lesson(self) -> Lesson | None:
        """The one on show."""
        own = self._own_lesson(_SHOWING)
        return own if own and own.slides else self.document.lesson

    @property
    def edited_lesson(self) -> Lesson | None:
        return self._own_lesson(_EDITING)

    def edit_lesson(self, title: str | None) -> None:
        """Open that one of the visitor's own in the editor. None closes the editor."""
        self.choose(_EDITING, title)
        self.choose(_SHOWING, None)

    def show_lesson(self, title: str | None = None, slide: int = 0) -> None:
        """That one of the visitor's own, or else the document's."""
        self.choose(_SHOWING, title)
        self._show_slide(slide)

    @property
    def slide_number(self) -> int:
        lesson = self.lesson
        return min(self.view.slide, len(lesson.slides) - 1) if lesson else 0

    @property
    def is_answer_shown(self) -> bool:
        return self.chosen(_ANSWERED, -1) == self.slide_number

    def _show_slide(self, number: int, is_answered: bool = False) -> None:
        self.set_view(slide=number)
        self.choose(_ANSWERED, number if is_answered else None)
        if self.lesson and (slide := self.lesson.slides[self.slide_number]).needs_run:
            self.go_to(slide.step)

    def turn_slides(self, by: int) -> None:
        """By that many clicks. A question takes two, and the second shows its answer."""
        if lesson := self.lesson:
            clicks = [
                (number, is_answered)
                for number, slide in enumerate(lesson.slides)
                for is_answered in ((False, True) if slide.answer else (False,))
            ]
            now = bisect_right(clicks, (self.slide_number, self.is_answer_shown)) - 1
            self._show_slide(*clicks[min(max(now + by, 0), len(clicks) - 1)])

    def shown_lesson(self, lesson: Lesson) -> Lesson:
        """It obeys Hide names, but for the snapshots that show names. Pages must withhold those."""
        if not self.view.hide_names:
            return lesson
        aliases = self.document.aliases(lesson)
        slides = tuple(slide.anonymous(aliases) for slide in lesson.slides)
        return Lesson(with_aliases(lesson.title, aliases), slides)

    def history_for(self, slide: Slide) -> History:
        """Of the run that the slide is drawn from."""
        run = slide.run
        return (
            self.cache.get("a slide's run", run, lambda: history_of(run)) if run else self.history
        )

    def _shown(self, roster: R) -> R:
        if not self.view.hide_names:
            return roster
        return self.cache.get(f"anonymous {type(roster).__name__}", roster, roster.anonymous)

    @property
    def game(self) -> Game:
        return self.document.run.game

    @property
    def run(self) -> Run:
        return self._shown(self.document.run)

    @property
    def tournament(self) -> Roster:
        return self._shown(self.document.tournament or generated_class())

    def _history_of(self, run: Run) -> History:
        if self._latest is None or self._latest[0] is not run:
            old, earlier = self._latest or (None, None)
            same_start = old and (old.game, old.entries) == (run.game, run.entries)
            self._latest = run, history_of(run, earlier if same_start else None)
        return self._latest[1]

    @property
    def history(self) -> History:
        return self._history_of(self.run)

    @property
    def step(self) -> Step:
        return self.history.steps[self.step_number]

    @property
    def members(self) -> tuple[Individual, ...]:
        """The population at the present step, which in a new game is nobody."""
        return self.step.members if self.document.run.entries else ()

    def run_to(self, step: int) -> Run:
        """The run that ends at a step, less skipped operations."""
        return replace(self.run, operations=tuple(self.history.operations_run(step)))
