"""Naming the mistakes behind one output, by replaying under each, and then each pair.

One output cannot support more: some three of the catalogue would reproduce almost anything. A
program's many outputs can, and `program.ga.search` names any number from those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from blotto_check.mistakes import Mistake
from blotto_check.mistakes.course import COURSE_MISTAKES, known_variants, usual_variants
from blotto_check.mistakes.hypothesis import Hypothesis, model_of
from blotto_check.mistakes.model import Decisions, Model
from blotto_check.output.replay import (
    BudgetSpent,
    OutputToMatch,
    PreparedRun,
    Replay,
    TieSearchResult,
    WorkBudget,
    search_ties,
)
from blotto_core.course_ga.engine import Run
from blotto_core.formats.population_text import format_population
from blotto_core.strategy import Rows

Explanation = tuple[Mistake, ...]
Evidence = tuple[PreparedRun, OutputToMatch]

_LARGEST_POOL = 2_000
_LARGEST_DEMONSTRATION = 2_000
_TOTAL_BUDGET = 6_000_000
# Each replay may do a few times the work of the run itself, on orders of ties.
_REPLAY_BUDGET, _REPLAY_FACTOR = 3_000, 6


@dataclass(frozen=True)
class Diagnosis:
    explanations: tuple[Explanation, ...] = ()
    """Each reproduces the output exactly. Pairs are tried only if no single mistake does."""
    complete: bool = True
    """False if the budget left some replays untried or unfinished."""

    @property
    def mistakes(self) -> list[Mistake]:
        return list(dict.fromkeys(each for group in self.explanations for each in group))


def budget_for(prepared: PreparedRun) -> WorkBudget:
    """The work that one replay may do, orders of ties included."""
    return WorkBudget(_REPLAY_BUDGET + _REPLAY_FACTOR * prepared.cost)


def replayed(evidence: Evidence, model: Model, budget: WorkBudget) -> TieSearchResult:
    """Whether a model prints an output, under any order of ties."""
    prepared, target = evidence
    if prepared.final_size(model) != target.end:
        return TieSearchResult()
    return search_ties(Replay(prepared, model, budget), target)


class _HypothesisTester:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.evidence, self.course = evidence, evidence[0][0].course
        self.kinds = frozenset().union(*(prepared.kinds for prepared, _ in evidence))
        self.left = _TOTAL_BUDGET
        self.complete = True
        self.refuted: set[Decisions] = set()

    def _prints(self, evidence: Evidence, model: Model) -> bool:
        if self.left <= 0:
            self.complete = False
            return False
        budget = budget_for(evidence[0])
        self.left -= budget.left
        result = replayed(evidence, model, budget)
        self.left += budget.left
        self.complete &= result.found or not result.budget_spent
        return result.found

    def reproduces(self, hypothesis: Hypothesis) -> bool:
        decisions = hypothesis.decisions(self.kinds)
        if decisions in self.refuted:
            return False
        model = model_of(decisions, self.course)
        if all(self._prints(each, model) for each in self.evidence):
            return True
        self.refuted.add(decisions)
        return False

    def singles(self) -> Iterator[Hypothesis]:
        return Hypothesis().extensions(known_variants(self.course), self.kinds)

    def last_years(self) -> Iterator[Hypothesis]:
        """Every published rule at once. It is one likely story, though more than a pair."""
        usual = usual_variants(self.course)
        yield Hypothesis(tuple((each, usual[each]) for each in COURSE_MISTAKES if each in usual))

    def _distinct_singles(self) -> list[Hypothesis]:
        """Of a mistake's variants that print alike here, one. None that cannot matter."""
        prepared = self.evidence[0][0]
        entries = prepared.run.entries
        kept: dict[tuple[Explanation, str | None], Hypothesis] = {}
        for hypothesis in self.singles():
            if self.left <= 0:
                self.complete = False
                break
            self.left -= prepared.cost
            model = hypothesis.model(self.course)
            printed = printed_by(prepared, model)
            only_reads = hypothesis.decisions(frozenset()) == hypothesis.decisions(self.kinds)
            if not only_reads or any(
                model.show(model.load(entry)) != entry.strategy.rows for entry in entries
            ):
                kept.setdefault((hypothesis.mistakes, printed), hypothesis)
        return list(kept.values())

    def pairs(self) -> Iterator[Hypothesis]:
        for first, second in combinations(self._distinct_singles(), 2):
            if (both := first.adding(*second.variants[0], dict(second.harmless_choices))).variants[
                1:
            ]:
                yield both


def fitting_hypotheses(evidence: Sequence[Evidence]) -> tuple[list[Hypothesis], bool]:
    """The smallest hypotheses that explain all the outputs, and whether all could be tried."""
    if any(len(prepared.pool.array) > _LARGEST_POOL for prepared, _ in evidence):
        return [], False
    test_run = _HypothesisTester(evidence)
    found: dict[Explanation, Hypothesis] = {}
    for hypotheses in (test_run.singles(), test_run.pairs(), test_run.last_years()):
        for hypothesis in hypotheses:
            if hypothesis.variants and test_run.reproduces(hypothesis):
                found.setdefault(hypothesis.mistakes, hypothesis)
        if found:
            break
    return list(found.values()), test_run.complete


def population_of(prepared: PreparedRun, model: Model) -> list[Rows] | None:
    """What a model ends with if ties keep their order, unless it cannot finish the run."""
    if prepared.final_size(model) is None:
        return None
    try:
        return list(Replay(prepared, model, WorkBudget(_TOTAL_BUDGET)).output())
    except BudgetSpent:
        return None


def printed_by(prepared: PreparedRun, model: Model) -> str | None:
    """That population as text."""
    population = population_of(prepared, model)
    return (
        None if population is None else format_population(population, prepared.course.ga.decimals)
    )


def mistaken_outputs(prepared: PreparedRun) -> dict[Mistake, str | None]:
    """What a small run prints under each mistake's usual variant, or None if it is right."""
    if prepared.cost > _LARGEST_DEMONSTRATION or len(prepared.pool.array) > _LARGEST_POOL:
        return {}
    right = printed_by(prepared, prepared.correct)
    outputs = {
        mistake: printed_by(prepared, Model(prepared.course, **variant.changes))
        for mistake, variant in usual_variants(prepared.course).items()
    }
    return {mistake: None if text == right else text or "" for mistake, text in outputs.items()}


def demonstration(run: Run) -> str | None:
    """The output of a program with a mistake that shows on this run."""
    return next(filter(None, mistaken_outputs(PreparedRun(run)).values()), None)
