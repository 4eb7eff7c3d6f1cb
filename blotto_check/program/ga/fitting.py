"""Naming any number of mistakes: the smallest guess that reproduces the most outputs.

A local search takes the parts in order. In each it makes the change that explains most further
outputs and loses none from an earlier part, until all are explained or no change helps.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

from blotto_check.mistakes import MISTAKES, Mistake
from blotto_check.mistakes.hypothesis import Guess
from blotto_check.mistakes.parts import Part
from blotto_check.program.ga.observation import Fit, Observation
from blotto_core.course_ga.operations import OperationKind

_STAGES = (
    (Part.READING, Part.PRINTING),
    (Part.DROP,),
    (Part.CROSSOVER,),
    (Part.ORDER,),
    (Part.SEQUENCE,),
)
_RESTARTS = 3
_OUTPUTS_A_LEAP = 3
_SUPPORT_A_DOUBT = 10


def _claims(guess: Guess) -> tuple[int, int]:
    """A narrow form is preferred, as a later part can widen it in one step."""
    return len(guess.forms), sum(len(form.changes) for _, form in guess.forms)


class _Stage:
    def __init__(self, own: Sequence[Observation], settled: Sequence[Observation]) -> None:
        self.own, self.settled = own, settled
        self.kinds = frozenset().union(*(each.prepared.kinds for each in own))

    def _keeps_settled(self, guess: Guess) -> bool:
        return all(each.explained_by(guess) for each in self.settled)

    def _steps(self, guess: Guess) -> list[Guess]:
        return list(filter(self._keeps_settled, guess.extensions(MISTAKES, self.kinds)))

    def _swaps(self, guess: Guess) -> Iterator[Guess]:
        for mistake in guess.mistakes:
            yield from self._steps(guess.without(mistake))

    def _leaps(self, guess: Guess) -> Iterator[Guess]:
        """Two changes at once, for mistakes that never show apart. Tried on a few outputs first."""
        telling = [each for each in self._missed(guess) if each.has_rows]
        sample = telling[:: max(1, len(telling) // _OUTPUTS_A_LEAP)][:_OUTPUTS_A_LEAP]
        for first, second in combinations(self._steps(guess), 2) if sample else ():
            both = first.adding(*second.forms[-1], dict(second.habits - guess.habits))
            if any(each.explained_by(both) for each in sample):
                yield both

    def _cost(self, guess: Guess) -> tuple[int, tuple[int, int]]:
        """Outputs unexplained, and then how much is claimed."""
        return sum(not each.explained_by(guess) for each in self.own), _claims(guess)

    def _missed(self, guess: Guess) -> list[Observation]:
        return [each for each in self.own if each.fit(guess) is Fit.NO]

    def _best(self, guess: Guess, candidates: Iterable[Guess]) -> Guess:
        hardest_first = sorted(self.own, key=lambda each: each.explained_by(guess))
        best = self._cost(guess)
        for candidate in candidates:
            misses, size = 0, _claims(candidate)
            for each in hardest_first:
                misses += not each.explained_by(candidate)
                if (misses, size) >= best:
                    break
            else:
                if self._keeps_settled(candidate):
                    guess, best = candidate, (misses, size)
        return guess

    def _descend(self, guess: Guess, *moves: Callable[[Guess], Iterable[Guess]]) -> Guess:
        while True:
            better = self._best(guess, map(guess.without, guess.mistakes))
            for move in moves:
                if better is guess and self._missed(guess):
                    better = self._best(guess, move(guess))
            if better is guess:
                return guess
            guess = better

    def improve(self, start: Guess) -> Guess:
        guess = self._descend(start, self._steps, self._swaps)
        if not self._missed(guess):
            return guess
        # The best first step can lead astray, so try the runners-up.
        firsts: dict[tuple[Mistake, ...], Guess] = {}
        for step in sorted(self._steps(start), key=self._cost):
            if self._cost(step) < self._cost(start):
                firsts.setdefault(step.mistakes, step)
        for first in list(firsts.values())[1 : 1 + _RESTARTS]:
            if self._missed(guess):
                guess = min(guess, self._descend(first, self._steps), key=self._cost)
        return self._descend(guess, self._steps, self._swaps, self._leaps)


def witnesses(
    guess: Guess, mistake: Mistake, observations: Iterable[Observation]
) -> list[Observation]:
    """The wrong outputs that the guess explains only with this mistake."""
    without = guess.without(mistake)
    return [
        each
        for each in observations
        if each.is_wrong and each.explained_by(guess) and not each.explained_by(without)
    ]


def _is_borne_out(guess: Guess, mistake: Mistake, stages: Sequence[Sequence[Observation]]) -> bool:
    """A fault that we do not know can mimic a known one here and there, but not throughout."""
    without = guess.without(mistake)
    for stage in stages:
        if support := len(witnesses(guess, mistake, stage)):
            missed = [each for each in stage if each.fit(guess) is Fit.NO and each.has_rows]
            doubts = sum(each.predicted(guess) != each.predicted(without) for each in missed)
            return not missed or support >= max(2, _SUPPORT_A_DOUBT * doubts)
    return False


def best_guess(observations: Sequence[Observation]) -> Guess:
    stages = [[each for each in observations if each.part in parts] for parts in _STAGES]
    guess, seen = Guess(), list[Observation]()
    for stage in stages:
        guess = _Stage(stage, [each for each in seen if each.explained_by(guess)]).improve(guess)
        seen += stage
        while doubtful := [m for m in guess.mistakes if not _is_borne_out(guess, m, stages)]:
            guess = guess.without(doubtful[0])
    return guess


def rivals(guess: Guess, observations: Sequence[Observation]) -> list[Guess]:
    """Guesses with another mistake in the place of one, that account for just as much."""
    others = [mistake for mistake in MISTAKES if mistake not in guess.mistakes]
    found: dict[tuple[Mistake, ...], Guess] = {}
    for mistake in guess.mistakes:
        hardest_first = [*witnesses(guess, mistake, observations), *observations]
        for rival in guess.without(mistake).extensions(others, frozenset(OperationKind)):
            if all(
                each.fit(rival) in (Fit.YES, each.fit(guess))
                for each in hardest_first
                if each.fit(guess) is not Fit.NO
            ):
                found.setdefault(rival.mistakes, rival)
    return list(found.values())
