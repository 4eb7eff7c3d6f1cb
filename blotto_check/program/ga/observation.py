"""One output for a valid input, and whether a guess at the program's mistakes accounts for it."""

from enum import Enum, auto
from functools import cached_property, lru_cache

from blotto_check.mistakes.hypothesis import Decisions, Guess, model_of
from blotto_check.mistakes.model import CORRECT, Model
from blotto_check.output.diagnosis import allowance_for, printed_by, replayed
from blotto_check.output.replay import Allowance, PreparedRun
from blotto_check.output.ties import Target
from blotto_check.output.verdict import TIE_ALLOWANCE
from blotto_check.program.examination import Probe, Trial
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import plan_sizes
from blotto_core.errors import BlottoError
from blotto_core.formats.command import parse_command
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.transcript import Transcript, parse_transcript
from blotto_core.game import Game
from blotto_core.limits import Limit

# Inputs come back in a results file, so they are held to the size of ours.
_CHARACTERS = Limit(2_000, "characters in the files of an input of a kit")
_PLACES = Limit(300, "individuals, summed over its steps, in an input of a kit")


class Fit(Enum):
    YES = auto()
    NO = auto()
    MOOT = auto()
    """The guess does not say what would be printed: the run may rightly be refused, say."""


@lru_cache(maxsize=1024)
def prepared_run(probe: Probe) -> PreparedRun:
    command, texts = parse_command(probe.arguments), dict(probe.files)
    _PLACES.check(sum(plan_sizes(len(command.files), command.operations)))
    _CHARACTERS.check(sum(len(texts.get(file, "")) for file in command.files))
    entries = tuple(
        parse_entry(texts.get(file, ""), file, len(command.values)) for file in command.files
    )
    game = Game(command.values, entries[0].strategy.units)
    for entry in entries:
        game.check(entry.rows[0][0])
    return PreparedRun(Run(game, entries, command.operations))


def transcript_of(output: str, run: Run) -> Transcript:
    try:
        return parse_transcript(output, "output", run.game.battlefields)
    except BlottoError:
        return Transcript(())


class Observation:
    def __init__(self, trial: Trial, ending_counts: bool = True) -> None:
        """`ending_counts` is off for a program that ends badly after any output, right or wrong."""
        self.trial, self.part, self.ending_counts = trial, trial.probe.part, ending_counts
        self.prepared = prepared_run(trial.probe)
        self.run = self.prepared.run
        self._fits: dict[Decisions, Fit] = {}

    @cached_property
    def transcript(self) -> Transcript:
        return transcript_of(self.trial.outcome.output, self.run)

    @property
    def has_rows(self) -> bool:
        return any(self.transcript.individuals)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.run.operations), self.run.row_count

    @property
    def expected(self) -> str:
        return printed_by(self.prepared, CORRECT) or ""

    def predicted(self, guess: Guess) -> str | None:
        return printed_by(self.prepared, model_of(guess.decisions(self.prepared.kinds)))

    def _derails(self, model: Model) -> bool:
        """Whether these mistakes turn the input into one that a program may refuse."""
        read = [list(model.read(entry)) for entry in self.run.entries]
        emptied = not all(rows and all(weight for _, weight in rows) for rows in read)
        return emptied or self.prepared.final_size(model) is None

    def _fit(self, model: Model) -> Fit:
        if not (self.ending_counts and self.trial.outcome.failure):
            ample = model is CORRECT
            allowance = Allowance(TIE_ALLOWANCE) if ample else allowance_for(self.prepared)
            finding = replayed((self.prepared, Target(self.transcript)), model, allowance)
            if finding.found or finding.bound_hit:
                return Fit.YES if finding.found else Fit.MOOT
        return Fit.MOOT if self._derails(model) else Fit.NO

    def fit(self, guess: Guess) -> Fit:
        decisions = guess.decisions(self.prepared.kinds)
        if decisions not in self._fits:
            self._fits[decisions] = self._fit(model_of(decisions))
        return self._fits[decisions]

    def explained_by(self, guess: Guess) -> bool:
        return self.fit(guess) is Fit.YES

    @property
    def is_wrong(self) -> bool:
        return self.fit(Guess()) is Fit.NO
