"""Naming mistakes by replaying under each, and then each pair, until one prints the output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from blotto_core.check.mistakes import MISTAKES, Changes, Mistake
from blotto_core.check.model import Model
from blotto_core.check.replay import Allowance, PreparedRun, Replay
from blotto_core.check.ties import Target, search_ties
from blotto_core.formats.population_text import format_population
from blotto_core.genetic.run import Run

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


def _models(mistakes: Explanation) -> Iterator[Model]:
    for variants in product(*(mistake.variants for mistake in mistakes)):
        changes: Changes = {name: value for each in variants for name, value in each.items()}
        if all(changes[name] == value for each in variants for name, value in each.items()):
            yield Model(**changes)


class _Trial:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence
        self.shares = [
            _REPLAY_ALLOWANCE + _REPLAY_FACTOR * prepared.cost for prepared, _ in evidence
        ]
        self.left = _ALLOWANCE
        self.complete = True

    def reproduces(self, model: Model) -> bool:
        for (prepared, target), share in zip(self.evidence, self.shares, strict=True):
            if self.left <= 0:
                self.complete = False
                return False
            allowance = Allowance(share)
            finding = search_ties(Replay(prepared, model, allowance), target)
            self.left -= share - allowance.left
            if not finding.found:
                self.complete &= not finding.bound_hit
                return False
        return True


def diagnose(evidence: Sequence[Evidence]) -> Diagnosis:
    """The fewest mistakes that account for all the outputs. Put a wrong output first."""
    if any(len(prepared.pool.array) > _LARGEST_POOL for prepared, _ in evidence):
        return Diagnosis(complete=False)
    trial = _Trial(evidence)
    for size in (1, 2):
        groups = combinations(MISTAKES, size)
        if found := [group for group in groups if any(map(trial.reproduces, _models(group)))]:
            return Diagnosis(tuple(found), trial.complete)
    return Diagnosis(complete=trial.complete)


def mistaken_outputs(prepared: PreparedRun) -> dict[Mistake, str | None]:
    """What a small run prints under each mistake's usual form, or None if that changes nothing."""
    if prepared.cost > _LARGEST_DEMONSTRATION or len(prepared.pool.array) > _LARGEST_POOL:
        return {}

    def printed(changes: Changes) -> str:
        return format_population(Replay(prepared, Model(**changes), Allowance(_ALLOWANCE)).output())

    right = printed({})
    outputs = {mistake: printed(mistake.variants[0]) for mistake in MISTAKES}
    return {mistake: None if text == right else text for mistake, text in outputs.items()}


def demonstration(run: Run) -> str | None:
    """The output of a program with a mistake that shows on this run."""
    return next(filter(None, mistaken_outputs(PreparedRun(run)).values()), None)
