"""The one owner of what a visitor has set up. Every change is checked, and can be undone."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cachetools import LRUCache

from blotto_core import limits
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.workspace import EvolveSetup, Saved
from blotto_core.game import Game
from blotto_core.genetic.history import History, Step
from blotto_core.genetic.operations import Operation
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry, Roster
from blotto_ui.samples import generated_class, samples

_UNDO_DEPTH = 30
_SMALLEST_UPLOAD_CHARGE = 1024


def _started(run: Run) -> History:
    limits.STARTING_ROWS.check(run.row_count)
    _ = run.population
    return History.start(run)


class Workspace:
    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self.history = _started(saved.run).replayed(saved.run.operations)
        self.uploads: LRUCache[str, bytes] = LRUCache(
            2 * limits.FILE_BYTES.most, lambda data: max(len(data), _SMALLEST_UPLOAD_CHARGE)
        )
        self.revision = 0
        """Counts changes to the run. Widgets keyed by it show the new state afresh."""
        self._earlier: deque[Saved] = deque(maxlen=_UNDO_DEPTH)

    @property
    def run(self) -> Run:
        return self.saved.run

    @property
    def game(self) -> Game:
        return self.run.game

    @property
    def step_number(self) -> int:
        return self.saved.step

    @property
    def last_step(self) -> int:
        return len(self.run.operations)

    @property
    def step(self) -> Step:
        return self.history.steps[self.step_number]

    @property
    def tournament(self) -> Roster:
        return self.saved.tournament or generated_class()

    def run_to(self, step: int) -> Run:
        """The run that ends at a step, less skipped operations."""
        return replace(self.run, operations=tuple(self.history.operations_run(step)))

    @property
    def holds_a_sample(self) -> bool:
        return any(self.run.entries == sample.run.entries for sample in samples().values())

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def keep_upload(self, name: str, data: bytes) -> None:
        """Hold a file for a pasted command to name. The oldest make way."""
        if len(data) <= limits.FILE_BYTES.most:
            self.uploads[name] = data

    def go_to(self, step: int) -> None:
        self.saved = replace(self.saved, step=min(max(step, 0), self.last_step))

    def move(self, steps: int) -> None:
        self.go_to(self.step_number + steps)

    def _become(self, saved: Saved) -> None:
        run = saved.run
        same_start = (run.game, run.entries) == (self.game, self.run.entries)
        self.history = (self.history if same_start else _started(run)).replayed(run.operations)
        self.saved = saved
        self.go_to(saved.step)
        self.revision += 1

    def open(self, saved: Saved) -> None:
        before = self.saved
        self._become(saved)
        self._earlier.append(before)

    def undo(self) -> None:
        if self._earlier:
            # Undo must not put names back on a projector.
            self._become(replace(self._earlier.pop(), hide_names=self.saved.hide_names))

    def load(self, run: Run, step: int = 0) -> None:
        # A lesson's sentences would no longer be true of another run.
        self.open(replace(self.saved, run=run, step=step, lesson=None))

    def set_tournament(self, entries: Roster, set_aside: Iterable[str] = ()) -> None:
        self.open(replace(self.saved, tournament=entries, set_aside=tuple(set_aside)))

    def hide_names(self, hidden: bool) -> None:
        self.saved = replace(self.saved, hide_names=hidden)

    def turn_slides(self, by: int) -> None:
        if lesson := self.saved.lesson:
            slide = min(max(lesson.slide + by, 0), len(lesson.slides) - 1)
            self.saved = replace(self.saved, lesson=replace(lesson, slide=slide))
            self.go_to(lesson.slides[slide].step)

    def begin_lesson(self, ready: Saved) -> None:
        """The class and the settings stay."""
        self.open(replace(self.saved, run=ready.run, step=ready.step, lesson=ready.lesson))

    def leave_lesson(self) -> None:
        self.saved = replace(self.saved, lesson=None)

    def set_evolve(self, setup: EvolveSetup) -> None:
        self.saved = replace(self.saved, evolve=setup)

    def set_values(self, values: Sequence[int]) -> None:
        if len(values) != self.game.battlefields:
            raise BlottoError(
                f"{counted(len(values), 'value')}; expected {self.game.battlefields}, as many as "
                "the strategies have battlefields. For another number, start a new game."
            )
        self.load(replace(self.run, game=Game(values, self.game.units)), self.step_number)

    def set_entries(self, entries: Iterable[Entry]) -> None:
        run = replace(self.run, entries=tuple(entries))
        if not run.entries:
            raise BlottoError("a population needs at least one strategy")
        self.load(run, self.step_number)

    def add_entries(self, entries: Iterable[Entry]) -> None:
        self.set_entries([*self.run.entries, *entries])

    def replace_entry(self, position: int, *entries: Entry) -> None:
        """Put these entries, or none, in the place of one."""
        present = self.run.entries
        self.set_entries([*present[:position], *entries, *present[position + 1 :]])

    def move_entry(self, position: int, target: int) -> None:
        entries = list(self.run.entries)
        entries.insert(target, entries.pop(position))
        self.set_entries(entries)

    def set_operations(self, operations: Sequence[Operation]) -> None:
        """Replace the operations, and go to the first that changed."""
        pairs = enumerate(zip(self.run.operations, operations, strict=False))
        first_change = next((n for n, (old, new) in pairs if old != new), self.last_step)
        self.load(replace(self.run, operations=tuple(operations)), first_change + 1)

    def append_operation(self, operation: Operation) -> None:
        operation.size_after(len(self.history.steps[-1].members))
        self.set_operations([*self.run.operations, operation])
