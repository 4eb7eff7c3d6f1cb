"""Naming the mistakes behind one output, by replaying under each, and then each pair.

One output cannot support more: some three of the catalogue would reproduce almost anything. A
program's many outputs can, and `ga.fitting` names any number from those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from blotto_check.mistakes import MISTAKES, Mistake
from blotto_check.mistakes.hypothesis import Decisions, Guess, model_of
from blotto_check.mistakes.model import CORRECT, Model
from blotto_check.output.replay import Allowance, BoundHit, PreparedRun, Replay
from blotto_check.output.ties import Finding, Target, search_ties
from blotto_core.course_ga.engine import Run
from blotto_core.formats.population_text import format_population

Explanation = tuple[Mistake, ...]
Evidence = tuple[PreparedRun, Target]

_LARGEST_POOL = 2_000
_LARGEST_DEMONSTRATION = 2_000
_ALLOWANCE = 6_000_000
# Each replay may do a few times the work of the run itself, on orders of ties.
_REPLAY_ALLOWANCE, _REPLAY_FACTOR = 3_000, 6


@dataclass(frozen=True)
class Diagnosis:
    explanations: tuple[Explanation, ...] = ()
    """Each reproduces the output exactly. Pairs are tried only if no single mistake does."""
    complete: bool = True
    """False if a bound left some replays untried or unfinished."""

    @property
    def mistakes(self) -> list[Mistake]:
        return list(dict.fromkeys(each for group in self.explanations for each in group))


def allowance_for(prepared: PreparedRun) -> Allowance:
    return Allowance(_REPLAY_ALLOWANCE + _REPLAY_FACTOR * prepared.cost)


def replayed(evidence: Evidence, model: Model, allowance: Allowance) -> Finding:
    """Whether a model prints an output, under any order of ties."""
    prepared, target = evidence
    if prepared.final_size(model) != target.end:
        return Finding()
    return search_ties(Replay(prepared, model, allowance), target)


class _Trial:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence
        self.kinds = frozenset().union(*(prepared.kinds for prepared, _ in evidence))
        self.left = _ALLOWANCE
        self.complete = True
        self.refuted: set[Decisions] = set()

    def _prints(self, evidence: Evidence, model: Model) -> bool:
        if self.left <= 0:
            self.complete = False
            return False
        allowance = allowance_for(evidence[0])
        self.left -= allowance.left
        finding = replayed(evidence, model, allowance)
        self.left += allowance.left
        self.complete &= finding.found or not finding.bound_hit
        return finding.found

    def reproduces(self, guess: Guess) -> bool:
        decisions = guess.decisions(self.kinds)
        if decisions in self.refuted:
            return False
        model = model_of(decisions)
        if all(self._prints(each, model) for each in self.evidence):
            return True
        self.refuted.add(decisions)
        return False

    def singles(self) -> Iterator[Guess]:
        return Guess().extensions(MISTAKES, self.kinds)

    def _distinct_singles(self) -> list[Guess]:
        """One of the forms of a mistake that print alike here, and none that cannot matter."""
        prepared = self.evidence[0][0]
        entries = prepared.run.entries
        kept: dict[tuple[Explanation, str | None], Guess] = {}
        for guess in self.singles():
            if self.left <= 0:
                self.complete = False
                break
            self.left -= prepared.cost
            model = guess.model
            printed = printed_by(prepared, model)
            only_reads = guess.decisions(frozenset()) == guess.decisions(self.kinds)
            if not only_reads or any(
                model.show(model.load(entry)) != entry.strategy.rows for entry in entries
            ):
                kept.setdefault((guess.mistakes, printed), guess)
        return list(kept.values())

    def pairs(self) -> Iterator[Guess]:
        for first, second in combinations(self._distinct_singles(), 2):
            if (both := first.adding(*second.forms[0], dict(second.habits))).forms[1:]:
                yield both


def fitting_guesses(evidence: Sequence[Evidence]) -> tuple[list[Guess], bool]:
    """The smallest guesses that account for all the outputs, and whether all could be tried."""
    if any(len(prepared.pool.array) > _LARGEST_POOL for prepared, _ in evidence):
        return [], False
    trial = _Trial(evidence)
    found: dict[Explanation, Guess] = {}
    for guesses in (trial.singles(), trial.pairs()):
        for guess in guesses:
            if trial.reproduces(guess):
                found.setdefault(guess.mistakes, guess)
        if found:
            break
    return list(found.values()), trial.complete


def diagnose(evidence: Sequence[Evidence]) -> Diagnosis:
    """The fewest mistakes that account for all the outputs. Put a wrong output first."""
    guesses, complete = fitting_guesses(evidence)
    return Diagnosis(tuple(guess.mistakes for guess in guesses), complete)


def printed_by(prepared: PreparedRun, model: Model) -> str | None:
    """What a model prints if ties keep their order, unless it cannot finish the run."""
    if prepared.final_size(model) is None:
        return None
    try:
        return format_population(Replay(prepared, model, Allowance(_ALLOWANCE)).output())
    except BoundHit:
        return None


def mistaken_outputs(prepared: PreparedRun) -> dict[Mistake, str | None]:
    """What a small run prints under each mistake's usual form, or None if that changes nothing."""
    if prepared.cost > _LARGEST_DEMONSTRATION or len(prepared.pool.array) > _LARGEST_POOL:
        return {}
    right = printed_by(prepared, CORRECT)
    outputs = {each: printed_by(prepared, Model(**each.forms[0].changes)) for each in MISTAKES}
    return {mistake: None if text == right else text or "" for mistake, text in outputs.items()}


def demonstration(run: Run) -> str | None:
    """The output of a program with a mistake that shows on this run."""
    return next(filter(None, mistaken_outputs(PreparedRun(run)).values()), None)
