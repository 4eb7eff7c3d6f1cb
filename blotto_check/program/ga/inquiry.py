"""What can be learnt with the program at hand: which of two guesses holds, and smaller inputs."""

import random
from collections.abc import Callable, Sequence
from itertools import cycle, islice

from blotto_check.mistakes import Mistake
from blotto_check.mistakes.hypothesis import Guess
from blotto_check.output.diagnosis import printed_by
from blotto_check.output.replay import PreparedRun
from blotto_check.program.examination import Rerun, Trial
from blotto_check.program.ga.fitting import best_guess, rivals, witnesses
from blotto_check.program.ga.observation import Fit, Observation
from blotto_check.program.ga.probes import probe_of
from blotto_check.program.ga.runs import RANDOM_RUNS
from blotto_check.program.running.outcome import Ending, Outcome
from blotto_check.program.shrinking import shrink
from blotto_core.course_ga.engine import Run

_RUNS_SEARCHED = 150
_MOST_TIE_BREAKS = 6
_MOST_SHRINKING_RUNS = 40


def _telling_run(guess: Guess, rival: Guess, rng: random.Random) -> Run | None:
    """A run on which each guess's output would rule the other out."""
    for make in islice(cycle(RANDOM_RUNS.values()), _RUNS_SEARCHED):
        prepared = PreparedRun(run := make(rng))
        outputs = [printed_by(prepared, each.model) for each in (guess, rival)]
        if outputs[0] != outputs[1] and all(
            text
            and Observation(Trial(probe_of(run), Outcome(Ending.EXITED, 0, text))).fit(other)
            is Fit.NO
            for text, other in zip(outputs, (rival, guess), strict=True)
        ):
            return run
    return None


class Inquiry:
    """The best guess at a program's mistakes. Without `rerun`, only the outputs in hand count."""

    def __init__(self, observations: Sequence[Observation], rerun: Rerun | None) -> None:
        self.observations, self._rerun = list(observations), rerun
        self._ending_counts = all(each.ending_counts for each in observations)
        rng = random.Random(0)
        for _ in range(_MOST_TIE_BREAKS):
            self.guess = best_guess(self.observations)
            self.rivals = rivals(self.guess, self.observations)
            telling = (_telling_run(self.guess, rival, rng) for rival in self.rivals if rerun)
            run = next(filter(None, telling), None)
            if not run or not (observation := self._observe(run)):
                break
            self.observations.append(observation)

    def _observe(self, run: Run) -> Observation | None:
        trial = self._rerun(probe_of(run)) if self._rerun else None
        return Observation(trial, self._ending_counts) if trial and trial.outcome.ran else None

    def is_certain(self, mistake: Mistake) -> bool:
        return all(mistake in rival.mistakes for rival in self.rivals)

    def _shrunk(
        self,
        start: Observation,
        shows: Callable[[Observation], bool],
        is_promising: Callable[[PreparedRun], bool],
    ) -> Observation:
        smallest, runs_left = start, _MOST_SHRINKING_RUNS if self._rerun else 0

        def fails(run: Run) -> bool:
            nonlocal smallest, runs_left
            if runs_left <= 0 or not is_promising(PreparedRun(run)):
                return False
            runs_left -= 1
            if (observation := self._observe(run)) and shows(observation):
                smallest = observation
            return smallest is observation

        shrink(start.run, fails)
        return smallest

    def smallest_showing(self, mistake: Mistake) -> Observation:
        """A small input that needs this mistake, and as few of the others as possible."""
        guess = self.guess
        models = guess.model, guess.without(mistake).model

        def needed(each: Observation) -> int:
            return sum(not each.explained_by(guess.without(other)) for other in guess.mistakes)

        start = min(witnesses(guess, mistake, self.observations), key=lambda o: (needed(o), o.size))
        return self._shrunk(
            start,
            lambda each: bool(witnesses(guess, mistake, [each])) and needed(each) <= needed(start),
            lambda prepared: len({printed_by(prepared, model) for model in models}) > 1,
        )

    def smallest_unexplained(self, unexplained: Sequence[Observation]) -> Observation:
        """A crash comes first, as it is the surest lead."""
        start = min(unexplained, key=lambda each: (not each.trial.outcome.died, each.size))
        ending = start.trial.outcome
        return self._shrunk(
            start,
            lambda each: (
                each.is_wrong
                and each.fit(self.guess) is Fit.NO
                and (each.trial.outcome.ending, each.trial.outcome.status)
                == (ending.ending, ending.status)
            ),
            lambda prepared: prepared.kinds == start.prepared.kinds and not ending.stopped,
        )
