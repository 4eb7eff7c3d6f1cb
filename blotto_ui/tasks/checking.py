"""Tasks that look for a student's mistakes. None runs anything that a visitor supplies."""

from collections.abc import Iterator
from dataclasses import dataclass

from blotto_check.mistakes.hypothesis import Spelling
from blotto_check.output.diagnosis import fitting_guesses
from blotto_check.output.replay import PreparedRun
from blotto_check.output.ties import Target
from blotto_check.program.examination import Examination
from blotto_check.program.results import parse_results
from blotto_core.course_ga.engine import Run
from blotto_core.formats.transcript import parse_transcript
from blotto_core.stored_ids import stored
from blotto_ui.tasks.task import Task

_QUICK_ROWS, _QUICK_WORK = 20, 80


@stored("spellings complete")
@dataclass(frozen=True)
class Guesses:
    spellings: tuple[Spelling, ...]
    complete: bool


@stored("run output")
@dataclass(frozen=True)
class DiagnoseOutput(Task[Guesses], stored_id="DiagnoseOutput"):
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


@stored("text")
@dataclass(frozen=True)
class ExamineResults(Task[Examination], stored_id="ExamineResults"):
    text: str

    def results(self) -> Iterator[Examination]:
        yield parse_results(self.text, "your results").examination()
