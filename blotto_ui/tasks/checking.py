"""Tasks that look for a student's mistakes. None runs anything that a visitor supplies."""

from collections.abc import Iterator
from dataclasses import dataclass

from blotto_check.mistakes.hypothesis import HypothesisIds
from blotto_check.output.diagnosis import fitting_hypotheses
from blotto_check.output.replay import OutputToMatch, PreparedRun
from blotto_check.program.kit import parse_results
from blotto_check.report.model import ProgramReport
from blotto_core.course_ga.engine import Run
from blotto_core.formats.transcript import parse_transcript
from blotto_core.stored_ids import stored
from blotto_ui.tasks.task import Task

_QUICK_ROWS, _QUICK_WORK = 20, 80


@stored("spellings complete")
@dataclass(frozen=True)
class FoundHypotheses:
    hypothesis_ids: tuple[HypothesisIds, ...]
    complete: bool


@stored("run output")
@dataclass(frozen=True)
class DiagnoseOutput(Task[FoundHypotheses], stored_id="DiagnoseOutput"):
    run: Run
    output: str

    @property
    def is_quick(self) -> bool:
        work = sum(1 + operation.count**2 for operation in self.run.operations)
        return self.run.row_count <= _QUICK_ROWS and work <= _QUICK_WORK

    def results(self) -> Iterator[FoundHypotheses]:
        game = self.run.game
        transcript = parse_transcript(self.output, "your output", game.battlefields).under(game)
        hypotheses, complete = fitting_hypotheses(
            [(PreparedRun(self.run), OutputToMatch(transcript))]
        )
        yield FoundHypotheses(tuple(hypothesis.ids for hypothesis in hypotheses), complete)


@stored("text")
@dataclass(frozen=True)
class CheckKitResults(Task[ProgramReport], stored_id="ExamineResults"):
    text: str

    def results(self) -> Iterator[ProgramReport]:
        yield parse_results(self.text, "your results").report()
