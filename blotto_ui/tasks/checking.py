"""Tasks that look for a student's mistakes. None runs anything that a visitor supplies."""

from collections.abc import Iterator
from dataclasses import dataclass

from blotto_core.check.diagnosis import fitting_guesses
from blotto_core.check.exam.examination import Examination
from blotto_core.check.exam.results import parse_results
from blotto_core.check.guess import Spelling
from blotto_core.check.replay import PreparedRun
from blotto_core.check.ties import Target
from blotto_core.formats.transcript import parse_transcript
from blotto_core.genetic.run import Run
from blotto_ui.tasks.task import Task

_QUICK_ROWS, _QUICK_WORK = 20, 80


@dataclass(frozen=True)
class Guesses:
    spellings: tuple[Spelling, ...]
    complete: bool


@dataclass(frozen=True)
class DiagnoseOutput(Task[Guesses]):
    run: Run
    output: str

    @property
    def is_quick(self) -> bool:
        work = sum(1 + operation.count**2 for operation in self.run.operations)
        return self.run.row_count <= _QUICK_ROWS and work <= _QUICK_WORK

    def results(self) -> Iterator[Guesses]:
        transcript = parse_transcript(self.output, "your output", self.run.game.battlefields)
        guesses, complete = fitting_guesses([(PreparedRun(self.run), Target(transcript))])
        yield Guesses(tuple(guess.spelling for guess in guesses), complete)


@dataclass(frozen=True)
class ExamineResults(Task[Examination]):
    text: str

    def results(self) -> Iterator[Examination]:
        yield parse_results(self.text, "your results").examination()
